"""Hand the graph to other tools."""

from collections.abc import Hashable
from pathlib import Path
from typing import TYPE_CHECKING

from newsgraph.core.records import OnProgress, quiet
from newsgraph.io.sources import PathLike
from newsgraph.library.session import Session
from newsgraph.queries.labels import entity_key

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
        key = None if around is None else entity_key(session.store, around)
        return network(session.store, session.store.value("SELECT id FROM ids WHERE key = ?", key), hops, articles)
