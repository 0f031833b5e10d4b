"""Tell CrunchBase's files apart by their columns."""

from collections.abc import Callable, Collection

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Json, SourceRecord
from newsgraph.graph.store.ids import CRUNCHBASE
from newsgraph.ingest.entities.crunchbase import bulk, exports
from newsgraph.ingest.entities.crunchbase.api import v1, v2, v4
from newsgraph.ingest.entities.crunchbase.line import Line
from newsgraph.ingest.entities.crunchbase.records import EmptyReference
from newsgraph.ingest.options import ReadOptions
from newsgraph.io.batches import NothingToRead, Reader
from newsgraph.io.cells import is_empty
from newsgraph.io.sources import Source
from newsgraph.io.table import Row, Table, column_name

Convert = Callable[[Line], list[SourceRecord]]

_BULK = {"uuid", "cb_url"}
_TABLES: list[tuple[set[str], Convert | str]] = [
    ({"content", "month_str", "value"}, "monthly statistics"),
    ({"object_id", "milestone_at"}, "milestones"),
    ({"object_id", "office_id"}, "office addresses"),
    *((set(columns.split()) | _BULK, convert) for columns, convert in bulk.TABLES.items()),
    *((set(columns.split()), convert) for columns, convert in exports.TABLES.items()),
]


def is_crunchbase(columns: Collection[str]) -> bool:
    return any(typical.issubset(columns) for typical, _ in _TABLES)


def crunchbase_reader(source: Source, table: Table, options: ReadOptions) -> Reader[SourceRecord] | None:
    if not table.delimiter and _is_reply(table.columns):
        return Reader(source, table, lambda row: _reply_records(table.cells(row)), CRUNCHBASE)
    convert = next((convert for typical, convert in _TABLES if typical.issubset(table.columns)), None)
    if convert is None:
        return None
    if "category_groups_list" in table.columns and "short_description" not in table.columns and "uuid" in table.columns:
        convert = "categories"
    if isinstance(convert, str):
        raise NothingToRead(f"it holds CrunchBase's {convert}, and no entities")
    value_parser, columns, values = options.value_parser(table), table.columns, table.values

    def read(row: Row) -> list[SourceRecord]:
        if not values:
            cells = table.cells(row).items()
            line = Line(str, {column_name(name): str(cell) for name, cell in cells if not is_empty(cell)})
        elif "\\N" in row.raw or "NULL" in row.raw:  # as MySQL writes what is missing
            pairs = zip(columns, values(row), strict=False)
            line = Line(str, ((column, cell) for column, cell in pairs if cell not in ("\\N", "NULL")))
        else:
            line = Line(str, zip(columns, values(row), strict=False))
        line.value_parser, line.named = value_parser, []
        try:
            stated = convert(line)
        except EmptyReference:
            return []
        return line.named + stated

    return Reader(source, table, read, CRUNCHBASE, value_parser)


def _is_reply(columns: Collection[str]) -> bool:
    layouts = ("permalink crunchbase_url", "uuid properties", "properties cards", "response error")
    return any(set(layout.split()) <= set(columns) for layout in layouts) or list(columns) == ["properties"]


def _reply_records(reply: Json) -> list[SourceRecord]:
    if "error" in reply:
        raise BadInput(f"this is the API's error message, not an entity: {reply['error']}")
    try:
        if "properties" not in reply:
            return list(v1.version_1(reply))
        if "identifier" not in reply["properties"]:
            return list(v2.version_2(reply))
        return list(v4.version_4(reply["properties"], reply.get("cards")))
    except (KeyError, TypeError, AttributeError) as error:
        cause = f"{type(error).__name__}: {error}"
        raise BadInput(f"this is not as the CrunchBase API writes an entity ({cause})") from None
