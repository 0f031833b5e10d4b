"""Read from the store what an index is made of."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from newsgraph.arrays import Floats, Ints
from newsgraph.graph.index.layout import ALIAS, DEMONYM, MISSING, NAME, UNTYPED
from newsgraph.graph.store import Store
from newsgraph.records import TYPES

_CHUNK = 200_000  # keys read at once
_TYPE_NUMBERS = {type: number for number, type in enumerate(TYPES)}


class Material(NamedTuple):
    """The columns up to `fame` are by key, with "" as the id of a key that is not in the graph."""

    id: list[str]
    name: list[str]
    description: list[str]
    type: Ints
    fame: Floats
    bearer: Ints  # this and the next three have a row for each name
    text: list[str]
    flags: Ints
    uses: Floats
    head: Ints
    tail: Ints


def read_material(store: Store) -> Material:
    size = store.key_count
    id, name, description = [""] * size, [""] * size, [""] * size
    type = np.full(size, UNTYPED, np.uint8)
    for key, *columns in store.db.execute("SELECT key, id, name, coalesce(description, ''), type FROM entities"):
        id[key], name[key], description[key], stated = columns
        type[key] = _TYPE_NUMBERS.get(stated, UNTYPED)
    kinds = f"CASE kind WHEN 'name' THEN {NAME} WHEN 'alias' THEN {ALIAS} ELSE {DEMONYM} END"
    names = store.db.execute(f"SELECT entity, text, {kinds}, coalesce(count, 0) FROM names").fetchall()
    bearer, text, flags, uses = zip(*names, strict=True) if names else ((), (), (), ())
    head, tail = np.concatenate(list(_edge_ends(store))).reshape(-1, 2).T
    return Material(
        id,
        name,
        description,
        type,
        _fame(store, size),
        np.array(bearer, np.int32),
        list(text),
        np.array(flags, np.uint8),
        np.array(uses, np.float32),
        head,
        tail,
    )


def _edge_ends(store: Store) -> Iterator[Ints]:
    # As one text, which is several times faster than a Python tuple for each edge.
    query = "SELECT group_concat(head || ',' || tail) FROM edges WHERE key >= ? AND key < ?"
    for first in range(0, (store.value("SELECT max(key) FROM edges") or 0) + 1, _CHUNK):
        yield np.fromstring(store.value(query, first, first + _CHUNK) or "", np.int32, sep=",")


def _fame(store: Store, size: int) -> Floats:
    rows = store.db.execute("SELECT entity, origin, popularity FROM profiles WHERE popularity NOT NULL")
    stated = np.fromiter(rows, [("entity", np.int32), ("origin", np.int32), ("popularity", np.float64)])
    fame = np.full(size, MISSING, np.float32)
    for origin in np.unique(stated["origin"]):
        own = stated[stated["origin"] == origin]
        fame[own["entity"]] = np.maximum(fame[own["entity"]], percentiles(own["popularity"]))
    return fame


def percentiles(values: np.ndarray[Any, Any]) -> Floats:
    """Between 0 and 1. Equal values share the middle of their places."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return ((np.cumsum(counts) - counts / 2) / max(len(values), 1)).astype(np.float32)[which]
