"""Read back the CSV tables that `export` wrote, exactly: none of the rules for people's sheets applies."""

from collections import Counter

import msgspec

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Edge, Exported, Json, Predicate, SourceRecord, content_hash
from newsgraph.graph.entities.edge_rows import COPY
from newsgraph.graph.export.csv_cells import TYPES, value_of
from newsgraph.graph.export.formula_escape import unescaped
from newsgraph.graph.projection.items import ENDS
from newsgraph.graph.projection.kinds import ENTITY, KINDS, RELATION
from newsgraph.ingest.entities import tables
from newsgraph.ingest.entities.vocabulary import type_named
from newsgraph.ingest.options import ReadOptions
from newsgraph.io import cells
from newsgraph.io.batches import Reader
from newsgraph.io.cells import Cells
from newsgraph.io.sources import Source
from newsgraph.io.table import Row, Table

_OF_ENTITIES = dict.fromkeys(ENTITY.properties, "text") | {"aliases": "list"}
_OF_EDGES = dict.fromkeys([*ENDS, *RELATION.properties], "text")


def derives_from_articles(source: Source) -> bool:
    """Whether it is one of the other tables in a folder that `export` wrote. Its authors would pass for entities."""
    path, others = source.path, {kind.name for kind in KINDS} - {ENTITY.name, RELATION.name}
    if not (path and source.collection and path.stem in others):
        return False
    return all(path.with_stem(kind.name).exists() for kind in KINDS)


def exported_reader(source: Source, table: Table, options: ReadOptions) -> Reader[SourceRecord] | None:
    declared = next((each for each in (_OF_ENTITIES, _OF_EDGES) if {TYPES, *each} <= set(table.headers)), None)
    if not declared:
        return None
    parser, prefix = options.value_parser(table), options.id_prefix
    labelled, copies = set[str](), Counter[int]()

    def entity(own: Json, properties: Json) -> list[SourceRecord]:
        for column in ("id", "name"):
            cells.required(own[column], column)
        made = Exported(prefix + own["id"], own["name"], aliases=own["aliases"], properties=properties)
        made.type = (type_named(own["type"]) or "other") if own["type"] else None
        made.description, made.popularity = own["description"] or None, parser.number(own["popularity"], "popularity")
        made.same_as = list(tables.same_as(Cells(properties))) if properties else []
        return [made]

    def edge(own: Json, properties: Json) -> list[SourceRecord]:
        # Its origin is now this file.
        properties = {"stated_origin": origin} | properties if (origin := own.pop("origin")) else properties
        label, made = own.pop("label"), tables.edge(own, prefix)
        made.properties, mark = properties, content_hash([own, properties])
        made.statement = f"{mark % 2**64:x}"
        copies[mark] += 1
        if copies[mark] > 1:  # a source may state one edge twice, where a sheet's equal rows are one
            made = Edge(*msgspec.structs.astuple(made))
            made.statement = f"{COPY}{copies[mark]} {made.statement}"
        if not (made.predicate and label) or label == made.predicate or made.predicate in labelled:
            return [made]
        labelled.add(made.predicate)
        return [made, Predicate(made.predicate, label)]

    def read(row: Row) -> list[SourceRecord]:
        written = table.cells(row)
        try:
            types = msgspec.json.decode(written.pop(TYPES) or "{}", type=dict[str, str])
            own = {name: value_of(written.pop(name), type) for name, type in declared.items()}
            named = ((unescaped(header), cell) for header, cell in written.items())
            properties = {name: value_of(cell, types.get(name)) for name, cell in named if cell or name in types}
        except msgspec.DecodeError as error:
            raise BadInput(f"a list, or the column {TYPES}, is not as `export` writes it: {error}") from None
        return (entity if declared is _OF_ENTITIES else edge)(own, properties)

    return Reader(source, table, read, options.origin or source.name, parser)
