"""Write records as a folder of Parquet files, partitioned by the month in which their articles were published."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json
import pyarrow.parquet as pq
from typing_extensions import get_type_hints, is_typeddict

from newsgraph.core.atomic import atomic_write
from newsgraph.core.errors import BadInput, option
from newsgraph.core.record_types import Record
from newsgraph.core.records import Article, Json
from newsgraph.pipeline.workers import Output, json_lines
from newsgraph.stages.records import with_stages

_HELD = 2**28  # bytes gathered before they are written: each write makes a file in each of their months
_MONTH = re.compile(r"\d{4}-\d\d")
_SCALARS = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}


def _arrow_type(kind: Any, key: str = "") -> pa.DataType:
    origin, within = get_origin(kind), [each for each in get_args(kind) if each not in (None, NoneType)]
    if is_typeddict(kind):
        return pa.struct({key: _arrow_type(each, key) for key, each in get_type_hints(kind).items()})
    if origin is list:
        return pa.list_(_arrow_type(within[0]))
    if origin is Literal or (origin in (Union, UnionType) and len(within) == 1):  # any column may be null
        return _arrow_type(type(within[0]) if origin is Literal else within[0], key)
    if kind not in _SCALARS:
        raise BadInput(
            f"Parquet has no column for {kind}. A result is made of str, int, float, bool, list and TypedDict"
        )
    return pa.int32() if kind is int and key in ("start", "end") else _SCALARS[kind]


def arrow_table(schema: pa.Schema, articles: Sequence[Article], records: Iterator[Json]) -> pa.Table:
    """By way of JSON, which Arrow reads several times faster than Python's objects."""
    if not (lines := json_lines(articles, records)):
        table = schema.empty_table()
    else:
        reading = pyarrow.json.ReadOptions(use_threads=False, block_size=len(lines))
        parsing = pyarrow.json.ParseOptions(schema, unexpected_field_behavior="error")
        table = pyarrow.json.read_json(pa.BufferReader(lines), reading, parsing)
    dates = [article.published for article in articles]
    months = [found[0] if (found := _MONTH.match(date or "")) else "unknown" for date in dates]
    for name, column in (("published", dates), ("month", months)):
        table = table.append_column(name, pa.array(column, pa.string()))
    return table


class _Partitions:
    def __init__(self, folder: Path) -> None:
        self.folder, self.tables, self.size, self.parts = folder, list[pa.Table](), 0, 0

    def add(self, table: pa.Table) -> None:
        self.tables.append(table)
        self.size += table.nbytes
        if self.size >= _HELD:
            self.flush()

    def flush(self) -> None:
        if not self.tables:
            return
        table, self.tables, self.size = pa.concat_tables(self.tables), [], 0
        for month in pc.unique(table["month"]).to_pylist():
            home = self.folder / f"month={month}"
            home.mkdir(parents=True, exist_ok=True)
            with atomic_write(home / f"part-{self.parts:05}.parquet") as draft:
                pq.write_table(
                    table.filter(pc.field("month") == month).drop_columns("month"), draft, compression="zstd"
                )
        self.parts += 1


@contextmanager
def partitioned(folder: Path) -> Iterator[Output]:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        cause = "is to be a folder of Parquet files, and is not empty"
        raise BadInput(f"{option('out')} {folder} {cause}. Choose another name")
    if not folder.absolute().parent.is_dir():
        raise BadInput(f"{option('out')} {folder} must be in a folder that exists")
    schema = pa.schema(_arrow_type(with_stages(Record)))
    folder.mkdir(exist_ok=True)
    partitions = _Partitions(folder)
    try:
        yield Output(partial(arrow_table, schema), partitions.add)
    finally:
        partitions.flush()
