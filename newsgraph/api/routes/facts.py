"""The facts that articles state."""

from typing_extensions import TypedDict

from newsgraph.api.common import Limit, Offset, Router, next_cursor
from newsgraph.core.records import Json
from newsgraph.library import Graph
from newsgraph.queries.types.statements import Fact, FactPage

router = Router(tags=["entities"])


class Facts(TypedDict):
    facts: list[Fact]
    next: str | None


class PagedFact(FactPage):
    next: str | None


@router.queued("/api/facts", "search")
def facts(
    graph: Graph,
    entity: str | None = None,
    type: str | None = None,
    new: bool = False,
    since: str | None = None,
    until: str | None = None,
    provisional: bool = True,
    limit: Limit = 20,
    cursor: Offset = "0",
) -> Facts:
    """The edges that articles state, the latest first. `new` keeps those that the loaded sources lack."""
    filters: Json = {"type": type, "new": new, "since": since, "until": until, "provisional": provisional}
    found = graph.facts(entity or None, **filters, limit=limit + 1, offset=int(cursor))
    return {"facts": found[:limit], "next": next_cursor(cursor, limit, int(cursor) + len(found))}


@router.queued("/api/fact", "lookup")
def fact(graph: Graph, head: str, type: str, tail: str, limit: Limit = 20, cursor: Offset = "0") -> PagedFact:
    """One extracted edge, with a page of all its evidence."""
    found = graph.fact(head, type, tail, limit=limit, offset=int(cursor))
    return {**found, "next": next_cursor(cursor, limit, found["sentences"])}
