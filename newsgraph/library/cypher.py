"""Ask the graph questions in Cypher, keep Neo4j in step with it, and export it."""

import logging
import time
from collections.abc import Hashable, Mapping, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from newsgraph.core.errors import BadInput, NewsgraphError, NotFound
from newsgraph.core.records import OnProgress, quiet
from newsgraph.graph.articles.writer import is_behind
from newsgraph.graph.cypher.limits import Limits, Rows
from newsgraph.graph.neo4j import settings
from newsgraph.graph.store.ids import CANONICAL_OF_ID
from newsgraph.ingest.report import LoadReport
from newsgraph.io.rejects import Rejects
from newsgraph.io.sources import PathLike
from newsgraph.library.base import Database, each_of

if TYPE_CHECKING:
    from networkx import MultiDiGraph

    from newsgraph.graph.cypher.embedded.database import Embedded
    from newsgraph.graph.neo4j.report import SyncReport
    from newsgraph.graph.neo4j.server import Server

log = logging.getLogger("newsgraph")


class Querying(Database):
    def __init__(self, folder: PathLike, *, create: bool = True) -> None:
        super().__init__(folder, create=create)
        self.neo4j = settings.from_environment()  # None keeps the graph away from Neo4j
        self._connected: Server | None = None

    def close(self) -> None:
        if "_embedded" in vars(self):
            self._embedded.close()
        self._disconnect()
        super().close()

    def query(
        self,
        cypher: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        timeout: float = Limits.seconds,
        max_memory: int = Limits.megabytes,
        max_rows: int = Limits.rows,
        progress: OnProgress = quiet,
    ) -> Rows:
        """The rows of a query that only reads, on the store as it is now. `max_memory` is in megabytes."""
        from newsgraph.graph.cypher.guard import guarded

        query, limits = guarded(cypher, parameters or {}), Limits(timeout, max_memory, max_rows)
        if self.neo4j:
            from newsgraph.graph.neo4j.query import answer

            self.sync(progress=progress)
            rows = answer(self._server(), query, limits)
        else:
            rows = self._embedded.query(query, limits, progress)
        if rows.truncated:
            log.warning("The answer was cut at %s rows. Raise --max-rows for more.", f"{max_rows:,}")
        return rows

    def sync(
        self, *, full: bool = False, dry_run: bool = False, take_over: bool = False, progress: OnProgress = quiet
    ) -> "SyncReport":
        """Bring Neo4j up to date. `full` compares everything, not only what has changed in the store."""
        from newsgraph.graph.neo4j.sync import sync

        return sync(self.store, self._server(), full=full, dry_run=dry_run, take_over=take_over, progress=progress)

    def load_neo4j(
        self,
        uri: str,
        labels: Sequence[str],
        *,
        id_property: str = "id",
        name_property: str = "name",
        alias_properties: Sequence[str] = ("aliases",),
        origin: str | None = None,
        id_prefix: str = "",
        update: bool = False,
        progress: OnProgress = quiet,
    ) -> LoadReport:
        """Add the nodes with these labels as entities. In that database, articles then get edges to the same nodes."""
        from newsgraph.graph.neo4j.server import Server
        from newsgraph.ingest.entities.neo4j import Selection, load

        started, rejects = time.perf_counter(), Rejects(self.rejects_folder)
        selection = Selection([*each_of(labels)], id_property, name_property, [*each_of(alias_properties)], id_prefix)
        with closing(Server(settings.for_source(uri, self.neo4j))) as source:
            report = load(self.store, source, selection, rejects, origin=origin, update=update, progress=progress)
        report.behind = is_behind(self.store)
        self._written(progress)
        report.close(rejects, time.perf_counter() - started)
        return report

    def export(self, path: PathLike, format: str | None = None, *, progress: OnProgress = quiet) -> list[Path]:
        """Write the graph to a new file or folder, and return the files. A file's suffix can tell its format."""
        from newsgraph.graph.export.formats import export

        return export(self.store, Path(path), format, progress)

    def to_networkx(
        self, around: str | None = None, hops: int = 1, *, articles: bool = True
    ) -> "MultiDiGraph[Hashable]":
        """The whole graph, or all within `hops` of an entity. An entity's key is its id, any other's (label, id)."""
        from newsgraph.graph.export.networkx_graph import network

        with self.store.snapshot():
            id = self.store.value(f"SELECT id FROM entities WHERE key = ({CANONICAL_OF_ID})", around)
            if around is not None and id is None:
                raise NotFound(f"there is no entity {around!r}")
            return network(self.store, id, hops, articles)

    def _written(self, progress: OnProgress) -> None:
        """The store has the change whatever becomes of Neo4j, so a failure here is only a warning."""
        # A store that nothing was ever written to has no claim on a database.
        if self.neo4j and self.store.value("SELECT 1 FROM origins"):
            try:
                self.sync(progress=progress)
            except NewsgraphError as error:
                log.warning("Neo4j is behind: %s. The store has everything, and `newsgraph sync` catches up.", error)

    @cached_property
    def _embedded(self) -> "Embedded":
        from newsgraph.graph.cypher.embedded.database import Embedded

        return Embedded(self.store)

    def _server(self) -> "Server":
        from newsgraph.graph.neo4j.server import Server

        if not self.neo4j:
            raise BadInput("no Neo4j is chosen. Set NEWSGRAPH_NEO4J_URI and NEWSGRAPH_NEO4J_PASSWORD")
        with self._readying:
            if not self._connected or self._connected.settings != self.neo4j:
                self._disconnect()
                self._connected = Server(self.neo4j)
            return self._connected

    def _disconnect(self) -> None:
        if self._connected:
            self._connected.close()
            self._connected = None
