"""Make the next index from the last, at a cost that follows the size of the change.

Whatever changed is exact. The percentiles of the other entities may lag by `MAX_DRIFT`, and are then all set right.
"""

from collections.abc import Collection

import numpy as np

from newsgraph.graph.index.adjacency import rewire
from newsgraph.graph.index.build import credit
from newsgraph.graph.index.encode import encode
from newsgraph.graph.index.files import Array, Files
from newsgraph.graph.index.layout import MISSING, SMALL_GRAPH, UNTYPED, Bookkeeping, Lists, Runs
from newsgraph.graph.index.patching import replace_lists
from newsgraph.graph.index.popularity import reweigh, reweigh_all, weight_of
from newsgraph.graph.index.source import read_entities, read_ratings
from newsgraph.graph.index.update_names import rank_all, update_names
from newsgraph.graph.store.database import Store
from newsgraph.graph.store.merge_proposals import watchlist_duplicates

MAX_DRIFT = 0.001
_MAX_CHANGED = 1 / 3  # of the entities. When so many have changed, what they left behind is worth a new index
_MAX_POSTINGS_GROWTH = 1.25  # times as many as when they were last all put in order


def is_worth_updating(files: Files, changed: Collection[int]) -> bool:
    size = files.lengths["entities.type"]
    return size > SMALL_GRAPH and bool(files["bookkeeping.changed"][0] + len(changed) <= _MAX_CHANGED * size)


def update_index(store: Store, files: Files, changed: Collection[int]) -> None:
    keys = np.sort(np.fromiter(changed, np.int64, len(changed)))
    _grow(files, store.key_count)
    profiles, encoded = encode(read_entities(store, keys))
    was, present = files.read(Lists, "entities.id").sizes(keys) > 0, np.diff(profiles.id.bounds) > 0
    for name, column in profiles._asdict().items():
        if isinstance(column, Runs):
            replace_lists(files, f"entities.{name}", keys, column)
        else:
            files.put(f"entities.{name}", keys, column)
    files["size"] = files["size"] + present.sum() - was.sum()
    files["bookkeeping.changed"] = files["bookkeeping.changed"] + len(keys)
    credited = credit(watchlist_duplicates(store), store.key_count)
    rows = np.flatnonzero(credited != files["entities.credited"])
    files.put("entities.credited", rows, credited[rows])

    rewired = rewire(store, files, keys, keys[was != present])
    update_names(files, keys, encoded, reweigh(files, keys, read_ratings(store, keys), rewired))
    kept = files.read(Bookkeeping, "bookkeeping")
    if kept.drift[0] > MAX_DRIFT or files.lengths["postings.entity"] > _MAX_POSTINGS_GROWTH * kept.ranked[0]:
        reweigh_all(files)
        rank_all(files)


def _grow(files: Files, size: int) -> None:
    """New keys start as those of entities that are not in the graph."""
    count = size - files.lengths["entities.type"]
    unknown = np.full(count, MISSING, np.float32)
    columns: dict[str, Array] = dict.fromkeys(["popularity_pct", "degree_pct"], unknown)
    columns["weight"] = weight_of(unknown, unknown)
    columns |= {"type": np.full(count, UNTYPED, np.uint8), "credited": np.arange(size - count, size, dtype=np.int32)}
    columns = {f"entities.{name}": column for name, column in columns.items()}
    for path in list(files.lengths):
        if path.startswith(("entities.", "bookkeeping.degree", "bookkeeping.tails.")) and not path.endswith(".items"):
            files.append(path, columns.get(path, np.zeros((count, *files[path].shape[1:]), files[path].dtype)))
