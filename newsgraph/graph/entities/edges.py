"""Write edges, and the events whose details they show."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from operator import itemgetter
from typing import Any

from msgspec.structs import replace

from newsgraph.core.records import Edge, Event
from newsgraph.graph.entities.load_state import Step
from newsgraph.graph.store.database import NULL, Transaction, from_column, to_json

_STATED = "source_head, source_tail, type, statement, status, predicate, properties, head, tail, stated_by"
_ENDS = itemgetter(*map(_STATED.split(", ").index, ["head", "tail"]))


def append_edges(step: Step, edges: Sequence[tuple[Edge, int]], restated: Mapping[int, int]) -> None:
    """Edges that came in the record of the entity with that key.

    They replace those of the earlier records of the `restated` keys, which are given with their canonical keys.
    """
    rows = _rows(step, edges)
    step.outcome.counts["edges"] += len(rows)
    if restated:
        rows = _new_rows(step, rows, restated)
    step.transaction.insert_rows("edges", _STATED, rows, origin=step.origin)
    _note(step, rows)


def _new_rows(step: Step, rows: list[tuple[Any, ...]], restated: Mapping[int, int]) -> list[tuple[Any, ...]]:
    """The rows that the store lacks, once it has lost those that are stated no more. Few of a record change."""
    stored = defaultdict(list)
    for key, *row in _stated(step.transaction, restated, step.origin):
        stored[tuple(NULL if cell is None else cell for cell in row)].append(key)  # a tuple compares NULL by identity
    new = [row for row in rows if not (stored.get(row) and stored[row].pop())]
    _delete(step.transaction, [key for keys in stored.values() for key in keys])
    return new


def retire_edges(transaction: Transaction, canonical: int, source_key: int, origin: int) -> None:
    """Delete the edges that came in a record."""
    _delete(transaction, [row[0] for row in _stated(transaction, {source_key: canonical}, origin)])


def _stated(transaction: Transaction, restated: Mapping[int, int], origin: int) -> list[tuple[Any, ...]]:
    """The key and the row of each edge in the records of these keys."""
    query = f"SELECT key, {_STATED} FROM edges WHERE origin = {origin} AND"
    as_head = transaction.among(f"{query} head {{}} AND stated_by = source_head", restated.values())
    as_tail = transaction.among(f"{query} stated_by {{}} AND stated_by != source_head", restated)
    return [row for row in chain(as_head, as_tail) if row[-1] in restated]


def _delete(transaction: Transaction, keys: list[int]) -> None:
    transaction.changes.entities.update(*transaction.among("DELETE FROM edges WHERE key {} RETURNING head, tail", keys))


def edges_with_ids(transaction: Transaction, condition: str, keys: Iterable[int]) -> list[tuple[int, Edge]]:
    """As their source stated them, each with its key. In the condition, {} stands for "is one of these"."""
    query = f"""SELECT edges.key, properties, heads.id, type, tails.id, statement, status, predicate FROM edges
        CROSS JOIN ids AS heads ON heads.key = source_head CROSS JOIN ids AS tails ON tails.key = source_tail
        WHERE {condition}"""
    rows = transaction.among(query, keys)
    return [(key, replace(Edge(*stated), properties=from_column(cells))) for key, cells, *stated in rows]


def insert_edges(step: Step, edges: Sequence[Edge]) -> None:
    """Such as the store lacks."""
    rows = _rows(step, [(edge, NULL) for edge in edges])
    rows.sort(key=itemgetter(0))
    step.outcome.counts["edges"] += step.insert("edges", _STATED, rows)
    _note(step, rows)


def upsert_edges(step: Step, edges: Sequence[Edge]) -> None:
    """With their source's own statements. Of a run's rows for one edge the first counts, on every load."""
    rows = list({row[:4]: row for row in _rows(step, [(edge, NULL) for edge in reversed(edges)])}.values())
    rows.sort(key=itemgetter(0))  # neighbours in an index are the quickest to add
    if step.insert("edges", _STATED, rows, "IGNORE") < len(rows):
        rows = [row for row in rows if _changes_edge(step, row)]
    _note(step, rows)
    step.outcome.counts.update(edges=len(rows), unchanged=len(edges) - len(rows))


def _changes_edge(step: Step, row: tuple[Any, ...]) -> bool:
    db, now = step.transaction.db, step.transaction.revision
    key, revision = db.execute(
        """SELECT key, revision FROM edges
        WHERE (source_head, source_tail, type, statement, origin) = (?, ?, ?, ?, ?) AND stated_by IS NULL""",
        [*row[:4], step.origin],
    ).fetchone()
    if revision > step.run.since:
        return bool(revision == now)
    if not db.execute("INSERT OR IGNORE INTO seen_edges (key) VALUES (?)", [key]).rowcount:
        return False
    update = """UPDATE edges SET (status, predicate, properties) = (?1, ?2, ?3)
        WHERE key = ?4 AND (status, predicate, properties) IS NOT (?1, ?2, ?3)"""
    step.outcome.counts["replaced"] += (changed := db.execute(update, [*row[4:7], key]).rowcount)
    return bool(changed)


def _rows(step: Step, edges: Sequence[tuple[Edge, float]]) -> list[tuple[Any, ...]]:
    keys, canonical = step.keys, step.keys.merged.get
    return [
        (
            head := keys[edge.head],
            tail := keys[edge.tail],
            edge.type,
            edge.statement,
            edge.status,
            edge.predicate or NULL,
            to_json(edge.properties) if edge.properties else NULL,
            canonical(head, head),
            canonical(tail, tail),
            stated_by,
        )
        for edge, stated_by in edges
    ]


def _note(step: Step, rows: list[tuple[Any, ...]]) -> None:
    step.transaction.changes.entities.update(chain.from_iterable(map(_ENDS, rows)))


def upsert_events(step: Step, events: Sequence[Event]) -> None:
    transaction, keys = step.transaction, step.keys
    by_key = {keys[event.id]: event for event in reversed(events)}
    rows = {key: (key, event.rank, to_json(event.details)) for key, event in by_key.items()}
    query = """SELECT source_key, rank, details, revision, source_key IN seen_events FROM source_events
        WHERE source_key {}"""
    stored = transaction.among(query, [key for key in rows if key < keys.first_new]).fetchall()
    for key, rank, details, revision, seen in stored:
        outranked = (rank <= rows[key][1]) if seen or revision > step.run.since else (rank < rows[key][1])
        if outranked or rows[key] == (key, rank, details):
            del rows[key]
    transaction.insert_rows("seen_events", "source_key", [row[:1] for row in stored], "IGNORE")
    step.insert("source_events", "source_key, rank, details", sorted(rows.values()), "REPLACE")
    transaction.changes.entities.update([keys.canonical(by_key[key].entity) for key in rows])
    # The edges that came before it show its details now.
    known = [keys.merged.get(key, key) for key in rows if key < keys.first_new]
    transaction.changes.entities.update(*transaction.among("SELECT head FROM edges WHERE tail {}", known))
    step.outcome.counts.update(events=len(rows), unchanged=len(events) - len(rows))
