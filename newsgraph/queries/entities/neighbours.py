"""An entity's edges: some of each kind for its page, or all of them a page at a time."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from newsgraph.core.records import RELATIONS, Json
from newsgraph.graph.projection.items import HOME
from newsgraph.graph.store.database import Store, from_column
from newsgraph.queries.labels import entities_of
from newsgraph.queries.types.entities import Direction, Relation, RelationCount, Relations

MAX_RELATIONS = 25  # of each type in each direction, and of the extracted ones
MAX_COUNTED = 500  # edges in each direction, loaded and extracted apart
_OF_PREDICATE = 5  # RELATED_TO edges that are kept beyond that
_ORDER = {type: number for number, type in enumerate(RELATIONS)}
_ENDS: dict[Direction, tuple[str, str]] = {"out": ("head", "tail"), "in": ("tail", "head")}
_RELATION = "iif(type = 'RELATED_TO', coalesce(predicate, type), type)"
_LABEL = "iif(predicate IS NULL, NULL, coalesce((SELECT label FROM predicates WHERE id = predicate), predicate))"
_ORIGIN = "(SELECT name FROM origins WHERE origins.key = origin)"
# Of these, a source that gives no dates lists the former ones too.
_CHANGING = ("SPOUSE_OF", "CEO_OF", "WORKS_FOR", "MEMBER_OF", "HEADQUARTERED_IN")

Neighbour = tuple[int, Relation]  # an edge as seen from one of its ends, after the key of the other


def without_home(properties: Json) -> Json:
    """Where a node stands in its owner's Neo4j is a note for `sync`, not a property of it."""
    return {name: value for name, value in properties.items() if name != HOME}


def neighbours_of(store: Store, key: int) -> tuple[list[Neighbour], list[RelationCount]]:
    """Some edges of each relation and direction, and how many there are. The best attested of the extracted ones."""
    db, rows, counts = store.db, [], list[RelationCount]()
    for direction, (own, other) in _ENDS.items():
        loaded = db.execute(
            f"""SELECT {_RELATION}, type, '{direction}', {other}, status, {_ORIGIN}, 0, predicate, {_LABEL}, properties
            FROM relations WHERE {own} = ? AND key > 0 LIMIT {MAX_COUNTED}""",
            [key],
        ).fetchall()
        extracted = db.execute(
            f"""SELECT type, '{direction}', {other}, status, 'extracted', 1, predicate, predicate, key FROM (
                SELECT type, {other}, status, predicate, key, stories, score FROM news_relations
                WHERE {own} = ? LIMIT {MAX_COUNTED}
            ) ORDER BY stories DESC, score DESC""",
            [key],
        ).fetchall()
        seen, ends = Counter[str](), defaultdict[str, dict[str, set[object]]](dict)
        for relation, *row in loaded:
            seen[row[0]] += 1
            (own_ends := ends[row[0]].setdefault(relation, set())).add((row[2], row[3]))
            if seen[row[0]] <= MAX_RELATIONS or len(own_ends) <= _OF_PREDICATE:
                rows.append(row)
        for *row, fact in extracted[:MAX_RELATIONS]:
            rows.append([*row, store.value("SELECT properties FROM extracted WHERE key = ?", fact)])
        seen.update(row[0] for row in extracted)
        whole = max(len(loaded), len(extracted)) < MAX_COUNTED
        for type in sorted(seen, key=_ORDER.__getitem__):
            by_relation = {relation: len(own_ends) for relation, own_ends in ends[type].items()}
            count = RelationCount(type=type, direction=direction, count=seen[type], counted_all=whole, ends=by_relation)
            counts.append(count)
    return _edges(store, rows), counts


def loaded_relations(
    store: Store, key: int, relation: str | None, direction: Direction | None, limit: int | None, offset: int
) -> Relations:
    """Each once, with all the origins that state it."""
    halves = [
        f"""SELECT type, '{way}' AS direction, {other} AS other, status, group_concat(DISTINCT {_ORIGIN}), 0, predicate,
            {_LABEL}, max(properties), {_RELATION} AS relation
        FROM relations WHERE {own} = ?1 AND key > 0 AND (?2 IS NULL OR relation = ?2)
        GROUP BY relation, other, status"""
        for way, (own, other) in _ENDS.items()
        if direction in (None, way)
    ]
    query = f"""SELECT *, count(*) OVER () FROM ({" UNION ALL ".join(halves)})
        ORDER BY direction DESC, type = 'RELATED_TO', relation, status = 'past', other LIMIT ?3 OFFSET ?4"""
    rows = store.db.execute(query, [key, relation, -1 if limit is None else limit, offset]).fetchall()
    edges = _edges(store, [row[:-2] for row in rows])
    return {"relations": [edge for _, edge in edges], "total": rows[0][-1] if rows else 0}


def page_order(it: Relation) -> tuple[object, ...]:
    return it["direction"] == "in", _ORDER[it["type"]], it["label"] or "", it["status"] == "past", it["entity"]["name"]


def _edges(store: Store, rows: Sequence[Sequence[Any]]) -> list[Neighbour]:
    named, edges = entities_of(store, {row[2] for row in rows}), []
    for type, direction, end, status, origin, stated, predicate, label, properties in rows:
        edge: Relation = {
            "type": type,
            "direction": direction,
            "entity": named[end],
            "status": status,
            "origin": origin,
            "stated": bool(stated),  # an export that was loaded back has the origin "extracted" too
            "predicate": predicate,
            "label": label,
            "properties": without_home(from_column(properties)),
        }
        edges.append((end, edge))
    _mark_perhaps_past(edges)
    return edges


def _mark_perhaps_past(edges: list[Neighbour]) -> None:
    """Three spouses, all current and none with a date, are a source's way of saying "at some time"."""
    undated = defaultdict[tuple[str, str], list[Neighbour]](list)
    for end, edge in edges:
        if edge["type"] in _CHANGING and edge["status"] == "current" and not edge["stated"]:
            undated[edge["type"], edge["direction"]] += [(end, edge)] * ("start" not in edge["properties"])
    for alike in undated.values():
        if len({end for end, _ in alike}) > 1:
            for _, edge in alike:
                edge["perhaps_past"] = True
