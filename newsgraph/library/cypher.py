"""Ask the graph questions in Cypher, and keep Neo4j in step with it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from newsgraph.core.errors import option
from newsgraph.core.records import OnProgress, quiet
from newsgraph.graph.cypher.limits import Limits, Rows
from newsgraph.library.session import Session, log

if TYPE_CHECKING:
    from newsgraph.graph.neo4j.report import SyncReport


def query(
    session: Session,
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
    if session.neo4j:
        from newsgraph.graph.neo4j.query import answer

        sync(session, progress=progress)
        rows = answer(session.server(), query, limits)
    else:
        rows = session.embedded.query(query, limits, progress)
    if rows.truncated:
        log.warning("The answer was cut at %s rows. Raise %s for more.", f"{max_rows:,}", option("max_rows"))
    return rows


def sync(
    session: Session,
    *,
    full: bool = False,
    dry_run: bool = False,
    take_over: bool = False,
    progress: OnProgress = quiet,
) -> "SyncReport":
    """Bring Neo4j up to date. `full` compares everything, not only what has changed in the store."""
    from newsgraph.graph.neo4j.sync import sync

    return sync(session.store, session.server(), full=full, dry_run=dry_run, take_over=take_over, progress=progress)
