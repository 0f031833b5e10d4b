"""Find the sentences that came with an article and are no part of it: captions, credits, teasers, "follow us".

A linear model scores each sentence by its hashed words. A forest then weighs that score with the layout and with the
scores around it, for a caption is told from prose mostly by the credit that follows it.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints, group_sum, mix, owners
from newsgraph.core.kernels import inlined, kernel
from newsgraph.linking.features.registry import Features
from newsgraph.linking.inputs import Column
from newsgraph.models import Arrays, outdated
from newsgraph.models.forest import Forest, probabilities
from newsgraph.text.alphabet import NEWLINE
from newsgraph.text.articles import BODY, article_and_field
from newsgraph.text.lexicon import WordStats
from newsgraph.text.sentences import is_at, kind_at
from newsgraph.text.tokens import CAPITALISED, CAPITALS, SIGN, SMALL, Texts, case_of

MODEL = "boilerplate"
THRESHOLD = 0.8  # well above a half, since a true sentence that is flagged loses its facts
_DOUBTFUL = 0.3
BUCKETS = 2**16
_HASHES = 5  # of each token
_CLUSTER_BITS = 2  # dropped from a word's path among the clusters
_NO_SCORE = -9  # beyond the edge of a text
_STATEMENT = 4  # tokens at least


class Layout(NamedTuple):
    """A row for each sentence."""

    opens_line: Bools
    stopped: Bools  # it ends as a statement or a question does
    small: Floats  # the share of its tokens in this case
    capitalised: Floats
    capitals: Floats


@dataclass
class Sentences:
    """Those of a batch. A feature has a value for each."""

    texts: Texts
    bounds: Ints  # the first token of each, and one more
    score: Floats  # by its words

    @cached_property
    def layout(self) -> Layout:
        return _layout(self.texts, self.bounds)

    @cached_property
    def length(self) -> Ints:
        return np.diff(self.bounds)

    @cached_property
    def text(self) -> Ints:
        return owners(self.bounds.searchsorted(self.texts.first_token))

    @cached_property
    def lines(self) -> Ints:
        """The first sentence of each, and one more."""
        return np.flatnonzero(np.append(self.layout.opens_line, True))

    @cached_property
    def line(self) -> Ints:
        return owners(self.lines)

    @cached_property
    def line_first(self) -> Ints:
        return self.lines[self.line]

    @cached_property
    def line_last(self) -> Ints:
        return self.lines[self.line + 1] - 1

    def score_of(self, others: Ints, group: Ints) -> Floats:
        """For each sentence, that of another, if the two are in one group."""
        near = (others >= 0) & (others < len(group)) & (group.take(others, mode="clip") == group)
        return np.where(near, self.score.take(others, mode="clip"), _NO_SCORE)


class Detector(NamedTuple):
    weights: Floats  # of each bucket
    forest: Forest

    def find(self, texts: Texts, word_stats: WordStats, english: Bools) -> Bools:
        """For each sentence. A title is never boilerplate, nor is any of a body without a plain statement."""
        sentences = scored_sentences(texts, word_stats, self.weights)
        chance = probabilities(self.forest, features_of(sentences))
        statements = (chance < _DOUBTFUL) & sentences.layout.stopped & (sentences.length >= _STATEMENT)
        article, field = article_and_field(sentences.text)
        judged = (field == BODY) & english[article] & (group_sum(statements, sentences.text) > 0)
        return np.asarray(judged & (chance >= THRESHOLD))

    def to_arrays(self) -> Arrays:
        return {"features": np.array(list(cue.functions)), "weights": self.weights, **self.forest._asdict()}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Detector":
        if arrays.pop("features").tolist() != list(cue.functions):
            raise outdated("the boilerplate model")
        return cls(arrays.pop("weights"), Forest(**arrays))


def by_token(texts: Texts, flags: Bools) -> Bools:
    """Each sentence's flag, for each of its tokens."""
    return np.repeat(flags, np.diff(np.flatnonzero(texts.tokens.opens)))


def scored_sentences(texts: Texts, word_stats: WordStats, weights: Floats) -> Sentences:
    bounds = np.flatnonzero(texts.tokens.opens)
    return Sentences(texts, bounds, _scores(buckets_of(texts, word_stats), bounds, weights))


def features_of(sentences: Sentences) -> Floats:
    return cue.fill(sentences, np.empty((len(cue), len(sentences.score)), np.float32))


def buckets_of(texts: Texts, word_stats: WordStats) -> Ints:
    """A row for each token."""
    key, case = texts.words.key, texts.words.case
    shape = np.where(case == SIGN, key, case)
    cluster = np.where(case == SMALL, -1 - (word_stats.cluster.astype(np.int64) >> _CLUSTER_BITS), shape)
    return _buckets(texts.tokens.word, texts.tokens.opens, key, shape, cluster)


@kernel
def _buckets(word: Ints, opens: Bools, key: Ints, shape: Ints, cluster: Ints) -> Ints:
    """Each token alone, and with its neighbours. Beyond a sentence's edge stands word 0."""
    buckets = np.empty((len(word), _HASHES), np.uint16)
    for token, own in enumerate(word):
        before, after = 0 if opens[token] else word[token - 1], 0 if opens[token + 1] else word[token + 1]
        buckets[token, 0] = key[own]
        buckets[token, 1] = mix(key[before], key[own])
        buckets[token, 2] = mix(key[own] + 1, shape[after])
        buckets[token, 3] = mix(shape[before] + 16 * shape[own] + 2, shape[after])
        buckets[token, 4] = mix(cluster[before] + 2**20, cluster[own])
    return buckets


@kernel
def _scores(buckets: Ints, bounds: Ints, weights: Floats) -> Floats:
    """The sum of each sentence's weights, over the root of its length."""
    scores = np.empty(len(bounds) - 1, np.float32)
    for sentence in range(len(scores)):
        total = np.float32(0)
        for token in range(bounds[sentence], bounds[sentence + 1]):
            own = np.float32(0)
            for column in range(_HASHES):
                own += weights[buckets[token, column]]
            total += own
        scores[sentence] = total / np.sqrt(bounds[sentence + 1] - bounds[sentence])
    return scores


@kernel
def _layout(texts: Texts, bounds: Ints) -> Layout:
    """Of each sentence."""
    text, tokens, count = texts.characters, texts.tokens, len(bounds) - 1
    opens_line, stopped = np.zeros(count, np.bool_), np.empty(count, np.bool_)
    shares = np.zeros((3, count), np.float32)
    for sentence in range(count):
        first, last = bounds[sentence], bounds[sentence + 1]
        opens_line[sentence] = first == 0
        for at in range(tokens.end[first - 1] if first else 0, tokens.start[first]):
            opens_line[sentence] |= kind_at(text, at) == NEWLINE
        stopped[sentence] = _is_stopped(texts, tokens.end[last - 1] - 1)
        small = capitalised = capitals = 0
        for token in range(first, last):
            case = case_of(texts, token)
            small += case == SMALL
            capitalised += case == CAPITALISED
            capitals += case == CAPITALS
        for row, tokens_in_case in enumerate((small, capitalised, capitals)):
            shares[row, sentence] = tokens_in_case / (last - first)
    return Layout(opens_line, stopped, shares[0], shares[1], shares[2])


@inlined
def _is_stopped(texts: Texts, at: int) -> bool:
    """Whether a character is a stop, or a quotation mark after one."""
    text = texts.characters
    at -= is_at(text, at, '"') or is_at(text, at, "'")
    return is_at(text, at, ".") or is_at(text, at, "?") or is_at(text, at, "!")


cue = Features[Sentences]()


@cue
def own_score(s: Sentences) -> Column:
    return s.score


@cue
def score_before(s: Sentences) -> Column:
    return s.score_of(np.arange(len(s.score)) - 1, s.line)


@cue
def score_after(s: Sentences) -> Column:
    return s.score_of(np.arange(len(s.score)) + 1, s.line)


@cue
def first_score_of_line(s: Sentences) -> Column:
    return s.score[s.line_first]


@cue
def last_score_of_line(s: Sentences) -> Column:
    return s.score[s.line_last]


@cue
def score_before_line(s: Sentences) -> Column:
    return s.score_of(s.line_first - 1, s.text)


@cue
def score_after_line(s: Sentences) -> Column:
    return s.score_of(s.line_last + 1, s.text)


@cue
def length(s: Sentences) -> Column:
    return s.length


@cue
def earlier_in_line(s: Sentences) -> Column:
    """In tokens, as are the next three."""
    return s.bounds[:-1] - s.bounds[s.line_first]


@cue
def later_in_line(s: Sentences) -> Column:
    return s.bounds[s.line_last + 1] - s.bounds[1:]


@cue
def earlier_in_text(s: Sentences) -> Column:
    return s.bounds[s.line_first] - s.texts.first_token[s.text]


@cue
def later_in_text(s: Sentences) -> Column:
    return s.texts.first_token[s.text + 1] - s.bounds[s.line_last + 1]


@cue
def stopped(s: Sentences) -> Column:
    return s.layout.stopped


@cue
def line_stopped(s: Sentences) -> Column:
    return s.layout.stopped[s.line_last]


@cue
def in_small_letters(s: Sentences) -> Column:
    return s.layout.small


@cue
def capitalised(s: Sentences) -> Column:
    return s.layout.capitalised


@cue
def in_capitals(s: Sentences) -> Column:
    return s.layout.capitals
