"""The review queue, and people's decisions."""

from typing import Annotated, Literal

import msgspec
from fastapi import Path, Query
from typing_extensions import TypedDict

from newsgraph.api.common import Limit, Offset, RawBody, Router, decoded, next_cursor, takes
from newsgraph.core.record_types import Doc
from newsgraph.library import Graph
from newsgraph.library.review import ReviewReport, latest_decisions
from newsgraph.queries.types import Doubt, ListedDecision

router = Router(tags=["review"])

Kind = Literal["links", "edges", "names", "merges", "aliases"]
_SOURCE = "api"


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


class _OnEvent(msgspec.Struct):
    id: str
    holds: bool


class Decisions(TypedDict):
    decisions: list[ListedDecision]
    next: str | None


class Decided(TypedDict):
    decisions: int
    changed: Annotated[int, Doc("Articles whose links changed")]
    numbers: Annotated[list[int], Doc("To undo them by")]


_, _BODIES = msgspec.json.schema_components([_Answer, _OnEdge, _OnEvent])
_ANSWERS = {"type": "array", "items": _BODIES["_Answer"]}, [{"ref": "as /api/review gave it", "present": False}]
_EDGE = _BODIES["_OnEdge"], {"head": "Q355", "type": "ACQUIRED", "tail": "Q209330", "holds": True}
_EVENT = _BODIES["_OnEvent"], {"id": "as /api/events gave it", "holds": False}


@router.queued("/api/review", "bulk")
def doubts(graph: Graph, kind: Annotated[list[Kind], Query(default_factory=list)], limit: Limit = 20) -> list[Doubt]:
    """The questions that are most worth an answer."""
    return graph.doubts(limit, kinds=kind)


@router.queued("/api/decisions", "search")
def decisions(graph: Graph, limit: Limit = 100, cursor: Offset = "0") -> Decisions:
    """Decisions with their numbers, the latest first."""
    made = graph.decisions()
    return {"decisions": made[int(cursor) :][:limit], "next": next_cursor(cursor, limit, len(made))}


@router.queued("/api/decisions", "write", "POST", openapi_extra=takes(*_ANSWERS))
def decide(graph: Graph, body: RawBody) -> Decided:
    """Apply answers to the queue's questions, and relink what they bear on: all of them, or none if one is bad."""
    report = graph.answer(msgspec.to_builtins(decoded(body, list[_Answer], "a JSON list of answers")), _SOURCE)
    numbers = latest_decisions(graph.session, _SOURCE, report.decisions)
    return {"decisions": report.decisions, "changed": report.changed, "numbers": numbers}


@router.queued("/api/decisions/edge", "write", "POST", openapi_extra=takes(*_EDGE))
def decide_edge(graph: Graph, body: RawBody) -> ReviewReport:
    """Accept or reject any extracted edge."""
    edge = decoded(body, _OnEdge)
    return graph.decide_edge(edge.head, edge.type, edge.tail, edge.holds)


@router.queued("/api/decisions/event", "write", "POST", openapi_extra=takes(*_EVENT))
def decide_event(graph: Graph, body: RawBody) -> ReviewReport:
    """Accept or reject an event."""
    event = decoded(body, _OnEvent)
    return graph.decide_event(event.id, event.holds)


@router.queued("/api/decisions/{number}", "write", "DELETE")
def undo(graph: Graph, number: Annotated[int, Path(ge=1, le=10**15)]) -> ReviewReport:
    """Take a decision back."""
    return graph.undo(number)
