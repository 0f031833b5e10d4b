"""Run a user's query on Neo4j, within the limits."""

import re
import uuid
from contextlib import suppress
from itertools import islice
from typing import Any

import neo4j
from neo4j.exceptions import Neo4jError
from neo4j.graph import Entity, Path
from neo4j.spatial import Point

from newsgraph.core.errors import BadInput
from newsgraph.graph.cypher.guard import Query
from newsgraph.graph.cypher.limits import Limits, Rows, enforced
from newsgraph.graph.neo4j import marks
from newsgraph.graph.neo4j.server import Neo4jFailure, Server

_POSITION = re.compile(r" \(line \d+, column \d+ \(offset: \d+\)\)")  # counts EXPLAIN too. A caret shows where


def answer(server: Server, query: Query, limits: Limits) -> Rows:
    running = _Running(server)
    with (
        enforced(limits, running.bytes_used, running.stop),
        server.session(neo4j.READ_ACCESS, fetch_size=min(limits.rows + 1, 1000)) as session,
    ):
        # The server keeps the time too, in case this process dies.
        transaction = session.begin_transaction({"newsgraph": running.tag}, timeout=limits.seconds + 1)
        try:
            if transaction.run(f"EXPLAIN\n{query.text}", query.parameters).consume().query_type != "r":
                raise BadInput("queries only read, and Neo4j says that this one does more")
            result = transaction.run(query.text, query.parameters)
            rows = ([_plain(value) for value in record] for record in islice(result, limits.rows + 1))
            return Rows(result.keys(), rows, limits.rows)
        except Neo4jError as error:
            if not (error.code or "").startswith("Neo.ClientError.Statement"):
                raise
            raise BadInput(_POSITION.sub("", error.message or "")) from None
        finally:
            transaction.close()


class _Running:
    """Neo4j takes no memory limit for one query, but tells how much each uses."""

    def __init__(self, server: Server) -> None:
        self.server, self.tag = server, uuid.uuid4().hex

    def bytes_used(self) -> int:
        return sum(used or 0 for _, used in self._found())

    def stop(self) -> None:
        with suppress(Neo4jFailure):
            if ids := [id for id, _ in self._found()]:
                self.server.run("TERMINATE TRANSACTIONS $ids", ids=ids)

    def _found(self) -> list[Any]:
        with suppress(Neo4jFailure):  # the query fails too, and says why
            return self.server.run(
                """SHOW TRANSACTIONS YIELD transactionId, metaData, estimatedUsedHeapMemory
                WHERE metaData.newsgraph = $tag RETURN transactionId, estimatedUsedHeapMemory""",
                tag=self.tag,
            )
        return []


def _plain(value: Any) -> Any:
    """As the embedded database gives it."""
    if isinstance(value, Entity):
        return {name: _plain(item) for name, item in value.items() if name not in marks.ALL}
    if isinstance(value, Path):
        steps = (step for pair in zip(value.relationships, value.nodes[1:], strict=True) for step in pair)
        return _plain([value.start_node, *steps])
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list | Point):
        return [_plain(item) for item in value]
    if hasattr(value, "iso_format"):
        return value.iso_format()
    return value if isinstance(value, str | int | float | bytes | None) else str(value)
