"""Find the names in a batch of articles."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints, take
from newsgraph.models import Arrays
from newsgraph.ner import crf, token_features
from newsgraph.ner.crf import Names
from newsgraph.ner.network import Network
from newsgraph.ner.token_features import CHUNK, Hints, Script, TokenFeatures
from newsgraph.text.alphabet import keys_of
from newsgraph.text.lexicon import WordStats
from newsgraph.text.short_forms import with_legal_forms
from newsgraph.text.tokens import SIGN, SMALL, UNCASED, Texts

# Added to the log odds of a gazetteer match in a script without case, if the tagger reads that script, and if not.
_MATCH_BONUS, _UNREAD_MATCH_BONUS = 5, 20
# Beside the encoder: the tagger knows the graph and the rest of the article, but it may not veto.
_TAGGER_FLOOR = np.float32(0.02)
_SURELY_OUTSIDE = 0.999
_THE = keys_of("the")[0]
_JOINING = keys_of("v vs of the")
NEUTRAL = "xx"  # the tagger for the languages that have none of their own
_NO_COUNTS = np.zeros((0, 0), np.float32)


class Tagging(NamedTuple):
    names: Names
    belief: Floats  # each tag's probability; the last row, surely outside, serves the tokens that are no candidates
    row: Ints  # of each token in `belief`, and of one more

    def inside(self, tokens: Ints) -> Floats:
        return np.asarray(1 - self.belief[self.row[tokens], crf.OUTSIDE])


class Tagger(NamedTuple):
    network: Network
    script: Script

    def tag(self, texts: Texts, word_stats: WordStats, hints: Hints) -> Tagging:
        found = token_features.find(texts, word_stats, hints, self.script)
        word_features = token_features.word_features(texts, word_stats)
        scores = _scores(self.network, word_features, found)
        self._favour_uncased_matches(scores, texts, hints, found.token)
        starts = run_starts(found)
        return _tagging(texts, found.token, crf.posteriors(scores, starts, steps(self.network), _NO_COUNTS), starts)

    def _favour_uncased_matches(self, scores: Floats, texts: Texts, hints: Hints, tokens: Ints) -> None:
        """The training graph has no names in scripts without case, so the weight of a match could not be learned."""
        if texts.words.case.max() == UNCASED:
            rows = np.flatnonzero((texts.words.case[texts.tokens.word[tokens]] == UNCASED) & (hints.tag[tokens] > 0))
            scores[rows, hints.tag[tokens[rows]]] += _MATCH_BONUS if self.script.uncased else _UNREAD_MATCH_BONUS

    def to_arrays(self) -> Arrays:
        return self.network.to_arrays() | {"script": np.array(self.script)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Tagger":
        return cls(Network.from_arrays(arrays), Script(*arrays["script"].tolist()))


def retagged(tagging: Tagging, texts: Texts, read: Ints, tags: Floats) -> Tagging:
    """With the encoder's log-probabilities for some tokens, which are added to the tagger's."""
    own, known = tagging.belief[tagging.row[read]], tagging.row[:-1] < len(tagging.belief) - 1
    starts = texts.tokens.opens[read] | (np.diff(read, prepend=-2) != 1)
    belief = crf.consistent(tags + np.log(own + _TAGGER_FLOOR), starts)
    known[read] |= belief[:, crf.OUTSIDE] < _SURELY_OUTSIDE
    tokens = np.flatnonzero(known)
    merged = tagging.belief[tagging.row[tokens]]
    merged[tokens.searchsorted(read[known[read]])] = belief[known[read]]
    return _tagging(texts, tokens, merged, texts.tokens.opens[tokens] | (np.diff(tokens, prepend=-2) != 1))


def _tagging(texts: Texts, tokens: Ints, belief: Floats, starts: Bools) -> Tagging:
    row = np.full(len(texts.tokens.opens), len(belief), np.int32)
    row[tokens] = np.arange(len(belief))
    outside = np.eye(1, crf.TAGS, crf.OUTSIDE, np.float32)
    return Tagging(names_in(texts, tokens, belief, starts), np.concatenate([belief, outside]), row)


def names_in(texts: Texts, tokens: Ints, belief: Floats, starts: Bools) -> Names:
    """A legal form joins the name before it, and so does what follows "Roe v." or "Duke of".

    A bracket or a "The" that was left over is no name.
    """
    names = crf.decode(belief, tokens, starts)
    last, final = with_legal_forms(texts, names.last), texts.tokens.word[names.last - 1]
    goes_on = np.isin(texts.words.key[final], _JOINING) & (texts.words.case[final] == SMALL)
    last = np.where(goes_on & (np.roll(names.first, -1) == last), np.roll(last, -1), last)
    names = take(names._replace(last=last), names.first >= np.append(0, np.maximum.accumulate(last))[:-1])
    word = texts.tokens.word[names.first]
    empty = (texts.words.case[word] == SIGN) | (texts.words.key[word] == _THE)
    return take(names, ~empty | (names.last - names.first > 1))


def _scores(network: Network, word_features: Ints, found: TokenFeatures) -> Floats:
    """A few whole chunks at a time."""
    scores = np.empty((len(found.token), crf.TAGS), np.float32)
    for start, end in pairwise([*np.unique(found.chunk[:: 2 * CHUNK]).tolist(), len(scores)]):
        part = take(found, slice(start, end))
        scores[start:end] = network.forward(
            word_features, part._replace(first_occurrence=part.first_occurrence - start)
        ).scores
    return scores


def run_starts(found: TokenFeatures) -> Bools:
    """Whether each candidate token starts a run of adjacent ones."""
    starts: Bools = (np.diff(found.token, prepend=-2) != 1) | (np.diff(found.sentence, prepend=-1) != 0)
    return starts


def steps(network: Network) -> Floats:
    return np.exp(network.transitions) * crf.LEGAL
