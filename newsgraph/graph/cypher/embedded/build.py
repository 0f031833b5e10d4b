"""Bring the embedded database up to the store's revision.

Ladybug does not survive a kill in mid-write, so only a private draft is changed, one statement to a transaction,
and it is counted against the store before it becomes a generation.
"""

import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import ladybug
import pyarrow as pa
import pyarrow.compute as pc

from newsgraph.core.errors import NewsgraphError
from newsgraph.core.iterables import batches
from newsgraph.core.memory import rare_collections
from newsgraph.core.records import OnProgress, Progress
from newsgraph.graph.cypher.embedded.dialect import MACROS
from newsgraph.graph.decisions.stored import REVIEW
from newsgraph.graph.facts.statements import EXTRACTED
from newsgraph.graph.projection import items
from newsgraph.graph.projection.columns import Columns, columns_of, common_type, table_of
from newsgraph.graph.projection.items import Scope
from newsgraph.graph.projection.kinds import EDGES, ENTITY, EVENT, KINDS, NODES, RELATION, EdgeKind, End, Kind, NodeKind
from newsgraph.graph.store.database import Store
from newsgraph.graph.store.generations import Generation

MAX_COLUMNS = 250
_STATED = {EXTRACTED, REVIEW}  # origins. An accepted edge shows under one or the other
_TASK = "Preparing the graph for Cypher"
_CHUNKS_COPIED = 1000
_REPLACED = 5_000  # edges, or a twentieth of them all, from which to build anew is quicker than to delete

_TYPES = {str: "STRING", int: "INT64", float: "DOUBLE", bool: "BOOL", list: "STRING[]"}
# A column's name has to stand in a statement, so it is held to characters that mean nothing between backticks.
_COLUMN_NAME = re.compile(r"(?!(?:from|to)\Z)[^\W_][\w ()%/-]*", re.IGNORECASE)


@rare_collections()
def write_database(store: Store, file: Path, earlier: Generation | None, progress: OnProgress) -> None:
    progress(Progress(_TASK))
    if earlier and (scope := items.scope_since(store, earlier.revision, extracted=False)) is not None:
        try:
            shutil.copyfile(earlier.path / file.name, file)
            with _drafting(store, file, progress) as draft:
                if draft.update(scope, items.extracted_ends(store, earlier.revision)):
                    return
        except (NewsgraphError, FileNotFoundError):
            pass  # a damaged copy is no loss
        for leftover in file.parent.iterdir():
            leftover.unlink()
    with _drafting(store, file, progress) as draft:
        draft.build()


@contextmanager
def _drafting(store: Store, file: Path, progress: OnProgress) -> Iterator["_Draft"]:
    try:
        with ladybug.Database(file) as database, ladybug.Connection(database) as connection:
            draft = _Draft(store, connection, progress)
            yield draft
            draft.run("CHECKPOINT")
    except RuntimeError as error:
        raise NewsgraphError(f"the Cypher database in {file.parent.parent} cannot be written: {error}") from None


class _Draft:
    def __init__(self, store: Store, connection: ladybug.Connection, progress: OnProgress) -> None:
        self.store, self.connection, self.progress = store, connection, progress
        self.columns: dict[Kind, Columns] = {}
        self.copied: dict[Kind, int] = defaultdict(int)

    def run(self, statement: str, **parameters: object) -> list[Any]:
        result = self.connection.execute(statement, parameters)
        assert isinstance(result, ladybug.QueryResult)
        with result:
            return result.get_all()

    def build(self) -> None:
        for macro in MACROS:
            self.run(f"CREATE MACRO {macro}")
        for node in NODES:
            self.run(f"CREATE NODE TABLE {node.label}({', '.join(self._define(node))}, PRIMARY KEY (id))")
            self._copy(node, self._read(node))
        for edge in EDGES:
            definition = ", ".join([f"FROM {edge.head.kind.label} TO {edge.tail.kind.label}", *self._define(edge)])
            for type in edge.types:
                self.run(f"CREATE REL TABLE {type}({definition})")
            self._copy(edge, self._read(edge))
        self._check({})

    def update(self, scope: Scope, ends: set[str]) -> bool:
        """Replace the nodes in the scope with their edges, and the extracted edges among some `ends`.

        Those may be hubs, whose other edges are too many to replace. False if the draft has to be built anew instead.
        """
        for edge, implied, other in items.implied_ends():
            pattern = f"(x:{implied.kind.label})-[:{'|'.join(edge.types)}]-(n:{other.kind.label})"
            scope[implied.kind].update(self._about(f"MATCH {pattern}", scope[other.kind], "x.id"))
        scope.add_unlogged(self.store, lambda kind: (id for (id,) in self.run(f"MATCH (n:{kind.label}) RETURN n.id")))
        ends, wider = ends - scope[ENTITY], Scope({ENTITY: scope[ENTITY] | ends})
        if not all(self._columns_fit(kind, wider if kind is RELATION else scope) for kind in KINDS):
            return False
        held = {node: self._about(f"MATCH (n:{node.label})", scope[node], "n.id") for node in NODES}
        replaced = sum(sum(self._about(f"MATCH (n:{node.label})-[r]-()", held[node], "count(r)")) for node in NODES)
        if replaced > max(_REPLACED, sum(map(self._count, EDGES)) // 20):
            return False
        for node in NODES:
            if held[node]:
                self.run(f"MATCH (n:{node.label}) WHERE n.id IN $ids DETACH DELETE n", ids=held[node])
        if ends:
            among = "r.origin IN $origins AND a.id IN $ids AND b.id IN $ids"
            self.run(f"MATCH (a:Entity)-[r]->(b:Entity) WHERE {among} DELETE r", ids=list(ends), origins=[*_STATED])
        kept = {kind: self._count(kind) for kind in KINDS}
        for node in NODES:
            self._copy(node, self._read(node, {End(node, node.id): scope[node]}))
        for edge in EDGES:
            self._copy(edge, chain(self._around(edge, scope), self._between(ends) if edge is RELATION else ()))
        for event in items.nodes(self.store, EVENT, scope.updated_events):
            self._update_properties(EVENT, event)
        self._check(kept)
        return True

    def _update_properties(self, kind: NodeKind, node: items.Node) -> None:
        names = [name for name in kind.properties if name != "id"]
        values = ", ".join(f"n.{name} = {f'${name}' if name in node.properties else 'NULL'}" for name in names)
        self.run(f"MATCH (n:{kind.label} {{id: $id}}) SET {values}", **node.properties)

    def _check(self, kept: dict[Kind, int]) -> None:
        for kind in KINDS:
            if (held := self._count(kind)) != (due := kept.get(kind, 0) + self.copied[kind]):
                raise RuntimeError(f"it holds {held:,} {kind.name} where the store has {due:,}")

    def _about(self, match: str, ids: items.Ids, result: str) -> list[Any]:
        rows = self.run(f"{match} WHERE n.id IN $ids RETURN {result}", ids=list(ids)) if ids else []
        return [value for (value,) in rows]

    def _count(self, kind: Kind) -> int:
        patterns = [f"(:{table})" if isinstance(kind, NodeKind) else f"()-[:{table}]->()" for table in _tables(kind)]
        return sum(self.run(f"MATCH {pattern} RETURN count(*)")[0][0] for pattern in patterns)

    def _define(self, kind: Kind) -> list[str]:
        held = columns_of(self.store, kind)
        self.columns[kind] = _usable(held | {name: type for name, type in kind.expected.items() if name not in held})
        return [f"`{name}` {_TYPES[type]}" for name, type in self.columns[kind].items()]

    def _columns_fit(self, kind: Kind, scope: Scope) -> bool:
        """Make room for the further properties that are new. False if one has changed its type."""
        types = {written: type for type, written in _TYPES.items()}
        described = self.run(f"CALL table_info('{_tables(kind)[0]}') RETURN name, type")
        held, wanted = {name: types[written] for name, written in described}, columns_of(self.store, kind, scope)
        self.columns[kind] = _usable(held | {name: type for name, type in wanted.items() if name not in held})
        for name, type in self.columns[kind].items():
            for table in _tables(kind) if name not in held else ():
                self.run(f"ALTER TABLE {table} ADD `{name}` {_TYPES[type]}")
        return all(common_type({type, wanted.get(name, type)}) is type for name, type in held.items())

    def _read(self, kind: Kind, among: Mapping[End, items.Ids] | None = None) -> Iterator[pa.Table]:
        return (table_of(chunk, self.columns[kind]) for chunk in items.chunks(self.store, kind, among))

    def _around(self, kind: EdgeKind, scope: Scope) -> Iterator[pa.Table]:
        """Each edge with an end in the scope, once."""
        heads = scope[kind.head.kind]
        yield from self._read(kind, {kind.head: heads})
        for rows in self._read(kind, {kind.tail: scope[kind.tail.kind]}):
            yield rows.filter(pc.invert(_is_among(rows["source"], heads)))

    def _between(self, ends: set[str]) -> Iterator[pa.Table]:
        for rows in self._read(RELATION, {RELATION.head: ends}):
            yield rows.filter(pc.and_(_is_among(rows["target"], ends), _is_among(rows["origin"], _STATED)))

    def _copy(self, kind: Kind, parts: Iterable[pa.Table]) -> None:
        """Each COPY has a large fixed cost, so rows gather as compact arrays first."""
        for gathered in batches(self._counted(kind, parts), _CHUNKS_COPIED):
            for table, rows in _by_table(kind, pa.concat_tables(gathered)):
                if len(rows):
                    numbered = rows.rename_columns([f"c{at}" for at in range(rows.num_columns)])
                    self.run(f"COPY {table} FROM $rows", rows=numbered)

    def _counted(self, kind: Kind, parts: Iterable[pa.Table]) -> Iterator[pa.Table]:
        for rows in parts:
            self.copied[kind] += len(rows)
            self.progress(Progress(_TASK, sum(self.copied.values())))
            yield rows


def _is_among(column: pa.ChunkedArray, ids: set[str]) -> pa.ChunkedArray:
    return pc.is_in(column, pa.array(ids, pa.string()))


def _by_table(kind: Kind, rows: pa.Table) -> Iterator[tuple[str, pa.Table]]:
    for table in _tables(kind):
        own = rows if isinstance(kind, NodeKind) else rows.filter(pc.equal(rows["type"], table)).drop_columns("type")
        yield table, own.combine_chunks()


def _tables(kind: Kind) -> tuple[str, ...]:
    return kind.types if isinstance(kind, EdgeKind) else (kind.label,)


def _usable(columns: Columns) -> Columns:
    """Ladybug's names ignore case, so the first of two spellings keeps the column."""
    spellings: dict[str, str] = {}
    for name in filter(_COLUMN_NAME.fullmatch, columns):
        spellings.setdefault(name.lower(), name)
    return {name: columns[name] for name in list(spellings.values())[:MAX_COLUMNS]}
