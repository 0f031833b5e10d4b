"""Tombstones, which keep what was removed from coming back, and own its rows in the `removed_` tables."""

from newsgraph.core.records import content_hash
from newsgraph.graph.store.database import Transaction
from newsgraph.graph.store.ids import CANONICAL_OF_ID, canonical_of
from newsgraph.graph.store.schema import blank_store

# An entity is removed under all its ids.
REMOVED_ENTITIES = f"""SELECT tombstones.key AS tombstone, {canonical_of("ids.key")} AS canonical_key
    FROM tombstones CROSS JOIN ids USING (id) WHERE kind = 'entity'"""
TOMBSTONE_OF_ENTITY = f"SELECT tombstone FROM ({REMOVED_ENTITIES}) WHERE canonical_key = ({CANONICAL_OF_ID})"
TOMBSTONE_OF = "SELECT key FROM tombstones WHERE kind = ? AND id = ?"
_PURGED = "purged:"


def drop_tombstone(transaction: Transaction, kind: str, id: str) -> None:
    """If there is one, and with the rows that it owns."""
    query = "DELETE FROM tombstones WHERE kind = ? AND id = ? RETURNING key"
    for tombstone in transaction.db.execute(query, [kind, id]).fetchall():
        with blank_store() as blank:
            for (table,) in blank.execute("SELECT DISTINCT tbl_name FROM sqlite_schema WHERE name GLOB 'removed_*'"):
                transaction.db.execute(f"DELETE FROM {table} WHERE tombstone = ?", tombstone)


def hashed_url(url: str | None) -> str | None:
    """What is kept of a purged article's URL, which may spell out its headline."""
    return url if not url or url.startswith(_PURGED) else f"{_PURGED}{content_hash(url)}"
