"""What articles quote people and organizations as saying."""

from datetime import date

from newsgraph.library.queries.entities import key_named
from newsgraph.library.session import Session
from newsgraph.queries import quotes as queries
from newsgraph.queries.limits import listing
from newsgraph.queries.types.statements import Quote


def quotes(
    session: Session,
    entity: str | None = None,
    *,
    words: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    copies: bool = False,
    limit: int | None = 100,
    offset: int = 0,
) -> list[Quote]:
    """The direct quotations of one speaker, or of all, the latest first.

    The quote itself must have the `words`, which are written as for `search`. `since` and `until` are of its
    article. Each quote is listed once, unless `copies` asks for every article that has it.
    """
    wanted = queries.QuoteFilter(None if entity is None else key_named(session, entity), words, since, until)
    with listing(session.store, limit, offset):
        return queries.quotes(session.store, wanted, limit, offset, copies)
