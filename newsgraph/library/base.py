"""What every part of the Python interface stands on: the store, and the pipeline for its present entities."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Self

from newsgraph.graph.store import Store
from newsgraph.ingest.sources import PathLike
from newsgraph.records import OnProgress, quiet

if TYPE_CHECKING:
    from newsgraph.graph.rulings import Rulebook
    from newsgraph.pipeline import Pipeline


class Database:
    def __init__(self, folder: PathLike, *, create: bool = True) -> None:
        self.store = Store(Path(folder), create=create)
        self.folder = self.store.folder
        self.rejects_folder = self.folder / "rejects"
        self._ready: Pipeline | None = None
        self._rules: Rulebook | None = None
        self._readying = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._ready = None
        self.store.close()

    def _written(self, progress: OnProgress) -> None:
        """Called after each change to the store, for the copies that follow it."""

    def _pipeline(self) -> "Pipeline":
        """For the present entities. Its files are mapped, so it needs no pin."""
        ready = self._ready
        if ready and ready.folders[0].name == str(self.store.facts_revision):
            return ready
        with self._pinned(quiet) as (pipeline, _):
            return pipeline

    def _rulebook(self) -> "Rulebook":
        from newsgraph.graph.rulings import Rulebook

        if not self._rules or self._rules.revision != self.store.facts_revision:
            self._rules = Rulebook(self.store)
        return self._rules

    @contextmanager
    def _pinned(self, progress: OnProgress) -> Iterator[tuple["Pipeline", int]]:
        """The pipeline and its revision of the entities, whose files stay for workers to open."""
        from newsgraph.graph.index.current import current_index
        from newsgraph.pipeline import Pipeline

        generation = current_index(self.store, progress)
        try:
            with self._readying:
                if not self._ready or self._ready.folders[0] != generation.path:
                    self._ready = Pipeline(generation.path, self.folder / "models")
                pipeline = self._ready
            yield pipeline, generation.revision
        finally:
            generation.close()
