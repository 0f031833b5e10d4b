"""How much the graph holds."""

from newsgraph.api.common import Router
from newsgraph.library import Graph
from newsgraph.queries.types.upkeep import Stats

router = Router(tags=["entities"])


@router.queued("/api/stats", "search")
def stats(graph: Graph) -> Stats:
    """Counts, in all and by origin. It reads the whole store."""
    return graph.stats()
