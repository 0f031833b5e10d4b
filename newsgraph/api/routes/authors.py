"""Topics and authors."""

from fastapi import APIRouter, Response

from newsgraph.api import schemas
from newsgraph.api.common import InLanes, json_response
from newsgraph.api.routes.entities import Limit
from newsgraph.core.records import Json
from newsgraph.library import Graph

router = APIRouter(tags=["topics and authors"])


@router.get("/api/topics", response_model=list[schemas.Topic])
async def topics(executors: InLanes) -> Response:
    """The topics that articles or authors have, each after its parent."""
    return json_response(await executors.run("lookup", Graph.topics))


@router.get("/api/topics/{id:path}", response_model=schemas.TopicPage)
async def topic(executors: InLanes, id: str, limit: Limit = 20) -> Response:
    """A topic by its id or name: its subtopics, latest articles, entities and leading authors."""
    return json_response(await executors.run("search", Graph.topic, id, limit))


@router.get("/api/authors", response_model=list[schemas.Count])
async def leading_authors(
    executors: InLanes, topic: str | None = None, entity: str | None = None, limit: Limit = 10
) -> Response:
    """Who leads on a topic, on an entity, or on anything."""
    return json_response(await executors.run("lookup", Graph.leading_authors, topic=topic, entity=entity, limit=limit))


@router.get("/api/authors/{id:path}", response_model=schemas.AuthorPage)
async def author(executors: InLanes, id: str, limit: Limit = 10) -> Response:
    """An author by id or name: interests with their reasons, articles, similar authors, and what they might read."""
    return json_response(await executors.run("search", about_author, id, limit))


def about_author(graph: Graph, id: str, limit: int) -> Json:
    suggested = {"similar": graph.similar_authors(id, limit), "to_read": graph.articles_for(id, limit)}
    return graph.author(id, limit) | suggested
