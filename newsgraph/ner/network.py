"""Score each suspect's tags: from the words around it, then from its neighbours and its echoes in the article."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsgraph.core.arrays import Floats, Ints
from newsgraph.core.kernels import kernel
from newsgraph.models import Arrays
from newsgraph.models.layers import ACTIVATION_STEPS, WEIGHT_STEPS, Layer, embed, rectify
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

    def forward(self, word_features: Ints, suspects: TokenFeatures) -> Pass:
        count = len(suspects.token)
        each = np.arange(count)
        vectors = np.concatenate(
            [embed(self.table, self.rows(features)) for features in (word_features, suspects.features)]
        )
        window = np.column_stack([suspects.window, len(word_features) + each])
        states = _with_echoes(rectify(self.local(vectors, window)), suspects.echo)
        around = np.column_stack([each - 1, each, each + 1, count + suspects.echo])
        ends = np.diff(suspects.sentence, prepend=-1, append=-1) != 0
        around[ends[:count], 0] = around[ends[1 : count + 1], 2] = 2 * count
        wide = rectify(apply_sparse(self.wide, states, around))
        return Pass([vectors, states, wide], [window, around, each[:, None]], self.output(wide, each[:, None]))

    def to_arrays(self) -> Arrays:
        rows = np.flatnonzero(self.table.any(axis=1)).astype(np.int32)
        arrays: Arrays = {"rows": rows, "vectors": self.table[rows], "transitions": self.transitions}
        for name in ("local", "wide", "output"):
            weights, bias = getattr(self, name)
            arrays |= {name: np.rint(weights * WEIGHT_STEPS).astype(np.int16), f"{name}_bias": bias}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Network":
        def layer(name: str) -> Layer:
            return Layer(arrays[name] / np.float32(WEIGHT_STEPS), arrays[f"{name}_bias"])

        table = np.zeros((TABLE_ROWS, arrays["vectors"].shape[1]), np.int8)
        table[arrays["rows"]] = arrays["vectors"]
        return cls(table, layer("local"), layer("wide"), layer("output"), arrays["transitions"])


@kernel
def _with_echoes(local: Floats, echo: Ints) -> Floats:
    """The local states; then for each the mean of those that echo it, on the grid; then a row of zeros."""
    (count, width), steps = local.shape, np.float32(ACTIVATION_STEPS)
    states, echoes = np.zeros((2 * count + 1, width), np.float32), np.zeros(count, np.float32)
    for row in range(count):
        own, sums = states[row], states[count + echo[row]]
        echoes[echo[row]] += 1
        for at in range(width):
            own[at] = local[row, at]
        for at in range(width):
            sums[at] += own[at]
    for first in np.flatnonzero(echoes > 1):
        sums, number = states[count + first], echoes[first]
        for at in range(width):
            sums[at] = np.rint(sums[at] / number * steps) / steps
    return states
