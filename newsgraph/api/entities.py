"""Entity search and entity pages."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from newsgraph.api.common import OpenGraph, json_response

router = APIRouter()


@router.get("/entities")
def find_entities(graph: OpenGraph, q: str, limit: Annotated[int, Query(ge=1, le=100)] = 10) -> Response:
    """Entities by id, name, alias or short form, with typos. The likeliest come first."""
    return json_response(graph.entities(q, limit))


@router.get("/entities/{id:path}")
def entity(graph: OpenGraph, id: str) -> Response:
    """An entity's facts and latest articles. Its id may hold slashes."""
    return json_response(graph.entity(id))
