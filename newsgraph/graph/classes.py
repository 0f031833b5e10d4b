"""Give Wikidata's items a type, by following their classes up to one that we know."""

from collections import defaultdict, deque

from newsgraph.graph.facts import BULK, WIKIDATA
from newsgraph.graph.store import Store
from newsgraph.records import EntityType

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


def settle_types(store: Store) -> None:
    """An item takes the type of its nearest known class. A dump names classes in any order, so this follows a load."""
    with store.snapshot() as db:
        origin = store.value("SELECT key FROM origins WHERE name = ?", WIKIDATA)
        nearest = _nearest_roots(store, origin)
        changed: dict[int, tuple[tuple[int, int], str | None]] = {}
        for entity, stated, class_ in db.execute(
            """SELECT entity, profiles.type, tail FROM profiles
            JOIN edges ON head = entity AND edges.type = 'INSTANCE_OF' AND edges.origin = profiles.origin
            WHERE profiles.origin = ?""",
            [origin],
        ):
            if class_ in nearest and (entity not in changed or nearest[class_] < changed[entity][0]):
                changed[entity] = nearest[class_], stated
    types = [(_PRECEDENCE[rank], key) for key, ((_, rank), stated) in changed.items() if _PRECEDENCE[rank] != stated]
    for at in range(0, len(types), 2 * BULK):
        batch = types[at : at + 2 * BULK]
        with store.write() as transaction:
            transaction.db.executemany(f"UPDATE profiles SET type = ? WHERE entity = ? AND origin = {origin}", batch)
            transaction.changes.entities.update(key for _, key in batch)
            transaction.changes.rebuild = len(types) > BULK


def _nearest_roots(store: Store, origin: int) -> dict[int, tuple[int, int]]:
    """For each class, the steps to its nearest root and the precedence of that root's type."""
    subclasses = defaultdict(list)
    query = "SELECT head, tail FROM edges WHERE type = 'SUBCLASS_OF' AND origin = ?"
    for subclass, class_ in store.db.execute(query, [origin]):
        subclasses[class_].append(subclass)
    keys = {id: store.value("SELECT key FROM ids WHERE id = ?", id) for id in CLASS_TYPES}
    nearest = {key: (0, _PRECEDENCE.index(CLASS_TYPES[id])) for id, key in keys.items() if key}
    queue = deque(nearest)
    while queue:
        class_ = queue.popleft()
        steps, rank = nearest[class_]
        for subclass in subclasses[class_] if steps < _DEPTH else ():
            if subclass not in nearest:
                nearest[subclass] = steps + 1, rank
                queue.append(subclass)
    return nearest
