"""What every part of the Python interface stands on: the store, and the pipeline for its present entities."""

import logging
import os
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from newsgraph.core.errors import NotFound
from newsgraph.core.records import OnProgress, quiet
from newsgraph.graph.store.database import Store
from newsgraph.graph.store.ids import key_of
from newsgraph.io.sources import PathLike
from newsgraph.queries.labels import entity_key

if TYPE_CHECKING:
    from newsgraph.pipeline.overrides import OverrideSource
    from newsgraph.pipeline.pipeline import Pipeline

log = logging.getLogger("newsgraph")

Paths = PathLike | Iterable[PathLike]


class Database:
    def __init__(self, folder: PathLike, *, create: bool = True) -> None:
        self.store = Store(Path(folder), create=create)
        self.folder = self.store.folder
        self.rejects_folder = self.folder / "rejects"
        self._ready: Pipeline | None = None
        self._rules: OverrideSource | None = None
        self._readying = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._ready = None
        self.store.close()

    def identify(self, entity: str) -> str:
        """The id that an id or a name stands for. Raises NotFound.

        Of several bearers, it is the one that the stored articles mostly mean, or else the likeliest.
        """
        if key := key_of(self.store, entity):
            return str(self.store.value("SELECT id FROM ids WHERE key = ?", key))
        from newsgraph.queries.entities.lookup import find_entities, usual_entity

        found = find_entities(self.store, self._pipeline().index, entity, 3, (), complete=False)
        if not found or found[0]["match"] == "typo":
            guess = "".join(f". Perhaps you mean {each['name']} ({each['id']})" for each in found[:1])
            raise NotFound(f"no entity has the id or name {entity!r}{guess}")
        best = usual_entity(self.store, entity) or found[0]
        if any(other["id"] != best["id"] and other["match"] == found[0]["match"] for other in found):
            log.info("%r is taken to be %s (%s). For another, give its id.", entity, best["name"], best["id"])
        return str(best["id"])

    def _key_named(self, entity: str) -> int:
        return entity_key(self.store, self.identify(entity))

    def _written(self, progress: OnProgress) -> None:
        """Called after each change to the store, for the copies that follow it."""

    def _pipeline(self) -> "Pipeline":
        """For the present entities. Its files are mapped, so it needs no pin."""
        ready = self._ready
        if ready and ready.folders[0].name == str(self.store.entity_revision):
            return ready
        with self._pinned(quiet) as (pipeline, _):
            return pipeline

    def _rulebook(self) -> "OverrideSource":
        from newsgraph.pipeline.overrides import OverrideSource

        if not self._rules or self._rules.revision != self.store.entity_revision:
            self._rules = OverrideSource(self.store)
        return self._rules

    @contextmanager
    def _pinned(self, progress: OnProgress) -> Iterator[tuple["Pipeline", int]]:
        """The pipeline and its revision of the entities, whose files stay for workers to open."""
        from newsgraph.graph.index.current import current_index
        from newsgraph.pipeline.pipeline import Pipeline

        generation = current_index(self.store, progress)
        try:
            with self._readying:
                if not self._ready or self._ready.folders[0] != generation.path:
                    self._ready = Pipeline(generation.path, self.folder / "models")
                pipeline = self._ready
            yield pipeline, generation.revision
        finally:
            generation.close()


def each_of(given: Any) -> Iterator[Any]:
    """One path or article stands for a list of one."""
    return iter([given] if isinstance(given, str | os.PathLike | Mapping) else given)
