"""Write entities, aliases and edges to the store, and only where they differ from what it holds."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from newsgraph.graph.store import AMONG, Store, Transaction, to_column, to_json
from newsgraph.records import Alias, Edge, Entity, Fact, Predicate, digest

WIKIDATA = "wikidata"
STDIN = "stdin"
BULK = 50_000  # changed entities from which a load logs one "rebuild" instead of their keys

_AUTHORITY = re.compile(r"Q[1-9]\d*$|crunchbase:|urn:|[a-z][a-z0-9+.-]*://")


@dataclass
class Outcome:
    """What became of a batch."""

    counts: Counter[str] = field(default_factory=Counter)
    refused: dict[int, str] = field(default_factory=dict)  # the cause, by position in the batch


class _Held(NamedTuple):
    origin: str
    digest: int
    name: str


class FactWriter:
    """One run of `load`. Each batch is one transaction."""

    def __init__(self, store: Store, *, update: bool = False) -> None:
        self.store = store
        self.update = update
        self.changed = 0
        # The rows of this run, so that two of them cannot take turns overwriting each other.
        store.db.executescript(
            """DROP TABLE IF EXISTS temp.seen;
            CREATE TEMP TABLE seen (entity, origin, alias, value, PRIMARY KEY (entity, origin, alias)) WITHOUT ROWID"""
        )

    def write(self, facts: Sequence[Fact], origin: str) -> Outcome:
        with self.store.write() as transaction:
            # To load a removed origin is to start it afresh.
            forget(transaction, "origin", origin)
            batch = _Batch(transaction, facts, origin, self.update)
            batch.write()
            self.changed += len(transaction.changes.entities)
            transaction.changes.rebuild |= bool(transaction.changes) and self.changed > BULK
        return batch.outcome


REMOVABLE = ("profiles", "aliases", "edges", "articles", "texts", "mentions")


def forget(transaction: Transaction, kind: str, id: str) -> None:
    """Drop a tombstone, if there is one, and the rows that it owns."""
    query = "DELETE FROM tombstones WHERE kind = ? AND id = ? RETURNING key"
    for tombstone in transaction.db.execute(query, [kind, id]).fetchall():
        for table in REMOVABLE:
            transaction.db.execute(f"DELETE FROM removed_{table} WHERE tombstone = ?", tombstone)


class _Batch:
    def __init__(self, transaction: Transaction, facts: Sequence[Fact], origin: str, update: bool) -> None:
        self.transaction, self.db, self.touched = transaction, transaction.db, transaction.changes.entities
        self.facts, self.update = facts, update
        self.origin_name, self.origin = origin, transaction.origin(origin)
        self.edge_values = f"(NULL, {self.origin}, ?, ?, ?, ?, ?, ?, ?, ?)"
        self.keys: dict[str, int] = {}
        self.outcome = Outcome()

    def write(self) -> None:
        self._entities({at: fact for at, fact in enumerate(self.facts) if isinstance(fact, Entity)})
        self._aliases([fact for fact in self.facts if isinstance(fact, Alias)])
        self._table_edges([fact for fact in self.facts if isinstance(fact, Edge)])
        self._predicates([fact for fact in self.facts if isinstance(fact, Predicate)])

    def _register(self, ids: list[str]) -> None:
        """Give each id its key."""
        listed = [to_json([id for id in dict.fromkeys(ids) if id not in self.keys])]
        self.db.execute(
            """INSERT INTO ids (id) SELECT value FROM json_each(?)
            WHERE NOT EXISTS (SELECT 1 FROM ids WHERE ids.id = value)""",
            listed,
        )
        self.keys.update(self.db.execute("SELECT ids.id, ids.key FROM json_each(?) JOIN ids ON ids.id = value", listed))

    def _entities(self, entities: dict[int, Entity]) -> None:
        ids = [entity.id for entity in entities.values()]
        removed = self.transaction.tombstones("entity", ids)
        self._register(ids)
        held: dict[int, list[_Held]] = {}
        for key, *profile in self.db.execute(
            f"""SELECT entity, origins.name, digest, profiles.name FROM profiles JOIN origins ON origins.key = origin
            WHERE entity {AMONG}""",
            [to_json(list(self.keys.values()))],
        ):
            held.setdefault(key, []).append(_Held(*profile))
        accepted: dict[int, tuple[Entity, int]] = {}
        for at, entity in entities.items():
            key, fingerprint = self.keys[entity.id], digest(entity)
            others = held.get(key, [])
            own = next((profile for profile in others if profile.origin == self.origin_name), None)
            if entity.id in removed:
                self.outcome.counts["removed"] += 1
            elif cause := self._clash(entity, key, fingerprint, own, others):
                self.outcome.refused[at] = cause
            elif (own and own.digest == fingerprint) or (key in accepted and accepted[key][1] == fingerprint):
                self.outcome.counts["unchanged"] += 1
            else:
                accepted[key] = entity, fingerprint
                if own:
                    self._retire(key, own.name, entity.name)
        self._profiles(accepted)

    def _clash(self, entity: Entity, key: int, fingerprint: int, own: _Held | None, held: list[_Held]) -> str | None:
        """Why this record may not stand for its id, if it may not."""
        if self.origin_name == WIKIDATA:
            return None
        same = any(profile.digest == fingerprint for profile in held)
        # Two pipes are not one source, although neither has a name.
        entitled = same or self.update or (own and self.origin_name != STDIN) or _AUTHORITY.match(entity.id)
        if held and not entitled:
            return (
                f"the id {entity.id!r} already belongs to {held[0].name!r} from {held[0].origin}. "
                "Keep both with --id-prefix, or replace it with --update"
            )
        (first,) = self.db.execute(
            "INSERT INTO seen VALUES (?, ?, '', ?) ON CONFLICT DO UPDATE SET value = value RETURNING value",
            [key, self.origin, fingerprint],
        ).fetchone()
        if first != fingerprint:
            return f"an earlier row has the id {entity.id!r} too. Give each entity one row, or use --id-prefix"
        return None

    def _retire(self, key: int, old_name: str, name: str) -> None:
        """Make way for a newer record of the entity."""
        if old_name != name:
            self.db.execute("INSERT OR IGNORE INTO aliases VALUES (?, ?, ?, NULL)", [key, self.origin, old_name])
        for end in ("head", "tail"):
            query = f"DELETE FROM edges WHERE {end} = ?1 AND stated_by = ?1 AND origin = ?2 RETURNING head, tail"
            for ends in self.db.execute(query, [key, self.origin]).fetchall():
                self.touched.update(ends)

    def _profiles(self, entities: dict[int, tuple[Entity, int]]) -> None:
        profiles = [
            (
                key,
                fingerprint,
                entity.name,
                entity.type,
                entity.popularity,
                entity.description,
                to_column(entity.aliases),
                to_column(entity.demonyms),
                to_column(entity.properties),
            )
            for key, (entity, fingerprint) in sorted(entities.items())
        ]
        values = f"(?, {self.origin}, {self.transaction.revision}, ?, ?, ?, ?, ?, ?, ?, ?)"
        self.transaction.insert("REPLACE INTO profiles", values, profiles)
        self.touched.update(entities)
        self.outcome.counts["entities"] += len(entities)
        rows = self._edge_rows([(edge, key) for key, (entity, _) in entities.items() for edge in entity.edges])
        self.transaction.insert("INSERT INTO edges", self.edge_values, rows)
        self.touched.update([row[0] for row in rows], [row[2] for row in rows])
        self.outcome.counts["edges"] += len(rows)

    def _edge_rows(self, edges: Sequence[tuple[Edge, int | None]]) -> list[tuple[Any, ...]]:
        self._register([edge.head for edge, _ in edges] + [edge.tail for edge, _ in edges])
        keys = self.keys
        return [
            (keys[e.head], e.type, keys[e.tail], e.statement, e.status, e.predicate, by, to_column(e.properties))
            for e, by in edges
        ]

    def _table_edges(self, edges: list[Edge]) -> None:
        upsert = f"""INSERT INTO edges VALUES {self.edge_values} ON CONFLICT DO UPDATE
            SET (status, predicate, properties) = (excluded.status, excluded.predicate, excluded.properties)
            WHERE (status, predicate, properties) IS NOT (excluded.status, excluded.predicate, excluded.properties)"""
        # Of two rows for one edge the later counts, on a second load as on the first.
        rows = {row[:4]: row for row in self._edge_rows([(edge, None) for edge in edges])}
        changed = [row for row in rows.values() if self.db.execute(upsert, row).rowcount]
        self.touched.update([row[0] for row in changed], [row[2] for row in changed])
        self.outcome.counts.update(edges=len(changed), unchanged=len(edges) - len(changed))

    def _aliases(self, aliases: list[Alias]) -> None:
        self._register([alias.id for alias in aliases])
        # Rows that repeat an alias add up their counts.
        add = """INSERT INTO seen VALUES (?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET value = coalesce(value + excluded.value, value, excluded.value) RETURNING value"""
        totals = {}
        for alias in aliases:
            row = self.keys[alias.id], self.origin, alias.alias
            (totals[row],) = self.db.execute(add, [*row, alias.count]).fetchone()
        upsert = """INSERT INTO aliases VALUES (?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET count = excluded.count WHERE count IS NOT excluded.count"""
        changed = [row[0] for row, count in totals.items() if self.db.execute(upsert, [*row, count]).rowcount]
        self.touched.update(changed)
        self.outcome.counts.update(aliases=len(changed), unchanged=len(aliases) - len(changed))

    def _predicates(self, predicates: list[Predicate]) -> None:
        upsert = """INSERT INTO predicates VALUES (?, ?)
            ON CONFLICT DO UPDATE SET label = excluded.label WHERE label != excluded.label"""
        # A label shows on edges all over the graph.
        if self.db.executemany(upsert, [(predicate.id, predicate.label) for predicate in predicates]).rowcount > 0:
            self.transaction.changes.rebuild = True
