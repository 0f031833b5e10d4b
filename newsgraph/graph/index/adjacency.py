"""Each entity's neighbours: from all the edges, or from those that changed."""

from itertools import pairwise

import numpy as np

from newsgraph.core.arrays import Bools, Ints, group_offsets, join, offsets, owners
from newsgraph.core.kernels import kernel
from newsgraph.graph.index.files import Files
from newsgraph.graph.index.layout import MAX_NEIGHBOURS, Entities, Lists, Runs, item_range
from newsgraph.graph.index.ordering import best_first, marked, packed, starts_of
from newsgraph.graph.index.patching import replace_lists
from newsgraph.graph.index.source import Ends, read_edges
from newsgraph.graph.store.database import Store

_CHUNK = 1_000_000  # pairs put in order at once


def adjacency(edges: Ends, present: Bools, rank: Ints) -> tuple[Runs, Ints]:
    """Each entity's best neighbours, and how many it has in all."""
    pairs = _pairs(edges, present)
    bounds = pairs.searchsorted(np.arange(len(present) + 1) << 32)
    degree = np.diff(bounds).astype(np.int32)
    cuts = [*bounds[bounds.searchsorted(np.arange(0, len(pairs) + 1, _CHUNK))], len(pairs)]
    best = [_best(pairs[start:end], degree, rank).astype(np.int32) for start, end in pairwise(cuts)]
    return Runs(offsets(np.minimum(degree, MAX_NEIGHBOURS)), np.concatenate(best)), degree


def tails_by_head(edges: Ends, size: int) -> Runs:
    pairs = packed(*edges)
    pairs.sort()
    return Runs(pairs.searchsorted(np.arange(size + 1) << 32), pairs.astype(np.int32))


def _pairs(edges: Ends, present: Bools) -> Ints:
    """An entity and a neighbour as one number: both ways, sorted and distinct."""
    live = present[edges.head] & present[edges.tail] & (edges.head != edges.tail)
    pairs = np.empty((2, np.count_nonzero(live)), np.int64)
    for way, (owner, neighbour) in zip(pairs, (edges, edges[::-1]), strict=True):
        way[:] = packed(owner[live], neighbour[live])
    ordered = pairs.reshape(-1)
    ordered.sort()
    return ordered[starts_of(ordered)]


def _best(pairs: Ints, degree: Ints, rank: Ints) -> Ints:
    """Of sorted pairs, those of each entity's best-connected neighbours, the best first."""
    owner, neighbour = pairs >> 32, pairs.astype(np.int32)
    position = np.arange(len(pairs))
    position -= np.maximum.accumulate(position * starts_of(owner))
    return pairs[best_first(owner, degree[neighbour], rank[neighbour])[position < MAX_NEIGHBOURS]]


def rewire(store: Store, files: Files, keys: Ints, flipped: Ints) -> Ints:
    """Follow the edges of changed keys, of which the `flipped` came or went. Returns those with other neighbours.

    Both ends of a changed edge are among the keys, so only the edges from them are read, and not a hub's millions.
    """
    entities, tails = files.read(Entities, "entities"), files.read(Lists, "bookkeeping.tails")
    keys = np.union1d(keys, np.concatenate(join([read_edges(store, end, flipped) for end in Ends._fields])))
    present = marked(keys[entities.id.sizes(keys) > 0], len(entities.rank))
    held, edges = tails.take(keys), read_edges(store, "head", keys)
    now = _pairs(edges, present)
    present[flipped] ^= True
    before = _pairs(Ends(keys[owners(held.bounds)], held.items), present)
    new_tails = tails_by_head(Ends(keys.searchsorted(edges.head), edges.tail), len(keys))
    replace_lists(files, "bookkeeping.tails", keys, new_tails)

    gained, lost = np.setdiff1d(now, before, assume_unique=True), np.setdiff1d(before, now, assume_unique=True)
    rewired = np.unique(np.concatenate([gained, lost]) >> 32)
    more, fewer = (np.bincount(rewired.searchsorted(pairs >> 32), minlength=len(rewired)) for pairs in (gained, lost))
    files.put("bookkeeping.degree", rewired, files["bookkeeping.degree"][rewired] + more - fewer)
    listed = entities.neighbours.take(rewired)
    pairs = packed(rewired[owners(listed.bounds)], listed.items)
    gone = np.isin(pairs, lost)
    # A hub that loses one of its best neighbours has others to replace it.
    hubs = np.intersect1d(pairs[gone] >> 32, rewired[np.diff(listed.bounds) == MAX_NEIGHBOURS])
    pairs = np.sort(np.concatenate([pairs[~gone], gained, _all_pairs(files, entities, hubs)]))
    best = _best(pairs[starts_of(pairs)], files["bookkeeping.degree"], entities.rank)
    neighbours = Runs(group_offsets(rewired.searchsorted(best >> 32), len(rewired)), best.astype(np.int32))
    replace_lists(files, "entities.neighbours", rewired, neighbours)
    return rewired


def _all_pairs(files: Files, entities: Entities, keys: Ints) -> Ints:
    """From the index, where a scan of all edges costs less than fetching one hub's from the store."""
    if not len(keys):
        return keys
    marks = marked(keys, len(entities.rank))
    pairs = _pairs(_edges_at(files.read(Lists, "bookkeeping.tails"), marks), entities.id.sizes(slice(None)) > 0)
    return pairs.compress(marks[pairs >> 32])


@kernel
def _edges_at(tails: Lists, marks: Bools) -> Ends:
    """The edges that have a marked end."""
    ends, count = np.empty((2, len(tails.items)), np.int32), 0
    for head in range(len(marks)):
        for at in item_range(tails, head):
            if marks[head] or marks[tails.items[at]]:
                ends[0, count], ends[1, count] = head, tails.items[at]
                count += 1
    return Ends(ends[0, :count], ends[1, :count])
