"""The review queue, and people's decisions."""

from typing import Annotated, Literal

import msgspec
from fastapi import Path, Query
from typing_extensions import TypedDict

from newsgraph.api.common import Limit, Offset, RawBody, Router, decoded, next_cursor, takes
from newsgraph.core.record_types import Doc
from newsgraph.library import Graph
from newsgraph.library.review import ReviewReport
from newsgraph.queries.types.upkeep import Doubt, ListedDecision

router = Router(tags=["review"])

Kind = Literal["links", "edges", "names", "merges", "aliases"]
Seen = Annotated[int | None, Query(ge=0, le=10**15, description="Overrule no decision with a higher number than this")]
_SOURCE = "api"


class _Answer(msgspec.Struct, forbid_unknown_fields=True):
    ref: str
    present: bool | None = None
    relevant: bool | None = None
    right: str | None = None


class _OnLink(msgspec.Struct, forbid_unknown_fields=True):
    article: str
    start: int
    right: str
    field: Literal["title", "text"] = "text"


class _OnMerge(msgspec.Struct):
    entity: str
    other: str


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


_, _BODIES = msgspec.json.schema_components([_Answer, _OnLink, _OnMerge, _OnEdge, _OnEvent])
_ANSWERS = {"type": "array", "items": _BODIES["_Answer"]}, [{"ref": "as /api/review gave it", "present": False}]
_LINK = _BODIES["_OnLink"], {"article": "demo-01", "start": 0, "right": "Q355"}
_MERGE = _BODIES["_OnMerge"], {"entity": "Q355", "other": "Q380"}
_EDGE = _BODIES["_OnEdge"], {"head": "Q355", "type": "ACQUIRED", "tail": "Q209330", "holds": True}
_EVENT = _BODIES["_OnEvent"], {"id": "as /api/events gave it", "holds": False}


@router.queued("/api/review", "bulk")
def doubts(graph: Graph, kind: Annotated[list[Kind], Query(default_factory=list)], limit: Limit = 20) -> list[Doubt]:
    """The questions that are most worth an answer."""
    return graph.doubts(limit, kinds=kind)


@router.queued("/api/decisions", "search")
def decisions(graph: Graph, limit: Limit = 100, cursor: Offset = "0") -> Decisions:
    """Decisions with their numbers, the latest first."""
    made = graph.decisions(limit=limit + 1, offset=int(cursor))
    return {"decisions": made[:limit], "next": next_cursor(cursor, limit, int(cursor) + len(made))}


@router.queued("/api/decisions", "write", "POST", openapi_extra=takes(*_ANSWERS))
def decide(graph: Graph, body: RawBody, seen: Seen = None) -> Decided:
    """Apply answers to the queue's questions, and relink what they bear on: all of them, or none if one is bad."""
    answers = msgspec.to_builtins(decoded(body, list[_Answer], "a JSON list of answers"))
    report = graph.answer(answers, _SOURCE, seen=seen)
    return {"decisions": report.decisions, "changed": report.changed, "numbers": list(report.numbers)}


@router.queued("/api/decisions/link", "write", "POST", openapi_extra=takes(*_LINK))
def correct_link(graph: Graph, body: RawBody, seen: Seen = None) -> ReviewReport:
    """Say what a name in a stored article means: an entity's id or name, "none", or "not a name"."""
    link = decoded(body, _OnLink)
    return graph.correct_link(link.article, link.start, link.right, field=link.field, seen=seen)


@router.queued("/api/decisions/merge", "write", "POST", openapi_extra=takes(*_MERGE))
def decide_merge(graph: Graph, body: RawBody, seen: Seen = None) -> ReviewReport:
    """Make two entities one."""
    pair = decoded(body, _OnMerge)
    return graph.decide_merge(pair.entity, pair.other, seen=seen)


@router.queued("/api/decisions/edge", "write", "POST", openapi_extra=takes(*_EDGE))
def decide_edge(graph: Graph, body: RawBody, seen: Seen = None) -> ReviewReport:
    """Accept or reject any extracted edge."""
    edge = decoded(body, _OnEdge)
    return graph.decide_edge(edge.head, edge.type, edge.tail, edge.holds, seen=seen)


@router.queued("/api/decisions/event", "write", "POST", openapi_extra=takes(*_EVENT))
def decide_event(graph: Graph, body: RawBody, seen: Seen = None) -> ReviewReport:
    """Accept or reject an event."""
    event = decoded(body, _OnEvent)
    return graph.decide_event(event.id, event.holds, seen=seen)


@router.queued("/api/decisions/{number}", "write", "DELETE")
def undo(graph: Graph, number: Annotated[int, Path(ge=1, le=10**15)]) -> ReviewReport:
    """Take a decision back."""
    return graph.undo(number)
