"""Give Wikidata's items a type, by following their classes up to one that we know."""

from collections import defaultdict, deque
from collections.abc import Iterable

import msgspec

from newsgraph.core.records import EntityType
from newsgraph.graph.store.database import AMONG, BULK, SET_META, Store, to_json
from newsgraph.graph.store.ids import WIKIDATA, canonical_of

# In order of precedence: a country is a location, although Wikidata calls it an organization too.
_ROOTS: dict[EntityType, str] = {
    "person": "Q5 Q15632617 Q95074",
    "location": (
        "Q6256 Q3624078 Q3024240 Q515 Q1549591 Q3957 Q532 Q486972 Q56061 Q35657 Q15284 Q5107 Q82794 Q2221906 Q618123 "
        "Q4022 Q8502 Q23442 Q23397 Q165 Q15324 Q271669 Q41176 Q811979 Q1248784 Q34442"
    ),
    "organization": (
        "Q43229 Q4830453 Q6881511 Q783794 Q891723 Q22687 Q46970 Q18127 Q215380 Q3918 Q2385804 Q31855 Q7278 Q327333 "
        "Q163740 Q484652 Q11204 Q176799 Q847017 Q476028 Q12973014 Q623109 Q11032 Q192283 Q1616075 Q2001305"
    ),
    "product": "Q2424752 Q7397 Q7889 Q9135 Q35127 Q166142 Q3231690 Q15056993 Q19723451 Q10929058 Q431289",
    "other": (
        "Q11424 Q15416 Q5398426 Q482994 Q134556 Q7366 Q47461344 Q838948 Q34770 Q618779 Q1656682 Q1190554 Q198 Q178561 "
        "Q4164871 Q28640 Q12136 Q16521 Q41710 Q9174 Q11862829 Q188451 Q7748 Q101352 Q202444 Q15221623 Q13406463"
    ),
}
CLASS_TYPES: dict[str, EntityType] = {id: type for type, ids in _ROOTS.items() for id in ids.split()}
_PRECEDENCE = list(_ROOTS)
_DEPTH = 4  # further up, Wikidata's classes lead everywhere


Steps = tuple[int, int]  # from a class to its nearest root, and the precedence of that root's type


class Taxonomy:
    """Which of Wikidata's classes lie under which."""

    def __init__(self, subclass_of: Iterable[tuple[str, str]]) -> None:
        self.subclasses: dict[str, list[str]] = defaultdict(list)
        for subclass, class_ in subclass_of:
            self.subclasses[class_].append(subclass)
        self.nearest = self._descend({id: (0, _PRECEDENCE.index(type)) for id, type in CLASS_TYPES.items()}, _DEPTH)

    def type_of(self, classes: Iterable[str]) -> EntityType | None:
        steps = [self.nearest[class_] for class_ in classes if class_ in self.nearest]
        return _PRECEDENCE[min(steps)[1]] if steps else None

    def under(self, classes: Iterable[str]) -> set[str]:
        """These classes and all below them."""
        return set(self._descend(dict.fromkeys(classes, (0, 0)), len(self.subclasses)))

    def _descend(self, reached: dict[str, Steps], depth: int) -> dict[str, Steps]:
        queue = deque(reached)
        while queue:
            class_ = queue.popleft()
            steps, rank = reached[class_]
            for subclass in self.subclasses.get(class_, ()) if steps < depth else ():
                if subclass not in reached:
                    reached[subclass] = steps + 1, rank
                    queue.append(subclass)
        return reached


def stored_subclasses(store: Store) -> Iterable[tuple[str, str]]:
    return store.db.execute(
        """SELECT (SELECT id FROM ids WHERE key = source_head), (SELECT id FROM ids WHERE key = source_tail)
        FROM edges WHERE type = 'SUBCLASS_OF' AND origin = (SELECT key FROM origins WHERE name = ?)""",
        [WIKIDATA],
    )


def settle_types(store: Store) -> None:
    """An item takes the type of its nearest known class. A dump names classes in any order, so this follows a load."""
    origin = store.value("SELECT key FROM origins WHERE name = ?", WIKIDATA)
    store.temp_table("roots", "(class INTEGER PRIMARY KEY, distance INTEGER)")
    store.temp_table("retyped", "(entity INTEGER, source_key INTEGER, type TEXT)")
    with store.snapshot() as db:
        revision, distances = store.revision, _distances(store)
        db.executemany("INSERT INTO roots (class, distance) VALUES (?, ?)", distances.items())
        items = _unsettled_items(store, distances)
        edges = "edges NOT INDEXED" if items is None else "json_each(?3) CROSS JOIN edges ON head = value"
        db.execute(
            f"""INSERT INTO retyped (entity, source_key, type) SELECT entity, source_key, found FROM (
                SELECT head, source_head, json_extract(?2, printf('$[%d]', min(distance) % {len(_PRECEDENCE)})) AS found
                FROM {edges} CROSS JOIN roots ON class = source_tail
                WHERE edges.type = 'INSTANCE_OF' AND origin = ?1 GROUP BY source_head
            ) CROSS JOIN profiles ON (entity, source_key, origin) = (head, source_head, ?1) AND type IS NOT found""",
            [origin, to_json(_PRECEDENCE), *([] if items is None else [to_json(items)])],
        )
    count = store.value("SELECT count(*) FROM retyped")
    for first in range(0, count, BULK):
        with store.write() as transaction:
            retyped = transaction.db.execute(
                """UPDATE profiles SET type = retyped.type FROM retyped
                WHERE retyped.rowid > ? AND retyped.rowid <= ? AND origin = ? AND profiles.entity = retyped.entity
                    AND profiles.source_key = retyped.source_key RETURNING entity""",
                [first, first + BULK, origin],
            )
            transaction.changes.entities.update(*retyped)
            transaction.changes.rebuild = count > max(BULK, store.key_count // 10)
    with store.write() as transaction:
        transaction.db.execute(SET_META, ["typed", to_json([revision, distances])])


def _distances(store: Store) -> dict[int, int]:
    """For the key of each class that has a type: its `Steps` as one number, the lowest for the nearest."""
    nearest = Taxonomy(stored_subclasses(store)).nearest
    keys = store.db.execute(f"SELECT id, key FROM ids WHERE id {AMONG}", [to_json(list(nearest))])
    return {key: nearest[id][0] * len(_PRECEDENCE) + nearest[id][1] for id, key in keys}


def _unsettled_items(store: Store, distances: dict[int, int]) -> list[int] | None:
    """Those that changed since types were last settled, or whose class moved. None for all."""
    noted = store.meta("typed") or "[0, {}]"
    revision, before = msgspec.json.decode(noted, type=tuple[int, dict[int, int]])
    changes = store.changes_since(revision)
    if changes.rebuild:
        return None
    moved = to_json([class_ for class_, _ in distances.items() ^ before.items()])
    query = f"""SELECT head FROM edges WHERE type = 'INSTANCE_OF'
        AND tail IN (SELECT {canonical_of("value")} FROM json_each(?))"""
    return sorted(changes.entities.union(*store.db.execute(query, [moved])))
