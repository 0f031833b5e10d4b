"""Answers of the Wikidata Query Service, as CSV, TSV or JSON: a row for each combination of an item's values."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Entity, Json, SourceRecord, Stub
from newsgraph.graph.entities.wikidata_classes import CLASS_TYPES
from newsgraph.graph.store.ids import WIKIDATA
from newsgraph.ingest.entities import identifiers
from newsgraph.ingest.entities.vocabulary import OTHER, relation_named, type_named
from newsgraph.ingest.entities.wikidata.items import RELATIONS
from newsgraph.io.batches import Reader
from newsgraph.io.groups import Groups
from newsgraph.io.sources import Source
from newsgraph.io.table import Row, Table, column_name
from newsgraph.io.value_parser import ValueParser

_RANK = 1  # behind the item's whole record, if a dump has given that
_CLASS_COLUMNS = ("type", "class", "instance")
_TSV_TERM = re.compile(r'<(.*)>|"?(.*?)"?(?:@[a-z-]+|\^\^<.*>)')


def subject_column(columns: Collection[str]) -> str | None:
    """The label service names its columns after the variable: item, itemLabel."""
    plain = dict.fromkeys(column.lstrip("?") for column in columns)
    labelled = [column for column in plain if f"{column}label" in plain]
    return "item" if "item" in labelled else next(iter(labelled), None)


def results_reader(source: Source, table: Table) -> Reader[SourceRecord]:
    subject = subject_column(table.columns) or ""
    # Answers to different queries add to each other; a new answer to the same one replaces the old.
    part = "query " + " ".join(sorted(column.lstrip("?") for column in table.columns))

    def rows() -> Iterator[Row]:
        items = Groups()
        for row in table.rows:
            try:
                cells = _terms(table.cells(row), tsv=table.delimiter == "\t")
                if not (id := identifiers.qid(cells.get(subject, ""))):
                    raise BadInput(f"{subject} must be a Wikidata item such as Q42, not {cells.get(subject, '')!r}")
                items.add(id, [(row.number, cells)])
            except BadInput as cause:
                yield Row(row.number, row.raw, cause)
        for id, found in items.items():
            yield Row(found[0][0], parsed=(id, [cells for _, cells in found]))

    def read(row: Row) -> list[SourceRecord]:
        if isinstance(row.parsed, BadInput):
            raise row.parsed
        id, found = row.parsed
        return _records(id, found, subject, part)

    return Reader(source, replace(table, rows=rows()), read, WIKIDATA)


def _terms(cells: Json, tsv: bool) -> dict[str, str]:
    terms = {}
    for column, cell in cells.items():
        term = str((cell.get("value") if isinstance(cell, dict) else cell) or "").strip()
        if tsv and (match := _TSV_TERM.fullmatch(term)):
            term = match[1] or match[2]
        if term:
            terms[column_name(column).lstrip("?")] = term
    return terms


def _records(id: str, rows: list[dict[str, str]], subject: str, part: str) -> list[SourceRecord]:
    name = rows[0].get(f"{subject}label", id)
    if name == id:  # what the label service answers for an item with no label
        return []
    properties: Json = {}
    description = rows[0].get(f"{subject}description")
    entity = Entity(id, name, description=description, part=part, rank=_RANK, properties=properties)
    records: list[SourceRecord] = [entity]
    for cells in rows:
        entity.aliases += cells.get(f"{subject}altlabel", "").split(", ")
        for column, term in cells.items():
            if column.removesuffix("label").removesuffix("alt").removesuffix("description") == subject:
                continue
            if other := identifiers.qid(term) if "wikidata.org" in term else None:
                records += _link(entity, column, other, cells.get(f"{column}label", other))
            elif column in ("sitelinks", "popularity"):
                entity.popularity = ValueParser().number(term, column, whole=column == "sitelinks")
            elif column == "type" and type_named(term):
                entity.type = type_named(term)
            elif not (column.endswith("label") and column.removesuffix("label") in cells):
                _literal(entity, column, term)
                properties[column] = min(properties.get(column, term), term)
    entity.aliases = sorted(set(entity.aliases) - {"", name})
    entity.same_as = sorted(set(entity.same_as))
    return records


def _link(entity: Entity, column: str, other: str, label: str) -> list[SourceRecord]:
    predicate = column.upper() if re.fullmatch(r"p\d+", column) else "P31" if column in _CLASS_COLUMNS else column
    relation = RELATIONS.get(predicate) or relation_named(column)
    if relation.type == "INSTANCE_OF":
        entity.type = entity.type or CLASS_TYPES.get(other)
    edge = relation.edge(entity.id, other, predicate, predicate if relation is OTHER else "")
    return [edge] if label == other else [edge, Stub(other, label)]


def _literal(entity: Entity, column: str, term: str) -> None:
    handle = term if column in ("twitter", "handle", "p2002") else None
    entity.aliases += identifiers.symbols(handle, term if column in ("ticker", "p249") else None)
    if column in ("lei", "p1278") and (id := identifiers.lei(term)):
        entity.same_as.append(id)
    if column in ("crunchbase", "p2088") and (id := identifiers.crunchbase_id(term)):
        entity.same_as.append(id)
