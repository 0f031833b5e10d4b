"""An event's parties, from the counts of how its reports name them."""

import sqlite3
from collections import Counter, defaultdict

from newsgraph.core.records import ROLES, EventType
from newsgraph.graph.annotations.reports import SUBJECT
from newsgraph.graph.events.claims import Party
from newsgraph.graph.events.identity import named

MAX_PARTIES = 50

Listed = tuple[str, int | None, str | None]  # a role, and an entity or else a name


def parties_of(db: sqlite3.Connection, event: int, type: EventType) -> list[Listed]:
    """Each name once, with its entity if any report links it, and the first of its roles in ROLES.

    They come in that order too, and within a role the most reported first.
    """
    query = """SELECT role, entity, name, linked, reports FROM party_counts LEFT JOIN ids ON key = entity
        WHERE event = ? ORDER BY linked DESC, reports DESC, name, id"""
    roles, ways, reports = (SUBJECT, *ROLES.get(type, ())), defaultdict[str, list[Party]](list), Counter[str]()
    for role, entity, name, linked, count in db.execute(query, [event]):
        ways[plain := named(name)].append(Party(role, entity, name, linked))
        reports[plain] += count
    role_of = {plain: min(roles.index(party.role) for party in each) for plain, each in ways.items()}
    ranked = sorted(ways, key=lambda plain: (role_of[plain], -reports[plain], plain))
    best = [(roles[role_of[plain]], ways[plain][0]) for plain in ranked[:MAX_PARTIES]]
    return [(role, it.entity, None) if it.linked or role == SUBJECT else (role, None, it.name) for role, it in best]
