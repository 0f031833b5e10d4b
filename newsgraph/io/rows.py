"""Read CSV, TSV, JSON and Parquet as rows."""

from newsgraph.io.delimited import delimited_table
from newsgraph.io.detect_format import Syntax, syntax_of
from newsgraph.io.json_rows import json_table
from newsgraph.io.parquet import parquet_table
from newsgraph.io.sources import Source
from newsgraph.io.streams import Stream, as_utf8
from newsgraph.io.table import IsHeader, NameColumns, Table

TABULAR = (Syntax.parquet, Syntax.json, Syntax.text)


def read_table(
    source: Source, stream: Stream, is_header: IsHeader, name_columns: NameColumns | None = None
) -> Table | None:
    """An empty file is no table."""
    syntax = syntax_of(source, stream)
    if syntax is Syntax.parquet:
        return parquet_table(source, stream)
    stream = as_utf8(stream, source.encoding)
    if syntax is Syntax.text or b"\0" in stream.peek(8)[:8]:
        return delimited_table(stream, is_header, name_columns)
    table = json_table(stream)
    return table if table.columns else None
