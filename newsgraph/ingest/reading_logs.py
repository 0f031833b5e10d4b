"""Read a log of what readers read."""

from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from typing import Any

from newsgraph.core.errors import BadInput
from newsgraph.graph.reads import ACTIONS, Read
from newsgraph.ingest.options import ReadOptions
from newsgraph.io import cells
from newsgraph.io.batches import Reader
from newsgraph.io.cells import Cells
from newsgraph.io.sources import Source
from newsgraph.io.table import Table
from newsgraph.io.value_parser import ValueParser

NEEDED = ("reader", "article", "time")
MAX_NAME = 200
# After our own name for each column.
_SYNONYMS = {"reader": ["reader_id"], "article": ["article_id"], "time": ["timestamp", "date"], "action": []}


def is_reading_log(columns: Collection[str]) -> bool:
    return all(any(name in columns for name in (ours, *_SYNONYMS[ours])) for ours in NEEDED[:2])


def log_reader(source: Source, table: Table, options: ReadOptions) -> Reader[Any]:
    options.check_columns(table.columns, _SYNONYMS)
    parser, headers, prefix = options.value_parser(table), options.headers(), options.id_prefix
    return Reader(source, table, lambda row: [read_of(table.cells(row), parser, prefix, headers)], source.name, parser)


def read_of(row: Mapping[str, Any], parser: ValueParser, prefix: str = "", headers: Mapping[str, str] = {}) -> Read:
    given = Cells(row, headers)
    reader, article, time, action = (given.take(ours, theirs) for ours, theirs in _SYNONYMS.items())
    if (named := (cells.text(*action) or "view").lower()) not in ACTIONS:
        raise BadInput(f"there is no action {named[:40]!r}. They are: {', '.join(ACTIONS)}")
    if len(written := parser.parse_date(*time) or "") < len("2024-03-31"):
        raise BadInput(f"{time[1]} must be a day or a time, not {cells.shown(time[0] or '')}")
    moment = datetime.fromisoformat(written).replace(tzinfo=UTC)
    return Read(reader_named(reader[0]), int(moment.timestamp()), prefix + cells.required(*article), named)


def reader_named(written: object) -> str:
    if len(name := cells.required(written, "reader")) > MAX_NAME:
        raise BadInput(f"a reader's name has at most {MAX_NAME} characters")
    return name
