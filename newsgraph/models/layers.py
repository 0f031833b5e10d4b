"""The pieces of a small network.

BLAS adds in an order that depends on the batch, and a record must not. So activations and weights lie on grids
coarse enough that float32 holds every sum of their products exactly, whatever the order.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsgraph.core.arrays import Floats, Ints
from newsgraph.core.kernels import kernel
from newsgraph.models import Arrays

ACTIVATION_STEPS = 64  # to a unit
WEIGHT_STEPS = 512
_BLOCK = 512  # rows whose inputs fit the cache


class Layer(NamedTuple):
    """A linear layer, each of whose outputs reads a few rows of the inputs side by side."""

    weights: Floats
    bias: Floats

    def __call__(self, inputs: Floats, picks: Ints) -> Floats:
        outputs = np.empty((len(picks), len(self.bias)), np.float32)
        for at in range(0, len(picks), _BLOCK):
            np.matmul(side_by_side(inputs, picks[at : at + _BLOCK]), self.weights, out=outputs[at : at + _BLOCK])
        outputs += self.bias
        return outputs

    def to_arrays(self, name: str) -> Arrays:
        return {name: np.rint(self.weights * WEIGHT_STEPS).astype(np.int16), f"{name}_bias": self.bias}

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str) -> "Layer":
        return cls(arrays[name] / np.float32(WEIGHT_STEPS), arrays[f"{name}_bias"])


def side_by_side(inputs: Floats, picks: Ints) -> Floats:
    return inputs.take(picks, axis=0).reshape(len(picks), picks.shape[1] * inputs.shape[1])


@kernel
def rectify(values: Floats) -> Floats:
    """ReLU, in place and onto the grid."""
    flat, steps = values.reshape(-1), np.float32(ACTIVATION_STEPS)
    for at in range(len(flat)):
        flat[at] = np.rint(max(flat[at], np.float32(0)) * steps) / steps
    return values


@kernel
def embed(table: NDArray[Any], features: Ints) -> Floats:
    """For each row of feature numbers, the sum of their vectors, which the table holds in ACTIVATION_STEPS."""
    sums = np.zeros((len(features), table.shape[1]), np.float32)
    for row in range(len(features)):
        for feature in features[row]:
            for at in range(table.shape[1]):
                sums[row, at] += np.float32(table[feature, at]) * np.float32(1 / ACTIVATION_STEPS)
    return sums


@kernel
def add_rows(values: Floats, targets: Ints, count: int) -> Floats:
    """Sum the rows that have the same target."""
    sums = np.zeros((count, values.shape[1]), np.float32)
    for row in range(len(values)):
        target = targets[row]
        for at in range(values.shape[1]):
            sums[target, at] += values[row, at]
    return sums
