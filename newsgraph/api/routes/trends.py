"""What is in the news more than usual."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from newsgraph.api import schemas
from newsgraph.api.common import AppExecutors, Limit, json_response
from newsgraph.core.records import EntityType
from newsgraph.library import Graph

router = APIRouter(tags=["entities"])


@router.get("/api/trends", response_model=schemas.Trends)
async def trends(
    executors: AppExecutors,
    days: Annotated[int | None, Query(ge=1, le=36500)] = None,
    until: str | None = None,
    type: EntityType | None = None,
    limit: Limit = 20,
) -> Response:
    """The entities that are in more stories than usual."""
    return json_response(await executors.run("search", Graph.trends, days=days, until=until, type=type, limit=limit))
