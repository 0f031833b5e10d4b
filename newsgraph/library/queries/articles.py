"""Read a stored article, and find those like it."""

from newsgraph.core.record_types import StoredArticle
from newsgraph.library.session import Session
from newsgraph.queries import articles
from newsgraph.queries.labels import article_key
from newsgraph.queries.limits import in_time
from newsgraph.queries.types.articles import Listed


def article(session: Session, id: str) -> StoredArticle:
    """A stored article, with all that was found in it. Raises NotFound."""
    with session.store.snapshot():
        return articles.article_page(session.store, article_key(session.store, id))


def similar_articles(session: Session, id: str, limit: int = 10) -> list[Listed]:
    """Other stories that are like a stored article, the most alike first."""
    with in_time(session.store, limit=limit):
        key = article_key(session.store, id)
        return articles.similar_articles(session.store, key, limit)
