"""Authors and their interests."""

from newsgraph.api.common import Limit, Offset, Router, next_cursor
from newsgraph.library import Graph
from newsgraph.queries.types.common import Leader
from newsgraph.queries.types.topics import Author, FittingArticle, SimilarAuthor

router = Router(tags=["topics and authors"])


class AuthorPage(Author):
    similar: list[SimilarAuthor]
    to_read: list[FittingArticle]
    next: str | None


@router.queued("/api/authors", "lookup")
def leading_authors(
    graph: Graph, topic: str | None = None, entity: str | None = None, limit: Limit = 10
) -> list[Leader]:
    """Who leads on a topic, on an entity, or on anything."""
    return graph.leading_authors(topic=topic, entity=entity, limit=limit)


@router.queued("/api/authors/{id:id}", "search")
def author(
    graph: Graph, id: str, limit: Limit = 10, topic: str | None = None, entity: str | None = None, cursor: Offset = "0"
) -> AuthorPage:
    """An author by id or name: interests with their reasons, articles, similar authors, and what they might read."""
    similar, to_read = graph.similar_authors(id, limit), graph.articles_for(id, limit)
    found = graph.author(id, limit, topic=topic, entity=entity, offset=int(cursor))
    return {**found, "similar": similar, "to_read": to_read, "next": next_cursor(cursor, limit, found["total"])}
