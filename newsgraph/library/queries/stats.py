"""How much the graph holds."""

from newsgraph.library.session import Session
from newsgraph.queries import stats as queries
from newsgraph.queries.types.upkeep import Stats, Totals


def stats(session: Session) -> Stats:
    return queries.stats(session.store)


def totals(session: Session) -> Totals:
    """How many articles there are and from when, at once: `stats` reads the whole store."""
    return queries.totals(session.store)
