"""Read a list of entities: a table with an id or a name column, or else one id or name on each line."""

from collections.abc import Collection, Iterator

from newsgraph.core.errors import BadInput
from newsgraph.io.archives import files_in
from newsgraph.io.rows import read_table
from newsgraph.io.sources import Source
from newsgraph.io.table import column_name

_COLUMNS = ("id", "entity", "name")


def read_watchlist(given: Source) -> Iterator[str]:
    for source, stream in files_in(given):
        if not (table := read_table(source, stream, _is_header)):
            continue
        if not _is_header(table.columns):
            if not table.delimiter:
                raise BadInput(f"{source} needs a column called id or name")
            lines = [table.header, *(str(row.raw) for row in table.rows)]
            yield from filter(None, (line.strip().strip('"') for line in lines))
            continue
        for row in table.rows:
            try:
                cells = {column_name(name): cell for name, cell in table.cells(row).items()}
            except BadInput as cause:
                raise BadInput(f"{source}, {table.unit} {row.number:,}: {cause}") from None
            written = (str(cells[column]).strip() for column in _COLUMNS if cells.get(column) is not None)
            if entity := next(filter(None, written), None):
                yield entity


def _is_header(columns: Collection[str]) -> bool:
    return any(column in columns for column in _COLUMNS)
