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
from newsgraph.ner.token_features import STRETCH, Hints, Script, TokenFeatures
from newsgraph.text.lexicon import WordStats
from newsgraph.text.tokens import UNCASED, Texts

_HEADLINE_SAY = np.float32(0.75)
NEUTRAL = "xx"  # the tagger for the languages that have none of their own
_NO_COUNTS = np.zeros((0, 0), np.float32)


class Tagging(NamedTuple):
    names: Names
    belief: Floats  # each tag's probability; the last row, surely outside, serves the tokens that are no suspects
    row: Ints  # of each token in `belief`, and of one more


class Tagger(NamedTuple):
    network: Network
    script: Script
    headlines: Network | None = None  # which has most of the say in them

    def tag(self, texts: Texts, word_stats: WordStats, hints: Hints) -> Tagging:
        found = token_features.find(texts, word_stats, hints, self.script)
        word_features = token_features.word_features(texts, word_stats)
        scores = _scores(self.network, word_features, found)
        if self.headlines and len(rows := np.flatnonzero(found.headline)):
            scores[rows] += _HEADLINE_SAY * (
                _scores(self.headlines, *_alone(word_features, found, rows)) - scores[rows]
            )
        self._trust_the_graph(scores, texts, hints, found.token)
        if self.script.english:
            favour_capitals(scores, texts, word_stats, found.token)
        starts = run_starts(found)
        belief = crf.posteriors(scores, starts, steps(self.network), _NO_COUNTS)
        row = np.full(len(hints.tag) + 1, len(belief), np.int32)
        row[found.token] = np.arange(len(belief))
        outside = np.eye(1, crf.TAGS, crf.OUTSIDE, np.float32)
        return Tagging(crf.decode(belief, found.token, starts), np.concatenate([belief, outside]), row)

    def _trust_the_graph(self, scores: Floats, texts: Texts, hints: Hints, tokens: Ints) -> None:
        """The training graph has no names in scripts without case, so their worth could not be learned."""
        if texts.words.case.max() == UNCASED:
            rows = np.flatnonzero((texts.words.case[texts.tokens.word[tokens]] == UNCASED) & (hints.tag[tokens] > 0))
            scores[rows, hints.tag[tokens[rows]]] += 5 if self.script.uncased else 20

    def to_arrays(self) -> Arrays:
        return self.network.to_arrays() | {"script": np.array(self.script)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Tagger":
        return cls(Network.from_arrays(arrays), Script(*arrays["script"].tolist()))


def _scores(network: Network, word_features: Ints, found: TokenFeatures) -> Floats:
    """A few whole stretches at a time."""
    scores = np.empty((len(found.token), crf.TAGS), np.float32)
    for start, end in pairwise([*np.unique(found.stretch[:: 2 * STRETCH]).tolist(), len(scores)]):
        part = take(found, slice(start, end))
        scores[start:end] = network.forward(word_features, part._replace(echo=part.echo - start)).scores
    return scores


def _alone(word_features: Ints, found: TokenFeatures, rows: Ints) -> tuple[Ints, TokenFeatures]:
    """Some suspects and their words, as if there were no others."""
    part = take(found, rows)
    words, word = np.unique(part.window, return_inverse=True)
    _, first, echoed = np.unique(part.echo, return_index=True, return_inverse=True)
    window, echo, stretch = (
        column.astype(np.int32)
        for column in (word.reshape(len(rows), -1), first[echoed], rows.searchsorted(part.stretch))
    )
    return word_features[words], part._replace(window=window, echo=echo, stretch=stretch)


def run_starts(found: TokenFeatures) -> Bools:
    """Whether each suspect starts a run of adjacent ones."""
    starts: Bools = (np.diff(found.token, prepend=-2) != 1) | (np.diff(found.sentence, prepend=-1) != 0)
    return starts


def steps(network: Network) -> Floats:
    return np.exp(network.transitions) * crf.LEGAL
