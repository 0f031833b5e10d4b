"""The plain tables of entities, aliases and edges."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from newsgraph.core.errors import BadInput
from newsgraph.core.records import RELATIONS, STATUSES, Alias, Edge, Entity, Json, SourceRecord, content_hash
from newsgraph.ingest.entities import identifiers
from newsgraph.ingest.entities.vocabulary import type_named
from newsgraph.ingest.options import ReadOptions
from newsgraph.ingest.table_kinds import UNNUMBERED
from newsgraph.io import cells
from newsgraph.io.batches import Reader
from newsgraph.io.cells import Cells
from newsgraph.io.groups import Groups
from newsgraph.io.sources import Source
from newsgraph.io.table import Row, Table, column_name
from newsgraph.io.value_parser import ValueParser

Headers = Mapping[str, str]

OF_ENTITIES = "id name type aliases description popularity ticker twitter qid lei website".split()  # noqa: SIM905
_MADE_ID = "\0id"
_HANDLES = ("twitter", "handle", "twitter_handle", "twitter_url", "x_handle")
_TICKERS = ("ticker", "stock_symbol", "ticker_symbol")
_SHARED = (
    (("qid", "wikidata", "wikidata_id"), identifiers.qid),
    (("lei",), identifiers.lei),
    (("crunchbase", "crunchbase_id", "crunchbase_url", "cb_url"), identifiers.crunchbase_id),
)


def table_reader(source: Source, table: Table, kind: str, options: ReadOptions) -> Reader[SourceRecord]:
    value_parser, headers, prefix = options.value_parser(table), options.headers(), options.id_prefix
    readers: dict[str, Callable[[Json, str, ValueParser, Headers], SourceRecord]] = {"edges": edge, "aliases": alias}
    convert = readers.get(kind, entity)
    if kind == UNNUMBERED:
        table = _with_ids(table, headers)
        headers = headers | {"id": _MADE_ID}

    def read(row: Row) -> list[SourceRecord]:
        return [convert(table.cells(row), prefix, value_parser, headers)]

    return Reader(source, table, read, options.origin or source.name, value_parser)


def _with_ids(table: Table, headers: dict[str, str]) -> Table:
    """An id made from the name survives re-sorting and edits. Only namesakes need their other cells to differ."""

    def rows() -> Iterator[Row]:
        namesakes = Groups()
        for row in table.rows:
            try:
                given = Cells(table.cells(row), headers)
                name, stated = cells.required(*given.take("name")), Cells(table.cells(row)).properties()
            except BadInput as cause:
                yield Row(row.number, row.raw, cause)
                continue
            raw = stated if isinstance(row.raw, dict) else row.raw
            namesakes.add(" ".join(name.casefold().split()), [(row.number, raw, stated)])
        for name, found in namesakes.items():
            plain = ({column_name(key): str(cell).strip() for key, cell in stated.items()} for *_, stated in found)
            contents = list(map(content_hash, plain))
            for (number, raw, stated), content in zip(found, contents, strict=True):
                mark = content_hash([name, content] if len(set(contents)) > 1 else name) % 2**40
                yield Row(number, raw, stated | {_MADE_ID: f"{identifiers.slug(name)}-{mark:010x}"})

    def made(row: Row) -> Json:
        if isinstance(row.parsed, BadInput):
            raise row.parsed
        return dict(row.parsed)

    return replace(table, rows=rows(), cells=made)


def entity(row: Json, prefix: str, value_parser: ValueParser | None = None, headers: Headers | None = None) -> Entity:
    given, value_parser = Cells(row, headers), value_parser or ValueParser()
    stated_type = cells.text(*given.take("type"))
    type = (type_named(stated_type) or "other") if stated_type else None
    if stated_type and stated_type.lower() != type:
        given.rest["stated_type"] = stated_type
    id = cells.required(*given.take("id"))
    symbols = identifiers.symbols(given.peek(_HANDLES), given.peek(_TICKERS))
    return Entity(
        id=prefix + id,
        name=cells.name(cells.required(*given.take("name"))),
        type=type,
        description=cells.text(*given.take("description")),
        popularity=value_parser.number(*given.take("popularity")),
        aliases=cells.texts(*given.take("aliases", ["alias"])) + symbols,
        same_as=list(_same_as(given)),
        properties=given.properties(),
    )


def _same_as(given: Cells) -> Iterator[str]:
    for columns, read in _SHARED:
        if (written := given.peek(columns)) and (id := read(written)):
            yield id
    yield from map(identifiers.id_of_iri, cells.texts(*given.take("same_as", ["sameas"])))


def alias(row: Json, prefix: str, value_parser: ValueParser, headers: Headers) -> Alias:
    given = Cells(row, headers)
    count = value_parser.number(*given.take("count"), whole=True)
    id = prefix + cells.required(*given.take("id"))
    return Alias(id, cells.name(cells.required(*given.take("alias"))), None if count is None else int(count))


def edge(row: Json, prefix: str, _: ValueParser | None = None, headers: Headers | None = None) -> Edge:
    given = Cells(row, headers)
    head, tail = (prefix + cells.required(*given.take(end)) for end in ("source", "target"))
    stated_type = cells.required(*given.take("type"))
    type = re.sub(r"[\s-]+", "_", stated_type).upper()
    predicate = None if type in RELATIONS else stated_type
    if type == "RELATED_TO":  # as `export` writes one
        predicate = cells.text(*given.take("predicate"))
    status = (cells.text(*given.take("status")) or "current").lower()
    if status not in STATUSES:
        raise BadInput(f"status must be one of {', '.join(STATUSES)}, not {status!r}")
    properties = given.properties()
    # One investor joins two rounds: rows that differ in their further columns are different edges.
    distinct = properties.get("id") or properties
    statement = f"{content_hash([predicate, distinct]) % 2**64:x}" if predicate or distinct else ""
    return Edge(head, "RELATED_TO" if predicate else type, tail, statement, status, predicate, properties)
