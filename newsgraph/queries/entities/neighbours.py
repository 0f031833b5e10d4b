"""An entity's edges, and the entities that resemble it."""

from collections import Counter, defaultdict
from math import log2

from newsgraph.core.records import RELATIONS, Json
from newsgraph.graph.projection.items import HOME
from newsgraph.graph.store.database import AMONG, Store, from_column, to_json
from newsgraph.queries.labels import entities_of
from newsgraph.queries.types import Direction, Relation, RelationCount

MAX_RELATIONS = 25  # of each type in each direction, and of the extracted ones
MAX_COUNTED = 500  # edges in each direction, loaded and extracted apart
_COMPARED = 10  # of an entity's edges, by which others resemble it
_FEW = 20  # entities that share a neighbour, up to which all are candidates
_CROWD = 200  # entities that share a neighbour, from which it says least
_CANDIDATES = 20
_ALIKE = 0.1  # the score from which one is listed
_ORDER = {type: number for number, type in enumerate(RELATIONS)}
_ENDS: dict[Direction, tuple[str, str]] = {"out": ("head", "tail"), "in": ("tail", "head")}

Neighbour = tuple[int, Relation]  # an edge as seen from one of its ends, after the key of the other


def without_home(properties: Json) -> Json:
    """Where a node stands in its owner's Neo4j is a note for `sync`, not a property of it."""
    return {name: value for name, value in properties.items() if name != HOME}


def neighbours_of(store: Store, key: int) -> tuple[list[Neighbour], list[RelationCount]]:
    """Some edges of each type and direction, and how many there are. The best attested of the extracted ones."""
    db, rows, counts = store.db, [], list[RelationCount]()
    label = "iif(predicate IS NULL, NULL, coalesce((SELECT label FROM predicates WHERE id = predicate), predicate))"
    for direction, (own, other) in _ENDS.items():
        loaded = db.execute(
            f"""SELECT type, '{direction}', {other}, status, (SELECT name FROM origins WHERE origins.key = origin),
                0, predicate, {label}, properties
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
        seen: Counter[str] = Counter()
        for row in loaded:
            seen[row[0]] += 1
            if seen[row[0]] <= MAX_RELATIONS:
                rows.append(row)
        for *row, fact in extracted[:MAX_RELATIONS]:
            rows.append((*row, store.value("SELECT properties FROM extracted WHERE key = ?", fact)))
        seen.update(row[0] for row in extracted)
        whole = max(len(loaded), len(extracted)) < MAX_COUNTED
        counts += [
            {"type": type, "direction": direction, "count": seen[type], "counted_all": whole}
            for type in sorted(seen, key=_ORDER.__getitem__)
        ]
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
    return edges, counts


def page_order(it: Relation) -> tuple[object, ...]:
    return it["direction"] == "in", _ORDER[it["type"]], it["label"] or "", it["status"] == "past", it["entity"]["name"]


def resembling(store: Store, key: int, edges: list[Neighbour], co_mentioned: dict[int, int]) -> dict[int, float]:
    """Scores, the best first, for the entities that have edges to the same ones. A rare one counts for more.

    The candidates are those `co_mentioned` with it, and all that share a rare neighbour with it.
    """
    by_type = sorted(edges, key=lambda each: each[1]["type"] == "RELATED_TO")
    own = dict.fromkeys(tail for tail, edge in by_type if edge["direction"] == "out" and not edge["stated"])
    if not (tails := list(own)[:_COMPARED]):
        return {}
    db, scores = store.db, defaultdict[int, float](float)
    sharing = f"""SELECT value, (SELECT count(*) FROM (SELECT 1 FROM edges WHERE tail = value LIMIT {_CROWD}))
        FROM json_each(?)"""
    crowds = dict(db.execute(sharing, [to_json(tails)]))
    weight = {tail: log2(2 * _CROWD / crowd) for tail, crowd in crowds.items()}
    shared = db.execute(
        f"""SELECT head, tail FROM edges WHERE tail {AMONG}
        UNION SELECT head, tail FROM edges WHERE head {AMONG} AND +tail {AMONG}""",
        [to_json([tail for tail in tails if 1 < crowds[tail] <= _FEW]), to_json(list(co_mentioned)), to_json(tails)],
    )
    for head, tail in shared:
        scores[head] += weight[tail]
    most = max(co_mentioned.values(), default=1)
    for other in scores.keys() & co_mentioned.keys():
        scores[other] *= 1 + co_mentioned[other] / most
    scores.pop(key, None)
    whole = 2 * sum(weight[tail] for tail in tails if crowds[tail] > 1)
    best = sorted((other for other in scores if scores[other] >= _ALIKE * whole), key=lambda other: -scores[other])
    return {other: round(scores[other] / whole, 3) for other in best[:_CANDIDATES]}
