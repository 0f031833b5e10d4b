"""Score each candidate token's tags: from the words around it, then from its neighbours and its word's other uses."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsgraph.core.arrays import Floats, Ints
from newsgraph.core.kernels import kernel
from newsgraph.models import Arrays
from newsgraph.models.layers import ACTIVATION_STEPS, Layer, embed, rectify
from newsgraph.models.sparse import apply_sparse
from newsgraph.ner.token_features import TokenFeatures

TABLE_ROWS = 2**19  # most stay empty, so a feature that was never seen seldom meets one that was


class Pass(NamedTuple):
    """What each layer read and which rows it picked, which training follows backwards."""

    inputs: list[Floats]
    picks: list[Ints]
    scores: Floats


class Network(NamedTuple):
    table: NDArray[Any]  # a vector for each hashed feature, in ACTIVATION_STEPS: int8, but floats while in training
    local: Layer
    wide: Layer
    output: Layer
    transitions: Floats

    def rows(self, features: Ints) -> Ints:
        return features & (len(self.table) - 1)

    def forward(self, word_features: Ints, found: TokenFeatures) -> Pass:
        count = len(found.token)
        each = np.arange(count)
        vectors = np.concatenate([embed(self.table, self.rows(part)) for part in (word_features, found.features)])
        window = np.column_stack([found.window, len(word_features) + each])
        states = _with_word_means(rectify(self.local(vectors, window)), found.first_occurrence)
        around = np.column_stack([each - 1, each, each + 1, count + found.first_occurrence])
        ends = np.diff(found.sentence, prepend=-1, append=-1) != 0
        around[ends[:count], 0] = around[ends[1 : count + 1], 2] = 2 * count
        wide = rectify(apply_sparse(self.wide, states, around))
        return Pass([vectors, states, wide], [window, around, each[:, None]], self.output(wide, each[:, None]))

    def to_arrays(self) -> Arrays:
        rows = np.flatnonzero(self.table.any(axis=1)).astype(np.int32)
        arrays: Arrays = {"rows": rows, "vectors": self.table[rows], "transitions": self.transitions}
        return arrays | self.local.to_arrays("local") | self.wide.to_arrays("wide") | self.output.to_arrays("output")

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Network":
        table = np.zeros((TABLE_ROWS, arrays["vectors"].shape[1]), np.int8)
        table[arrays["rows"]] = arrays["vectors"]
        local, wide, output = (Layer.from_arrays(arrays, name) for name in ("local", "wide", "output"))
        return cls(table, local, wide, output, arrays["transitions"])


@kernel
def _with_word_means(local: Floats, first_occurrence: Ints) -> Floats:
    """The local states; then at each first occurrence the mean of its word's, on the grid; then a row of zeros."""
    count, width = local.shape
    steps = np.float32(ACTIVATION_STEPS)
    states, uses = np.zeros((2 * count + 1, width), np.float32), np.zeros(count, np.float32)
    for row in range(count):
        own, sums = states[row], states[count + first_occurrence[row]]
        uses[first_occurrence[row]] += 1
        for at in range(width):
            own[at] = local[row, at]
        for at in range(width):
            sums[at] += own[at]
    for first in np.flatnonzero(uses > 1):
        sums, number = states[count + first], uses[first]
        for at in range(width):
            sums[at] = np.rint(sums[at] / number * steps) / steps
    return states
