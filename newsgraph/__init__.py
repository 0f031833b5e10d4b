"""Link the names in news to a knowledge graph.

with newsgraph.open("kg") as graph:
    graph.load("entities.csv")
    graph.annotate("Facebook bought Instagram.")
"""

from os import PathLike
from typing import TYPE_CHECKING

from newsgraph.core.errors import NewsgraphError, NotFound
from newsgraph.stages.registry import register_stage

if TYPE_CHECKING:
    from newsgraph.library import Graph
    from newsgraph.stages.base import Stage
else:

    def __getattr__(name):
        if name != "Stage":
            raise AttributeError(f"module 'newsgraph' has no attribute {name!r}")
        from newsgraph.stages.base import Stage  # late, since it needs NumPy

        return Stage


__version__ = "0.1.0.dev0"
__all__ = ["NewsgraphError", "NotFound", "Stage", "open", "register_stage"]


def open(folder: str | PathLike[str], *, create: bool = True) -> "Graph":
    """Open the graph in a database folder. With `create=False` a missing one is an error."""
    from newsgraph.library import Graph  # late, so that `newsgraph --help` starts at once

    return Graph(folder, create=create)
