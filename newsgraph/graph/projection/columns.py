"""Nodes and edges as typed columns, for the copies that need a fixed schema."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from newsgraph.graph.projection.items import ENDS, Chunk, further_properties
from newsgraph.graph.projection.kinds import EdgeKind, Kind
from newsgraph.graph.store.database import Store, to_json

Columns = dict[str, type]

_ARROW = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_(), list: pa.list_(pa.string())}


def columns_of(store: Store, kind: Kind) -> Columns:
    """The schema's properties, then the further ones, each with a type that holds all of its values."""
    found: dict[str, set[type]] = {}
    for further in further_properties(store, kind):
        for name, value in further.items():
            found.setdefault(name, set()).add(type(value))
    declared = {name: declared.type for name, declared in kind.properties.items()}
    return declared | {name: common_type(types) for name, types in sorted(found.items())}


def common_type(types: set[type]) -> type:
    return next(iter(types)) if len(types) == 1 else float if types == {int, float} else str


def cells_of(chunk: Chunk, columns: Columns) -> dict[str, Sequence[Any]]:
    """By column, with an edge's ends first."""
    size, further = len(chunk.identity[0]), defaultdict[str, dict[int, object]](dict)
    for at, (properties, _) in chunk.further.items():
        for name, value in properties.items():
            further[name][at] = value
    held = chunk.declared | {name: list(map(cells.get, range(size))) for name, cells in further.items()}
    ends, empty = dict(zip(ENDS, chunk.identity, strict=True)) if len(chunk.identity) > 1 else {}, [None] * size
    return ends | {name: held.get(name, empty) for name in columns}


def table_of(chunk: Chunk, columns: Columns) -> pa.Table:
    return pa.table({name: _array(cells, columns.get(name, str)) for name, cells in cells_of(chunk, columns).items()})


def schema_of(kind: Kind, columns: Columns) -> pa.Schema:
    ends = dict.fromkeys(ENDS if isinstance(kind, EdgeKind) else (), str)
    return pa.schema({name: _ARROW[type] for name, type in (ends | columns).items()})


def _array(values: Sequence[object], type: type) -> pa.Array:
    try:
        return pa.array(values, _ARROW[type])
    except (pa.ArrowTypeError, pa.ArrowInvalid):  # a column of mixed types
        return pa.array([None if value is None else as_type(value, type) for value in values], _ARROW[type])


def as_type(value: object, type: type) -> object:
    return value if isinstance(value, type) else to_json(value) if type is str else type(value)
