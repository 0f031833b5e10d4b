"""`load --replace`: delete what an origin used to say, and did not say in this run."""

from typing import Any

from newsgraph.core.errors import option
from newsgraph.graph.authors.accounts import ACCOUNT_TABLES, UNSTATED, settle_all
from newsgraph.graph.entities.edges import retire_edges
from newsgraph.graph.entities.merges import settle
from newsgraph.graph.entities.profiles import ADD_FORMER_NAME
from newsgraph.graph.store.database import Store, Transaction
from newsgraph.graph.store.ids import canonical_of

MOST = 0.1  # of an origin's entities, edges or aliases that go without `force`

_STALE = {
    "profiles": """revision <= :since AND NOT EXISTS (SELECT 1 FROM seen_profiles AS seen
        WHERE (seen.source_key, seen.origin, seen.part) = (profiles.source_key, profiles.origin, profiles.part))""",
    "edges": "revision <= :since AND key NOT IN seen_edges",
    "aliases": """revision <= :since AND NOT EXISTS (SELECT 1 FROM seen_aliases AS seen
        WHERE (seen.source_key, seen.origin, seen.alias) = (aliases.source_key, aliases.origin, aliases.alias))""",
    "source_events": "revision <= :since AND source_key NOT IN seen_events",
}


def delete_stale(store: Store, origin: str, since: int, *, force: bool) -> tuple[dict[str, int], str | None]:
    """What went, or would have, and why it did not if it did not."""
    with store.write() as transaction:
        where = {"origin": transaction.origin(origin), "since": since}
        counts, excess = {}, None
        for table, stale in (_STALE | dict.fromkeys(ACCOUNT_TABLES, UNSTATED)).items():
            shown, rows = ACCOUNT_TABLES.get(table, table), f"{stale} AS stale FROM {table} WHERE origin = :origin"
            if table == "source_events":
                shown = "events"
            elif table == "profiles":  # one that has a record left, perhaps under a new permalink, does not go
                shown, rows = "entities", f"min({stale}) AS stale FROM profiles WHERE origin = :origin GROUP BY entity"
            total, going = store.db.execute(f"SELECT count(*), total(stale) FROM (SELECT {rows})", where).fetchone()
            if going:
                counts[shown] = int(going)
            if going > MOST * total and not force and not excess:
                remedy = f"If that is right, add {option('force', True)}"
                excess = f"{going:,.0f} of its {total:,} {shown} is more than a tenth. {remedy}"
        if not excess:
            _delete(transaction, where)
            if not counts.keys().isdisjoint(ACCOUNT_TABLES.values()):
                for table in ACCOUNT_TABLES:
                    transaction.db.execute(f"DELETE FROM {table} WHERE origin = :origin AND {UNSTATED}", where)
                settle_all(transaction)
    return counts, excess


def _delete(transaction: Transaction, where: dict[str, int]) -> None:
    db, changed = transaction.db, transaction.changes.entities

    def deleted(table: str, columns: str) -> list[Any]:
        query = f"DELETE FROM {table} WHERE origin = :origin AND {_STALE[table]} RETURNING {columns}"
        return db.execute(query, where).fetchall()

    profiles = deleted("profiles", "entity, source_key, part, name")
    changed.update(*deleted("edges", "head, tail"), *deleted("aliases", "entity"))
    changed.update(*deleted("source_events", canonical_of("source_events.source_key")))
    for entity, key, part, name in profiles:
        changed.add(entity)
        record = entity, key, where["origin"]
        if db.execute("SELECT 1 FROM profiles WHERE entity = ? AND origin = ?", [entity, where["origin"]]).fetchone():
            db.execute(ADD_FORMER_NAME, [*record, name])
        if not part:
            retire_edges(transaction, *record)
    settle(transaction, [key for _, key, _, _ in profiles])
