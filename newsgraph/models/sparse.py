"""A layer that passes over the zeros of its inputs, which after a ReLU are two in three.

It gives what `Layer` does, without gathering the inputs for BLAS. A row's sums stay in the processor's registers.
"""

from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from newsgraph.core.arrays import Floats, Ints
from newsgraph.core.kernels import kernel
from newsgraph.models.layers import Layer

WIDTH = 96  # of the inputs and the outputs
_LANES = 16
_BLOCK = 128  # rows that share a pass over one pick's weights, which fit the first cache


def apply_sparse(layer: Layer, inputs: Floats, picks: Ints) -> Floats:
    if layer.weights.shape != (picks.shape[1] * WIDTH, WIDTH) or inputs.shape[1] != WIDTH:
        raise ValueError(f"the layer must take and give rows of {WIDTH}")
    room = np.empty(layer.weights.size + _LANES, np.float32)
    weights = room[-room.ctypes.data // 4 % _LANES :][: layer.weights.size]  # so that no vector spans two cache lines
    weights[:] = layer.weights.ravel()
    return _apply(weights, layer.bias, inputs, picks)


@kernel
def _apply(weights: Floats, bias: Floats, inputs: Floats, picks: Ints) -> Floats:
    """The layer's outputs, from its flattened weights."""
    # The inputs that are not zero, row after row. Each is written, then kept or not: a branch would be slower.
    bounds, count = np.zeros(len(inputs) + 1, np.int64), np.uint64(0)
    columns, values = np.empty(inputs.size + 1, np.uint8), np.empty(inputs.size + 1, np.float32)
    for row in range(len(inputs)):
        for column in range(WIDTH):
            columns[count], values[count] = column, inputs[row, column]
            count += np.uint64(inputs[row, column] != 0)
        bounds[row + 1] = count
    outputs = np.empty((len(picks), WIDTH), np.float32)
    for first in range(0, len(picks), _BLOCK):
        rows = range(first, min(first + _BLOCK, len(picks)))
        for row in rows:
            for column in range(WIDTH):
                outputs[row, column] = bias[column]
        for pick in range(picks.shape[1]):
            for row in rows:
                start, end = bounds[picks[row, pick]], bounds[picks[row, pick] + 1]
                _add_weighted(outputs, row, weights, WIDTH * pick, columns, values, start, end)
    return outputs


def _code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    """outputs[row] += values[start:end] @ weights[base + columns[start:end]], in vectors."""
    outputs, row, weights, base, columns, values, start, end = (
        context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value
        for kind, value in zip(signature.args, arguments, strict=True)
    )
    vector, lane = ir.VectorType(ir.FloatType(), _LANES), ir.IntType(32)

    def parts(array: Any, number: Any) -> list[Any]:
        start = builder.bitcast(builder.gep(array, [builder.mul(number, number.type(WIDTH))]), vector.as_pointer())
        return [builder.gep(start, [lane(part)]) for part in range(WIDTH // _LANES)]

    sums = [cgutils.alloca_once_value(builder, builder.load(part, align=4)) for part in parts(outputs, row)]
    with cgutils.for_range(builder, end, start) as loop:
        column, value = (builder.load(builder.gep(array, [loop.index])) for array in (columns, values))
        first = builder.insert_element(vector(None), value, lane(0))
        everywhere = builder.shuffle_vector(first, first, ir.VectorType(lane, _LANES)(None))
        for total, part in zip(sums, parts(weights, builder.add(base, builder.zext(column, base.type))), strict=True):
            product = builder.fmul(everywhere, builder.load(part, align=4), flags=["contract"])
            builder.store(builder.fadd(builder.load(total), product, flags=["contract"]), total)
    for total, part in zip(sums, parts(outputs, row), strict=True):
        builder.store(builder.load(total), part, align=4)


# numba has no vector type, and would store the sums after each input.
_add_weighted = intrinsic(lambda _, a, b, c, d, e, f, g, h: (types.void(a, b, c, d, e, f, g, h), _code))
