"""How two entities are connected."""

from newsgraph.library.session import Session
from newsgraph.queries.labels import entity_key
from newsgraph.queries.limits import in_time
from newsgraph.queries.types.entities import Path


def paths(session: Session, source: str, target: str, limit: int = 5) -> list[Path]:
    """The shortest ways between two entities, of up to four edges."""
    from newsgraph.queries.paths import paths

    with in_time(session.store, limit=limit):
        return paths(session.store, entity_key(session.store, source), entity_key(session.store, target), limit)
