"""What is in the news more than usual."""

from datetime import date

from newsgraph.core.records import Json, entity_type
from newsgraph.library.session import Session
from newsgraph.queries import trends as queries
from newsgraph.queries.dates import minute_of
from newsgraph.queries.limits import at_least_one, in_time


def trends(
    session: Session,
    *,
    days: int | None = None,
    until: str | date | None = None,
    type: str | None = None,
    limit: int = 20,
) -> Json:
    """The entities that are furthest above their usual level, by default in the last week with news."""
    at_least_one(days=days, limit=limit)
    last = minute_of(until, "until", end=True).date() if until else None
    with in_time(session.store):
        return queries.trends(session.store, days, last, None if type is None else entity_type(type), limit)
