"""Write source records to the store, and only where they differ from what it holds."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any

from newsgraph.core.records import Alias, Edge, Entity, Event, Predicate, Redirect, SourceRecord, Stub
from newsgraph.graph.authors.accounts import AccountWriter
from newsgraph.graph.entities.edges import upsert_edges, upsert_events
from newsgraph.graph.entities.load_state import SEEN_TABLES, Step
from newsgraph.graph.entities.merges import Reason, settle
from newsgraph.graph.entities.profiles import ProfileWriter
from newsgraph.graph.store.database import BULK, Outcome, Store, Transaction
from newsgraph.graph.store.ids import STAND_INS, Keys, canonical_of
from newsgraph.graph.store.tombstones import drop_tombstone


class EntityWriter:
    """One run of `load`. Each batch is one transaction, and `finish` ends the run."""

    def __init__(self, store: Store, *, update: bool = False) -> None:
        self.store, self.update, self.since = store, update, store.revision
        self.changed, self.most_listed = 0, max(BULK, store.key_count // 10)
        for name, definition in SEEN_TABLES.items():
            store.temp_table(name, definition)
        self._accounts = AccountWriter(store)

    def write(
        self, records: Sequence[SourceRecord], origin: str, also: Callable[[Transaction], None] | None = None
    ) -> Outcome:
        """`also` shares the batch's transaction."""
        kinds: dict[type, list[Any]] = defaultdict(list)
        for record in records:
            kinds[type(record)].append(record)
        entities = {at: each for at, each in enumerate(records) if type(each) is Entity} if kinds[Entity] else {}
        with self._transaction() as transaction:
            # To load a removed origin is to start it afresh.
            drop_tombstone(transaction, "origin", origin)
            keys = Keys(transaction, _ids(kinds))
            step = Step(transaction, keys, transaction.origin(origin), origin, self.since, self.update)
            _write(step, kinds, entities)
            step.outcome.counts.update(self._accounts.write(transaction, step.origin, kinds))
            if also:
                also(transaction)
        return step.outcome

    def finish(self) -> Outcome:
        """Write the aliases that have counts. Rows that repeat an alias add up, so only now are the totals known."""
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


def _ids(kinds: dict[type, list[Any]]) -> Iterator[str]:
    entities = kinds[Entity]
    edges = [*kinds[Edge], *(edge for entity in entities for edge in entity.edges)]
    return chain(
        [record.id for kind in (Entity, Stub, Alias, Event, Redirect) for record in kinds[kind]],
        [id for entity in entities for id in entity.same_as],
        [event.entity for event in kinds[Event]],
        [redirect.target for redirect in kinds[Redirect]],
        [edge.head for edge in edges],
        [edge.tail for edge in edges],
    )


def _write(step: Step, kinds: dict[type, list[Any]], offered: dict[int, Entity]) -> None:
    profiles, events = ProfileWriter(step), kinds[Event]
    entities = profiles.accept(offered)
    _claims(step, [(entity.id, other) for entity in entities for other in entity.same_as], Reason.identifier)
    redirects = [(redirect.id, redirect.target) for redirect in kinds[Redirect]]
    _claims(step, redirects + [(event.id, event.entity) for event in events], Reason.redirect)
    profiles.write()
    profiles.stubs(kinds[Stub])
    upsert_edges(step, kinds[Edge])
    upsert_events(step, events)
    _aliases(step, kinds[Alias])
    _predicates(step.transaction, kinds[Predicate])
    settle(step.transaction, step.unsettled)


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
