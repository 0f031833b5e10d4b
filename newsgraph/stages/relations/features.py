"""What a sentence says of a pair, as hashed features."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Ints, absorb, mix
from newsgraph.core.kernels import inlined, kernel, no_alloc
from newsgraph.stages.relations.candidates import Candidates, Ends, Lists
from newsgraph.stages.relations.masking import CLOSE, COMMA, CONTENT, EDGE, END, OPEN, Units

ROWS = 2**20
_AROUND = 7  # units that are read on each side of a pair
_MOST = 320  # features of a pair


class Features(NamedTuple):
    bounds: Ints  # of each pair's
    rows: Ints


def features_of(units: Units, candidates: Candidates) -> Features:
    return Features(*_features(units, candidates.ends, candidates.lists, candidates.left, candidates.right))


@inlined
def _add(rows: Ints, count: int, template: int, first: int, second: int) -> int:
    rows[count] = mix(absorb(template, first), second) & (ROWS - 1)
    return count + 1


@kernel
def _features(units: Units, ends: Ends, lists: Lists, lefts: Ints, rights: Ints) -> tuple[Ints, Ints]:
    bounds, rows = np.zeros(len(lefts) + 1, np.int64), np.empty(_MOST * len(lefts), np.int32)
    path, place = np.empty(64, np.int64), units.place
    for pair in range(len(lefts)):
        left, right, count = lefts[pair], rights[pair], bounds[pair]
        types = 8 * ends.type[left] + ends.type[right]
        # Whatever is said of a list is said of each in it, so the others are passed over.
        together = lists.opener[left] == lists.opener[right]
        start, stop = (left, right) if together else (lists.closer[left], lists.opener[right])
        length = _path(units, place[start], place[stop], path)
        before, after = place[lists.opener[left]], place[lists.closer[right]]

        count = _add(rows, count, 1, types, min(length, 6) + min(length // 4, 5))
        count = _add(rows, count, 2, units.word[place[left]], units.word[place[right]])
        count = _add(rows, count, 6, units.cluster[place[left]], units.frame[place[left] + 1])
        count = _add(rows, count, 7, units.cluster[place[right]], units.frame[place[right] + 1])
        count = _add(rows, count, 3, types, min(stop - start, 4) + 8 * together)
        count = _add(rows, count, 4, _place_in_list(lists, left), units.word[place[start] + 1])
        count = _add(rows, count, 5, _place_in_list(lists, right), units.word[after + 1])
        count = _phrase(units, path[:length], types, rows, count)
        count = _words_between(units, path[:length], types, rows, count)
        opening, closing = (units.word[path[0]], units.word[path[length - 1]]) if length else (0, 0)
        count = _words_beside(units, before, -1, types, opening, closing, rows, count)
        bounds[pair + 1] = _words_beside(units, after, 1, types, closing, opening, rows, count)
    return bounds, rows[: bounds[-1]]


@inlined
def _place_in_list(lists: Lists, end: int) -> int:
    return int(lists.opener[end] < end) + 2 * int(lists.closer[end] > end)


@no_alloc
def _path(units: Units, start: int, stop: int, path: Ints) -> int:
    """The units between two, without what stands in brackets. Returns how many."""
    length, opened = 0, -1
    for unit in range(start + 1, stop):
        if units.role[unit] == CLOSE and opened >= 0:
            length, opened = opened, -1
        elif length < 32:
            opened = length if units.role[unit] == OPEN else opened
            path[length], length = unit, length + 1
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
    count = _add(rows, count, 10, exact, 0)
    count = _add(rows, count, 11, exact, types)
    count = _add(rows, count, 12, frame, types)
    return _add(rows, count, 13, main, 0)


@no_alloc
def _words_between(units: Units, path: Ints, types: int, rows: Ints, count: int) -> int:
    """Each word by what parts it from the two ends, with the next word, and with the last."""
    ends = commas = ends_passed = commas_passed = 0
    for unit in path:
        ends += units.role[unit] == END
        commas += units.role[unit] == COMMA
    count = _add(rows, count, 20, types, 4 * min(ends, 3) + min(commas, 3))
    previous = 0
    for at in range(len(path)):
        unit, to_go = path[at], len(path) - 1 - at
        stem, word = units.stem[unit], units.word[unit]
        ends_passed += units.role[unit] == END
        commas_passed += units.role[unit] == COMMA
        shielded = 2 * (ends_passed > 0) + (ends_passed < ends)
        count = _add(rows, count, 21, stem, shielded)
        count = _add(rows, count, 22, previous, word)
        if units.frame[unit] == CONTENT:
            count = _add(rows, count, 23, units.cluster[unit], shielded)
            count = _add(rows, count, 24, stem, types)
            count = _add(rows, count, 25, stem, 2 * min(commas_passed, 2) + (commas_passed < commas))
            if to_go < 8 and ends_passed == ends:
                count = _add(rows, count, 26, stem, units.frame[path[-1]] * (to_go > 0))
        if at < 3:
            count = _add(rows, count, 27, word, at)
        if to_go < 3:
            count = _add(rows, count, 28, word, to_go)
        previous = word
    return _add(rows, count, 29, previous, types)


@no_alloc
def _words_beside(units: Units, end: int, step: int, types: int, near: int, far: int, rows: Ints, count: int) -> int:
    """Those before the pair, or after it. `near` and `far` are the first and the last word between, seen from here."""
    side, next = 40 + 10 * step, units.word[end + step]
    count = _add(rows, count, side, next, types)
    count = _add(rows, count, side + 1, next, near)
    count = _add(rows, count, side + 2, next, far)
    count = _add(rows, count, side + 3, units.cluster[end + step], 0)
    shielded = False
    for distance in range(1, _AROUND + 1):
        unit = end + step * distance
        if distance <= 2:
            count = _add(rows, count, side + 4, units.word[unit], next * (distance - 1))
        if units.word[unit] == EDGE:
            return _add(rows, count, side + 5, min(distance, 3), 0)
        shielded |= units.role[unit] == END
        if units.frame[unit] == CONTENT:
            count = _add(rows, count, side + 6, units.stem[unit], shielded)
            if not shielded:
                count = _add(rows, count, side + 7, units.stem[unit], near)
    return count
