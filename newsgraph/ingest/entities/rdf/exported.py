"""Read back what `export` wrote."""

from collections import defaultdict
from typing import Any

import msgspec

from newsgraph.core.errors import BadInput
from newsgraph.core.records import RELATIONS, Alias, Entity, Predicate, SourceRecord
from newsgraph.graph.export.rdf import CLASSES, NG, PREFIXES
from newsgraph.ingest.entities.identifiers import id_of_iri
from newsgraph.ingest.entities.rdf.parsing import Statement
from newsgraph.ingest.entities.rdf.subjects import RDF_TYPE, local_name
from newsgraph.io.groups import Groups

_ENTITY = f"{NG}Entity"
_TYPES = {PREFIXES["schema"] + name: type for type, name in CLASSES.items()}


def is_exported(statements: list[Statement]) -> bool:
    return any(value == _ENTITY and predicate == RDF_TYPE for predicate, value, _ in statements)


def exported_records(subject: str, statements: list[Statement], nodes: Groups) -> list[SourceRecord]:
    said: dict[str, list[str]] = defaultdict(list)
    for predicate, value, _ in statements:
        said[local_name(predicate)].append(value)
    id = id_of_iri(subject)
    uses, edges = ([_fields(nodes.get(node)) for node in said[key]] for key in ("use", "edge"))
    entity = {
        "id": id,
        "type": next((_TYPES[value] for value in said["type"] if value in _TYPES), None),
        "aliases": said["altLabel"],
        "demonyms": said["demonym"],
        "same_as": [id_of_iri(other) for other in said["sameAs"]],
        "edges": [edge | {"head": id, "tail": id_of_iri(edge.get("tail", ""))} for edge in edges],
    }
    try:
        stated = _fields(statements)
        made = msgspec.convert(stated | entity | {"name": stated.get("label")}, Entity, strict=False)
        aliases = [msgspec.convert(use | {"id": id}, Alias, strict=False) for use in uses]
    except msgspec.MsgspecError as error:
        raise BadInput(f"{subject} is not as `export` writes an entity: {error}") from None
    if unknown := {edge.type for edge in made.edges}.difference(RELATIONS):
        raise BadInput(f"{subject} has an edge of the unknown type {min(unknown)}")
    labels = [Predicate(edge["predicate"], edge["label"]) for edge in edges if {"predicate", "label"} <= edge.keys()]
    return [made, *aliases, *labels]


def _fields(statements: list[Statement]) -> dict[str, Any]:
    fields: dict[str, Any] = {local_name(predicate): value for predicate, value, _ in statements}
    try:
        return fields | {"properties": msgspec.json.decode(fields["properties"])} if "properties" in fields else fields
    except msgspec.DecodeError as error:
        raise BadInput(f"ng:properties is not JSON: {error}") from None
