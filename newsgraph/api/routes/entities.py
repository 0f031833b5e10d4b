"""Entities: finding them, their pages, what rises, what the news says of them, and the ways between them."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse

from newsgraph.api import schemas
from newsgraph.api.common import InLanes, in_path, json_response
from newsgraph.core.records import EntityType, Json
from newsgraph.library import Graph
from newsgraph.queries.limits import in_time

router = APIRouter(tags=["entities"])

Limit = Annotated[int, Query(ge=1, le=100)]
Offset = Annotated[str, Query(pattern=r"^[0-9]{1,9}$", description='The "next" of the page before')]


@router.get("/api/entities/{id:path}", response_model=schemas.EntityPage, responses={307: {"description": "Merged"}})
async def entity(request: Request, id: str, limit: Limit = 10) -> Response:
    """An entity's facts and news. Its id may hold slashes, and one that was merged redirects."""
    found = request.app.state.graph.entity(id, limit=limit)  # bounded, and quicker than a change of threads
    return moved(request, "/api/entities/", id, found) or json_response(found)


def moved(request: Request, folder: str, id: str, found: Json) -> Response | None:
    """Not for good, since a merge can be undone."""
    if found["id"] == id:
        return None
    query = request.scope["query_string"].decode("latin-1")
    return RedirectResponse(folder + in_path(found["id"]) + f"?{query}" * bool(query), 307)


@router.get("/api/entities", response_model=list[schemas.FoundEntity])
async def find_entities(
    executors: InLanes,
    q: Annotated[str, Query(examples=["Zuckerb"])],
    type: Annotated[list[EntityType], Query(default_factory=list)],
    limit: Limit = 10,
) -> Response:
    """Entities by id, name, alias or short form, by the start of one, or with a typo. The likeliest come first."""
    return json_response(await executors.run("names", Graph.entities, q, limit, type=type))


@router.get("/api/trends", response_model=schemas.Trends)
async def trends(
    executors: InLanes,
    days: Annotated[int | None, Query(ge=1, le=36500)] = None,
    until: str | None = None,
    type: EntityType | None = None,
    limit: Limit = 20,
) -> Response:
    """The entities that are in more stories than usual."""
    return json_response(await executors.run("search", Graph.trends, days=days, until=until, type=type, limit=limit))


@router.get("/api/paths", response_model=list[schemas.Path])
async def paths(
    executors: InLanes,
    source: Annotated[str, Query(alias="from", examples=["Q36215"])],
    target: Annotated[str, Query(alias="to", examples=["Q209330"])],
    limit: Annotated[int, Query(ge=1, le=20)] = 5,
) -> Response:
    """The shortest ways between two entities, of up to four edges."""
    return json_response(await executors.run("search", Graph.paths, source, target, limit))


@router.get("/api/facts", response_model=schemas.Facts)
async def facts(
    executors: InLanes,
    entity: str | None = None,
    type: str | None = None,
    new: bool = False,
    since: str | None = None,
    limit: Limit = 20,
    cursor: Offset = "0",
) -> Response:
    """The edges that articles state, the latest first. `new` keeps those that the loaded sources lack."""
    offset = int(cursor)
    found = await executors.run(
        "search", facts_in_time, entity, type=type, new=new, since=since, limit=limit + 1, offset=offset
    )
    return json_response({"facts": found[:limit], "next": str(offset + limit) if len(found) > limit else None})


def facts_in_time(graph: Graph, /, entity: str | None, **options: Any) -> list[Json]:
    id = entity and graph.identify(entity)
    with in_time(graph.store):
        return graph.facts(id or None, **options)


@router.get("/api/fact", response_model=schemas.Fact)
async def fact(
    executors: InLanes, head: str, type: str, tail: str, limit: Limit = 20, cursor: Offset = "0"
) -> Response:
    """One extracted edge, with a page of all its evidence."""
    found = await executors.run("lookup", Graph.fact, head, type, tail, limit=limit, offset=int(cursor))
    following = int(cursor) + limit
    return json_response(found | {"next": str(following) if following < found["sentences"] else None})


@router.get("/api/stats", response_model=Json)
async def stats(executors: InLanes) -> Response:
    """Counts, in all and by origin. It reads the whole store."""
    return json_response(await executors.run("search", Graph.stats))
