"""Authors and their interests."""

from fastapi import APIRouter, Response

from newsgraph.api import schemas
from newsgraph.api.common import AppExecutors, Limit, json_response
from newsgraph.core.records import Json
from newsgraph.library import Graph

router = APIRouter(tags=["topics and authors"])


@router.get("/api/authors", response_model=list[schemas.Count])
async def leading_authors(
    executors: AppExecutors, topic: str | None = None, entity: str | None = None, limit: Limit = 10
) -> Response:
    """Who leads on a topic, on an entity, or on anything."""
    return json_response(await executors.run("lookup", Graph.leading_authors, topic=topic, entity=entity, limit=limit))


@router.get("/api/authors/{id:path}", response_model=schemas.AuthorPage)
async def author(executors: AppExecutors, id: str, limit: Limit = 10) -> Response:
    """An author by id or name: interests with their reasons, articles, similar authors, and what they might read."""
    return json_response(await executors.run("search", about_author, id, limit))


def about_author(graph: Graph, id: str, limit: int) -> Json:
    suggested = {"similar": graph.similar_authors(id, limit), "to_read": graph.articles_for(id, limit)}
    return graph.author(id, limit) | suggested
