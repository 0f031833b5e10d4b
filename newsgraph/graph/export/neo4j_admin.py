"""Files for `neo4j-admin database import`, marked as `sync` marks what it writes, so that `sync` can carry on."""

import re
from collections.abc import Iterable
from pathlib import Path

from newsgraph.core.records import Json
from newsgraph.graph.neo4j import marks
from newsgraph.graph.projection import items
from newsgraph.graph.projection.columns import Columns, as_type, columns_of
from newsgraph.graph.projection.kinds import EDGES, NODES
from newsgraph.graph.store.database import Store

ARGUMENTS = "import.args"
_TYPES = {str: "string", int: "long", float: "double", bool: "boolean", list: "string[]"}
_BETWEEN_ITEMS = "\x1f"  # names hold semicolons
# Brackets and colons mean something in a header. The next `sync` adds a property that is left out for them.
_HEADER_NAME = re.compile(r"\w+(?:[ -]\w+)*")

_Row = tuple[list[object], Json]  # what identifies a node or an edge, and its properties


def write_import_files(store: Store, folder: Path) -> None:
    rows: Iterable[_Row] = [([marks.STATE_ID, marks.STATE], {"store": store.id})]
    _write(folder / "state.csv", [f"{marks.ID}:ID(State)", ":LABEL"], {"store": str}, rows)
    for node in NODES:
        columns = _nameable(columns_of(store, node))
        rows = (
            (
                [each.id, [marks.marker(node), *marks.labels_of(node, each)]],
                marks.marked_node(each.id, _within(each.properties, columns), marks.labels_of(node, each)),
            )
            for each in items.nodes(store, node)
        )
        header = [f"{marks.ID}:ID({node.label})", ":LABEL"]
        _write(folder / f"{node.name}.csv", header, columns | {marks.PROPERTIES: str, marks.LABELS: list}, rows)
    for edge in EDGES:
        columns = _nameable(columns_of(store, edge))
        arcs = (arc._replace(properties=_within(arc.properties, columns)) for arc in items.arcs(store, edge))
        rows = (([*arc[:3]], marks.marked_edge(arc, edge.properties)) for arc in arcs)
        header = [f":START_ID({edge.head.kind.label})", ":TYPE", f":END_ID({edge.tail.kind.label})"]
        _write(folder / f"{edge.name}.csv", header, columns | {marks.PROPERTIES: str}, rows)
    arguments = [
        *(f"--nodes={name}.csv" for name in ["state", *(node.name for node in NODES)]),
        *(f"--relationships={edge.name}.csv" for edge in EDGES),
        f"--array-delimiter=U+{ord(_BETWEEN_ITEMS):04X}",
        "--multiline-fields=true",
    ]
    (folder / ARGUMENTS).write_text("\n".join(arguments) + "\n")


def _nameable(columns: Columns) -> Columns:
    return {name: type for name, type in columns.items() if _HEADER_NAME.fullmatch(name)}


def _within(properties: Json, columns: Columns) -> Json:
    return {name: as_type(value, columns[name]) for name, value in properties.items() if name in columns}


def _write(path: Path, header: list[str], columns: Columns, rows: Iterable[_Row]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join([*header, *(f"{name}:{_TYPES[type]}" for name, type in columns.items())]) + "\n")
        for identity, properties in rows:
            file.write(",".join(map(_cell, [*identity, *map(properties.get, columns)])) + "\n")


def _cell(value: object) -> str:
    """Only quotes tell an empty text from a missing one, which the csv module cannot write before 3.12."""
    if isinstance(value, list):
        value = _BETWEEN_ITEMS.join(value)
    if isinstance(value, str):
        return '"{}"'.format(value.replace('"', '""'))
    return "" if value is None else str(value).lower()
