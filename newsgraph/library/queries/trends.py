"""What is in the news more than usual."""

from datetime import date

from newsgraph.core.records import entity_type
from newsgraph.library.session import Session
from newsgraph.queries import trends as queries
from newsgraph.queries.dates import minute_of
from newsgraph.queries.limits import in_time
from newsgraph.queries.types.entities import Trends


def trends(
    session: Session,
    *,
    days: int | None = None,
    until: str | date | None = None,
    type: str | None = None,
    provisional: bool = True,
    limit: int = 20,
) -> Trends:
    """The entities that are furthest above their usual level, by default in the last week with news."""
    last = minute_of(until, "until", end=True).date() if until else None
    with in_time(session.store, days=days, limit=limit):
        return queries.trends(
            session.store, days, last, None if type is None else entity_type(type), limit, provisional
        )
