"""Bring Neo4j up to the store's revision, by comparing the two wherever the store's log says they may differ.

Nothing is assumed of what an earlier run wrote, so a sync that was cut short is mended by the next.
"""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from newsgraph.core.iterables import batches
from newsgraph.core.records import OnProgress, Progress, quiet
from newsgraph.graph.neo4j import edges
from newsgraph.graph.neo4j.marks import ID, PROPERTIES, by_id, marker
from newsgraph.graph.neo4j.nodes import NodeEditor
from newsgraph.graph.neo4j.report import SyncReport
from newsgraph.graph.neo4j.server import Server, Statement
from newsgraph.graph.neo4j.writer import State, another_store, read_state, writing
from newsgraph.graph.projection import items
from newsgraph.graph.projection.items import Scope
from newsgraph.graph.projection.kinds import EDGES, EVENT, NODES, EdgeKind, End, NodeKind
from newsgraph.graph.store.database import Store

log = logging.getLogger("newsgraph")

CHUNK = 5_000  # nodes compared at a time, with their edges


def sync(
    store: Store,
    server: Server,
    *,
    full: bool = False,
    dry_run: bool = False,
    take_over: bool = False,
    progress: OnProgress = quiet,
) -> SyncReport:
    started, report = time.perf_counter(), SyncReport()
    with store.lock("neo4j"), items.reader(store) as store, store.snapshot():
        server.start_afresh()
        state = read_state(server)
        if _foreign(store, state):
            if not take_over:
                raise another_store(server)
            full = True
        revision = state.revision if state.intact and not full else None
        if revision != store.revision:
            scope = None if revision is None else items.scope_since(store, revision)
            report.full = scope is None
            comparison = _Comparison(store, server, scope, state.empty, report, progress)
            if dry_run:
                comparison.run(write=lambda _: None, wait=lambda: None)
            else:
                with writing(server, store, state, full=report.full) as writer:
                    comparison.run(writer.write, writer.wait)
                comparison.warn_of_labels()
    report.seconds = time.perf_counter() - started
    return report


def _foreign(store: Store, state: State) -> bool:
    """A copied folder has the same id, but from then on revisions of its own."""
    if state.store != store.id:
        return state.store is not None
    logged = "SELECT 1 FROM changes WHERE revision = ?"
    if state.revision in (None, store.revision) or store.value(logged, state.revision):
        return False
    return bool(state.revision > (store.value("SELECT min(revision) FROM changes") or store.revision))


class _Comparison:
    """One pass over the nodes in a scope, or over everything."""

    def __init__(
        self, store: Store, server: Server, scope: Scope | None, empty: bool, report: SyncReport, progress: OnProgress
    ) -> None:
        self.store, self.server, self.scope, self.empty, self.report = store, server, scope, empty, report
        self.progress, self.done = progress, 0
        self.nodes = NodeEditor(server, report)
        self.gone: dict[NodeKind, list[str]] = {}

    def run(self, write: Callable[[list[Statement]], None], wait: Callable[[], None]) -> None:
        self._advance(0)
        self._find_gone()
        for stage in (self._put_nodes(), self._put_edges(), self._withdraw_nodes()):
            for transaction in stage:
                write(transaction)
            wait()

    def warn_of_labels(self) -> None:
        for kind, label in self.nodes.contested:
            log.warning(
                "Neo4j has a constraint of its own on :%s. Any of newsgraph's %s that would break it goes without that "
                "label. :%s finds them all.",
                *(label, kind.name, marker(kind)),
            )

    def _find_gone(self) -> None:
        if self.scope is not None:
            for edge, implied, other in items.implied_ends():
                query = f"""UNWIND $ids AS id MATCH {by_id("", other.kind, "id")}-[r:{"|".join(edge.types)}]-(n)
                    WHERE r.{PROPERTIES} IS NOT NULL RETURN DISTINCT n.{ID}"""
                for ids in batches(self.scope[other.kind], CHUNK):
                    self.scope[implied.kind].update(id for (id,) in self.server.stream(query, ids=ids))
            self.scope.add_unlogged(self.store, self._held)
        for kind in NODES:
            chunks = batches(self._held(kind) if self.scope is None else self.scope[kind], CHUNK)
            self.gone[kind] = [id for ids in chunks for id in set(ids) - set(items.node_ids(self.store, kind, ids))]

    def _held(self, kind: NodeKind) -> Iterator[str]:
        """Not a node that was withdrawn, and stays only for what the owner put on it."""
        query = f"MATCH (n:{marker(kind)}) WHERE $all OR n.{PROPERTIES} <> '[]' RETURN n.{ID}"
        return (id for (id,) in self.server.stream(query, all=self.scope is None))

    def _put_nodes(self) -> Iterator[list[Statement]]:
        for kind in NODES:
            ids = None if self.scope is None else self.scope[kind]
            if self.scope is not None and kind is EVENT:
                ids = self.scope[kind] | self.scope.updated_events
            for nodes in batches(items.nodes(self.store, kind, ids), CHUNK):
                yield self.nodes.put(kind, nodes, absent=self.empty)
                self._advance(len(nodes))

    def _put_edges(self) -> Iterator[list[Statement]]:
        for kind in EDGES:
            # An implied node is in the scope only because an edge of it is, and may have any number of others.
            first, *second = [end for end in (kind.head, kind.tail) if not end.implied]
            if self.scope is None:
                ids = chain(items.node_ids(self.store, first.kind), self.gone[first.kind])
                yield from self._put_edges_at(kind, first, ids, set())
            else:
                yield from self._put_edges_at(kind, first, self.scope[first.kind], set())
                for end in second:
                    yield from self._put_edges_at(kind, end, self.scope[end.kind], self.scope[first.kind])

    def _put_edges_at(self, kind: EdgeKind, end: End, ids: Iterable[str], done: set[str]) -> Iterator[list[Statement]]:
        """Those whose `end` is among the ids, but for any whose head is `done`."""
        for chunk in batches(ids, CHUNK):
            wanted = [arc for arc in items.arcs(self.store, kind, {end: chunk}) if arc.head not in done]
            wanted = edges.without_the_owners(self.server, kind, wanted, self.nodes.adopted)
            held = [] if self.empty else edges.held_edges(self.server, kind, end, chunk)
            yield from edges.edits(kind, wanted, [edge for edge in held if edge.head not in done], self.report)
            self._advance(len(wanted))

    def _withdraw_nodes(self) -> Iterator[list[Statement]]:
        return (self.nodes.withdraw(kind, ids) for kind in NODES for ids in batches(self.gone[kind], CHUNK))

    def _advance(self, rows: int) -> None:
        self.done += rows
        self.progress(Progress("Bringing Neo4j up to date", self.done))
