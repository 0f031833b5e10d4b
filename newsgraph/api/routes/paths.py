"""How two entities are connected."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from newsgraph.api import schemas
from newsgraph.api.common import AppExecutors, json_response
from newsgraph.library import Graph

router = APIRouter(tags=["entities"])


@router.get("/api/paths", response_model=list[schemas.Path])
async def paths(
    executors: AppExecutors,
    source: Annotated[str, Query(alias="from", examples=["Q36215"])],
    target: Annotated[str, Query(alias="to", examples=["Q209330"])],
    limit: Annotated[int, Query(ge=1, le=20)] = 5,
) -> Response:
    """The shortest ways between two entities, of up to four edges."""
    return json_response(await executors.run("search", Graph.paths, source, target, limit))
