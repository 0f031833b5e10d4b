"""A table for each kind of node and edge. Those of entities and relations have the columns that `load` reads."""

import csv
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from newsgraph.core.iterables import batches
from newsgraph.graph.export.csv_cells import TYPES, hidden_types, written
from newsgraph.graph.export.formula_escape import no_formula
from newsgraph.graph.projection import items
from newsgraph.graph.projection.columns import cells_of, columns_of, schema_of, table_of
from newsgraph.graph.projection.kinds import ENTITY, KINDS, RELATION
from newsgraph.graph.store.database import Store

_ROW_GROUP = 50  # chunks


def write_csv(store: Store, folder: Path) -> None:
    for kind in KINDS:
        columns, loads_back = columns_of(store, kind), kind in (ENTITY, RELATION)
        with (folder / f"{kind.name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(map(no_formula, schema_of(kind, columns).names + [TYPES] * loads_back))
            for chunk in items.chunks(store, kind):
                cells = list(map(written, cells_of(chunk, columns).values()))
                if loads_back:
                    types = {at: hidden_types(properties) for at, (properties, _) in chunk.further.items()}
                    cells.append(list(map(types.get, range(len(cells[0])))))
                writer.writerows(zip(*cells, strict=True))


def write_parquet(store: Store, folder: Path) -> None:
    for kind in KINDS:
        columns = columns_of(store, kind)
        with pq.ParquetWriter(folder / f"{kind.name}.parquet", schema_of(kind, columns)) as writer:
            for group in batches((table_of(chunk, columns) for chunk in items.chunks(store, kind)), _ROW_GROUP):
                writer.write_table(pa.concat_tables(group))
