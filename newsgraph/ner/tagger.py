"""Find the names in a batch of articles."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints, take
from newsgraph.models import Arrays
from newsgraph.ner import crf, token_features
from newsgraph.ner.crf import Names
from newsgraph.ner.headlines import favour_capitals
from newsgraph.ner.network import Network
from newsgraph.ner.token_features import CHUNK, Hints, Script, TokenFeatures
from newsgraph.text.lexicon import WordStats
from newsgraph.text.tokens import UNCASED, Texts

_HEADLINE_WEIGHT = np.float32(0.75)  # of the headline network in a headline's scores
# Added to the log odds of a gazetteer match in a script without case, if the tagger reads that script, and if not.
_MATCH_BONUS, _UNREAD_MATCH_BONUS = 5, 20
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
    headlines: Network | None = None  # a second network, for headlines

    def tag(self, texts: Texts, word_stats: WordStats, hints: Hints) -> Tagging:
        found = token_features.find(texts, word_stats, hints, self.script)
        word_features = token_features.word_features(texts, word_stats)
        scores = _scores(self.network, word_features, found)
        if self.headlines and len(rows := np.flatnonzero(found.headline)):
            as_headlines = _scores(self.headlines, *_alone(word_features, found, rows))
            scores[rows] += _HEADLINE_WEIGHT * (as_headlines - scores[rows])
        self._favour_uncased_matches(scores, texts, hints, found.token)
        if self.script.english:
            favour_capitals(scores, texts, word_stats, found.token)
        starts = run_starts(found)
        belief = crf.posteriors(scores, starts, steps(self.network), _NO_COUNTS)
        row = np.full(len(hints.tag) + 1, len(belief), np.int32)
        row[found.token] = np.arange(len(belief))
        outside = np.eye(1, crf.TAGS, crf.OUTSIDE, np.float32)
        return Tagging(crf.decode(belief, found.token, starts), np.concatenate([belief, outside]), row)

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


def _scores(network: Network, word_features: Ints, found: TokenFeatures) -> Floats:
    """A few whole chunks at a time."""
    scores = np.empty((len(found.token), crf.TAGS), np.float32)
    for start, end in pairwise([*np.unique(found.chunk[:: 2 * CHUNK]).tolist(), len(scores)]):
        part = take(found, slice(start, end))
        scores[start:end] = network.forward(word_features, part._replace(echo=part.echo - start)).scores
    return scores


def _alone(word_features: Ints, found: TokenFeatures, rows: Ints) -> tuple[Ints, TokenFeatures]:
    """Some candidate tokens and their words, as if there were no others."""
    part = take(found, rows)
    words, word = np.unique(part.window, return_inverse=True)
    _, first, same = np.unique(part.echo, return_index=True, return_inverse=True)
    window, chunk = word.reshape(len(rows), -1).astype(np.int32), rows.searchsorted(part.chunk).astype(np.int32)
    return word_features[words], part._replace(window=window, chunk=chunk, echo=first[same].astype(np.int32))


def run_starts(found: TokenFeatures) -> Bools:
    """Whether each candidate token starts a run of adjacent ones."""
    starts: Bools = (np.diff(found.token, prepend=-2) != 1) | (np.diff(found.sentence, prepend=-1) != 0)
    return starts


def steps(network: Network) -> Floats:
    return np.exp(network.transitions) * crf.LEGAL
