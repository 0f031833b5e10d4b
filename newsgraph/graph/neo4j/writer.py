"""The one writer of a database, and the state that it leaves there."""

import uuid
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

from neo4j import ManagedTransaction

from newsgraph.core.errors import option
from newsgraph.graph.neo4j.marks import ID, STATE, STATE_ID, marker
from newsgraph.graph.neo4j.server import Neo4jFailure, Server, Statement
from newsgraph.graph.projection.kinds import LAYOUT, NODES
from newsgraph.graph.store.database import Store

_NODE_COUNT = " + ".join(f"COUNT {{ (:{marker(kind)}) }}" for kind in NODES)


class State(NamedTuple):
    store: str | None = None
    revision: int | None = None  # none while a full pass is unfinished
    intact: bool = False  # of this schema, and with as many nodes as the last sync left
    empty: bool = True


def read_state(server: Server) -> State:
    ((state, nodes),) = server.run(f"OPTIONAL MATCH (s:{STATE}) RETURN properties(s), {_NODE_COUNT} LIMIT 1")
    state = state or {}
    intact = (state.get("layout"), state.get("nodes")) == (LAYOUT, nodes)
    return State(state.get("store"), state.get("revision"), intact, not nodes)


def another_store(server: Server) -> Neo4jFailure:
    take_over = option("take_over", True, flag="`newsgraph sync --take-over`")
    return Neo4jFailure(
        f"{server.name} follows another newsgraph database, or a copy of this one that has changed since. "
        f"Check {option('folder', flag='--db')}, or replace what that one wrote with {take_over}"
    )


class Writer:
    """Each transaction runs while the caller prepares the next."""

    def __init__(self, server: Server, pool: ThreadPoolExecutor) -> None:
        self.server, self.token, self._pool = server, uuid.uuid4().hex, pool
        self._running: Future[None] | None = None

    def write(self, statements: list[Statement]) -> None:
        if statements:
            self.wait()
            self._running = self._pool.submit(self._commit, statements)

    def wait(self) -> None:
        if self._running:
            self._running.result()

    def _commit(self, statements: list[Statement]) -> None:
        with self.server.session() as session:
            session.execute_write(self._fenced, statements)

    def _fenced(self, transaction: ManagedTransaction, statements: list[Statement]) -> None:
        # The lock on the state keeps a killed writer's last transaction from landing after its successor has read.
        fence = f"MATCH (s:{STATE}) SET s.written = timestamp() RETURN s.writer"
        if transaction.run(fence).value() != [self.token]:
            raise Neo4jFailure(f"{self.server.name} was wiped, or another sync began, while this one was writing")
        for statement in statements:
            transaction.run(*statement).consume()


@contextmanager
def writing(server: Server, store: Store, state: State, *, full: bool) -> Iterator[Writer]:
    """Claim the database, and once all is written within, record the store's revision there."""
    if full:
        for label in (STATE, *map(marker, NODES)):
            server.run(f"CREATE CONSTRAINT {label} IF NOT EXISTS FOR (n:{label}) REQUIRE n.{ID} IS UNIQUE")
    with ThreadPoolExecutor(1) as pool:
        writer = Writer(server, pool)
        if not server.run(
            f"""MERGE (s:{STATE} {{{ID}: '{STATE_ID}'}}) SET s.written = timestamp()
            WITH s WHERE s.store IS NULL OR s.store IN [$store, $earlier]
            SET s.store = $store, s.writer = $writer, s.revision = $revision RETURN 1""",
            store=store.id,
            earlier=state.store,
            writer=writer.token,
            revision=None if full else state.revision,
        ):
            raise another_store(server)
        yield writer
        writer.wait()
        if full:
            _index(server)
        done = f"MATCH (s:{STATE}) SET s.revision = $revision, s.layout = $layout, s.nodes = {_NODE_COUNT}"
        writer.write([Statement(done, {"revision": store.revision, "layout": LAYOUT})])
        writer.wait()


def _index(server: Server) -> None:
    """For people's queries. An index is made much faster after its nodes than along with them."""
    for kind in NODES:
        for name in kind.indexed:
            server.run(f"CREATE INDEX newsgraph_{kind.name}_{name} IF NOT EXISTS FOR (n:{kind.label}) ON (n.{name})")
