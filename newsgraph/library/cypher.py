"""Ask the graph questions in Cypher."""

import logging
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from newsgraph.graph.cypher.limits import Limits, Rows
from newsgraph.library.base import Database
from newsgraph.records import OnProgress, quiet

if TYPE_CHECKING:
    from newsgraph.graph.embedded.database import Embedded

log = logging.getLogger("newsgraph")


class Querying(Database):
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
        rows = self._embedded.query(query, limits, progress)
        if rows.truncated:
            log.warning("The answer was cut at %s rows. Raise --max-rows for more.", f"{max_rows:,}")
        return rows

    def close(self) -> None:
        if "_embedded" in vars(self):
            self._embedded.close()
        super().close()

    @cached_property
    def _embedded(self) -> "Embedded":
        from newsgraph.graph.embedded.database import Embedded

        return Embedded(self.store)
