"""What is in the news more than usual."""

from typing import Annotated

from fastapi import Query

from newsgraph.api.common import Limit, Router
from newsgraph.core.records import EntityType
from newsgraph.library import Graph
from newsgraph.queries.types.entities import Trends

Days = Annotated[int | None, Query(ge=1, le=36500)]

router = Router(tags=["entities"])


@router.queued("/api/trends", "search")
def trends(
    graph: Graph,
    days: Days = None,
    until: str | None = None,
    type: EntityType | None = None,
    provisional: bool = True,
    limit: Limit = 20,
) -> Trends:
    """The entities that are in more stories than usual."""
    return graph.trends(days=days, until=until, type=type, provisional=provisional, limit=limit)
