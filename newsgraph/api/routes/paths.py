"""How two entities are connected."""

from typing import Annotated

from fastapi import Query

from newsgraph.api.common import Router
from newsgraph.library import Graph
from newsgraph.queries.types.entities import Path

router = Router(tags=["entities"])


@router.queued("/api/paths", "search")
def paths(
    graph: Graph,
    source: Annotated[str, Query(alias="from", examples=["Q36215"])],
    target: Annotated[str, Query(alias="to", examples=["Q209330"])],
    limit: Annotated[int, Query(ge=1, le=20)] = 5,
) -> list[Path]:
    """The shortest ways between two entities, of up to four edges."""
    return graph.paths(source, target, limit)
