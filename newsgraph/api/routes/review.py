"""The review queue, and people's decisions."""

from typing import Annotated, Literal

import msgspec
from fastapi import APIRouter, Path, Query, Request, Response

from newsgraph.api import schemas
from newsgraph.api.common import (
    WRITES,
    AppExecutors,
    Limit,
    Offset,
    body_of,
    decoded,
    fields,
    json_response,
    next_cursor,
    takes,
)
from newsgraph.core.records import Json
from newsgraph.library import Graph
from newsgraph.library.review import latest_decisions

router = APIRouter(tags=["review"])

Kind = Literal["links", "edges", "names", "merges", "aliases"]
_SOURCE = "api"
_ANSWERS = {
    "type": "array",
    "items": fields("ref", ref="string", present="boolean", relevant="boolean", right="string"),
}
_EDGE = fields("holds", head="string", type="string", tail="string", holds="boolean")
_EDGE["required"] = list(_EDGE["properties"])


class _Answer(msgspec.Struct, forbid_unknown_fields=True):
    ref: str
    present: bool | None = None
    relevant: bool | None = None
    right: str | None = None


class _OnEdge(msgspec.Struct):
    head: str
    type: str
    tail: str
    holds: bool


@router.get("/api/review", response_model=list[schemas.Doubt])
async def doubts(
    executors: AppExecutors, kind: Annotated[list[Kind], Query(default_factory=list)], limit: Limit = 20
) -> Response:
    """The questions that are most worth an answer."""
    return json_response(await executors.run("bulk", Graph.doubts, limit, kinds=kind))


@router.get("/api/decisions", response_model=Json)
async def decisions(executors: AppExecutors, limit: Limit = 100, cursor: Offset = "0") -> Response:
    """Decisions with their numbers, the latest first."""
    made = await executors.run("search", Graph.decisions)
    return json_response({"decisions": made[int(cursor) :][:limit], "next": next_cursor(cursor, limit, len(made))})


@router.post(
    "/api/decisions",
    response_model=schemas.Decided,
    dependencies=WRITES,
    openapi_extra=takes(_ANSWERS, [{"ref": "as /api/review gave it", "present": False, "right": "Q355"}], token=True),
)
async def decide(request: Request, executors: AppExecutors) -> Response:
    """Apply answers to the queue's questions, and relink what they bear on: all of them, or none if one is bad."""
    answers = decoded(await body_of(request), list[_Answer], "a JSON list of answers")
    return json_response(await executors.run("write", _answer, msgspec.to_builtins(answers)))


@router.post(
    "/api/decisions/edge",
    response_model=schemas.Decided,
    dependencies=WRITES,
    openapi_extra=takes(_EDGE, {"head": "Q355", "type": "ACQUIRED", "tail": "Q209330", "holds": True}, token=True),
)
async def decide_edge(request: Request, executors: AppExecutors) -> Response:
    """Accept or reject any extracted edge."""
    edge = decoded(await body_of(request), _OnEdge)
    return json_response(await executors.run("write", Graph.decide_edge, edge.head, edge.type, edge.tail, edge.holds))


@router.delete(
    "/api/decisions/{number}",
    response_model=schemas.Decided,
    dependencies=WRITES,
    openapi_extra={"security": [{"token": []}]},
)
async def undo(executors: AppExecutors, number: Annotated[int, Path(ge=1, le=10**15)]) -> Response:
    """Take a decision back."""
    return json_response(await executors.run("write", Graph.undo, number))


def _answer(graph: Graph, answers: list[Json]) -> Json:
    report = graph.answer(answers, _SOURCE)
    numbers = latest_decisions(graph.session, _SOURCE, report.decisions)
    return {"decisions": report.decisions, "changed": report.changed, "numbers": numbers}
