"""Make a whole index. Each step lets go of what the next does not need, so that ten million entities fit in memory."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np

from newsgraph.core.arrays import Floats, Ints, numbers_of
from newsgraph.graph.index.adjacency import adjacency, tails_by_head
from newsgraph.graph.index.encode import Profiles, encode
from newsgraph.graph.index.files import Files
from newsgraph.graph.index.layout import Index, Lists, Ratings, Runs
from newsgraph.graph.index.names import given_names, group, ranked, take_shadowed
from newsgraph.graph.index.popularity import popularity_pct_of, rated, set_weights
from newsgraph.graph.index.source import Ends, EntityColumns, GraphArrays, read_edges, read_entities, read_ratings
from newsgraph.graph.index.typos import index_typos
from newsgraph.graph.store.database import Store
from newsgraph.graph.store.merge_proposals import watchlist_duplicates

_CHUNK = 500_000  # spellings copied at once


def index_store(store: Store, files: Files) -> None:
    keys = np.arange(store.key_count)
    files["bookkeeping.ratings"] = rated(read_ratings(store, keys))
    popularity_pct = popularity_pct_of(files.read(Ratings, "bookkeeping.ratings"), len(keys))
    files.shed()
    _build(files, read_entities(store, keys), lambda: read_edges(store), popularity_pct)
    files["entities.credited"] = credit(watchlist_duplicates(store), len(keys))
    files["bookkeeping.changed"] = np.zeros(1, np.int64)


def build_index(arrays: GraphArrays) -> Index:
    """In memory."""
    columns = EntityColumns._make([np.arange(len(arrays.id)), *arrays[: len(EntityColumns._fields) - 1]])
    files = Files()
    _build(files, [columns], lambda: Ends(arrays.head, arrays.tail), arrays.popularity_pct)
    files["entities.credited"] = credit(arrays.watched, len(arrays.id))
    return files.read(Index)


def credit(watched: Mapping[int, int], size: int) -> Ints:
    credited = np.arange(size, dtype=np.int32)
    credited[list(watched)] = list(watched.values())
    return credited


def _build(files: Files, chunks: Iterable[EntityColumns], edges: Callable[[], Ends], popularity_pct: Floats) -> None:
    profiles, (forms, lettered, letters, prefixes) = encode(chunks)
    files["names.prefixes"] = _bits(prefixes)
    del prefixes
    _entities(files, profiles, edges(), popularity_pct)
    del profiles
    files.shed()
    files["bookkeeping.shadowed"] = take_shadowed(forms, files["entities.type"])
    files["names.lookup"], files["bookkeeping.name_key"], bounds, postings = grouped = group(forms)
    spelled = numbers_of(grouped.lookup, lettered)
    del forms, lettered, grouped
    files.shed()
    files["entities.name_count"] = np.bincount(given_names(postings), minlength=len(popularity_pct)).astype(np.int32)
    files["names.bounds"] = bounds
    files["bookkeeping.ranked"] = np.array([len(postings.entity)])
    files["postings"], files["names"] = ranked(bounds, postings, files["entities.weight"], files["entities.rank"])
    del postings
    files.shed()
    _typos(files, spelled, letters, len(bounds) - 1)


def _entities(files: Files, profiles: Profiles, edges: Ends, popularity_pct: Floats) -> None:
    for name, column in profiles._asdict().items():
        files[f"entities.{name}"] = Lists.of(column) if isinstance(column, Runs) else column
    files.shed()
    present = np.diff(profiles.id.bounds) > 0
    files["size"] = np.array([present.sum()])
    files["bookkeeping.tails"] = Lists.of(tails_by_head(edges, len(present)))
    neighbours, degree = adjacency(edges, present, profiles.rank)
    files["entities.neighbours"], files["bookkeeping.degree"] = Lists.of(neighbours), degree
    set_weights(files, popularity_pct, degree)


def _typos(files: Files, spelled: Ints, letters: Runs, count: int) -> None:
    """Given the name that each run of letters spells."""
    spelling = np.full(count, -1, np.int32)
    spelling[spelled] = np.arange(len(spelled))
    names = np.flatnonzero(spelling >= 0).astype(np.int32)
    letters = Runs.joined([letters.take(spelling[names[at : at + _CHUNK]]) for at in range(0, len(names) + 1, _CHUNK)])
    spelling[names] = np.arange(len(names))
    files["bookkeeping.spelling"] = spelling
    files["typos"] = index_typos(names, letters)


def _bits(hashes: Ints) -> Ints:
    """A bit set with few enough bits on that that of any other hash is nearly always off."""
    on = np.zeros(2 ** (8 * len(hashes) + 64).bit_length(), np.bool_)
    on[hashes & (len(on) - 1)] = True
    return np.packbits(on, bitorder="little")
