"""The topics of the stored articles."""

from fastapi import APIRouter, Response

from newsgraph.api import schemas
from newsgraph.api.common import AppExecutors, Limit, json_response
from newsgraph.library import Graph

router = APIRouter(tags=["topics and authors"])


@router.get("/api/topics", response_model=list[schemas.Topic])
async def topics(executors: AppExecutors) -> Response:
    """The topics that articles or authors have, each after its parent."""
    return json_response(await executors.run("lookup", Graph.topics))


@router.get("/api/topics/{id:path}", response_model=schemas.TopicPage)
async def topic(executors: AppExecutors, id: str, limit: Limit = 20) -> Response:
    """A topic by its id or name: its subtopics, latest articles, entities and leading authors."""
    return json_response(await executors.run("search", Graph.topic, id, limit))
