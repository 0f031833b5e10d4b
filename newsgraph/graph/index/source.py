"""Read from the store what an index is made of."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import msgspec
import numpy as np

from newsgraph.arrays import Floats, Ints
from newsgraph.graph.ids import WIKIPEDIA
from newsgraph.graph.index.layout import ALIAS, DEMONYM, MISSING, NAME, UNTYPED
from newsgraph.graph.matching import watched_twins
from newsgraph.graph.store import Store
from newsgraph.records import TYPES

_CHUNK = 200_000  # keys read at once
_TYPES = {type: number for number, type in enumerate(TYPES)}
_KINDS = {"name": NAME, "alias": ALIAS, "demonym": DEMONYM}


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
    watched: Mapping[int, int] = {}  # for a twin of an entity on a watch list, that entity


def read_material(store: Store) -> Material:
    size = store.key_count
    keys, *stated = _columns(
        store, "key", "id", "name", "coalesce(description, '')", _number("type", _TYPES), of="entities"
    )
    id, name, description = (_by_key(size, keys, column, "", object).tolist() for column in stated[:3])
    bearer, text, flags, uses = _columns(
        store, "entity", "text", _number("kind", _KINDS), "coalesce(count, 0)", of="names"
    )
    head, tail = np.concatenate(list(_edge_ends(store))).reshape(-1, 2).T
    return Material(
        id,
        name,
        description,
        _by_key(size, keys, stated[3], UNTYPED, np.uint8),
        _fame(store, size),
        np.array(bearer, np.int32),
        text,
        np.array(flags, np.uint8),
        np.array(uses, np.float32),
        head,
        tail,
        watched_twins(store),
    )


def _columns(store: Store, key: str, *others: str, of: str) -> list[list[Any]]:
    """Whole columns as JSON, which is several times faster than a Python tuple for each row."""
    columns: list[list[Any]] = [[] for _ in (key, *others)]
    arrays = ", ".join(f"CAST(json_group_array({column}) AS BLOB)" for column in (key, *others))
    for first in range(0, store.key_count, _CHUNK):
        found = store.db.execute(f"SELECT {arrays} FROM {of} WHERE {key} >= {first} AND {key} < {first + _CHUNK}")
        for column, array in zip(columns, found.fetchone(), strict=True):
            column += msgspec.json.decode(array)
    return columns


def _number(column: str, numbers: Mapping[Any, int]) -> str:
    cases = " ".join(f"WHEN '{word}' THEN {number}" for word, number in numbers.items())
    return f"CASE {column} {cases} ELSE {UNTYPED} END"


def _by_key(size: int, keys: list[int], values: list[Any], absent: object, dtype: type) -> np.ndarray[Any, Any]:
    column: np.ndarray[Any, Any] = np.full(size, absent, dtype)
    column[keys] = np.array(values, dtype)
    return column


def _edge_ends(store: Store) -> Iterator[Ints]:
    query = "SELECT group_concat(head || ',' || tail) FROM edges WHERE key >= ? AND key < ?"
    for first in range(0, (store.value("SELECT max(key) FROM edges") or 0) + 1, _CHUNK):
        yield np.fromstring(store.value(query, first, first + _CHUNK) or "", np.int32, sep=",")


def _fame(store: Store, size: int) -> Floats:
    # The links to an entity's Wikipedia page are a popularity too.
    stated = f"""(SELECT entity, origin, popularity FROM profiles WHERE popularity NOT NULL
        UNION ALL SELECT entity, origin, sum(count) FROM aliases
        WHERE origin = (SELECT key FROM origins WHERE name = '{WIKIPEDIA}') AND count NOT NULL GROUP BY entity)"""
    entity, origin, popularity = map(np.array, _columns(store, "entity", "origin", "popularity", of=stated))
    fame = np.full(size, MISSING, np.float32)
    for own in (origin == each for each in np.unique(origin)):
        np.maximum.at(fame, entity[own], percentiles(popularity[own]))
    return fame


def percentiles(values: np.ndarray[Any, Any]) -> Floats:
    """Between 0 and 1. Equal values share the middle of their places."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return ((np.cumsum(counts) - counts / 2) / max(len(values), 1)).astype(np.float32)[which]
