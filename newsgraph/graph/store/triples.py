"""What identifies a fact: its two ends and its relation."""

import sqlite3
from typing import NamedTuple

from newsgraph.core.records import RELATIONS
from newsgraph.graph.store.ids import canonical_of

SYMMETRIC = ("COMPETES_WITH", "PARTNERS_WITH", "SPOUSE_OF")  # views.sql has them too
KEY_OF_TRIPLE = "SELECT key FROM extracted WHERE (head, tail, relation) = (?, ?, ?)"


class Triple(NamedTuple):
    """A fact, by the canonical keys of its ends."""

    head: int
    tail: int
    relation: str


def triple(head: tuple[str, int], relation: str, tail: tuple[str, int]) -> Triple:
    """Each end is an id and its key. A symmetric fact starts at the lesser id, whichever way it was said."""
    if relation in SYMMETRIC and tail < head:
        head, tail = tail, head
    return Triple(head[1], tail[1], relation)


def canonical_triple(db: sqlite3.Connection, head: int, tail: int, relation: str) -> Triple:
    """By keys that may have been merged."""
    query = f"SELECT id, key FROM ids WHERE key = {canonical_of('?1')}"
    return triple(db.execute(query, [head]).fetchone(), relation, db.execute(query, [tail]).fetchone())


def type_and_predicate(relation: str) -> tuple[str, str | None]:
    return (relation, None) if relation in RELATIONS else ("RELATED_TO", relation)
