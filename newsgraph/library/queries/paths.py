"""How two entities are connected."""

from newsgraph.core.records import Json
from newsgraph.library.session import Session
from newsgraph.queries.labels import entity_key
from newsgraph.queries.limits import at_least_one, in_time


def paths(session: Session, source: str, target: str, limit: int = 5) -> list[Json]:
    """The shortest ways between two entities, of up to four edges."""
    from newsgraph.queries.paths import paths

    at_least_one(limit=limit)
    with in_time(session.store):
        return paths(session.store, entity_key(session.store, source), entity_key(session.store, target), limit)
