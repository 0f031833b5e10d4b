"""Hand the graph to other tools."""

from collections.abc import Hashable
from pathlib import Path
from typing import TYPE_CHECKING

from newsgraph.core.errors import NotFound
from newsgraph.core.records import OnProgress, quiet
from newsgraph.graph.store.ids import CANONICAL_OF_ID
from newsgraph.io.sources import PathLike
from newsgraph.library.session import Session

if TYPE_CHECKING:
    from networkx import MultiDiGraph


def export(session: Session, path: PathLike, format: str | None = None, *, progress: OnProgress = quiet) -> list[Path]:
    """Write the graph to a new file or folder, and return the files. A file's suffix can tell its format."""
    from newsgraph.graph.export.formats import export

    return export(session.store, Path(path), format, progress)


def to_networkx(
    session: Session, around: str | None = None, hops: int = 1, *, articles: bool = True
) -> "MultiDiGraph[Hashable]":
    """The whole graph, or all within `hops` of an entity. An entity's key is its id, any other's (label, id)."""
    from newsgraph.graph.export.networkx_graph import network

    with session.store.snapshot():
        id = session.store.value(f"SELECT id FROM entities WHERE key = ({CANONICAL_OF_ID})", around)
        if around is not None and id is None:
            raise NotFound(f"there is no entity {around!r}")
        return network(session.store, id, hops, articles)
