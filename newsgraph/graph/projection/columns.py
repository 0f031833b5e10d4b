"""Nodes and edges as typed columns, for the copies that need a fixed schema."""

from collections.abc import Sequence

import pyarrow as pa

from newsgraph.graph.projection.items import Scope, further_properties
from newsgraph.graph.projection.kinds import Kind
from newsgraph.graph.store import Store, to_json
from newsgraph.records import Json

Columns = dict[str, type]

_ARROW = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_(), list: pa.list_(pa.string())}


def columns_of(store: Store, kind: Kind, scope: Scope | None = None) -> Columns:
    """The schema's properties, then the further ones, each with a type that holds all of its values."""
    found: dict[str, set[type]] = {}
    for further in further_properties(store, kind, scope):
        for name, value in further.items():
            found.setdefault(name, set()).add(type(value))
    declared = {name: declared.type for name, declared in kind.properties.items()}
    return declared | {name: common_type(types) for name, types in sorted(found.items())}


def common_type(types: set[type]) -> type:
    return next(iter(types)) if len(types) == 1 else float if types == {int, float} else str


def arrays(rows: Sequence[Json], columns: Columns) -> dict[str, pa.Array]:
    return {name: _array([row.get(name) for row in rows], type) for name, type in columns.items()}


def texts(values: list[str]) -> pa.Array:
    return _array(values, str)


def _array(values: Sequence[object], type: type) -> pa.Array:
    try:
        return pa.array(values, _ARROW[type])
    except (pa.ArrowTypeError, pa.ArrowInvalid):  # a column of mixed types
        return pa.array([None if value is None else as_type(value, type) for value in values], _ARROW[type])


def as_type(value: object, type: type) -> object:
    return value if isinstance(value, type) else to_json(value) if type is str else type(value)
