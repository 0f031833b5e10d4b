"""Hashing, hash tables and grouping over flat arrays."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from newsgraph.core.kernels import inlined, kernel

Bools = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]

Columns = TypeVar("Columns", bound=tuple[Any, ...])


@inlined
def mix(first: int, second: int) -> int:
    """A hash of two integers. Never 0, which marks an empty slot."""
    value = (np.uint64(first) + np.uint64(0x2545F4914F6CDD1D)) * np.uint64(0x9E3779B97F4A7C15) ^ np.uint64(second)
    value = (value ^ (value >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    return int(np.int64(value ^ (value >> np.uint64(29))) | (1 << 62))


@inlined
def absorb(state: int, code: int) -> int:
    """One step of a running hash: quick, but in need of `mix` before it picks a slot."""
    return int(np.int64((np.uint64(state) ^ np.uint64(code)) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(1)))


@inlined
def absorb_all(state: int, codes: Ints, start: int, end: int) -> int:
    """`absorb` a range of codes."""
    for at in range(start, end):
        state = absorb(state, codes[at])
    return state


@kernel
def new_table(count: int) -> Ints:
    """The slots of a hash table with room for this many hashes. Values go in arrays of the same length."""
    size = 16
    while size < count + count // 2 + 1:
        size *= 2
    return np.zeros(size, np.int64)


@inlined
def slot_of(table: Ints, hash: int) -> int:
    """The slot that holds this hash, or the empty one where it belongs."""
    mask = len(table) - 1
    slot = hash & mask
    while table[slot] != hash and table[slot] != 0:
        slot = (slot + 1) & mask
    return slot


@inlined
def claim(table: Ints, hash: int) -> int:
    """The slot of this hash, which is added if it is new."""
    slot = slot_of(table, hash)
    table[slot] = hash
    return slot


class Lookup(NamedTuple):
    """Numbers distinct hashes in order of their first appearance."""

    table: Ints
    numbers: Ints  # -1 in an empty slot


@kernel
def intern(hashes: Ints) -> tuple[Lookup, Ints]:
    """The lookup, and the number of each hash."""
    table = new_table(len(hashes))
    numbers, count = np.full(len(table), -1, np.int32), 0
    numbered = np.empty(len(hashes), np.int32)
    for at in range(len(hashes)):
        slot = claim(table, hashes[at])
        if numbers[slot] < 0:
            numbers[slot] = count
            count += 1
        numbered[at] = numbers[slot]
    return Lookup(table, numbers), numbered


@inlined
def number_of(lookup: Lookup, hash: int) -> int:
    """-1 for a hash that the lookup lacks."""
    return int(lookup.numbers[slot_of(lookup.table, hash)])


@kernel
def numbers_of(lookup: Lookup, hashes: Ints) -> Ints:
    """The `number_of` each hash."""
    numbers = np.empty(len(hashes), np.int32)
    for at in range(len(hashes)):
        numbers[at] = number_of(lookup, hashes[at])
    return numbers


@kernel
def _mix_each(first: Ints, second: Ints) -> Ints:
    """The `mix` of each pair."""
    mixed = np.empty(len(first), np.int64)
    for at in range(len(first)):
        mixed[at] = mix(first[at], second[at])
    return mixed


def pair_hashes(first: Ints, second: Ints) -> Ints:
    return _mix_each(first.astype(np.int64), second.astype(np.int64))


def pair_groups(first: Ints, second: Ints) -> Ints:
    """The same number for equal pairs."""
    return intern(pair_hashes(first, second))[1]


def group_sum(values: NDArray[Any], groups: Ints) -> Floats:
    """For each row, the sum over its group."""
    return np.bincount(groups, values).astype(np.float32)[groups]


def group_max(values: NDArray[Any], groups: Ints) -> Floats:
    """For each row, the largest value in its group. No value is below -1."""
    most = np.full(groups.max(initial=0) + 1, -1, np.float32)
    np.maximum.at(most, groups, values.astype(np.float32, copy=False))
    return most[groups]


def unit(vectors: Floats) -> Floats:
    """Each row at a length of 1. Zeros stay zeros."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled


def offsets(sizes: Sequence[int] | Ints) -> Ints:
    """Where each of some runs starts, and the last one ends."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def group_offsets(groups: Ints, count: int) -> Ints:
    """The `offsets` of rows that are sorted by group."""
    return offsets(np.bincount(groups, minlength=count))


def owners(bounds: Ints) -> Ints:
    """For each row, the run that it is in."""
    return np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds))


def ranges(starts: Ints, ends: Ints) -> Ints:
    """All of these ranges, one after another."""
    bounds = offsets(ends - starts)
    return np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], ends - starts)


def take(columns: Columns, rows: Ints | Bools | slice) -> Columns:
    """Some rows of a named tuple of columns."""
    return type(columns)(*(column[rows] for column in columns))


def join(parts: Sequence[Columns]) -> Columns:
    return type(parts[0])(*(np.concatenate(columns) for columns in zip(*parts, strict=True)))


@inlined
def bit_count(bits: int) -> int:
    """How many bits are set."""
    count, rest = 0, np.uint64(bits)
    while rest:
        rest &= rest - np.uint64(1)
        count += 1
    return count
