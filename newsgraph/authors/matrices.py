"""Sparse matrices, by rows."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from scipy import sparse

from newsgraph.core.arrays import Bools, Floats, Ints
from newsgraph.core.kernels import kernel

Matrix: TypeAlias = sparse.csr_array


def matrix(rows: Ints, columns: Ints, shape: tuple[int, int], values: Floats | None = None) -> Matrix:
    """Values in one cell add up. Without values, each cell that is named holds 1."""
    given = np.ones(len(rows), np.float32) if values is None else values.astype(np.float32, copy=False)
    made = Matrix((given, (rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False))), shape)
    if values is None:
        made.data[:] = 1
    return made


def scaled(rows: Matrix, factors: Floats | Bools) -> Matrix:
    """Each row times its factor. Zeros are not kept."""
    made = rows.copy()
    made.data *= np.repeat(factors, np.diff(rows.indptr))
    made.eliminate_zeros()
    return made


def total(parts: Sequence[Matrix]) -> Matrix:
    return sum(parts[1:], parts[0])


def filled(rows: Matrix) -> Bools:
    return np.asarray(np.diff(rows.indptr) > 0)


def strongest(rows: Matrix, count: int) -> Matrix:
    """Each row with only its largest values."""
    rows.data[~_among_largest(rows.indptr.astype(np.int64), rows.data, count)] = 0
    rows.eliminate_zeros()
    return rows.copy()  # which gives back the room of the rest


@kernel
def _among_largest(bounds: Ints, values: Floats, count: int) -> Bools:
    """For each cell, whether it is among the `count` largest of its row. Of equal ones the first is kept."""
    kept, best = np.zeros(len(values), np.bool_), np.empty(count, np.int64)
    for row in range(len(bounds) - 1):
        held = 0
        for cell in range(bounds[row], bounds[row + 1]):
            if held < count or values[cell] > values[best[held - 1]]:
                held = min(held + 1, count)
                at = held - 1
                while at and values[best[at - 1]] < values[cell]:
                    best[at] = best[at - 1]
                    at -= 1
                best[at] = cell
        for cell in best[:held]:
            kept[cell] = True
    return kept
