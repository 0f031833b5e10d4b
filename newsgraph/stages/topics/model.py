"""Topics as points among word meanings.

A topic has one or more anchors. They share out an article by a softmax over how near it lies to each, in which "no
topic" has a part too, and a topic's score is the share of its own anchors and of all below it.
"""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Floats, Ints
from newsgraph.core.findings import Topic
from newsgraph.core.kernels import kernel
from newsgraph.models import Arrays

MAX_FOUND = 8  # topics of one article
TOP, BELOW = 0.25, 0.35  # the scores that a top topic needs, and any other


class Prototypes(NamedTuple):
    topic: Ints
    weights: Floats  # a row for each dimension, and a column for each anchor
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
        self.anchors = Prototypes(arrays["topic"].astype(np.int32), weights, arrays["bias"].astype(np.float32))
        self._parents = [None if parent < 0 else self.ids[parent] for parent in self.parent.tolist()]
        self._roots: list[str] = []
        for name, parent in zip(self.names, self.parent.tolist(), strict=True):
            self._roots.append(name if parent < 0 else self._roots[parent])

    def topic(self, number: int, score: float = 0.0) -> Topic:
        return Topic(self.ids[number], self.names[number], score, self._roots[number], self._parents[number])

    def numbers(self) -> dict[str, int]:
        """By id, and by name in small letters. Of namesakes, the highest counts."""
        by_name = {name.casefold(): number for number, name in reversed(list(enumerate(self.names)))}
        return by_name | {id: number for number, id in enumerate(self.ids)}

    def lineage(self, number: int) -> list[int]:
        """The topic and those above it."""
        return [] if number < 0 else [number, *self.lineage(int(self.parent[number]))]

    def topics(self, gists: Floats) -> list[list[Topic]]:
        """For each, the surest first. No topic comes before its parent."""
        found, scores = _best(self.anchors, self.parent, gists)
        return [
            [self.topic(number, score) for number, score in zip(numbers, rounded, strict=True) if number >= 0]
            for numbers, rounded in zip(found.tolist(), scores.astype(np.float64).round(3).tolist(), strict=True)
        ]

    def scores(self, gists: Floats) -> Floats:
        """A row for each gist, and a column for each topic."""
        scores = np.empty((len(gists), len(self.ids)), np.float32)
        for gist, row in zip(gists, scores, strict=True):
            _score(self.anchors, self.parent, gist, row)
        return scores


@kernel
def _score(anchors: Prototypes, parent: Ints, gist: Floats, scores: Floats) -> None:
    # Not by BLAS, whose sums depend on a row's place in its batch.
    logits, weights = anchors.bias.copy(), anchors.weights
    for at in range(0, len(gist), 4):
        first, second, third, fourth = weights[at], weights[at + 1], weights[at + 2], weights[at + 3]
        a, b, c, d = gist[at], gist[at + 1], gist[at + 2], gist[at + 3]
        for anchor in range(len(logits)):
            logits[anchor] += a * first[anchor] + b * second[anchor] + c * third[anchor] + d * fourth[anchor]
    most = np.float32(0)
    for logit in logits:
        most = max(most, logit)
    scores[:], total = 0, np.exp(-most)
    for anchor in range(len(logits)):
        if logits[anchor] > most - 11:  # the rest add nothing
            share = np.exp(logits[anchor] - most)
            scores[anchors.topic[anchor]] += share
            total += share
    for topic in range(len(scores) - 1, -1, -1):
        if parent[topic] >= 0:
            scores[parent[topic]] += scores[topic]
    scores /= total


@kernel
def _best(anchors: Prototypes, parent: Ints, gists: Floats) -> tuple[Ints, Floats]:
    found, best = np.full((len(gists), MAX_FOUND), -1, np.int32), np.zeros((len(gists), MAX_FOUND), np.float32)
    scores = np.empty(len(parent), np.float32)
    for row in range(len(gists)):
        _score(anchors, parent, gists[row], scores)
        for topic in range(len(scores)):
            if scores[topic] >= (TOP if parent[topic] < 0 else BELOW) and scores[topic] > best[row, -1]:
                at = MAX_FOUND - 1
                while at and best[row, at - 1] < scores[topic]:
                    found[row, at], best[row, at] = found[row, at - 1], best[row, at - 1]
                    at -= 1
                found[row, at], best[row, at] = topic, scores[topic]
    return found, best
