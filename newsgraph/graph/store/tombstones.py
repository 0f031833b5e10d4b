"""Tombstones, which keep what was removed from coming back, and own its rows in the `removed_` tables."""

from newsgraph.core.errors import BadInput, option
from newsgraph.core.records import content_hash
from newsgraph.graph.store.database import Store, Transaction
from newsgraph.graph.store.ids import CANONICAL_OF_ID, canonical_of
from newsgraph.graph.store.schema import blank_store

# An entity is removed under all its ids.
REMOVED_ENTITIES = f"""SELECT tombstones.key AS tombstone, {canonical_of("ids.key")} AS canonical_key
    FROM tombstones CROSS JOIN ids USING (id) WHERE kind = 'entity'"""
TOMBSTONE_OF_ENTITY = f"SELECT tombstone FROM ({REMOVED_ENTITIES}) WHERE canonical_key = ({CANONICAL_OF_ID})"
TOMBSTONE_OF = "SELECT key FROM tombstones WHERE kind = ? AND id = ?"
LATEST_REOPENED = "SELECT max(key) FROM tombstones WHERE kind = 'reopened' AND id = key || ' ' || ?"
_PURGED = "purged:"


def refuse_removed_origin(store: Store, origin: str) -> None:
    if store.value(TOMBSTONE_OF, "origin", origin):
        raise BadInput(
            f"its origin {origin!r} was removed. `remove` with {option('undo', True)} brings that back, "
            f"and {option('update', True)} loads this all the same"
        )


def reopen_origin(transaction: Transaction, origin: str) -> bool:
    """Whether it was removed. It is in use again, and what went with it can still be brought back."""
    query = "UPDATE tombstones SET kind = 'reopened', id = key || ' ' || id WHERE kind = 'origin' AND id = ?"
    return bool(transaction.db.execute(query, [origin]).rowcount)


def drop_tombstone(transaction: Transaction, tombstone: int) -> None:
    """With the rows that it owns."""
    transaction.db.execute("DELETE FROM tombstones WHERE key = ?", [tombstone])
    with blank_store() as blank:
        for (table,) in blank.execute("SELECT DISTINCT tbl_name FROM sqlite_schema WHERE name GLOB 'removed_*'"):
            transaction.db.execute(f"DELETE FROM {table} WHERE tombstone = ?", [tombstone])


def hashed_url(url: str | None) -> str | None:
    """What is kept of a purged article's URL, which may spell out its headline."""
    return url if not url or url.startswith(_PURGED) else f"{_PURGED}{content_hash(url)}"
