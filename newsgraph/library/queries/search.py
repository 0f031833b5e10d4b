"""Search the stored articles, and count what a search finds."""

from typing import Unpack

from newsgraph.core.errors import option
from newsgraph.library.session import Session
from newsgraph.library.vectors import trained_vectors
from newsgraph.queries.clusters.chains import Clusters
from newsgraph.queries.clusters.listing import one_for_each
from newsgraph.queries.limits import BadSearch, in_time
from newsgraph.queries.search import breakdowns
from newsgraph.queries.search.query import hits_of
from newsgraph.queries.search.results import results
from newsgraph.queries.types.articles import Breakdown, Filters, Results, Suggestions, Timeline


def search(
    session: Session,
    /,
    q: str | None = None,
    *,
    order: str = "newest",
    limit: int = 20,
    cursor: str | None = None,
    copies: bool = False,
    clusters: bool = False,
    **filters: Unpack[Filters],
) -> Results:
    """A page of "articles", their "total", and the cursor of the "next" page. Each story is listed once.

    The filters are `entity` (ids), `either`, `about`, `subsidiaries`, `naming` (ids), `topic`, `sentiment`, `event`
    (a type), `speaker` (an id), `picture` (a tag), `source`, `author`, `language`, `since`, `until` and `back_to` (an
    article's id). `order` may be "relevance". `copies` lists every copy of a story, and `clusters` each cluster once.
    """
    if copies and clusters:
        raise BadSearch(f"choose either {option('copies')} or {option('clusters')}")
    with session.store.snapshot():
        with in_time(session.store, limit=limit):
            hits = hits_of(session.store, q, filters)
            found = results(hits, order, limit, cursor, lambda story: [] if copies else [story])
        if clusters:  # which take their time on days that nobody has asked for yet
            known = Clusters(session.store)
            found = results(hits, order, limit, cursor, lambda story: [each.key for each in known.of_story(story)])
            found["articles"] = one_for_each(known, found["articles"])
        return found


def suggestions(session: Session, q: str) -> Suggestions:
    """A "correction" of a search whose words are rare or unknown, and "related" words from the trained vectors."""
    from newsgraph.queries.search.suggestions import suggestions

    vectors = trained_vectors(session)
    with in_time(session.store):
        return suggestions(session.store, q, vectors)


def timeline(
    session: Session, /, q: str | None = None, *, unit: str | None = None, **filters: Unpack[Filters]
) -> Timeline:
    """How many articles a search finds in each "day", "week", "month" or "year", with their sentiment and tone."""
    with in_time(session.store):
        return breakdowns.timeline(hits_of(session.store, q, filters), unit)


def breakdown(session: Session, /, q: str | None = None, *, limit: int = 10, **filters: Unpack[Filters]) -> Breakdown:
    """The commonest entities, topics, events, sources, authors and languages of a search's newest 1,000 articles."""
    with in_time(session.store, limit=limit):
        return breakdowns.breakdown(hits_of(session.store, q, filters), limit)
