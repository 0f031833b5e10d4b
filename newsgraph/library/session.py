"""An open database: its store, its pipeline and its Cypher back end, and what keeps them in step."""

import logging
import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from newsgraph.core.errors import BadInput, NewsgraphError
from newsgraph.core.records import OnProgress, quiet
from newsgraph.graph.entities.alias_filter import filter_aliases
from newsgraph.graph.neo4j import settings
from newsgraph.graph.store.database import Store
from newsgraph.io.rejects import Rejects
from newsgraph.io.sources import PathLike

if TYPE_CHECKING:
    from newsgraph.graph.cypher.embedded.database import Embedded
    from newsgraph.graph.neo4j.server import Server
    from newsgraph.models import Models
    from newsgraph.pictures.tagger import Tagger
    from newsgraph.pipeline.overrides import OverrideSource
    from newsgraph.pipeline.pipeline import Pipeline
    from newsgraph.vectors.word_vectors import WordVectors

log = logging.getLogger("newsgraph")

_SERVING_CACHE = 32_768  # kilobytes of pages for each thread


class Session:
    def __init__(self, folder: PathLike, *, create: bool = True) -> None:
        self.store = Store(Path(folder), create=create)
        self.folder = self.store.folder
        self.models_folder, self.rejects_folder = self.folder / "models", self.folder / "rejects"
        if self.store.read_only:
            self.rejects_folder = Path(tempfile.gettempdir())
        self.neo4j = settings.from_environment()
        self.vectors: tuple[int | None, WordVectors] | None = None  # with their file's time
        self.tagger: tuple[object, Tagger] | None = None  # with what was asked of it
        self._pipeline: Pipeline | None = None
        self._overrides: OverrideSource | None = None
        self._server: Server | None = None
        self._lock, self._thread = threading.Lock(), threading.local()

    def close(self) -> None:
        self.drop_derived()
        self._disconnect()
        self.store.close()

    @contextmanager
    def changing(self, what: Literal["entities", "articles", "models"], progress: OnProgress = quiet) -> Iterator[None]:
        """Every write goes in one of these, which does what must follow it. If they nest, Neo4j is synced once.

        "articles" includes what derives from them, such as facts and authors.
        """
        nested = getattr(self._thread, "changing", False)
        self._thread.changing = nested or what != "models"
        try:
            yield
        finally:
            self._thread.changing = nested
            if what == "models":
                self.drop_pipeline()
        if what == "entities":
            filter_aliases(self.store)
        if what != "models" and not nested:
            self._sync(progress)

    def rejects(self) -> Rejects:
        """For a new run."""
        return Rejects(self.rejects_folder)

    def pipeline(self) -> "Pipeline":
        """For the present entities and models. Its files are mapped, so it stays usable after later changes."""
        cached = self._pipeline
        if cached and cached.folders[0].name == str(self.store.entity_revision):
            return cached
        with self.pinned(quiet) as (pipeline, _):
            return pipeline

    @contextmanager
    def pinned(self, progress: OnProgress) -> Iterator[tuple["Pipeline", int]]:
        """The pipeline and its revision of the entities, whose files stay for workers to open."""
        from newsgraph.graph.index.current import current_index
        from newsgraph.pipeline.pipeline import Pipeline

        with closing(current_index(self.store, progress)) as generation:
            with self._lock:
                if not (pipeline := self._pipeline) or pipeline.folders[0] != generation.path:
                    pipeline = self._pipeline = Pipeline(generation.path, self.models_folder)
            yield pipeline, generation.revision

    def drop_pipeline(self) -> None:
        self._pipeline = None

    def drop_derived(self) -> None:
        """Let go of the derived files. They are opened again when next needed."""
        self.drop_pipeline()
        if "embedded" in vars(self):
            self.embedded.close()

    def models(self) -> "Models":
        """As they are on disk now, for what needs no pipeline."""
        from newsgraph.models import Models
        from newsgraph.text.alphabet import TEXT_VERSION

        return Models(self.models_folder, TEXT_VERSION)

    def overrides(self) -> "OverrideSource":
        from newsgraph.pipeline.overrides import OverrideSource

        if not self._overrides or self._overrides.revision != self.store.entity_revision:
            self._overrides = OverrideSource(self.store)
        return self._overrides

    def tune_for_serving(self) -> None:
        """Give this thread's connection the cache that many reads are worth."""
        self.store.db.execute(f"PRAGMA cache_size = -{_SERVING_CACHE}")
        self.store.map_pages()

    @cached_property
    def embedded(self) -> "Embedded":
        """The Cypher database that answers where there is no Neo4j."""
        from newsgraph.graph.cypher.embedded.database import Embedded

        return Embedded(self.store)

    def server(self) -> "Server":
        """The connection to Neo4j."""
        from newsgraph.graph.neo4j.server import Server

        if not self.neo4j:
            raise BadInput("no Neo4j is chosen. Set NEWSGRAPH_NEO4J_URI and NEWSGRAPH_NEO4J_PASSWORD")
        with self._lock:
            if not self._server or self._server.settings != self.neo4j:
                self._disconnect()
                self._server = Server(self.neo4j)
            return self._server

    def _disconnect(self) -> None:
        if self._server:
            self._server.close()
            self._server = None

    def _sync(self, progress: OnProgress) -> None:
        """The store has the change whatever becomes of Neo4j, so a failure here is only a warning."""
        # A store that nothing was ever written to has no claim on a database.
        if self.neo4j and self.store.value("SELECT 1 FROM origins"):
            from newsgraph.graph.neo4j.sync import sync

            try:
                sync(self.store, self.server(), progress=progress)
            except NewsgraphError as error:
                log.warning("Neo4j is behind: %s. The store has everything, and `newsgraph sync` catches up.", error)
