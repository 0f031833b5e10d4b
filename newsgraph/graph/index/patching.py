"""Change the lists and the lookups of an index in place."""

import numpy as np

from newsgraph.core.arrays import Ints, Lookup, claim, new_table
from newsgraph.core.kernels import kernel
from newsgraph.graph.index.files import Files
from newsgraph.graph.index.layout import Lists, Runs

_FULL = 0.8  # of a table's slots


def replace_lists(files: Files, path: str, keys: Ints, runs: Runs) -> None:
    start = files.append(f"{path}.items", runs.items)
    files.put(f"{path}.places", keys, Lists.of(runs).places + start)


def append_runs(files: Files, path: str, runs: Runs) -> int:
    """Returns the first new row."""
    return files.append(f"{path}.bounds", runs.bounds[1:] + files.append(f"{path}.items", runs.items)) - 1


def renumber(files: Files, path: str, hashes: Ints, numbers: Ints, total: int) -> None:
    """Make a lookup lead from these hashes to these numbers. It has never held more than `total` hashes."""
    lookup = files.read(Lookup, path)
    if total > _FULL * len(lookup.table):
        held = lookup.numbers >= 0
        table = new_table(total)
        files[path] = Lookup(table, np.full(len(table), -1, np.int32))
        files.put(f"{path}.numbers", _claim(table, lookup.table[held]), lookup.numbers[held])
    slots = _claim(files[f"{path}.table"], hashes)
    files.put(f"{path}.table", slots, hashes)
    files.put(f"{path}.numbers", slots, numbers)


@kernel
def _claim(table: Ints, hashes: Ints) -> Ints:
    """The slot of each hash, which is added if it is new."""
    slots = np.empty(len(hashes), np.int64)
    for at in range(len(hashes)):
        slots[at] = claim(table, hashes[at])
    return slots
