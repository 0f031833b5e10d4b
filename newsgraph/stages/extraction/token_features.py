"""What a sentence says around one unit, as hashed features: of an event's subject, or of a figure or a title."""

import numpy as np

from newsgraph.core.arrays import Ints
from newsgraph.core.kernels import kernel, no_alloc
from newsgraph.stages.extraction.pair_features import Features, add_feature
from newsgraph.stages.extraction.units import CONTENT, EDGE, END, Units

_EXACT, _NEAR, _FAR = 2, 9, 24  # distances up to which a word counts with its place, with its neighbour, and at all
_MOST = 2 * (2 * _EXACT + 2 * _NEAR + _FAR + 1) + 2  # features of a unit

# The templates, as for pairs.
_OWN, _OWN_CLUSTER = 1, 2
_BEFORE, _AFTER = 10, 20  # to which one of these is added:
_PLACED, _WITH_OWN, _BIGRAM, _NEAR_STEM, _STEM, _TO_EDGE = range(6)


@kernel
def token_features(units: Units, chosen: Ints) -> Features:
    """For each of some units."""
    bounds, rows = np.zeros(len(chosen) + 1, np.int64), np.empty(_MOST * len(chosen), np.int32)
    for at in range(len(chosen)):
        unit = chosen[at]
        count = add_feature(rows, bounds[at], _OWN, units.stem[unit], 0)
        count = add_feature(rows, count, _OWN_CLUSTER, units.cluster[unit], 0)
        bounds[at + 1] = _side(units, unit, 1, rows, _side(units, unit, -1, rows, count))
    return Features(bounds, rows[: bounds[-1]])


@no_alloc
def _side(units: Units, own: int, step: int, rows: Ints, count: int) -> int:
    """A word beyond another end may well be about that one, so it is another feature."""
    side, ends_passed = _BEFORE if step < 0 else _AFTER, 0
    for distance in range(1, _FAR + 1):
        unit = own + step * distance
        if units.word[unit] == EDGE:
            return add_feature(rows, count, side + _TO_EDGE, min(distance, 4), ends_passed)
        if distance <= _EXACT:
            count = add_feature(rows, count, side + _PLACED, units.word[unit], distance)
            count = add_feature(rows, count, side + _WITH_OWN, units.frame[unit] + distance, units.stem[own])
        if 1 < distance <= _NEAR:
            count = add_feature(rows, count, side + _BIGRAM, units.stem[unit], units.stem[unit - step])
        if units.frame[unit] == CONTENT:
            count = add_feature(rows, count, side + _STEM, units.stem[unit], min(ends_passed, 2))
            if distance <= _NEAR and not ends_passed:
                count = add_feature(rows, count, side + _NEAR_STEM, units.word[unit], 0)
        ends_passed += units.role[unit] == END
    return count
