"""Topics as points among word embeddings.

A topic has one or more prototypes. They share out an article by a softmax over how near it lies to each, in which
"no topic" has a part too, and a topic's score is the share of its own prototypes and of all below it.
"""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Floats, Ints
from newsgraph.core.findings import Topic
from newsgraph.core.kernels import kernel
from newsgraph.models import Arrays, style_in

MAX_FOUND = 8  # topics of one article
_NEGLIGIBLE = 11  # a logit so far under the best adds nothing


class Thresholds(NamedTuple):
    """The score that a topic needs, by its level."""

    top_threshold: float = 0.25
    second_threshold: float = 0.35
    deeper_threshold: float = 0.35

    def to_arrays(self) -> Arrays:
        return {name: np.array(value) for name, value in self._asdict().items()}


class Prototypes(NamedTuple):
    topic: Ints
    weights: Floats  # a row for each feature, and a column for each prototype
    bias: Floats  # that of "no topic" is 0

    def to_arrays(self) -> Arrays:
        return {"topic": self.topic, "weights": self.weights.astype(np.float16), "bias": self.bias}


class TopicModel:
    """Topics are numbered so that each comes after its parent."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.ids: list[str] = arrays["id"].tolist()
        self.names: list[str] = arrays["name"].tolist()
        self.parent: Ints = arrays["parent"].astype(np.int32)  # -1 for a top topic
        weights = np.ascontiguousarray(arrays["weights"], np.float32)
        self.prototypes = Prototypes(arrays["topic"].astype(np.int32), weights, arrays["bias"].astype(np.float32))
        self._parents = [None if parent < 0 else self.ids[parent] for parent in self.parent.tolist()]
        lineages = list(map(self.lineage, range(len(self.ids))))
        self.root = [lineage[-1] for lineage in lineages]
        self._needed = np.take(style_in(arrays, Thresholds), [len(each) - 1 for each in lineages], mode="clip")

    def topic(self, number: int, score: float = 0.0) -> Topic:
        return Topic(self.ids[number], self.names[number], score, self.names[self.root[number]], self._parents[number])

    def numbers(self) -> dict[str, int]:
        """By id, and by name in small letters. Of namesakes, the highest counts."""
        by_name = {name.casefold(): number for number, name in reversed(list(enumerate(self.names)))}
        return by_name | {id: number for number, id in enumerate(self.ids)}

    def lineage(self, number: int) -> list[int]:
        """The topic and those above it."""
        return [] if number < 0 else [number, *self.lineage(int(self.parent[number]))]

    def topics(self, vectors: Floats) -> list[list[Topic]]:
        """For each, the surest first. No topic comes before its parent."""
        found, scores = _best(self.prototypes, self.parent, self._needed, vectors)
        return [
            [self.topic(number, score) for number, score in zip(numbers, rounded, strict=True) if number >= 0]
            for numbers, rounded in zip(found.tolist(), scores.astype(np.float64).round(3).tolist(), strict=True)
        ]

    def scores(self, vectors: Floats) -> Floats:
        """A row for each vector, and a column for each topic."""
        scores = np.empty((len(vectors), len(self.ids)), np.float32)
        for vector, row in zip(vectors, scores, strict=True):
            _score(self.prototypes, self.parent, vector, row)
        return scores


@kernel
def _score(prototypes: Prototypes, parent: Ints, vector: Floats, scores: Floats) -> None:
    """Fill in each topic's score for one vector. Not by BLAS, whose sums depend on a row's position in its batch."""
    logits = prototypes.bias.copy()
    weights = prototypes.weights
    for at in range(0, len(vector), 4):
        first, second, third, fourth = weights[at], weights[at + 1], weights[at + 2], weights[at + 3]
        a, b, c, d = vector[at], vector[at + 1], vector[at + 2], vector[at + 3]
        for column in range(len(logits)):
            logits[column] += a * first[column] + b * second[column] + c * third[column] + d * fourth[column]
    most = np.float32(0)
    for logit in logits:
        most = max(most, logit)
    scores[:] = 0
    total = np.exp(-most)
    for prototype in range(len(logits)):
        if logits[prototype] > most - _NEGLIGIBLE:
            share = np.exp(logits[prototype] - most)
            scores[prototypes.topic[prototype]] += share
            total += share
    for topic in range(len(scores) - 1, -1, -1):
        if parent[topic] >= 0:
            scores[parent[topic]] += scores[topic]
    scores /= total


@kernel
def _best(prototypes: Prototypes, parent: Ints, needed: Floats, vectors: Floats) -> tuple[Ints, Floats]:
    """For each vector, the topics that score enough, the best first and then -1; and their scores."""
    found, best = np.full((len(vectors), MAX_FOUND), -1, np.int32), np.zeros((len(vectors), MAX_FOUND), np.float32)
    scores = np.empty(len(parent), np.float32)
    for row in range(len(vectors)):
        _score(prototypes, parent, vectors[row], scores)
        for topic in range(len(scores)):
            if scores[topic] >= needed[topic] and scores[topic] > best[row, -1]:
                at = MAX_FOUND - 1
                while at and best[row, at - 1] < scores[topic]:
                    found[row, at], best[row, at] = found[row, at - 1], best[row, at - 1]
                    at -= 1
                found[row, at], best[row, at] = topic, scores[topic]
    return found, best
