"""The facts that articles state."""

from datetime import date

from newsgraph.core.records import Json
from newsgraph.library.queries.entities import key_named
from newsgraph.library.session import Session
from newsgraph.queries import facts as queries
from newsgraph.queries.dates import iso_date
from newsgraph.queries.limits import listing
from newsgraph.queries.trends import latest_day
from newsgraph.queries.types.statements import Fact, FactPage


def facts(
    session: Session,
    entity: str | None = None,
    *,
    type: str | None = None,
    new: bool = False,
    since: str | date | None = None,
    until: str | date | None = None,
    provisional: bool = True,
    limit: int | None = 100,
    offset: int = 0,
) -> list[Fact]:
    """The extracted edges, of one entity or of all, the latest first.

    `new` keeps those that the loaded sources lack. `since` and `until` keep those that were first published, or whose
    present status was, within those dates. `provisional=False` leaves out those with a provisional end.
    """
    store, relation = session.store, type and queries.relation_named(session.store, type)
    key = None if entity is None else key_named(session, entity)
    start, end = iso_date(since, "since") if since else None, iso_date(until, "until") if until else None
    with listing(store, limit, offset):
        undated = latest_day(store) is None  # or dates would find nothing at all
        filters: Json = {"relation": relation, "new": new, "since": start, "until": end, "provisional": provisional}
        keys = queries.fact_keys(store, key, **filters, undated=undated, limit=limit, offset=offset)
        return [queries.fact_of(store, key) for key in keys]


def fact(session: Session, head: str, type: str, tail: str, *, limit: int = 100, offset: int = 0) -> FactPage:
    """One extracted edge, with a page of all its evidence. `type` may be the predicate of a RELATED_TO."""
    return queries.fact_page(session.store, head, type, tail, limit=limit, offset=offset)
