"""Write records as a folder of Parquet files, partitioned by the month in which their articles were published."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json
import pyarrow.parquet as pq

from newsgraph.core.atomic import atomic_write
from newsgraph.core.errors import BadInput, option
from newsgraph.core.records import Article, Json
from newsgraph.pipeline.workers import Output, json_lines

_HELD = 2**28  # bytes gathered before they are written: each write makes a file in each of their months
_MONTH = re.compile(r"\d{4}-\d\d")
_TEXT, _WHOLE, _NUMBER = pa.string(), pa.int32(), pa.float64()
_SPAN = {"start": _WHOLE, "end": _WHOLE, "field": _TEXT}


def _list(fields: dict[str, pa.DataType]) -> pa.DataType:
    return pa.list_(pa.struct(fields))


def _texts(*names: str) -> dict[str, pa.DataType]:
    return dict.fromkeys(names, _TEXT)


_REASONS = _list({"feature": _TEXT, "value": _NUMBER, "effect": _NUMBER})
_CANDIDATES = _list({**_texts("text", "entity", "name"), "score": _NUMBER, "reasons": _REASONS})
_END = pa.struct(_SPAN | _texts("text", "entity"))
SCHEMA = pa.schema(
    {
        **_texts("id", "language", "sentiment"),
        "mentions": _list(
            {**_SPAN, **_texts("text", "type", "entity", "sentiment"), "score": _NUMBER, "candidates": _CANDIDATES}
        ),
        "entities": _list({**_texts("id", "name", "sentiment"), "relevance": _NUMBER, "relevant": pa.bool_()}),
        "relations": _list(
            {"type": _TEXT, "head": _END, "tail": _END, "score": _NUMBER, "evidence": pa.struct(_SPAN)}
            | {"amount": _NUMBER, **_texts("status", "currency", "date")}
        ),
        "aspects": _list(_SPAN | _texts("aspect", "text", "sentiment")),
        "topics": _list({**_texts("id", "name", "root", "parent"), "score": _NUMBER}),
        "phrases": pa.list_(_TEXT),
        "summary": _list({"start": _WHOLE, "end": _WHOLE, "text": _TEXT}),
    }
)


def arrow_table(articles: Sequence[Article], records: Iterator[Json]) -> pa.Table:
    """By way of JSON, which Arrow reads several times faster than Python's objects."""
    if not (lines := json_lines(articles, records)):
        table = SCHEMA.empty_table()
    else:
        reading = pyarrow.json.ReadOptions(use_threads=False, block_size=len(lines))
        parsing = pyarrow.json.ParseOptions(SCHEMA, unexpected_field_behavior="ignore")
        table = pyarrow.json.read_json(pa.BufferReader(lines), reading, parsing)
    dates = [article.published for article in articles]
    months = [found[0] if (found := _MONTH.match(date or "")) else "unknown" for date in dates]
    return table.append_column("published", pa.array(dates, _TEXT)).append_column("month", pa.array(months, _TEXT))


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
    folder.mkdir(exist_ok=True)
    partitions = _Partitions(folder)
    try:
        yield Output(arrow_table, partitions.add)
    finally:
        partitions.flush()
