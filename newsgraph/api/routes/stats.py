"""How much the graph holds."""

from fastapi import APIRouter, Response

from newsgraph.api.common import AppExecutors, json_response
from newsgraph.core.records import Json
from newsgraph.library import Graph

router = APIRouter(tags=["entities"])


@router.get("/api/stats", response_model=Json)
async def stats(executors: AppExecutors) -> Response:
    """Counts, in all and by origin. It reads the whole store."""
    return json_response(await executors.run("search", Graph.stats))
