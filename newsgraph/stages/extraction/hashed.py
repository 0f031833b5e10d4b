"""The fast models of relations and events: hashed features' vectors are summed, and read by a small layer."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsgraph.core.arrays import Bools, Floats, Ints
from newsgraph.core.kernels import kernel, no_alloc
from newsgraph.models import Arrays, outdated
from newsgraph.stages.extraction.candidates import Candidates
from newsgraph.stages.extraction.pair_features import ROWS, Features

VERSION = 1  # of the features
WIDTH = 32
STEPS = 64  # to a unit, in the table


class Weights(NamedTuple):
    vector_of: Ints  # for each hashed feature. Vector 0 is empty, and the rest lie close enough to stay in the cache
    vectors: NDArray[Any]  # int8, but floats while in training
    output: Floats  # from the sum, the rectified sum and a 1 to the labels

    def to_arrays(self) -> Arrays:
        rows = np.flatnonzero(np.count_nonzero(self.vectors, axis=1)[self.vector_of]).astype(np.int32)
        gaps, vectors = np.diff(rows, prepend=np.int32(0)), self.vectors[self.vector_of[rows]]
        return {"gaps": gaps, "vectors": vectors, "output": self.output, "version": np.array(VERSION)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Weights":
        if arrays["version"] != VERSION:
            raise outdated("a relation model")
        vector_of = np.zeros(ROWS, np.int32)
        vector_of[arrays["gaps"].cumsum()] = np.arange(1, len(arrays["gaps"]) + 1)
        return cls(vector_of, np.pad(arrays["vectors"], [(1, 0), (0, 0)]), arrays["output"])


class Model(NamedTuple):
    """Of pairs. Each type has two labels, as in `label_of`. In the shipped one the modalities follow."""

    types: list[str]
    weights: Weights
    thresholds: Floats  # by type
    fits: Bools  # by label and the two ends' types

    @property
    def pairable(self) -> Bools:
        return np.asarray(self.fits.any(axis=0))

    @property
    def in_use(self) -> list[str]:
        """A type is turned off by an infinite threshold."""
        return [type for type, threshold in zip(self.types, self.thresholds, strict=True) if threshold < np.inf]

    def fitting(self, candidates: Candidates) -> Bools:
        """By pair and label: whether the types of its ends allow it."""
        type, fits = candidates.ends.type, self.fits[: 2 * len(self.types)].transpose(1, 2, 0)
        return np.asarray(fits[type[candidates.left], type[candidates.right]])

    def to_arrays(self) -> Arrays:
        return self.weights.to_arrays() | {
            "types": np.array(self.types),
            "thresholds": self.thresholds,
            "fits": self.fits,
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Model":
        return cls(arrays["types"].tolist(), Weights.from_arrays(arrays), arrays["thresholds"], arrays["fits"])


def logits(weights: Weights, features: Features) -> Floats:
    """A row for each pair, and a column for each label."""
    return _logits(weights, features.bounds, weights.vector_of.take(features.rows))


@kernel
def _logits(weights: Weights, bounds: Ints, vectors: Ints) -> Floats:
    """`forward` for each pair's run of vectors."""
    scores, hidden = np.empty((len(bounds) - 1, weights.output.shape[1]), np.float32), np.empty(2 * WIDTH, np.float32)
    for pair in range(len(scores)):
        forward(weights, vectors[bounds[pair] : bounds[pair + 1]], hidden, scores[pair])
    return scores


@no_alloc
def forward(weights: Weights, chosen: Ints, hidden: Floats, scores: Floats) -> None:
    """Fill in one pair's hidden layer and scores, from the numbers of its vectors."""
    vectors, last = weights.vectors, len(chosen) - 1
    hidden[:] = 0
    for row in range(0, len(chosen), 4):  # four at a time, filled up with the empty vector
        a, b = vectors[chosen[row]], vectors[chosen[row + 1] if row < last else 0]
        c, d = vectors[chosen[row + 2] if row + 1 < last else 0], vectors[chosen[row + 3] if row + 2 < last else 0]
        for at in range(len(a)):
            hidden[at] += np.float32(a[at]) + np.float32(b[at]) + np.float32(c[at]) + np.float32(d[at])
    for at in range(WIDTH):
        hidden[at] *= np.float32(1 / STEPS)
        hidden[WIDTH + at] = max(hidden[at], np.float32(0))
    _multiply(hidden, weights.output, scores)


@no_alloc
def _multiply(values: Floats, weights: Floats, sums: Floats) -> None:
    """`values @ weights`, in one order whatever the batch, unlike BLAS. The last row of weights is the bias."""
    for at in range(len(sums)):
        sums[at] = weights[-1, at]
    for row in range(0, len(values), 4):
        a, b, c, d = values[row], values[row + 1], values[row + 2], values[row + 3]
        one, two, three, four = weights[row], weights[row + 1], weights[row + 2], weights[row + 3]
        for at in range(len(sums)):
            sums[at] = sums[at] + a * one[at] + b * two[at] + c * three[at] + d * four[at]


def chances(scores: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-scores.clip(-30, 30))))
