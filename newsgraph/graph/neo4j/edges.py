"""The statements that make Neo4j's edges what the store says. The owner's edges are never read or written."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count, zip_longest
from typing import NamedTuple

import msgspec

from newsgraph.core.iterables import batches
from newsgraph.core.records import Json
from newsgraph.graph.neo4j import marks
from newsgraph.graph.neo4j.marks import ADOPTED, ID, PROPERTIES, by_id, marker
from newsgraph.graph.neo4j.report import SyncReport
from newsgraph.graph.neo4j.server import Server, Statement
from newsgraph.graph.projection.items import Arc, grouped
from newsgraph.graph.projection.kinds import EdgeKind, End

BATCH = 20_000  # edges a transaction
_OURS = f"r.{PROPERTIES} IS NOT NULL"
_BY_ELEMENT = f"UNWIND $rows AS row MATCH ()-[r]->() WHERE elementId(r) = row[0] AND {_OURS}"


class HeldEdge(NamedTuple):
    head: str
    type: str
    tail: str
    properties: Json
    element: str


def held_edges(server: Server, kind: EdgeKind, end: End, ids: list[str]) -> list[HeldEdge]:
    """Ours, whose `end` has one of these ids."""
    head, tail = (
        by_id(variable, each.kind, "id") if each is end else f"({variable}:{marker(each.kind)})"
        for variable, each in (("head", kind.head), ("tail", kind.tail))
    )
    query = f"""UNWIND $ids AS id MATCH {head}-[r:{"|".join(kind.types)}]->{tail} WHERE {_OURS}
        RETURN head.{ID}, type(r), tail.{ID}, properties(r), elementId(r)"""
    return [HeldEdge(*edge) for edge in server.stream(query, ids=ids)]


def without_the_owners(server: Server, kind: EdgeKind, arcs: list[Arc], adopted: set[str]) -> list[Arc]:
    """An edge that was read from this very database is there already."""
    heads = {arc.head for arc in arcs if arc.home}
    if not heads:
        return arcs
    query = f"{marks.match_ids(kind.head.kind)} WHERE n.{ADOPTED} RETURN id"
    at_home = (heads & adopted).union(id for (id,) in server.stream(query, ids=list(heads)))
    return [arc for arc in arcs if not (arc.home and arc.head in at_home)]


def edits(kind: EdgeKind, wanted: list[Arc], held: list[HeldEdge], report: SyncReport) -> Iterator[list[Statement]]:
    """The transactions that turn the held edges into the wanted ones."""
    new, changed, gone = _compare(kind, wanted, held) if held else (wanted, [], [])
    report.note(kind, "added", new)
    report.note(kind, "changed", [arc for arc, _ in changed])
    report.note(kind, "removed", gone)
    for edges in batches(gone, BATCH):
        yield [Statement(f"{_BY_ELEMENT} DELETE r", {"rows": [[edge.element] for edge in edges]})]
    for pairs in batches(changed, BATCH):
        rows = [(edge.element, _update(kind, arc, edge)) for arc, edge in pairs]
        yield [Statement(f"{_BY_ELEMENT} SET r += row[1]", {"rows": rows})]
    for arcs in batches(new, BATCH):
        yield [_creation(kind, arcs)]


def _compare(
    kind: EdgeKind, wanted: list[Arc], held: list[HeldEdge]
) -> tuple[list[Arc], list[tuple[Arc, HeldEdge]], list[HeldEdge]]:
    """An edge that has changed is updated in place, which keeps what the owner put on it."""
    new, changed, gone = [], [], []
    wanted_at, held_at = grouped(wanted, _identity), grouped(held, _identity)
    for identity in wanted_at | held_at:
        edges, unmatched = held_at.get(identity, []), []
        for arc in wanted_at.get(identity, ()):
            if same := next((edge for edge in edges if _agrees(kind, arc, edge)), None):
                edges.remove(same)
            else:
                unmatched.append(arc)
        for lacking, spare in zip_longest(unmatched, edges):
            if lacking and spare:
                changed.append((lacking, spare))
            elif lacking:
                new.append(lacking)
            else:
                gone.append(spare)
    return new, changed, gone


def _identity(edge: Arc | HeldEdge) -> tuple[object, ...]:
    return *edge[:3], str(edge.properties.get("origin")), str(edge.properties.get("predicate"))


def _own(kind: EdgeKind, edge: HeldEdge) -> list[str]:
    return [*kind.properties, *marks.own_names(edge.properties)]


def _agrees(kind: EdgeKind, arc: Arc, edge: HeldEdge) -> bool:
    own = _own(kind, edge)
    return marks.holds(edge.properties, own, marks.ours_to_write(arc.properties, edge.properties, own))


def _update(kind: EdgeKind, arc: Arc, edge: HeldEdge) -> Json:
    own = _own(kind, edge)
    ours = arc._replace(properties=marks.ours_to_write(arc.properties, edge.properties, own))
    return dict.fromkeys(own) | marks.marked_edge(ours, kind.properties)


def _creation(kind: EdgeKind, arcs: list[Arc]) -> Statement:
    """Edges share their ends and their properties, so each is sent, and looked up, once and then named by position."""
    heads, tails, shapes = (defaultdict[object, int](count().__next__) for _ in range(3))
    rows: dict[str, list[tuple[int, int, int]]] = {type: [] for type in kind.types}
    properties: list[Json] = []
    for arc in arcs:
        shape = shapes[msgspec.json.encode(arc.properties)]
        if shape == len(properties):
            properties.append(marks.marked_edge(arc, kind.properties))
        rows[arc.type].append((heads[arc.head], tails[arc.tail], shape))
    # A node that someone has just deleted keeps its position, as a null that fails the transaction.
    lookups = [
        f"CALL {{ UNWIND ${ends} AS id OPTIONAL MATCH {by_id('n', end.kind, 'id')} RETURN collect([n]) AS {ends} }}"
        for ends, end in (("heads", kind.head), ("tails", kind.tail))
    ]
    creations = [
        f"""CALL {{ WITH heads, tails UNWIND $rows.{type} AS row
        WITH heads[row[0]][0] AS head, tails[row[1]][0] AS tail, $properties[row[2]] AS properties
        CREATE (head)-[r:{type}]->(tail) SET r = properties }}"""
        for type in kind.types
    ]
    parameters = {"heads": list(heads), "tails": list(tails), "properties": properties, "rows": rows}
    return Statement("\n".join(lookups + creations), parameters)
