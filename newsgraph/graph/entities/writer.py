"""Write source records to the store, and only where they differ from what it holds."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any

from newsgraph.core.records import (
    Alias,
    Edge,
    EdgeRow,
    Entity,
    Event,
    Exported,
    Predicate,
    Redirect,
    SourceRecord,
    Stub,
    Unnumbered,
)
from newsgraph.graph.authors.accounts import AccountWriter
from newsgraph.graph.entities.edge_rows import waiting_rows, write_edge_rows, write_waiting
from newsgraph.graph.entities.edges import upsert_edges, upsert_events
from newsgraph.graph.entities.files import Files
from newsgraph.graph.entities.load_state import SEEN_TABLES, Run, Step
from newsgraph.graph.entities.merges import Reason, settle
from newsgraph.graph.entities.namesakes import Namesakes
from newsgraph.graph.entities.profiles import ProfileWriter
from newsgraph.graph.reads import Read, write_reads
from newsgraph.graph.store.database import BULK, Outcome, Store, Transaction
from newsgraph.graph.store.ids import STAND_INS, Keys, canonical_of, is_provisional
from newsgraph.graph.store.property_names import note_names
from newsgraph.graph.store.tombstones import reopen_origin


class EntityWriter:
    """One run of `load`. Each batch is one transaction, and `finish` ends the run."""

    def __init__(
        self, store: Store, *, update: bool = False, named: bool = True, whole: bool = False, restoring: bool = False
    ) -> None:
        """`named`: the user has said what the origin is. `whole`: and that the files are all of it."""
        self.store, self.run, self.whole = store, Run(store.revision, update, named, restoring), whole
        self.changed, self.most_listed = 0, max(BULK, store.key_count // 10)
        for name, definition in SEEN_TABLES.items():
            store.temp_table(name, definition)
        self._accounts = AccountWriter(store)

    def write(
        self,
        records: Sequence[SourceRecord],
        origin: str,
        also: Callable[[Transaction], None] | None = None,
        files: Collection[int] = (),
    ) -> Outcome:
        """`also` shares the batch's transaction. `files` has the hashes of its paths."""
        kinds = _by_kind(records)
        entities = {at: each for at, each in enumerate(records) if isinstance(each, Entity)} if kinds[Entity] else {}
        with self._transaction() as transaction:
            reopen_origin(transaction, origin)
            origin_key, given = transaction.origin(origin), Files(transaction, files, self.whole)
            if kinds[Unnumbered]:
                Namesakes(transaction, origin_key, self.run, given).give_ids(kinds[Unnumbered])
            step = Step(transaction, Keys(transaction, _ids(kinds)), origin_key, origin, self.run, given)
            if is_provisional(max(step.keys.values(), default=None)):
                step.outcome.refused |= (refused := _with_provisional_ids(step, records))
                kinds = _by_kind(each for at, each in enumerate(records) if at not in refused)
                entities = {at: each for at, each in entities.items() if at not in refused}
            _write(step, kinds, entities, records)
            step.outcome.counts.update(self._accounts.write(transaction, step.origin, kinds))
            step.outcome.counts.update(write_reads(transaction, step.origin, kinds[Read]))
            given.note(len(records), step.outcome.counts["unchanged"])
            _note_properties(transaction, records)
            if also:
                also(transaction)
        return step.outcome

    @contextmanager
    def step(self, origin: str, edges: Sequence[Edge], files: Collection[int] = ()) -> Iterator[Step]:
        """A transaction in which to write these edges."""
        with self._transaction() as transaction:
            keys = Keys(transaction, (id for edge in edges for id in (edge.head, edge.tail)))
            given = Files(transaction, files, self.whole)
            yield (step := Step(transaction, keys, transaction.origin(origin), origin, self.run, given))
            given.note(len(edges), 0)
            settle(transaction, step.unsettled)

    def finish(self) -> Outcome:
        outcome = self._write_counted_aliases()
        for origin, files, edges in waiting_rows(self.store):
            with self.step(origin, edges, files) as step:
                write_waiting(step, edges)
            outcome.counts.update(step.outcome.counts)
        outcome.counts["unlisted"] = 0 if self.whole else len(self.run.unlisted)
        return outcome

    def _write_counted_aliases(self) -> Outcome:
        """Rows that repeat an alias add up, so only now are the totals known."""
        outcome = Outcome()
        for first in range(0, self.store.key_count, BULK):
            within = f"source_key >= {first} AND source_key < {first + BULK} AND count NOT NULL"
            if not (total := self.store.value(f"SELECT count(*) FROM seen_aliases WHERE {within}")):
                continue
            with self._transaction() as transaction:
                changed = transaction.db.execute(
                    f"""INSERT INTO aliases (entity, source_key, origin, alias, count, revision)
                    SELECT {canonical_of("source_key")}, *, ? FROM seen_aliases WHERE {within}
                    ON CONFLICT DO UPDATE SET count = excluded.count, revision = excluded.revision
                    WHERE count IS NOT excluded.count RETURNING entity""",
                    [transaction.revision],
                ).fetchall()
                transaction.changes.entities.update(*changed)
            outcome.counts.update(aliases=len(changed), unchanged=total - len(changed))
        return outcome

    @contextmanager
    def _transaction(self) -> Iterator[Transaction]:
        with self.store.write() as transaction:
            yield transaction
            self.changed += len(transaction.changes.entities)
            transaction.changes.rebuild |= bool(transaction.changes) and self.changed > self.most_listed


def _by_kind(records: Iterable[SourceRecord]) -> dict[type, list[Any]]:
    kinds: dict[type, list[Any]] = defaultdict(list)
    for record in records:
        kinds[type(record)].append(record)
    kinds[Entity] += kinds[Unnumbered] + kinds[Exported]
    return kinds


def _with_provisional_ids(step: Step, records: Sequence[SourceRecord]) -> dict[int, str]:
    """Why they are refused, by position: what follows from the articles cannot hold what a source says."""
    remedy = "is the id of a provisional entity. `review accept` confirms it, and gives the id to use"
    named = ((at, id) for at, record in enumerate(records) for id in _ids(_by_kind([record])))
    return {at: f"{id!r} {remedy}" for at, id in named if is_provisional(step.keys[id])}


def _ids(kinds: dict[type, list[Any]]) -> Iterator[str]:
    entities = kinds[Entity]
    edges = [*kinds[Edge], *kinds[EdgeRow], *(edge for entity in entities for edge in entity.edges)]
    return chain(
        [record.id for kind in (Entity, Stub, Alias, Event, Redirect) for record in kinds[kind]],
        [id for entity in entities for id in entity.same_as],
        [event.entity for event in kinds[Event]],
        [redirect.target for redirect in kinds[Redirect]],
        [edge.head for edge in edges],
        [edge.tail for edge in edges],
    )


def _write(
    step: Step, kinds: dict[type, list[Any]], offered: dict[int, Entity], records: Sequence[SourceRecord]
) -> None:
    profiles, events = ProfileWriter(step), kinds[Event]
    entities = profiles.accept(offered)
    _claims(step, [(entity.id, other) for entity in entities for other in entity.same_as], Reason.identifier)
    redirects = [(redirect.id, redirect.target) for redirect in kinds[Redirect]]
    _claims(step, redirects + [(event.id, event.entity) for event in events], Reason.redirect)
    profiles.write()
    profiles.stubs(kinds[Stub])
    if step.run.refused_ids:
        kinds |= _without_refused(step, records)
    write_edge_rows(step, kinds[EdgeRow])
    upsert_edges(step, kinds[Edge])
    upsert_events(step, events)
    _aliases(step, kinds[Alias])
    _predicates(step.transaction, kinds[Predicate])
    settle(step.transaction, step.unsettled)


def _without_refused(step: Step, records: Sequence[SourceRecord]) -> dict[type, list[Any]]:
    """The edges and aliases of a refused row would go to the entity that has its id."""
    kept: dict[type, list[Any]] = {EdgeRow: [], Alias: []}
    for at, record in enumerate(records):
        if isinstance(record, EdgeRow | Alias) and at not in step.outcome.refused:
            ids = [record.id] if isinstance(record, Alias) else [record.head, record.tail]
            if refused := step.run.refused_ids.intersection(ids):
                step.outcome.refused[at] = f"the row of its entity {min(refused)!r} was refused"
            else:
                kept[type(record)].append(record)
    return kept


def _note_properties(transaction: Transaction, records: Sequence[SourceRecord]) -> None:
    entities = [each for each in records if isinstance(each, Entity)]
    edges = chain((each for each in records if isinstance(each, Edge)), *(each.edges for each in entities))
    of_edges = chain((each.properties for each in edges), (each.details for each in records if type(each) is Event))
    transaction.changes.rebuild |= note_names(transaction.db, "entities", (each.properties for each in entities))
    transaction.changes.rebuild |= note_names(transaction.db, "relations", of_edges)


def _claims(step: Step, pairs: list[tuple[str, str]], reason: Reason) -> None:
    transaction, keys, merged = step.transaction, step.keys, step.keys.merged
    rows = {(keys[id], keys[other]): (id, other) for id, other in pairs if id != other}
    query = f"SELECT source_key, other FROM merges WHERE source_key {{}} AND origin = {step.origin}"
    for stored in transaction.among(query, [key for key, _ in rows if key < keys.first_new]):
        rows.pop(stored, None)
    uses, leaves, end = Counter(chain.from_iterable(rows)), {}, 0 if reason is Reason.redirect else 1
    for row, ids in rows.items():
        leaf, stem = row[end], merged.get(row[1 - end], row[1 - end])
        stands_in = ids[end].startswith(STAND_INS)
        # Most claims tie a new uuid to its company, or say so again. Nothing can contest that, and no row moves.
        if stands_in and leaf >= keys.first_new and uses[leaf] == 1 and not (leaf in merged or leaf in step.unsettled):
            leaves[leaf] = stem
        elif not (stands_in and merged.get(leaf) == stem):
            step.unsettled.update(row)
    transaction.insert_rows("merges", "source_key, other", list(rows), "IGNORE", origin=step.origin, reason=reason)
    transaction.insert_rows("canonical", "entity, canonical", list(leaves.items()))
    merged.update(leaves)


def _aliases(step: Step, aliases: list[Alias]) -> None:
    transaction, keys = step.transaction, step.keys
    transaction.db.executemany(
        f"""INSERT INTO seen_aliases (source_key, origin, alias, count) VALUES (?, {step.origin}, ?, ?)
        ON CONFLICT DO UPDATE SET count = coalesce(count + excluded.count, count, excluded.count)""",
        [(keys[alias.id], alias.alias, alias.count) for alias in aliases],
    )
    rows = [(keys.canonical(alias.id), keys[alias.id], alias.alias) for alias in aliases if alias.count is None]
    insert = f"""INSERT OR IGNORE INTO aliases (entity, source_key, alias, origin, revision)
        VALUES (?, ?, ?, {step.origin}, {transaction.revision})"""
    changed = [row[0] for row in rows if transaction.db.execute(insert, row).rowcount]
    transaction.changes.entities.update(changed)
    step.outcome.counts.update(aliases=len(changed), unchanged=len(rows) - len(changed))


def _predicates(transaction: Transaction, predicates: list[Predicate]) -> None:
    # A label that only repeats the end of an IRI is a makeshift, and replaces none.
    upsert = """INSERT INTO predicates (id, label) VALUES (?, ?) ON CONFLICT DO UPDATE SET label = excluded.label
        WHERE label != excluded.label AND substr(id, -length(excluded.label)) != excluded.label"""
    # A label shows on edges all over the graph.
    if transaction.db.executemany(upsert, [(predicate.id, predicate.label) for predicate in predicates]).rowcount > 0:
        transaction.changes.rebuild = True
