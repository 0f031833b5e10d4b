"""Read CSV, TSV, JSON and Parquet as rows."""

from newsgraph.ingest.formats.delimited import delimited_table
from newsgraph.ingest.formats.jsons import json_table
from newsgraph.ingest.formats.parquet import parquet_table
from newsgraph.ingest.formats.streams import Stream, as_utf8
from newsgraph.ingest.formats.syntax import Syntax, syntax_of
from newsgraph.ingest.formats.table import IsHeader, Table
from newsgraph.ingest.sources import Source

TABULAR = (Syntax.parquet, Syntax.json, Syntax.text)


def read_table(source: Source, stream: Stream, is_header: IsHeader) -> Table | None:
    """An empty file is no table."""
    syntax = syntax_of(source, stream)
    if syntax is Syntax.parquet:
        return parquet_table(source, stream)
    stream = as_utf8(stream, source.encoding)
    if syntax is Syntax.text or b"\0" in stream.peek(8)[:8]:
        return delimited_table(stream, is_header)
    table = json_table(stream)
    return table if table.columns else None
