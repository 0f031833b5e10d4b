"""The entities that the articles name and no source has."""

from typing import Literal

import msgspec
from typing_extensions import TypedDict

from newsgraph.api.common import Limit, Offset, RawBody, Router, decoded, next_cursor, takes
from newsgraph.core.errors import BadInput
from newsgraph.core.records import EntityType
from newsgraph.library import Graph
from newsgraph.library.review import ReviewReport
from newsgraph.queries.types.entities import NewCompanies, ProvisionalEntity

router = Router(tags=["entities"])


class ProvisionalEntities(TypedDict):
    entities: list[ProvisionalEntity]
    next: str | None


class _OnProvisional(msgspec.Struct, forbid_unknown_fields=True):
    action: Literal["confirm", "dismiss", "merge", "split"]
    ids: list[str]
    name: str | None = None  # this or the next is split off
    articles: list[str] = []


_, _BODIES = msgspec.json.schema_components([_OnProvisional])
_DECISION = _BODIES["_OnProvisional"], {"action": "confirm", "ids": ["provisional:organization/lumora"]}


@router.queued("/api/provisional", "search")
def provisional(
    graph: Graph, type: EntityType | None = None, limit: Limit = 20, cursor: Offset = "0"
) -> ProvisionalEntities:
    """The provisional entities, the most written about first."""
    found = graph.provisional(type=type, limit=limit + 1, offset=int(cursor))
    return {"entities": found[:limit], "next": next_cursor(cursor, limit, int(cursor) + len(found))}


@router.queued("/api/new-companies", "search")
def new_companies(graph: Graph, since: str = "", until: str = "", limit: Limit = 20) -> NewCompanies:
    """The companies that no source has and that were first named in a period, by default the last 30 days with news."""
    return graph.new_companies(since=since, until=until, limit=limit)


@router.queued("/api/decisions/provisional", "write", "POST", openapi_extra=takes(*_DECISION))
def decide_provisional(graph: Graph, body: RawBody) -> ReviewReport:
    """Confirm, dismiss or merge provisional entities, or split a name or some articles off one."""
    asked = decoded(body, _OnProvisional)
    match asked.action, asked.ids:
        case "confirm", [_, *_]:
            return graph.accept(*asked.ids)
        case "dismiss", [_, *_]:
            return graph.dismiss(*asked.ids)
        case "merge", [first, second, *more]:
            return ReviewReport(len(asked.ids) - 1, 0, entities=(graph.merge(first, second, *more),))
        case "split", [id]:
            return graph.split(id, name=asked.name, articles=asked.articles)
    raise BadInput("ids: a merge takes two or more, a split one, and the other actions one or more")
