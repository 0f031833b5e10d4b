"""The arrays of an index, and its files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, get_type_hints

import numpy as np

from newsgraph.arrays import Bools, Floats, Ints, Lookup, offsets, ranges
from newsgraph.records import TYPES

LAYOUT = 4
UNTYPED = len(TYPES)
MISSING = -1.0  # an unknown popularity is not a low one
MAX_NEIGHBOURS = 48  # a hub keeps its best-connected neighbours; each of the others still lists the hub

# How an entity bears a name: flags. The first three are names as given; the rest are cut from those.
NAME, ALIAS, DEMONYM, CORE, SURNAME, FIRST_WORDS, NO_MIDDLE_NAME, INITIALS, WORD_SET = (1 << bit for bit in range(9))
GIVEN = NAME | ALIAS | DEMONYM
WHOLE = GIVEN | CORE | NO_MIDDLE_NAME

Part = TypeVar("Part", bound=tuple[Any, ...])


def claim_to_name(flags: Ints) -> Floats:
    """How much of an entity's weight counts towards a name: little, if it is only its surname or the like."""
    return np.where(flags & WHOLE, np.float32(1), np.float32(1 / 8))


class Runs(NamedTuple):
    """A list of lists."""

    bounds: Ints
    items: Ints

    @classmethod
    def of_texts(cls, texts: Sequence[str]) -> "Runs":
        encoded = [text.encode() for text in texts]
        return cls(offsets(list(map(len, encoded))), np.frombuffer(bytearray().join(encoded), np.uint8))

    def texts(self, rows: Ints) -> list[str]:
        view = self.items.data
        bounds = zip(self.bounds[rows].tolist(), self.bounds[rows + 1].tolist(), strict=True)
        return [str(view[start:end], "utf-8") for start, end in bounds]

    def take(self, rows: Ints) -> "Runs":
        starts, ends = self.bounds[rows], self.bounds[rows + 1]
        return Runs(offsets(ends - starts), self.items[ranges(starts, ends)])


class Entities(NamedTuple):
    """A row for each key of the store. A key that is not in the graph has no id."""

    id: Runs
    name: Runs
    rank: Ints  # a hash of the id, which breaks ties the same way in whatever order entities were loaded
    type: Ints
    fame: Floats  # its popularity, as a percentile within its origin
    reach: Floats  # its number of neighbours, as a percentile
    weight: Floats  # from both: how many of its namesakes it is worth
    name_count: Ints
    common: Bools  # whether its name is in small letters, as a common noun's
    words: Runs  # the keys of its description's words
    neighbours: Runs  # the best connected first
    credited: Ints  # who gets its links: itself, or its twin on a watch list


class Bearers(NamedTuple):
    """A row for each entity that bears a name, by name, the likeliest first."""

    entity: Ints
    flags: Ints
    uses: Floats  # how often the name was seen to mean it
    spellings: Ints  # the `spelling_bits` of each way that it writes the name
    prior: Floats  # what they are ordered by


class Names(NamedTuple):
    """A row for each distinct name key."""

    lookup: Lookup
    bounds: Ints  # of its bearers
    weight: Floats  # of all its bearers
    uses: Floats
    whole: Ints  # the first bearer of the whole name, not of a surname or the like; -1 if there is none
    prefixes: Ints  # a bit for the key of each start of a name, at which a search for longer ones can go on


class Typos(NamedTuple):
    """Finds the names within a slip of a given one. See `typos.py`."""

    lookup: Lookup  # numbers the halves of names
    names: Runs  # by half
    sketch: Ints  # by name
    letters: Runs  # by name


class Index(NamedTuple):
    entities: Entities
    bearers: Bearers
    names: Names
    typos: Typos
    size: Ints  # one number: how many entities there are


def save(part: tuple[Any, ...], folder: Path, prefix: str = "") -> None:
    for name, member in zip(get_type_hints(type(part)), part, strict=True):
        if isinstance(member, tuple):
            save(member, folder, f"{prefix}{name}.")
        else:
            np.save(folder / f"{prefix}{name}.npy", member)


def mapped(kind: type[Part], folder: Path, prefix: str = "") -> Part:
    # Copy-on-write, though nothing writes: numba would compile each kernel again for read-only arrays.
    return kind(
        *(
            mapped(member, folder, f"{prefix}{name}.")
            if hasattr(member, "_fields")
            else np.asarray(np.load(folder / f"{prefix}{name}.npy", mmap_mode="c"))
            for name, member in get_type_hints(kind).items()
        )
    )
