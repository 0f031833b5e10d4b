"""Read a table of labels. Unlike `load` and `link`, training stops at the first bad row."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from msgspec import DecodeError

from newsgraph.core.errors import BadInput
from newsgraph.io.rows import read_table
from newsgraph.io.sources import Source
from newsgraph.io.table import IsHeader, Row, Table


@contextmanager
def open_table(source: Source, is_header: IsHeader) -> Iterator[Table]:
    """An error inside the block is raised again with the file and the row that was being read."""
    location = str(source)

    def located(table: Table) -> Iterator[Row]:
        nonlocal location
        for row in table.rows:
            location = location_of(source, table, row)
            yield row

    try:
        with source.open() as stream:
            table = read_table(source, stream, is_header) or Table(iter(()))
            yield replace(table, rows=located(table))
    except (ValueError, DecodeError) as error:
        raise BadInput(f"{location}: {error}") from None


def location_of(source: Source, table: Table, row: Row) -> str:
    return f"{source}, {table.unit} {row.number:,}"
