"""Whether a fact contradicts a loaded edge, or one that several stories state."""

import sqlite3
from typing import NamedTuple

from newsgraph.graph.store.triples import Triple


class Single(NamedTuple):
    """A relation of which an entity has one."""

    owners: tuple[str, ...] = ("head",)  # the ends that have one
    nested_by: str | None = None  # values that a chain of this relation joins are no rivals, as a town and its state
    changes: bool = True  # so that only what is current counts
    listed: bool = False  # it may have several, but a source that gives one gives all


SINGLE = {
    "BORN_IN": Single(nested_by="LOCATED_IN", changes=False),
    "HEADQUARTERED_IN": Single(nested_by="LOCATED_IN"),
    "SUBSIDIARY_OF": Single(nested_by="SUBSIDIARY_OF"),
    "PRODUCT_OF": Single(nested_by="SUBSIDIARY_OF"),
    "CEO_OF": Single(("tail",)),
    "SPOUSE_OF": Single(("head", "tail")),
    "FOUNDED_BY": Single(changes=False, listed=True),
    "EDUCATED_AT": Single(nested_by="SUBSIDIARY_OF", changes=False, listed=True),
}
OWNERSHIP = ("ACQUIRED", "SUBSIDIARY_OF")  # of which no two entities have both directions
_OTHER = {"head": "tail", "tail": "head"}
_PROFILE = "SELECT 1 FROM profiles WHERE entity = {}"
_STANDS = "accepted IS NOT 0 AND coalesce(withheld, 'disputed') = 'disputed'"  # no dispute rests on another
_MAX_ABOVE = 100


class Inquiry:
    """Of one fact. `consulted` gathers the entities besides its ends on which the answer rests."""

    def __init__(self, db: sqlite3.Connection, fact: Triple, status: str) -> None:
        self.db, self.fact, self.status = db, fact, status
        self.consulted: set[int] = set()

    def is_contradicted(self) -> bool:
        head, tail, relation = self.fact
        if relation in OWNERSHIP and self.status != "past":
            owner, owned = (head, tail) if relation == "ACQUIRED" else (tail, head)
            if self._owns(owned, owner) and not self._owns(owner, owned):
                return True
        if not (rule := SINGLE.get(relation)) or (rule.changes and self.status != "current"):
            return False
        pairs = {"head": (head, tail), "tail": (tail, head)}
        return any(self._has_rival(rule, *pairs[end]) for end in rule.owners)

    def _owns(self, owner: int, owned: int) -> bool:
        stated = f"""SELECT 1 FROM edges WHERE head = ?1 AND tail = ?2 AND type = ?3 AND status != 'past' UNION ALL
            SELECT 1 FROM extracted WHERE head = ?1 AND tail = ?2 AND relation = ?3 AND status != 'past'
            AND stories > 1 AND {_STANDS}"""
        ways = Triple(owner, owned, "ACQUIRED"), Triple(owned, owner, "SUBSIDIARY_OF")
        return any(self.db.execute(stated, way).fetchone() for way in ways)

    def _has_rival(self, rule: Single, owner: int, value: int) -> bool:
        known = {each for end in rule.owners for each in self._values(rule, end, owner)}
        if not known or value in known:
            return False
        self.consulted |= known
        rivals = [each for each in known if self.db.execute(_PROFILE.format("?"), [each]).fetchone()]
        above = self._above(value, rule.nested_by)
        return bool(rivals) and not any(
            rival in above or value in self._above(rival, rule.nested_by) for rival in rivals
        )

    def _values(self, rule: Single, end: str, owner: int) -> list[int]:
        """Not one of which the news says that it is past: that is how a successor is told from a rival."""
        now, other = "status = 'current'" if rule.changes else "1", _OTHER[end]
        news = f"SELECT {other} FROM extracted WHERE {end} = ?1 AND relation = ?2 AND {_STANDS}"
        query = f"SELECT {other} FROM edges WHERE {end} = ?1 AND type = ?2 AND {now}"
        query += "" if rule.listed else f" UNION {news} AND stories > 1 AND {now}"
        query += f" EXCEPT {news} AND status = 'past'" if rule.changes else ""
        return [value for (value,) in self.db.execute(query, [owner, self.fact.relation])]

    def _above(self, entity: int, relation: str | None) -> set[int]:
        """What it is located in, or a part of, however indirectly."""
        query = f"""SELECT tail, EXISTS ({_PROFILE.format("tail")}) FROM edges
            WHERE head = ? AND type = ? AND status = 'current'"""
        reached, frontier = set[int](), {entity}
        while relation and frontier and len(reached) < _MAX_ABOVE:
            found = [row for each in frontier for row in self.db.execute(query, [each, relation])]
            self.consulted.update(tail for tail, _ in found)
            frontier = {tail for tail, in_graph in found if in_graph} - reached
            reached |= frontier
        return reached
