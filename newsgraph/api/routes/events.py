"""The events that articles report."""

from typing import Annotated, Literal

from fastapi import Query, Request, Response
from pydantic import Field
from typing_extensions import TypedDict

from newsgraph.api.common import AppExecutors, Limit, Offset, Router, next_cursor
from newsgraph.api.lists import CSV, ListParams, Sheet, list_reply
from newsgraph.core.records import EventStatus, EventType
from newsgraph.display.tables import EVENT_COLUMNS, event_row
from newsgraph.library import Graph
from newsgraph.queries.types.statements import Event, EventPage

router = Router(tags=["events"])


class EventParams(ListParams):
    type: list[Literal["", EventType]] = Field([], description="Any of these")
    status: Literal["", EventStatus] = Field("", description="One that has happened is `current`")
    provisional: bool = Field(True, description="Whether the subject may be a provisional entity")


class Events(TypedDict):
    events: list[Event]
    next: str | None


class PagedEvent(EventPage):
    next: str | None


@router.get("/api/events", response_model=Events, responses=CSV)
async def events(request: Request, executors: AppExecutors, wanted: Annotated[EventParams, Query()]) -> Response:
    """The events to which an entity is a party, or all of them, the latest first: as JSON or CSV."""
    return await list_reply(request, executors, Graph.events, wanted, Sheet("events", EVENT_COLUMNS, event_row))


@router.queued("/api/events/{id}", "lookup")
def event(graph: Graph, id: str, limit: Limit = 20, cursor: Offset = "0") -> PagedEvent:
    """One event, with a page of all its evidence."""
    found = graph.event(id, limit=limit, offset=int(cursor))
    return {**found, "next": next_cursor(cursor, limit, found["sentences"])}
