"""An entity's edges, and the entities that resemble it."""

from collections import Counter, defaultdict
from math import log2
from typing import NamedTuple

from newsgraph.core.records import RELATIONS, Json
from newsgraph.graph.projection.items import HOME
from newsgraph.graph.store.database import AMONG, Store, from_column, to_json

MAX_RELATIONS = 25  # of each type in each direction, and of the extracted ones
MAX_COUNTED = 500  # edges in each direction, loaded and extracted apart
_TIES = 10  # of an entity's edges, by which others resemble it
_FEW = 20  # entities that share a tie, up to which all are candidates
_CROWD = 200  # entities that share a tie, from which it says least
_CANDIDATES = 20
_ALIKE = 0.1  # the score from which one is listed
_ORDER = {type: number for number, type in enumerate(RELATIONS)}
_ENDS = (("out", "head", "tail"), ("in", "tail", "head"))


class Tie(NamedTuple):
    direction: str
    type: str
    other: int
    status: str
    origin: str
    predicate: str | None
    label: str | None
    properties: str | None
    stated: bool = False  # by articles here. An export that was loaded back has the origin "extracted" too

    def shown(self, entity: Json) -> Json:
        return {
            "type": self.type,
            "direction": self.direction,
            "entity": entity,
            "status": self.status,
            "origin": self.origin,
            "stated": self.stated,
            "predicate": self.predicate,
            "label": self.label,
            "properties": without_home(from_column(self.properties)) if self.properties else {},
        }


def without_home(properties: Json) -> Json:
    """Where a node stands in its owner's Neo4j is a note for `sync`, not a fact about it."""
    return {name: value for name, value in properties.items() if name != HOME}


def ties_of(store: Store, key: int) -> tuple[list[Tie], list[Json]]:
    """Some edges of each type and direction, and how many there are. The best attested of the extracted ones."""
    db, ties, counts = store.db, [], []
    label = "iif(predicate IS NULL, NULL, coalesce((SELECT label FROM predicates WHERE id = predicate), predicate))"
    for direction, own, other in _ENDS:
        loaded = db.execute(
            f"""SELECT '{direction}', type, {other}, status, (SELECT name FROM origins WHERE origins.key = origin),
                predicate, {label}, properties
            FROM relations WHERE {own} = ? AND key > 0 LIMIT {MAX_COUNTED}""",
            [key],
        ).fetchall()
        extracted = db.execute(
            f"""SELECT '{direction}', type, {other}, status, 'extracted', predicate, predicate, key FROM (
                SELECT type, {other}, status, predicate, key, stories, score FROM news_relations
                WHERE {own} = ? LIMIT {MAX_COUNTED}
            ) ORDER BY stories DESC, score DESC""",
            [key],
        ).fetchall()
        seen: Counter[str] = Counter()
        for row in loaded:
            seen[row[1]] += 1
            if seen[row[1]] <= MAX_RELATIONS:
                ties.append(Tie(*row))
        for *row, edge in extracted[:MAX_RELATIONS]:
            ties.append(Tie._make([*row, store.value("SELECT properties FROM extracted WHERE key = ?", edge), True]))
        seen.update(row[1] for row in extracted)
        whole = max(len(loaded), len(extracted)) < MAX_COUNTED
        counts += [
            {"type": type, "direction": direction, "count": seen[type], "counted_all": whole}
            for type in sorted(seen, key=_ORDER.__getitem__)
        ]
    return ties, counts


def in_order(ties: list[Tie], named: dict[int, Json]) -> list[Json]:
    def place(tie: Tie) -> tuple[object, ...]:
        return tie.direction == "in", _ORDER[tie.type], tie.label or "", tie.status == "past", named[tie.other]["name"]

    return [tie.shown(named[tie.other]) for tie in sorted(ties, key=place)]


def resembling(store: Store, key: int, ties: list[Tie], company: dict[int, int]) -> dict[int, float]:
    """Scores, the best first, for the entities that have edges to the same ones. A rare one counts for more.

    The candidates are the `company` that it keeps in the news, and all that share a rare tie with it.
    """
    own = sorted(
        (tie for tie in ties if tie.direction == "out" and not tie.stated),
        key=lambda tie: tie.type == "RELATED_TO",
    )
    tails = list(dict.fromkeys(tie.other for tie in own))
    if not (tails := tails[:_TIES]):
        return {}
    db, scores = store.db, defaultdict[int, float](float)
    sharing = f"""SELECT value, (SELECT count(*) FROM (SELECT 1 FROM edges WHERE tail = value LIMIT {_CROWD}))
        FROM json_each(?)"""
    crowds = dict(db.execute(sharing, [to_json(tails)]))
    weight = {tail: log2(2 * _CROWD / crowd) for tail, crowd in crowds.items()}
    shared = db.execute(
        f"""SELECT head, tail FROM edges WHERE tail {AMONG}
        UNION SELECT head, tail FROM edges WHERE head {AMONG} AND +tail {AMONG}""",
        [to_json([tail for tail in tails if 1 < crowds[tail] <= _FEW]), to_json(list(company)), to_json(tails)],
    )
    for head, tail in shared:
        scores[head] += weight[tail]
    most = max(company.values(), default=1)
    for other in scores.keys() & company.keys():
        scores[other] *= 1 + company[other] / most
    scores.pop(key, None)
    whole = 2 * sum(weight[tail] for tail in tails if crowds[tail] > 1)
    best = sorted((other for other in scores if scores[other] >= _ALIKE * whole), key=lambda other: -scores[other])
    return {other: round(scores[other] / whole, 3) for other in best[:_CANDIDATES]}
