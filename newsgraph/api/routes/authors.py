"""Authors and their interests."""

from newsgraph.api.common import Limit, Router
from newsgraph.library import Graph
from newsgraph.queries.types import Author, FittingArticle, Leader, SimilarAuthor

router = Router(tags=["topics and authors"])


class AuthorPage(Author):
    similar: list[SimilarAuthor]
    to_read: list[FittingArticle]


@router.queued("/api/authors", "lookup")
def leading_authors(
    graph: Graph, topic: str | None = None, entity: str | None = None, limit: Limit = 10
) -> list[Leader]:
    """Who leads on a topic, on an entity, or on anything."""
    return graph.leading_authors(topic=topic, entity=entity, limit=limit)


@router.queued("/api/authors/{id:id}", "search")
def author(graph: Graph, id: str, limit: Limit = 10) -> AuthorPage:
    """An author by id or name: interests with their reasons, articles, similar authors, and what they might read."""
    similar, to_read = graph.similar_authors(id, limit), graph.articles_for(id, limit)
    return {**graph.author(id, limit), "similar": similar, "to_read": to_read}
