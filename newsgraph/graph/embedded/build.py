"""Bring the embedded database up to the store's revision.

Ladybug does not survive a kill in mid-write, so only a private draft is changed, one statement to a transaction,
and it is counted against the store before it becomes a generation.
"""

import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import ladybug
import pyarrow as pa

from newsgraph.errors import NewsgraphError
from newsgraph.graph.embedded.dialect import MACROS
from newsgraph.graph.generations import Generation
from newsgraph.graph.projection import items
from newsgraph.graph.projection.columns import Columns, arrays, columns_of, common_type, texts
from newsgraph.graph.projection.items import Arc, Scope
from newsgraph.graph.projection.kinds import EDGES, KINDS, NODES, EdgeKind, Kind, NodeKind
from newsgraph.graph.store import Store
from newsgraph.records import OnProgress, Progress

MAX_COLUMNS = 250
_TASK = "Preparing the graph for Cypher"
_ROWS_READ, _ROWS_COPIED = 50_000, 2_000_000
_REPLACED = 5_000  # edges, or a twentieth of them all, from which to build anew is quicker than to delete

_TYPES = {str: "STRING", int: "INT64", float: "DOUBLE", bool: "BOOL", list: "STRING[]"}
# A column's name has to stand in a statement, so it is held to characters that mean nothing between backticks.
_COLUMN_NAME = re.compile(r"(?!(?:from|to)\Z)[^\W_][\w ()%/-]*", re.IGNORECASE)


def write_database(store: Store, file: Path, earlier: Generation | None, progress: OnProgress) -> None:
    progress(Progress(_TASK))
    if earlier and (scope := items.scope_since(store, earlier.revision)) is not None:
        try:
            shutil.copyfile(earlier.path / file.name, file)
            with _drafting(store, file, progress) as draft:
                if draft.update(scope):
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
            self._copy_nodes(node, None)
        for edge in EDGES:
            definition = ", ".join([f"FROM {edge.head.kind.label} TO {edge.tail.kind.label}", *self._define(edge)])
            for type in edge.types:
                self.run(f"CREATE REL TABLE {type}({definition})")
            self._copy_arcs(edge, items.arcs(self.store, edge))
        self._check({})

    def update(self, scope: Scope) -> bool:
        """Replace the nodes in the scope, with their edges. False if the draft has to be built anew instead."""
        for edge, implied, other in items.implied_ends():
            pattern = f"(x:{implied.kind.label})-[:{'|'.join(edge.types)}]-(n:{other.kind.label})"
            scope[implied.kind].update(self._about(f"MATCH {pattern}", scope[other.kind], "x.id"))
        scope.add_unlogged(self.store, lambda kind: (id for (id,) in self.run(f"MATCH (n:{kind.label}) RETURN n.id")))
        if not all(self._columns_fit(kind, scope) for kind in KINDS):
            return False
        held = {node: self._about(f"MATCH (n:{node.label})", scope[node], "n.id") for node in NODES}
        replaced = sum(sum(self._about(f"MATCH (n:{node.label})-[r]-()", held[node], "count(r)")) for node in NODES)
        if replaced > max(_REPLACED, sum(map(self._count, EDGES)) // 20):
            return False
        for node in NODES:
            if held[node]:
                self.run(f"MATCH (n:{node.label}) WHERE n.id IN $ids DETACH DELETE n", ids=held[node])
        kept = {kind: self._count(kind) for kind in KINDS}
        for node in NODES:
            self._copy_nodes(node, scope[node])
        for edge in EDGES:
            self._copy_arcs(edge, items.arcs_around(self.store, edge, scope))
        self._check(kept)
        return True

    def _check(self, kept: dict[Kind, int]) -> None:
        for kind in KINDS:
            if (held := self._count(kind)) != (due := kept.get(kind, 0) + self.copied[kind]):
                raise RuntimeError(f"it holds {held:,} {kind.name} where the store has {due:,}")

    def _about(self, match: str, ids: items.Ids, result: str) -> list[Any]:
        return (
            [value for (value,) in self.run(f"{match} WHERE n.id IN $ids RETURN {result}", ids=list(ids))]
            if ids
            else []
        )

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

    def _copy_nodes(self, kind: NodeKind, ids: items.Ids | None) -> None:
        read = items.batches((node.properties for node in items.nodes(self.store, kind, ids)), _ROWS_READ)
        self._copy(kind, ((kind.label, [*arrays(nodes, self.columns[kind]).values()]) for nodes in read))

    def _copy_arcs(self, kind: EdgeKind, arcs: Iterable[Arc]) -> None:
        def parts() -> Iterator[tuple[str, list[pa.Array]]]:
            for batch in items.batches(arcs, _ROWS_READ):
                for type, alike in items.grouped(batch, lambda arc: arc.type).items():
                    ends = texts([arc.head for arc in alike]), texts([arc.tail for arc in alike])
                    yield type, [*ends, *arrays([arc.properties for arc in alike], self.columns[kind]).values()]

        self._copy(kind, parts())

    def _copy(self, kind: Kind, parts: Iterable[tuple[str, list[pa.Array]]]) -> None:
        """Each COPY has a large fixed cost, so rows gather as compact arrays first."""
        for gathered in items.batches(self._counted(kind, parts), _ROWS_COPIED // _ROWS_READ * len(_tables(kind))):
            for table, alike in items.grouped(gathered, lambda part: part[0]).items():
                self.run(f"COPY {table} FROM $rows", rows=pa.concat_tables(rows for _, rows in alike))

    def _counted(self, kind: Kind, parts: Iterable[tuple[str, list[pa.Array]]]) -> Iterator[tuple[str, pa.Table]]:
        for table, columns in parts:
            self.copied[kind] += len(columns[0])
            self.progress(Progress(_TASK, sum(self.copied.values())))
            yield table, pa.table(columns, names=[f"c{at}" for at in range(len(columns))])


def _tables(kind: Kind) -> tuple[str, ...]:
    if isinstance(kind, EdgeKind):
        return kind.types
    assert isinstance(kind, NodeKind)
    return (kind.label,)


def _usable(columns: Columns) -> Columns:
    """Ladybug's names ignore case, so the first of two spellings keeps the column."""
    spellings: dict[str, str] = {}
    for name in filter(_COLUMN_NAME.fullmatch, columns):
        spellings.setdefault(name.lower(), name)
    return {name: columns[name] for name in list(spellings.values())[:MAX_COLUMNS]}
