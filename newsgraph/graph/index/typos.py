"""Find names that are spelled nearly like a given one.

One typo leaves either half of a name whole, so the halves are indexed. A sketch of its letter pairs thins out
the names that share a half, and rapidfuzz scores the few that remain.
"""

from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from newsgraph.core.arrays import Floats, Ints, absorb_all, bit_count, group_offsets, intern, mix, number_of, ranges
from newsgraph.core.kernels import inlined, kernel, no_alloc
from newsgraph.core.prefetch import expect, prefetch
from newsgraph.graph.index.layout import Runs, Typos
from newsgraph.graph.index.ordering import stable_order, starts_of
from newsgraph.graph.index.variants import MAX_LETTERS
from newsgraph.text.alphabet import Characters, name_key, write_letters

MIN_LETTERS = 5  # a typo in a shorter name makes another name
MIN_SIMILARITY = 0.8
_MAX_SKETCH_DISTANCE = 6
MAX_SHARING = 200  # names with one half; more say nothing
_MAX_SCORED = 20


class Near(NamedTuple):
    query: Ints
    name: Ints
    similarity: Floats


def index_typos(names: Ints, letters: Runs) -> Typos:
    halves, sketch = halves_of(letters)
    lookup, numbers = intern(halves)
    by_half = Runs(group_offsets(numbers, 0), stable_order(numbers) // 2)
    return Typos(lookup, by_half, names, sketch, letters)


def near_names(typos: Typos, text: Characters, starts: Ints, ends: Ints) -> Near:
    """For each span of the text, the names nearly like it."""
    # Names come again and again, and each is looked for once.
    same = intern(_keys(text, starts, ends))[1]
    first = np.flatnonzero(starts_of(np.maximum.accumulate(same)))
    query, name, pairs = _shortlist(typos, text, starts[first], ends[first])
    if not len(query):
        return Near(query, name, np.empty(0, np.float32))
    spelled = pairs.astype(np.uint32).tobytes().decode("utf-32-le", "surrogatepass").split("\0")
    similarity = cpdist(spelled[:-1:2], spelled[1::2], scorer=OSA.normalized_similarity, dtype=np.float32)
    near = np.flatnonzero(similarity >= np.float32(MIN_SIMILARITY))
    low, high = (query[near].searchsorted(same, side) for side in ("left", "right"))
    rows = near[ranges(low, high)]
    return Near(np.repeat(np.arange(len(same)), high - low), name[rows], similarity[rows])


@kernel
def _keys(text: Characters, starts: Ints, ends: Ints) -> Ints:
    """The `name_key` of each range of characters."""
    keys = np.empty(len(starts), np.int64)
    for span in range(len(starts)):
        keys[span] = name_key(text, starts[span], ends[span])
    return keys


@no_alloc
def _half(letters: Ints, length: int, from_end: bool) -> int:
    """A hash of so many letters at the start or the end."""
    start = len(letters) - length if from_end else 0
    return mix(absorb_all(0, letters, start, start + length), from_end)


@no_alloc
def _sketch(letters: Ints) -> int:
    """A bit of 64 for each pair of adjacent letters."""
    bits = 0
    for at in range(1, len(letters)):
        bits |= 1 << (mix(letters[at - 1], letters[at]) & 63)
    return bits


@kernel
def halves_of(letters: Runs) -> tuple[Ints, Ints]:
    """Two halves and a sketch for each spelling."""
    size = len(letters.bounds) - 1
    halves, sketch = np.empty(2 * size, np.int64), np.empty(size, np.int64)
    for row in range(size):
        spelled = letters.items[letters.bounds[row] : letters.bounds[row + 1]]
        sketch[row] = _sketch(spelled)
        for from_end in (False, True):
            halves[2 * row + from_end] = _half(spelled, (len(spelled) - 1) // 2, from_end)
    return halves, sketch


@kernel
def _shortlist(typos: Typos, text: Characters, starts: Ints, ends: Ints) -> tuple[Ints, Ints, Ints]:
    """Pairs of a span and a name, and the letters of both, each ending in a 0."""
    query, name = np.empty(_MAX_SCORED * len(starts), np.int64), np.empty(_MAX_SCORED * len(starts), np.int32)
    pairs, room = np.empty(2 * (MAX_LETTERS + 1) * len(query), np.uint16), np.empty(MAX_LETTERS, np.uint16)
    halves = np.empty(4, np.int64)  # from each end, at both lengths that the right spelling's halves may have
    count = written = 0
    for span in range(len(starts)):
        spelled = room[: write_letters(text, starts[span], ends[span], room)]
        if not MIN_LETTERS <= len(spelled) < MAX_LETTERS:
            continue
        sketch = _sketch(spelled)
        first, first_letter = count, written
        for way in range(len(halves)):
            halves[way] = _half(spelled, len(spelled) // 2 - way // 2, way % 2 == 1)
            expect(typos.lookup, halves[way])
        for way in range(len(halves)):
            halves[way] = number_of(typos.lookup, halves[way])
            prefetch(typos.spellings.bounds, halves[way])
        for half in halves:
            if half < 0 or typos.spellings.bounds[half + 1] - typos.spellings.bounds[half] > MAX_SHARING:
                continue
            sharing = typos.spellings.items[typos.spellings.bounds[half] : typos.spellings.bounds[half + 1]]
            for other in sharing:
                prefetch(typos.sketch, other)
            for other in sharing:
                alike = bit_count(sketch ^ typos.sketch[other]) <= _MAX_SKETCH_DISTANCE
                if alike and count - first < _MAX_SCORED and typos.name[other] >= 0:
                    query[count], name[count] = span, typos.name[other]
                    count += 1
                    theirs = typos.letters.items[typos.letters.bounds[other] : typos.letters.bounds[other + 1]]
                    written = _write(theirs, pairs, _write(spelled, pairs, written))
        if count - first == _MAX_SCORED:  # so many are near that none stands out
            count, written = first, first_letter
    return query[:count], name[:count], pairs[:written]


@inlined
def _write(letters: Ints, into: Ints, start: int) -> int:
    """Copy the letters and a 0. Returns where they end."""
    for at in range(len(letters)):
        into[start + at] = letters[at]
    into[start + len(letters)] = 0
    return start + len(letters) + 1
