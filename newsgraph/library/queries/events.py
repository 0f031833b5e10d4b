"""The events that articles report."""

from collections.abc import Collection
from datetime import date

from newsgraph.library.queries.entities import key_named
from newsgraph.library.session import Session
from newsgraph.queries import events as queries
from newsgraph.queries.dates import iso_date, minutes_between
from newsgraph.queries.limits import check_page, listing
from newsgraph.queries.types.statements import Event, EventPage


def events(
    session: Session,
    entity: str | None = None,
    *,
    type: str | Collection[str] | None = None,
    status: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    provisional: bool = True,
    limit: int | None = 100,
    offset: int = 0,
) -> list[Event]:
    """The events to which an entity is a party, or all of them, the latest first.

    `type` is one such as "funding", or several. `status` is "rumoured", "announced", "current" or "cancelled".
    `since` and `until` are of the event's date, and both are included. `provisional=False` leaves out those
    with a provisional subject.
    """
    minutes_between(since, until)
    wanted = queries.EventFilter(
        types=[queries.event_type(each) for each in ([type] if isinstance(type, str) else type or ()) if each],
        status=queries.event_status(status) if status else None,
        since=iso_date(since, "since") if since else None,
        until=iso_date(until, "until") if until else None,
        provisional=provisional,
        entity=None if entity is None else key_named(session, entity),
    )
    with listing(session.store, limit, offset):
        return queries.events(session.store, wanted, limit, offset)


def event(session: Session, id: str, *, limit: int = 100, offset: int = 0) -> EventPage:
    """One event, with a page of all its evidence. Raises NotFound."""
    check_page(limit, offset)
    return queries.event_page(session.store, id, limit, offset)
