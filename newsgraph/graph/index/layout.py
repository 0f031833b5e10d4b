"""The arrays of an index."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints, Lookup, offsets, ranges
from newsgraph.core.kernels import inlined
from newsgraph.core.records import TYPES
from newsgraph.graph.index.files import Files, Part

LAYOUT = 12
UNTYPED = len(TYPES)
MISSING = -1.0  # an unknown popularity is not a low one
SMALL_GRAPH = 20_000  # keys that are read and indexed whole in a moment
MAX_NEIGHBOURS = 48  # a hub keeps its best-connected neighbours; each of the others still lists the hub

# How a name belongs to an entity: flags. The first three are names as given; the rest are cut from those.
NAME, ALIAS, DEMONYM, CORE, SURNAME, FIRST_WORDS, NO_MIDDLE_NAME, INITIALS, WORD_SET = (1 << bit for bit in range(9))
GIVEN = NAME | ALIAS | DEMONYM
WHOLE = GIVEN | CORE | NO_MIDDLE_NAME
SHORT = CORE | SURNAME | FIRST_WORDS | NO_MIDDLE_NAME | INITIALS | WORD_SET
LETTERED = 1 << 9  # it writes the name so that a typo is looked for in it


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

    @classmethod
    def joined(cls, parts: Sequence["Runs"]) -> "Runs":
        sizes = np.concatenate([np.diff(part.bounds) for part in parts])
        return cls(offsets(sizes), np.concatenate([part.items for part in parts]))

    def take(self, rows: Ints) -> "Runs":
        starts, ends = self.bounds[rows], self.bounds[rows + 1]
        return Runs(offsets(ends - starts), self.items[ranges(starts, ends)])


class Lists(NamedTuple):
    """A list for each entity. They lie in any order, so that one can be replaced without moving the rest."""

    places: Ints  # two columns: where each starts and ends among the items
    items: Ints

    @classmethod
    def of(cls, runs: Runs) -> "Lists":
        return cls(np.stack([runs.bounds[:-1], runs.bounds[1:]], axis=1), runs.items)

    def sizes(self, rows: Ints | slice) -> Ints:
        sizes: Ints = self.places[rows, 1] - self.places[rows, 0]
        return sizes

    def texts(self, rows: Ints) -> list[str]:
        view = self.items.data
        return [str(view[start:end], "utf-8") for start, end in self.places[rows].tolist()]

    def take(self, rows: Ints) -> Runs:
        starts, ends = self.places[rows].T
        return Runs(offsets(ends - starts), self.items[ranges(starts, ends)])


@inlined
def item_range(lists: Lists, row: int) -> range:
    """Where one list lies among the items."""
    return range(lists.places[row, 0], lists.places[row, 1])


class Entities(NamedTuple):
    """A row for each key of the store. A key that is not in the graph has no id."""

    id: Lists
    name: Lists
    rank: Ints  # a hash of the id, which breaks ties the same way in whatever order entities were loaded
    type: Ints
    popularity_pct: Floats  # its popularity, as a percentile within its origin
    degree_pct: Floats  # its number of neighbours, as a percentile
    weight: Floats  # from both: how many of its namesakes it is worth
    name_count: Ints
    common: Bools  # whether its name is in small letters, as a common noun's
    name_bits: Ints  # the `word_bits` of its name
    words: Lists  # the keys of its description's words
    neighbours: Lists  # the best connected first
    credited: Ints  # who gets its links: itself, or its twin on a watch list


class Postings(NamedTuple):
    """A row for each entity that has a name, by name, the likeliest first."""

    entity: Ints
    flags: Ints
    uses: Floats  # how often the name was seen to mean it
    usual: Floats  # its share of the name in the table of usual meanings
    spellings: Ints  # the `spelling_bits` of each way that it writes the name
    prior: Floats  # what they are ordered by


class Names(NamedTuple):
    """A row for each distinct name key. One that has changed has a new row, and the lookup leads to that alone."""

    lookup: Lookup
    bounds: Ints  # of its postings
    weight: Floats  # of all its postings
    uses: Floats
    usual: Floats
    whole: Ints  # the first posting of the whole name, not of a surname or the like; -1 if there is none
    prefixes: Ints  # a bit for the key of each start of a name, at which a search for longer ones can go on


class Typos(NamedTuple):
    """Finds the names within one typo of a given one. See `typos.py`."""

    lookup: Lookup  # numbers the halves of names
    spellings: Runs  # by half
    name: Ints  # this and the rest are by spelling. -1 if no entity has it any more
    sketch: Ints
    letters: Runs


class Index(NamedTuple):
    entities: Entities
    postings: Postings
    names: Names
    typos: Typos
    size: Ints  # one number: how many entities there are


class Forms(NamedTuple):
    """A row for each way in which a name belongs to an entity."""

    key: Ints
    entity: Ints
    flags: Ints
    uses: Floats
    usual: Floats
    spellings: Ints


class Ratings(NamedTuple):
    """A row for each popularity that an origin states."""

    entity: Ints
    origin: Ints  # 0 once it is stated no more
    popularity: Floats
    percentile: Floats


class Bookkeeping(NamedTuple):
    """What linking never reads, and an update needs."""

    name_key: Ints  # by name; 0 for a row that another has replaced
    spelling: Ints  # by name: its row in `Typos`, or -1
    shadowed: Forms  # first words that lead nowhere while a company has them for its name. Void where the key is 0
    degree: Ints  # by entity
    tails: Lists  # by entity: of all its edges, seen or not
    ratings: Ratings
    drift: Floats  # one number: the most by which a percentile can be out of date
    ranked: Ints  # one number: how many postings there were when all were last put in order
    changed: Ints  # one number: how many entities have changed since it was built


def mapped(kind: type[Part], folder: Path) -> Part:
    return Files(base=folder).read(kind)
