"""Open a graph for a command, without making a database by mistake."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import newsgraph
from newsgraph.cli.output import note
from newsgraph.cli.progress import progress_shown

if TYPE_CHECKING:
    from newsgraph.core.records import OnProgress
    from newsgraph.library import Graph


def check_paths(paths: Iterable[Path | str], encoding: str = "utf-8") -> None:
    """Before the graph is opened, so that a mistyped path makes no database."""
    from newsgraph.io.sources import find_sources

    find_sources(paths, encoding)


@contextmanager
def working_on(db: Path, create: bool = False) -> Iterator[tuple["Graph", "OnProgress"]]:
    with newsgraph.open(db, create=create) as graph, progress_shown() as progress:
        yield graph, progress


@contextmanager
def opened(db: Path, store: bool) -> Iterator["Graph"]:
    """A run that stores nothing makes no database either."""
    from newsgraph.graph.store.database import Store

    if store or Store.exists(db):
        with newsgraph.open(db) as graph:
            yield graph
        return
    note(f"There is no newsgraph database in {db}. Check --db, or make one with `load`.")
    with tempfile.TemporaryDirectory() as scratch, newsgraph.open(scratch) as graph:
        graph.session.rejects_folder = Path(tempfile.gettempdir())
        yield graph
