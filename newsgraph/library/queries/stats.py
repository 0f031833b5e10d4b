"""How much the graph holds."""

from newsgraph.core.records import Json
from newsgraph.library.session import Session
from newsgraph.queries import stats as queries


def stats(session: Session) -> Json:
    return queries.stats(session.store)


def totals(session: Session) -> Json:
    """How many articles there are and from when, at once: `stats` reads the whole store."""
    return queries.totals(session.store)
