"""The facts that articles state."""

from typing import Any

from fastapi import APIRouter, Response

from newsgraph.api import schemas
from newsgraph.api.common import AppExecutors, Limit, Offset, json_response, next_cursor
from newsgraph.core.records import Json
from newsgraph.library import Graph

router = APIRouter(tags=["entities"])


@router.get("/api/facts", response_model=schemas.Facts)
async def facts(
    executors: AppExecutors,
    entity: str | None = None,
    type: str | None = None,
    new: bool = False,
    since: str | None = None,
    limit: Limit = 20,
    cursor: Offset = "0",
) -> Response:
    """The edges that articles state, the latest first. `new` keeps those that the loaded sources lack."""
    found = await executors.run("search", facts_page, entity, limit, cursor, type=type, new=new, since=since)
    return json_response(found)


@router.get("/api/fact", response_model=schemas.Fact)
async def fact(
    executors: AppExecutors, head: str, type: str, tail: str, limit: Limit = 20, cursor: Offset = "0"
) -> Response:
    """One extracted edge, with a page of all its evidence."""
    return json_response(await executors.run("lookup", fact_page, head, type, tail, limit, cursor))


def facts_page(graph: Graph, /, entity: str | None, limit: int, cursor: str, **filters: Any) -> Json:
    found = graph.facts(entity or None, limit=limit + 1, offset=int(cursor), **filters)
    return {"facts": found[:limit], "next": next_cursor(cursor, limit, int(cursor) + len(found))}


def fact_page(graph: Graph, head: str, type: str, tail: str, limit: int, cursor: str) -> Json:
    found = graph.fact(head, type, tail, limit=limit, offset=int(cursor))
    return found | {"next": next_cursor(cursor, limit, found["sentences"])}
