"""A table for each kind of node and edge. Those of entities and relations have the columns that `load` reads."""

import csv
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from newsgraph.graph.export.cells import no_formula
from newsgraph.graph.projection import items
from newsgraph.graph.projection.columns import Columns, arrays, columns_of
from newsgraph.graph.projection.items import ENDS
from newsgraph.graph.projection.kinds import EDGES, NODES
from newsgraph.graph.store import Store, to_json
from newsgraph.records import Json

_ROW_GROUP = 100_000


def write_csv(store: Store, folder: Path) -> None:
    for name, columns, rows in _tables(store):
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(map(no_formula, columns))
            writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)


def write_parquet(store: Store, folder: Path) -> None:
    for name, columns, rows in _tables(store):
        with pq.ParquetWriter(folder / f"{name}.parquet", pa.table(arrays([], columns)).schema) as writer:
            for batch in items.batches(rows, _ROW_GROUP):
                writer.write_table(pa.table(arrays(batch, columns)))


def _tables(store: Store) -> Iterator[tuple[str, Columns, Iterator[Json]]]:
    for node in NODES:
        yield node.name, columns_of(store, node), (each.properties for each in items.nodes(store, node))
    for edge in EDGES:
        rows = (dict(zip(ENDS, arc, strict=False)) | arc.properties for arc in items.arcs(store, edge))
        yield edge.name, dict.fromkeys(ENDS, str) | columns_of(store, edge), rows


def _cell(value: object) -> object:
    if isinstance(value, list):
        value = to_json(value) if any("|" in item for item in value) else "|".join(value)
    return no_formula(value) if isinstance(value, str) else value
