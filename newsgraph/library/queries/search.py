"""Search the stored articles, and count what a search finds."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import Any

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Json
from newsgraph.library.session import Session
from newsgraph.queries.limits import at_least_one, in_time
from newsgraph.queries.search import breakdowns
from newsgraph.queries.search.query import Hits, Search, hits_of
from newsgraph.queries.search.results import results


def search(
    session: Session,
    /,
    q: str | None = None,
    *,
    order: str = "newest",
    limit: int = 20,
    cursor: str | None = None,
    copies: bool = False,
    **filters: Any,
) -> Json:
    """A page of "articles", their "total", and the cursor of the "next" page. Each story is listed once.

    The filters are `entity` (ids), `about`, `topic`, `sentiment`, `source`, `author`, `language`, `since` and
    `until`. `order` may be "relevance", and `copies` lists every copy of a story.
    """
    at_least_one(limit=limit)
    with _hits(session, q, filters) as hits:
        return results(hits, order, limit, cursor, fold=not copies)


def timeline(session: Session, /, q: str | None = None, *, unit: str | None = None, **filters: Any) -> Json:
    """How many articles a search finds in each "day", "week", "month" or "year", with their sentiment."""
    with _hits(session, q, filters) as hits:
        return breakdowns.timeline(hits, unit)


def breakdown(session: Session, /, q: str | None = None, *, limit: int = 10, **filters: Any) -> Json:
    """The commonest entities, topics, sources, authors and languages of a search's newest 1,000 articles."""
    at_least_one(limit=limit)
    with _hits(session, q, filters) as hits:
        return breakdowns.breakdown(hits, limit)


@contextmanager
def _hits(session: Session, q: str | None, filters: Json) -> Iterator[Hits]:
    known = [field.name for field in fields(Search)]
    if unknown := filters.keys() - known:
        raise BadInput(f"there is no filter {min(unknown)!r}. They are: {', '.join(known[1:])}")
    entity = filters.get("entity") or ()
    filters["entity"] = (entity,) if isinstance(entity, str) else tuple(entity)
    with in_time(session.store):
        yield hits_of(session.store, Search(q=q, **filters))
