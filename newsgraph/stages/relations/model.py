"""Score a pair for each relation: its features' vectors are summed, and read by one small layer."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsgraph.core.arrays import Bools, Floats, Ints
from newsgraph.core.kernels import kernel, no_alloc
from newsgraph.models import Arrays, outdated
from newsgraph.stages.relations.features import ROWS, Features
from newsgraph.stages.relations.lstm import Network, multiply

VERSION = 1  # of the features
WIDTH = 32
PAST, ANNOUNCED = -2, -1
STEPS = 64  # to a unit, in the table


class Weights(NamedTuple):
    vector_of: Ints  # for each hashed feature. Vector 0 is empty, and the rest lie close enough to stay in the cache
    vectors: NDArray[Any]  # int8, but floats while in training
    output: Floats  # from the sum, the rectified sum and a 1 to the labels


class Model(NamedTuple):
    """Type n has two labels: 2n where the left end is the head, and 2n + 1 where the right one is.

    Two more labels follow, for whatever the pair states: PAST and ANNOUNCED.
    """

    types: list[str]
    weights: Weights
    thresholds: Floats  # by type
    fits: Bools  # by label and the two ends' types
    network: Network | None = None  # which reads the likely pairs again

    @property
    def pairable(self) -> Bools:
        return np.asarray(self.fits.any(axis=0))

    @property
    def in_use(self) -> list[str]:
        """A type is turned off by an infinite threshold."""
        return [type for type, threshold in zip(self.types, self.thresholds, strict=True) if threshold < np.inf]

    def to_arrays(self) -> Arrays:
        vector_of, vectors, output = self.weights
        rows = np.flatnonzero(np.count_nonzero(vectors, axis=1)[vector_of]).astype(np.int32)
        arrays = {"gaps": np.diff(rows, prepend=np.int32(0)), "vectors": vectors[vector_of[rows]], "output": output}
        named = {"types": np.array(self.types), "thresholds": self.thresholds, "fits": self.fits}
        if self.network:
            halved = (part if part.dtype == np.int64 else part.astype(np.float16) for part in self.network)
            named |= {f"network_{name}": part for name, part in zip(Network._fields, halved, strict=True)}
        return arrays | named | {"version": np.array(VERSION)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Model":
        if arrays["version"] != VERSION:
            raise outdated("a relation model")
        vector_of = np.zeros(ROWS, np.int32)
        vector_of[arrays["gaps"].cumsum()] = np.arange(1, len(arrays["gaps"]) + 1)
        weights = Weights(vector_of, np.pad(arrays["vectors"], [(1, 0), (0, 0)]), arrays["output"])
        parts = [arrays[f"network_{name}"] for name in Network._fields if "network_output" in arrays]
        network = Network(parts[0], *(part.astype(np.float32) for part in parts[1:])) if parts else None
        return cls(arrays["types"].tolist(), weights, arrays["thresholds"], arrays["fits"], network)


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
    multiply(hidden, weights.output, scores)


def chances(scores: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-scores.clip(-30, 30))))
