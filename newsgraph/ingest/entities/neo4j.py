"""`load neo4j://...`: read the nodes of a user's own Neo4j graph as entities, and the edges between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from newsgraph.core.errors import BadInput, option
from newsgraph.core.iterables import batches
from newsgraph.core.records import Entity, Json, OnProgress, Progress
from newsgraph.graph.entities.alias_filter import filter_aliases
from newsgraph.graph.entities.writer import EntityWriter
from newsgraph.graph.neo4j import marks
from newsgraph.graph.neo4j.nodes import Home
from newsgraph.graph.neo4j.server import Server, quoted
from newsgraph.graph.projection.items import HOME
from newsgraph.graph.store.database import Store
from newsgraph.graph.store.tombstones import refuse_removed_origin
from newsgraph.ingest.entities import tables
from newsgraph.ingest.options import ReadOptions
from newsgraph.ingest.report import LoadReport
from newsgraph.io.rejects import Rejects
from newsgraph.io.sources import Source

ORIGIN = "neo4j"
BATCH = 10_000


@dataclass(frozen=True)
class Selection:
    """Which nodes are entities, and which of their properties say what."""

    labels: Sequence[str]
    id: str
    name: str
    aliases: Sequence[str]
    id_prefix: str


def load(
    store: Store, server: Server, selection: Selection, rejects: Rejects, options: ReadOptions, progress: OnProgress
) -> LoadReport:
    known = sorted(label for (label,) in server.run("CALL db.labels()"))
    if unknown := set(selection.labels).difference(known):
        raise BadInput(f"{server.name} has no label {min(unknown)!r}. It has: {', '.join(known) or 'none'}")
    if not selection.labels:
        remedy = f"name the labels of your entities with {option('labels', flag='--label')}"
        raise BadInput(f"{remedy}. {server.name} has: {', '.join(known) or 'none'}")
    if not options.update:
        refuse_removed_origin(store, options.origin or ORIGIN)
    report, writer, done = LoadReport(), EntityWriter(store, update=options.update), 0
    for batch in batches(_entities(server, selection, rejects), BATCH):
        outcome = writer.write(batch, options.origin or ORIGIN)
        for at, cause in outcome.refused.items():
            rejects.file(_as_source(server, batch[at].id), cause)
        report.add(outcome.counts)
        done += len(batch)
        progress(Progress("Loading", done, "nodes"))
    filter_aliases(store)
    return report


def _entities(server: Server, selection: Selection, rejects: Rejects) -> Iterator[Entity]:
    def chosen(node: str) -> str:
        """Its labels among those selected, unless newsgraph gave them."""
        return f"[label IN $labels WHERE label IN labels({node}) AND NOT label IN coalesce({node}.{marks.LABELS}, [])]"

    query = f"""MATCH (n:{"|".join(map(quoted, selection.labels))})
        WHERE (n.{marks.ID} IS NULL OR n.{marks.ADOPTED}) AND size({chosen("n")}) > 0
        RETURN elementId(n), {chosen("n")}[0], properties(n), [
            (n)-[r]->(m) WHERE r.{marks.PROPERTIES} IS NULL AND (m.{marks.ID} IS NULL OR m.{marks.ADOPTED})
            AND size({chosen("m")}) > 0 AND m[$id] IS NOT NULL | [type(r), m[$id]]
        ]"""
    for element, label, properties, edges in server.stream(query, labels=list(selection.labels), id=selection.id):
        try:
            yield _entity(selection, label, properties, edges)
        except BadInput as cause:
            rejects.file(_as_source(server, f":{label} {element}"), cause)


def _entity(selection: Selection, label: str, properties: Json, edges: list[Any]) -> Entity:
    stated, prefix = marks.owners_share(properties), selection.id_prefix
    for property, keyword in ((selection.id, "id_property"), (selection.name, "name_property")):
        if property not in stated:
            others = ", ".join(sorted(stated)) or "a label"
            raise BadInput(f"it has no {property!r}, only {others}. Check {option(keyword)}")
    if type(key := stated[selection.id]) not in (str, int):
        raise BadInput(f"its {selection.id!r} must be a text or a whole number, not {key!r}")
    aliases = [stated[name] for name in selection.aliases if name in stated]
    row = {
        "id": key,
        "name": stated[selection.name],
        "type": label,
        "aliases": [alias for given in aliases for alias in (given if isinstance(given, list) else [given])],
        "description": description if isinstance(description := stated.get("description"), str) else None,
    }
    entity = tables.entity(row, prefix)
    if properties.get(marks.ID, entity.id) != entity.id:
        raise BadInput(
            f"it stands for the entity {properties[marks.ID]!r} already. "
            "Load it with the same id as before, or `remove` that entity first"
        )
    entity.properties = {HOME: msgspec.to_builtins(Home(label, selection.id, key))}
    for type_name, target in sorted({(type_name, str(target)) for type_name, target in edges}):
        edge = tables.edge({"source": key, "type": type_name, "target": target}, prefix)
        entity.edges.append(msgspec.structs.replace(edge, properties={HOME: True}))
    return entity


def _as_source(server: Server, node: str) -> Source:
    return Source(None, name=f"{server.name}, node {node}")
