"""Find entities, and read their pages."""

from typing import Annotated

from fastapi import Query, Request, Response
from fastapi.responses import RedirectResponse

from newsgraph.api.common import Limit, Offset, Router, in_path, json_response, next_cursor
from newsgraph.core.records import EntityType
from newsgraph.library import Graph
from newsgraph.queries.types.entities import Direction, EntityPage, FoundEntity, Relations

router = Router(tags=["entities"])


class PagedRelations(Relations):
    next: str | None


@router.get("/api/entities/{id:id}", response_model=EntityPage, responses={307: {"description": "Merged"}})
async def entity(request: Request, id: str, limit: Limit = 10, clusters: bool = False) -> Response:
    """An entity's facts and news. Its id may hold slashes, and one that was merged redirects."""
    if clusters:
        found = await request.app.state.executors.run("search", Graph.entity, id, limit=limit, clusters=True)
    else:
        found = request.app.state.graph.entity(id, limit=limit)  # bounded, and quicker than a change of threads
    return moved(request, "/api/entities/", id, found) or json_response(found)


def moved(request: Request, folder: str, id: str, found: EntityPage) -> Response | None:
    """Not for good, since a merge can be undone."""
    if found["id"] == id:
        return None
    query = request.scope["query_string"].decode("latin-1")
    return RedirectResponse(folder + in_path(found["id"]) + f"?{query}" * bool(query), 307)


@router.queued("/api/relations", "search")
def relations(
    graph: Graph,
    entity: Annotated[str, Query(examples=["Q355"])],
    type: str | None = None,
    direction: Direction | None = None,
    limit: Limit = 20,
    cursor: Offset = "0",
) -> PagedRelations:
    """All of an entity's loaded edges. `type` may be the predicate of a RELATED_TO."""
    found = graph.relations(entity, type=type, direction=direction, limit=limit, offset=int(cursor))
    return {**found, "next": next_cursor(cursor, limit, found["total"])}


@router.queued("/api/entities", "names")
def find_entities(
    graph: Graph,
    q: Annotated[str, Query(examples=["Zuckerb"])],
    type: Annotated[list[EntityType], Query(default_factory=list)],
    limit: Limit = 10,
    provisional: bool = True,
) -> list[FoundEntity]:
    """Entities by id, name, alias or short form, by the start of one, or with a typo. The likeliest come first."""
    return graph.entities(q, limit, type=type, provisional=provisional)
