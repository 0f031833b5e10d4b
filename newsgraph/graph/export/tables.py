"""A table for each kind of node and edge. Those of entities and relations have the columns that `load` reads."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from newsgraph.core.iterables import batches
from newsgraph.graph.export.formula_escape import FORMULA, no_formula
from newsgraph.graph.projection import items
from newsgraph.graph.projection.columns import cells_of, columns_of, schema_of, table_of
from newsgraph.graph.projection.kinds import KINDS
from newsgraph.graph.store.database import Store, to_json

_ROW_GROUP = 50  # chunks


def write_csv(store: Store, folder: Path) -> None:
    for kind in KINDS:
        columns = columns_of(store, kind)
        with (folder / f"{kind.name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(map(no_formula, schema_of(kind, columns).names))
            for chunk in items.chunks(store, kind):
                writer.writerows(zip(*map(_written, cells_of(chunk, columns).values()), strict=True))


def write_parquet(store: Store, folder: Path) -> None:
    for kind in KINDS:
        columns = columns_of(store, kind)
        with pq.ParquetWriter(folder / f"{kind.name}.parquet", schema_of(kind, columns)) as writer:
            for group in batches((table_of(chunk, columns) for chunk in items.chunks(store, kind)), _ROW_GROUP):
                writer.write_table(pa.concat_tables(group))


def _written(column: Sequence[Any]) -> Sequence[object]:
    types = set(map(type, column))
    if list in types:
        column = [_joined(cell) if type(cell) is list else cell for cell in column]
    if str in types or list in types:
        column = [no_formula(cell) if type(cell) is str and cell[:1] in FORMULA else cell for cell in column]
    return column


def _joined(items: list[str]) -> str:
    """As JSON where `load` would part it otherwise. In a column with no bar, commas and semicolons part too."""
    marks = "|,;" if len(items) == 1 else "|"
    return to_json(items) if any(mark in item for item in items for mark in marks) else "|".join(items)
