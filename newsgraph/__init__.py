"""Link the names in news to a knowledge graph.

with newsgraph.open("kg") as graph:
    graph.load("entities.csv")
    graph.annotate("Facebook bought Instagram.")
"""

from os import PathLike
from typing import TYPE_CHECKING

from newsgraph.core.errors import NewsgraphError, NotFound

if TYPE_CHECKING:
    from newsgraph.library import Graph

__version__ = "0.1.0.dev0"
__all__ = ["NewsgraphError", "NotFound", "open"]


def open(folder: str | PathLike[str], *, create: bool = True) -> "Graph":
    """Open the graph in a database folder. With `create=False` a missing one is an error."""
    from newsgraph.library import Graph  # late, so that `newsgraph --help` starts at once

    return Graph(folder, create=create)
