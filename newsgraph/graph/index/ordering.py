"""Sorts and scans that stay quick and small at a hundred million rows."""

import numpy as np

from newsgraph.core.arrays import Bools, Ints
from newsgraph.core.kernels import kernel


def packed(high: Ints, low: Ints) -> Ints:
    """One number that sorts like the pair. Each is below 2**32, and `high` below 2**31."""
    both = high.astype(np.int64)
    both <<= 32
    both |= low
    return both


def stable_order(groups: Ints) -> Ints:
    """Like a stable `argsort`, which is several times slower than a sort."""
    both = packed(groups, np.arange(len(groups), dtype=np.uint32))
    both.sort()
    return both.astype(np.int32)


def best_first(groups: Ints, merit: Ints, rank: Ints) -> Ints:
    """The order of rows by group, then by falling merit, then by rank."""
    order = np.argsort(packed(~merit, rank)).astype(np.int32)
    return order[stable_order(groups[order])]


def starts_of(ordered: Ints) -> Bools:
    """Whether each is the first with its value."""
    starts = np.ones(len(ordered), np.bool_)
    starts[1:] = ordered[1:] != ordered[:-1]
    return starts


def marked(keys: Ints, size: int) -> Bools:
    marks = np.zeros(size, np.bool_)
    marks[keys] = True
    return marks


@kernel
def rows_of(marks: Bools, keys: Ints) -> Ints:
    """`flatnonzero(marks[keys])`, without its large temporary arrays."""
    rows, count = np.empty(len(keys), np.int64), 0
    for row in range(len(keys)):
        if marks[keys[row]]:
            rows[count] = row
            count += 1
    return rows[:count].copy()
