"""What a sentence says of a pair, as hashed features."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Ints, absorb, mix
from newsgraph.core.kernels import inlined, kernel, no_alloc
from newsgraph.stages.extraction.candidates import Candidates, Lists
from newsgraph.stages.extraction.units import CLOSE, COMMA, CONTENT, EDGE, END, OPEN, Units

ROWS = 2**20
_AROUND = 7  # units that are read on each side of a pair
_MOST = 320  # features of a pair
_MAX_PATH = 32  # units that are read between a pair

# The templates. A feature is hashed with its template's number, so the trained models depend on these.
_DISTANCE, _END_WORDS, _ENDS_APART, _LEFT_IN_LIST, _RIGHT_IN_LIST, _AFTER_LEFT, _AFTER_RIGHT = range(1, 8)
_PHRASE, _TYPED_PHRASE, _FRAME, _MAIN_CLAUSE = range(10, 14)
_OBSTACLES, _STEM, _BIGRAM, _CLUSTER, _TYPED_STEM, _CLAUSE_STEM, _LATE_STEM, _OPENING, _CLOSING, _LAST = range(20, 30)
_BEFORE, _AFTER = 30, 50  # to which one of these is added:
_NEXT, _NEXT_AND_NEAR, _NEXT_AND_FAR, _NEXT_CLUSTER, _NEXT_TWO, _TO_EDGE, _SIDE_STEM, _STEM_AND_NEAR = range(8)


class Features(NamedTuple):
    bounds: Ints  # of each pair's
    rows: Ints


def features_of(units: Units, candidates: Candidates) -> Features:
    return _features(units, candidates.ends.type, candidates.lists, candidates.left, candidates.right)


@inlined
def add_feature(rows: Ints, count: int, template: int, first: int, second: int) -> int:
    """Append a feature of two values to the rows. Returns their new count."""
    rows[count] = mix(absorb(template, first), second) & (ROWS - 1)
    return count + 1


@kernel
def _features(units: Units, type: Ints, lists: Lists, lefts: Ints, rights: Ints) -> Features:
    """Of each pair's ends, of the words between them, and of those on either side."""
    bounds, rows = np.zeros(len(lefts) + 1, np.int64), np.empty(_MOST * len(lefts), np.int32)
    path = np.empty(_MAX_PATH, np.int64)
    unit = units.of_end
    for pair in range(len(lefts)):
        left, right = lefts[pair], rights[pair]
        types = 8 * type[left] + type[right]
        # Whatever is said of a list is said of each in it, so the others are passed over.
        together = lists.opener[left] == lists.opener[right]
        start, stop = (left, right) if together else (lists.closer[left], lists.opener[right])
        length = _path(units, unit[start], unit[stop], path)
        before, after = unit[lists.opener[left]], unit[lists.closer[right]]

        count = add_feature(rows, bounds[pair], _DISTANCE, types, min(length, 6) + min(length // 4, 5))
        count = add_feature(rows, count, _END_WORDS, units.word[unit[left]], units.word[unit[right]])
        count = add_feature(rows, count, _AFTER_LEFT, units.cluster[unit[left]], units.frame[unit[left] + 1])
        count = add_feature(rows, count, _AFTER_RIGHT, units.cluster[unit[right]], units.frame[unit[right] + 1])
        count = add_feature(rows, count, _ENDS_APART, types, min(stop - start, 4) + 8 * together)
        count = add_feature(rows, count, _LEFT_IN_LIST, _position_in_list(lists, left), units.word[unit[start] + 1])
        count = add_feature(rows, count, _RIGHT_IN_LIST, _position_in_list(lists, right), units.word[after + 1])
        count = _phrase(units, path[:length], types, rows, count)
        count = _words_between(units, path[:length], types, rows, count)
        opening, closing = (units.word[path[0]], units.word[path[length - 1]]) if length else (0, 0)
        count = _words_beside(units, before, -1, types, opening, closing, rows, count)
        bounds[pair + 1] = _words_beside(units, after, 1, types, closing, opening, rows, count)
    return Features(bounds, rows[: bounds[-1]])


@inlined
def _position_in_list(lists: Lists, end: int) -> int:
    """1 if others come before an end in its list, plus 2 if others follow."""
    return int(lists.opener[end] < end) + 2 * int(lists.closer[end] > end)


@no_alloc
def _path(units: Units, start: int, stop: int, path: Ints) -> int:
    """The units between two, without what stands in brackets. Returns how many."""
    length, opened = 0, -1
    for unit in range(start + 1, stop):
        if units.role[unit] == CLOSE and opened >= 0:
            length, opened = opened, -1
        elif length < _MAX_PATH:
            opened = length if units.role[unit] == OPEN else opened
            path[length] = unit
            length += 1
    return length


@no_alloc
def _phrase(units: Units, path: Ints, types: int, rows: Ints, count: int) -> int:
    """All that stands between a pair: as it is, as a frame such as ", the * of", and with its asides left out."""
    exact = frame = main = aside = last = 0
    for unit in path:
        exact = absorb(exact, units.stem[unit])
        if units.frame[unit] != last or last != CONTENT:
            frame = absorb(frame, units.frame[unit])
        last = units.frame[unit]
        if units.role[unit] == COMMA:
            main, aside = (aside, 0) if aside else (absorb(main, COMMA), main + 1)
        else:
            main = absorb(main, units.stem[unit])
    count = add_feature(rows, count, _PHRASE, exact, 0)
    count = add_feature(rows, count, _TYPED_PHRASE, exact, types)
    count = add_feature(rows, count, _FRAME, frame, types)
    return add_feature(rows, count, _MAIN_CLAUSE, main, 0)


@no_alloc
def _words_between(units: Units, path: Ints, types: int, rows: Ints, count: int) -> int:
    """Each word by what separates it from the two ends, with the next word, and with the last."""
    ends = commas = ends_passed = commas_passed = 0
    for unit in path:
        ends += units.role[unit] == END
        commas += units.role[unit] == COMMA
    count = add_feature(rows, count, _OBSTACLES, types, 4 * min(ends, 3) + min(commas, 3))
    previous = 0
    for at in range(len(path)):
        unit, to_go = path[at], len(path) - 1 - at
        stem, word = units.stem[unit], units.word[unit]
        ends_passed += units.role[unit] == END
        commas_passed += units.role[unit] == COMMA
        shielded = 2 * (ends_passed > 0) + (ends_passed < ends)
        count = add_feature(rows, count, _STEM, stem, shielded)
        count = add_feature(rows, count, _BIGRAM, previous, word)
        if units.frame[unit] == CONTENT:
            count = add_feature(rows, count, _CLUSTER, units.cluster[unit], shielded)
            count = add_feature(rows, count, _TYPED_STEM, stem, types)
            count = add_feature(rows, count, _CLAUSE_STEM, stem, 2 * min(commas_passed, 2) + (commas_passed < commas))
            if to_go < 8 and ends_passed == ends:
                count = add_feature(rows, count, _LATE_STEM, stem, units.frame[path[-1]] * (to_go > 0))
        if at < 3:
            count = add_feature(rows, count, _OPENING, word, at)
        if to_go < 3:
            count = add_feature(rows, count, _CLOSING, word, to_go)
        previous = word
    return add_feature(rows, count, _LAST, previous, types)


@no_alloc
def _words_beside(units: Units, end: int, step: int, types: int, near: int, far: int, rows: Ints, count: int) -> int:
    """Those before the pair, or after it. `near` and `far` are the first and the last word between, seen from here."""
    side = _BEFORE if step < 0 else _AFTER
    next = units.word[end + step]
    count = add_feature(rows, count, side + _NEXT, next, types)
    count = add_feature(rows, count, side + _NEXT_AND_NEAR, next, near)
    count = add_feature(rows, count, side + _NEXT_AND_FAR, next, far)
    count = add_feature(rows, count, side + _NEXT_CLUSTER, units.cluster[end + step], 0)
    shielded = False
    for distance in range(1, _AROUND + 1):
        unit = end + step * distance
        if distance <= 2:
            count = add_feature(rows, count, side + _NEXT_TWO, units.word[unit], next * (distance - 1))
        if units.word[unit] == EDGE:
            return add_feature(rows, count, side + _TO_EDGE, min(distance, 3), 0)
        shielded |= units.role[unit] == END
        if units.frame[unit] == CONTENT:
            count = add_feature(rows, count, side + _SIDE_STEM, units.stem[unit], shielded)
            if not shielded:
                count = add_feature(rows, count, side + _STEM_AND_NEAR, units.stem[unit], near)
    return count
