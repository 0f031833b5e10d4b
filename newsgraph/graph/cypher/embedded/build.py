"""Bring the embedded database up to the store's revision. It is changed in memory, and saved as a new file."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import repeat
from operator import itemgetter
from pathlib import Path
from typing import Any

import kglite

from newsgraph.core.errors import NewsgraphError
from newsgraph.core.memory import rare_collections
from newsgraph.core.records import Json, OnProgress, Progress
from newsgraph.graph.cypher.embedded.keys import UNTITLED, stored_key, with_stored_keys
from newsgraph.graph.decisions.stored import REVIEW
from newsgraph.graph.facts.statements import EXTRACTED
from newsgraph.graph.projection import items
from newsgraph.graph.projection.items import Chunk, Ids, Scope
from newsgraph.graph.projection.kinds import (
    EDGES,
    ENTITY,
    EVENT,
    NODES,
    RELATION,
    TYPE_LABELS,
    EdgeKind,
    End,
    Kind,
    NodeKind,
)
from newsgraph.graph.store.database import Store
from newsgraph.graph.store.generations import Generation

_STATED = [EXTRACTED, REVIEW]  # origins. An accepted edge shows under one or the other
_TASK = "Preparing the graph for Cypher"
_ID = stored_key("id")
_FURTHER = "further"


@rare_collections()
def write_database(store: Store, file: Path, earlier: Generation | None, progress: OnProgress) -> None:
    progress(Progress(_TASK))
    kglite.set_query_warning_policy("silent")
    try:
        _write(store, file, earlier, progress)
    except kglite.KgError as error:
        raise NewsgraphError(f"the Cypher database in {file.parent.parent} cannot be written: {error}") from None
    kglite.trim_memory()


def _write(store: Store, file: Path, earlier: Generation | None, progress: OnProgress) -> None:
    if earlier and (scope := items.scope_since(store, earlier.revision, extracted=False)) is not None:
        with suppress(kglite.KgError):  # a damaged copy is no loss
            draft = _Draft(store, kglite.load(str(earlier.path / file.name), write_budget=None), progress)
            draft.update(scope, items.extracted_ends(store, earlier.revision))
            return draft.save(file)
    draft = _Draft(store, kglite.KnowledgeGraph(), progress)
    draft.build()
    return draft.save(file)


class _Draft:
    def __init__(self, store: Store, graph: kglite.KnowledgeGraph, progress: OnProgress) -> None:
        self.store, self.graph, self.progress, self.written = store, graph, progress, 0

    def build(self) -> None:
        for node in NODES:
            self._create_nodes(node, None)
        for edge in EDGES:
            self._create_edges(edge, self._read(edge))

    def update(self, scope: Scope, ends: set[str]) -> None:
        """Replace the nodes in the scope with their edges, and the extracted edges among some `ends`.

        Those may be hubs, whose other edges are too many to replace.
        """
        for edge, implied, other in items.implied_ends():
            found = f"-[:{'|'.join(edge.types)}]-(x:{implied.kind.label}) RETURN x.{_ID}"
            scope[implied.kind].update(self._about(other.kind, scope[other.kind], found))
        scope.add_unlogged(self.store, lambda kind: self._values(f"MATCH (n:{kind.label}) RETURN n.{_ID}"))
        for node in NODES:
            self._about(node, scope[node], " DETACH DELETE n")
        ends = ends - scope[ENTITY]
        among = f"-[r]->(b:{ENTITY.label}) WHERE r.origin IN $origins AND b.{_ID} IN $ids DELETE r"
        self._about(ENTITY, ends, among, origins=_STATED)

        for node in NODES:
            self._create_nodes(node, {End(node, node.id): scope[node]})
        for edge in EDGES:
            heads = scope[edge.head.kind]
            self._create_edges(edge, self._read(edge, {edge.head: heads}))
            arriving = self._read(edge, {edge.tail: scope[edge.tail.kind]})
            self._create_edges(edge, ([row for row in rows if row["source"] not in heads] for rows in arriving))
        between = self._read(RELATION, {RELATION.head: ends, RELATION.tail: ends})
        self._create_edges(RELATION, ([row for row in rows if row["origin"] in _STATED] for rows in between))
        for rows in self._read(EVENT, {End(EVENT, EVENT.id): scope.updated_events}):
            values = ", ".join(f"n.`{stored_key(name)}` = row.`{name}`" for name in EVENT.properties if name != "id")
            self._values(f"UNWIND $rows AS row MATCH {_node('n', EVENT, 'row.id')} SET {values}", rows=rows)

    def save(self, file: Path) -> None:
        with warnings.catch_warnings(action="ignore", category=kglite.MappedFallbackWarning):
            self.graph.save(str(file))

    def _values(self, statement: str, **parameters: object) -> list[Any]:
        result = self.graph.cypher(statement, params=parameters, timeout_ms=0)
        assert isinstance(result, kglite.ResultView)
        return [value for row in result.to_list() for value in row.values()]

    def _about(self, kind: NodeKind, ids: Ids, rest: str, **parameters: object) -> list[Any]:
        statement = f"UNWIND $ids AS id MATCH {_node('n', kind, 'id')}{rest}"
        return self._values(statement, ids=list(ids), **parameters) if ids else []

    def _read(self, kind: Kind, among: Mapping[End, Ids] | None = None) -> Iterator[list[Json]]:
        for chunk in items.chunks(self.store, kind, among):
            yield _rows(kind, chunk)
            self.written += len(chunk.identity[0])
            self.progress(Progress(_TASK, self.written))

    def _create_nodes(self, kind: NodeKind, among: Mapping[End, Ids] | None) -> None:
        def create(rows: list[Json]) -> None:
            for type, alike in items.grouped(rows, lambda row: row["type"] if kind is ENTITY else "").items():
                labels = ":".join(filter(None, [kind.label, TYPE_LABELS.get(type)]))
                self._create(f"CREATE (x:{labels} {{title: '{UNTITLED}', {_properties(kind)}}})", alike, "nodes")

        _while_reading(self._read(kind, among), create)
        if kind.label in self.graph.node_types and not self.graph.has_index(kind.label, _ID):
            self.graph.create_index(kind.label, _ID)

    def _create_edges(self, kind: EdgeKind, batches: Iterable[list[Json]]) -> None:
        def create(rows: list[Json]) -> None:
            for type, alike in items.grouped(rows, itemgetter("type")).items():
                self._create(f"MATCH {ends} CREATE (a)-[x:{type} {{{_properties(kind)}}}]->(b)", alike, "relationships")

        ends = f"{_node('a', kind.head.kind, 'row.source')}, {_node('b', kind.tail.kind, 'row.target')}"
        _while_reading(batches, create)

    def _create(self, clause: str, rows: list[Json], counted: str) -> None:
        for further, alike in items.grouped(rows, lambda row: _FURTHER in row).items():
            self._values(f"UNWIND $rows AS row {clause}{f' SET x += row.{_FURTHER}' * further}", rows=alike)
            if (created := (self.graph.last_mutation_stats or {})[f"{counted}_created"]) != len(alike):
                raise kglite.KgError(f"it made {created:,} {counted} of the store's {len(alike):,}")


def _while_reading(batches: Iterable[list[Json]], write: Callable[[list[Json]], None]) -> None:
    """Each batch is written while the next is read: SQLite and kglite both work outside the GIL."""
    with ThreadPoolExecutor(1) as writer:
        writing = writer.submit(write, [])
        for rows in batches:
            writing.result()
            writing = writer.submit(write, rows)
        writing.result()


def _rows(kind: Kind, chunk: Chunk) -> list[Json]:
    columns = dict(zip(items.ENDS, chunk.identity, strict=True)) if isinstance(kind, EdgeKind) else {}
    columns |= chunk.declared
    rows = list(map(dict, map(zip, repeat(list(columns)), zip(*columns.values(), strict=True))))
    for at, (further, _) in chunk.further.items():
        rows[at][_FURTHER] = with_stored_keys(further)
    return rows


def _node(variable: str, kind: NodeKind, id: str) -> str:
    return f"({variable}:{kind.label} {{{_ID}: {id}}})"


def _properties(kind: Kind) -> str:
    return ", ".join(f"`{stored_key(name)}`: row.`{name}`" for name in kind.properties)
