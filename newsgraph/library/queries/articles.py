"""Read a stored article, and find those like it."""

from newsgraph.core.records import Json
from newsgraph.library.session import Session
from newsgraph.queries import articles
from newsgraph.queries.limits import at_least_one, in_time


def article(session: Session, id: str) -> Json:
    """A stored article, with all that was found in it. Raises NotFound."""
    with session.store.snapshot():
        return articles.article_page(session.store, articles.article_key(session.store, id))


def similar_articles(session: Session, id: str, limit: int = 10) -> list[Json]:
    """Other stories that are like a stored article, the most alike first."""
    at_least_one(limit=limit)
    with in_time(session.store):
        return articles.similar_articles(session.store, articles.article_key(session.store, id), limit)
