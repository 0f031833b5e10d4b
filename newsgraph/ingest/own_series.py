"""Read a user's own series: a table with an entity, a date, and any columns of numbers."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import date

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Json
from newsgraph.ingest.options import ReadOptions, columns_example
from newsgraph.io import cells
from newsgraph.io.archives import files_in
from newsgraph.io.cells import Cells
from newsgraph.io.rows import read_table
from newsgraph.io.sources import Source
from newsgraph.io.table import Row, Table, column_name, table_of
from newsgraph.io.value_parser import AmbiguousValue, ValueParser

_ENTITY, _DATE = ("entity", "id", "company", "name", "ticker", "symbol"), ("date", "day", "week", "month", "time")
_NUMBER = re.compile(
    r"(?P<minus>[-−(])?\+?[$€£¥]? ?(?P<also>-)?(?P<digits>[\d.,][\d.,'’\s]*?([eE][-+]?\d+)?)\s?[%$€£¥]?\)?"
)

Series = dict[str, dict[str, dict[int, float]]]  # by entity as it was written, column and day


def read_series(given: Source, options: ReadOptions) -> Series:
    def is_header(columns: Collection[str]) -> bool:
        return not any(options.renamed(columns).isdisjoint(names) for names in (_ENTITY, _DATE))

    for source, stream in files_in(given):
        if (table := read_table(source, stream, is_header)) and is_header(table.columns):
            return _series(table, f"{source}, ", options)
    raise BadInput(
        f"{given} needs the columns entity and date. Say which is which with {columns_example('entity', 'Brand')}"
    )


def series_of(rows: Iterable[Mapping[str, object]], options: ReadOptions) -> Series:
    return _series(table_of(rows, "row"), "", options)


def by_entity(series: Series, keys: Mapping[str, int]) -> dict[int, dict[str, dict[int, float]]]:
    """A table may write one entity in several ways."""
    joined: dict[int, dict[str, dict[int, float]]] = {}
    for name, key in keys.items():
        for column, values in series[name].items():
            if shared := values.keys() & (known := joined.setdefault(key, {}).setdefault(column, {})):
                raise BadInput(f"{name[:80]!r} has a row for {date.fromordinal(min(shared))} under another name too")
            known |= values
    return joined


def _series(table: Table, where: str, options: ReadOptions) -> Series:
    """One bad row spoils a series, so it is an error. A column that holds mostly text is no series."""
    parser, rows, found = options.value_parser(table), list(table.rows), Series()

    def each_cells() -> Iterator[tuple[Row, Cells]]:
        for row in rows:
            try:
                written = table.cells(row)
                if not isinstance(written, Mapping):
                    raise BadInput(f"it must have named cells, and is {cells.shown(written)}")
            except BadInput as cause:
                raise BadInput(f"{where}{table.unit} {row.number:,}: {cause}") from None
            yield row, Cells(written, options.headers())

    read = list(each_cells())
    targets = _numeric_columns([given.rest for _, given in read])
    for is_first in (True, False):  # a later row may show how the file writes its dates and numbers
        found.clear()
        for row, given in read:
            try:
                _add(found, Cells(given.rest), targets, parser)
            except BadInput as cause:
                if not (is_first and isinstance(cause, AmbiguousValue)):
                    raise BadInput(f"{where}{table.unit} {row.number:,}: {cause}") from None
    if not found:
        raise BadInput(f"{where}there is no row, or no column of numbers beside entity and date")
    return found


def _numeric_columns(rows: list[Json]) -> list[str]:
    leads: dict[str, int] = {}
    for name, cell in (each for row in rows for each in row.items()):
        if not (cells.is_empty(cell) or cells.is_missing(str(cell).strip())):
            leads[name] = leads.get(name, 0) + (1 if _NUMBER.fullmatch(str(cell).strip()) else -1)
    return [name for name, lead in leads.items() if lead > 0 and column_name(name) not in (*_ENTITY, *_DATE, "")]


def _add(found: Series, given: Cells, targets: list[str], parser: ValueParser) -> None:
    entity = cells.name(cells.required(*given.take(_ENTITY[0], _ENTITY[1:])))
    cell, column = given.take(_DATE[0], _DATE[1:])
    # A row is of the day that it names, in whichever zone.
    written = parser.parse_date(stated[0] if (stated := re.match(r"\d{4}-\d\d-\d\d", str(cell))) else cell, column)
    if not written or len(written) < len("2024-03"):
        raise BadInput(f"{column} must be a day or a month, not {cells.shown(cell or '')}")
    day = date.fromisoformat(f"{written}-01"[:10]).toordinal()
    for target in targets:
        if (value := _number(given.rest.get(target), target, parser)) is not None:
            if day in (values := found.setdefault(entity, {}).setdefault(target, {})):
                raise BadInput(f"{entity[:80]!r} has an earlier row for {written[:10]}")
            values[day] = value


def _number(cell: object, column: str, parser: ValueParser) -> float | None:
    """With a sign, a currency or a percent sign, as spreadsheets write them."""
    if cells.is_missing(written := cells.text(cell, column) or ""):
        return None
    if not (parts := _NUMBER.fullmatch(written)):
        raise BadInput(f"{column} must be a number, not {cells.shown(cell)}")
    size = parser.number(parts["digits"] if isinstance(cell, str) else abs(float(written)), column) or 0
    return -size if parts["minus"] or parts["also"] else size
