"""The entities that the articles name and no source has."""

from collections.abc import Iterable
from datetime import date

from newsgraph.core.records import OnProgress, entity_type, quiet
from newsgraph.library.review import ReviewReport, decide
from newsgraph.library.session import Session
from newsgraph.queries import provisional as queries
from newsgraph.queries.dates import iso_date, minutes_between
from newsgraph.queries.limits import at_least_one, check_page
from newsgraph.queries.types.entities import NewCompanies, ProvisionalEntity


def provisional(
    session: Session, *, type: str | None = None, limit: int = 20, offset: int = 0
) -> list[ProvisionalEntity]:
    """The provisional entities, the most written about first."""
    check_page(limit, offset)
    return queries.provisional_entities(session.store, entity_type(type) if type else None, limit, offset)


def new_companies(
    session: Session, *, since: str | date | None = None, until: str | date | None = None, limit: int = 20
) -> NewCompanies:
    """The companies that no source has and that were first named in a period, with their events.

    By default that is the last 30 days with news. Both dates are included.
    """
    minutes_between(since, until)
    at_least_one(limit=limit)
    first, last = iso_date(since, "since") if since else None, iso_date(until, "until") if until else None
    return queries.new_companies(session.store, first, last, limit)


def set_provisional(session: Session, on: bool, *, progress: OnProgress = quiet) -> None:
    """Give the stored and later articles provisional entities, or take them away. No article is linked again."""
    from newsgraph.graph.articles.renaming import switch

    with session.changing("articles", progress):
        switch(session.store, on, progress)


def split(session: Session, id: str, *, name: str | None = None, articles: Iterable[str] = ()) -> ReviewReport:
    """Say that one of a provisional entity's names, or its mentions in some articles, mean another entity."""
    from newsgraph.review.provisional import split_off

    with session.store.snapshot():
        decision = split_off(session.store, id, name, [articles] if isinstance(articles, str) else list(articles))
    return decide(session, {id: decision}, "split", quiet)
