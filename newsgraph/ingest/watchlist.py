"""Read a list of entities: a table with an id or a name column, or else one id or name on each line."""

from collections.abc import Collection, Iterator

from newsgraph.core.errors import BadInput
from newsgraph.ingest.entities.sheets import headerless, headers
from newsgraph.ingest.entities.sheets.layout import Sheet
from newsgraph.io.archives import files_in
from newsgraph.io.rows import read_table
from newsgraph.io.sources import Source
from newsgraph.io.table import Table, column_name

_COLUMNS = ("id", "entity", "name")


def read_watchlist(given: Source) -> Iterator[str]:
    for source, stream in files_in(given):
        if not (table := read_table(source, stream, _is_header, headerless.columns_of)):
            continue
        sheet = Sheet(table, {})
        found = "name" not in table.columns and sheet.find_names()
        is_list = table.delimiter and not table.header_line and len(table.columns) == 1
        if not is_list and (found or _is_header(table.columns) == 1):
            yield from _first_filled(source, sheet.table, [*_COLUMNS, *sheet.renamed.values()])
        elif table.delimiter:
            lines = [table.header if table.header_line else "", *(str(row.raw) for row in sheet.table.rows)]
            yield from filter(None, (line.strip().strip('"') for line in lines))
        else:
            raise BadInput(f"{source} needs a column called id or name")


def _first_filled(source: Source, table: Table, columns: list[str]) -> Iterator[str]:
    for row in table.rows:
        try:
            cells = {column_name(name): cell for name, cell in table.cells(row).items()}
        except BadInput as cause:
            raise BadInput(f"{source}, {table.unit} {row.number:,}: {cause}") from None
        written = (str(cells[column]).strip() for column in columns if cells.get(column) is not None)
        if entity := next(filter(None, written), None):
            yield entity


def _is_header(columns: Collection[str]) -> float:
    return any(column in columns for column in _COLUMNS) or headers.likelihood(columns)
