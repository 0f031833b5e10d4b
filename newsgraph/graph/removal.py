"""Take an article, an entity or a whole origin out of the graph, and put it back.

Removed rows move to the `removed_` tables under a tombstone. What refers to a removed entity (aliases, edges,
mentions) stays where it is, unseen, as it does for an entity that has not arrived yet.
"""

from typing import Literal

from newsgraph.errors import NotFound
from newsgraph.graph.facts import BULK, REMOVABLE, forget
from newsgraph.graph.store import Store, Transaction

Kind = Literal["article", "entity", "origin"]

_KEY: dict[Kind, str] = {
    "article": "SELECT key FROM articles WHERE id = ?",
    "entity": "SELECT key FROM ids WHERE id = ?",
    "origin": "SELECT key FROM origins WHERE name = ?",
}
_OF_ORIGIN = "article IN (SELECT key FROM articles WHERE origin = :key)"
_ROWS: dict[Kind, dict[str, str]] = {
    "article": {"mentions": "article = :key", "texts": "article = :key", "articles": "key = :key"},
    "entity": {"profiles": "entity = :key"},
    "origin": {
        "mentions": _OF_ORIGIN,
        "texts": _OF_ORIGIN,
        **dict.fromkeys(["articles", "profiles", "aliases", "edges"], "origin = :key"),
    },
}
_SHOWN = {"profiles": "entities", "aliases": "aliases", "edges": "edges", "articles": "articles"}


def remove(store: Store, kind: Kind, id: str) -> dict[str, int]:
    """Returns how many entities, aliases, edges and articles went."""
    with store.write() as transaction:
        db = transaction.db
        if transaction.tombstones(kind, [id]):
            raise NotFound(f"the {kind} {id!r} is removed already. --undo brings it back")
        where = {
            "key": store.value(_KEY[kind], id),
            "tombstone": store.value("INSERT INTO tombstones (kind, id) VALUES (?, ?) RETURNING key", kind, id),
        }
        moved = {}
        for table, condition in _ROWS[kind].items():
            db.execute(f"INSERT INTO removed_{table} SELECT :tombstone, * FROM {table} WHERE {condition}", where)
            moved[table] = db.execute(f"DELETE FROM {table} WHERE {condition}", where).rowcount
        if not any(moved.values()):
            hint = ". `stats` lists the origins" if kind == "origin" else ""
            raise NotFound(f"there is no {kind} {id!r}{hint}")
        _note(transaction, where["tombstone"])
    return _summary(moved)


def restore(store: Store, kind: Kind, id: str) -> dict[str, int]:
    """Undo a removal. What was removed separately, before or since, stays removed."""
    with store.write() as transaction:
        db = transaction.db
        tombstone = store.value("SELECT key FROM tombstones WHERE kind = ? AND id = ?", kind, id)
        if tombstone is None:
            raise NotFound(f"the {kind} {id!r} is not removed, so there is nothing to undo")
        _leave_behind(transaction, tombstone)
        _note(transaction, tombstone)
        moved = {}
        for table in REMOVABLE:
            columns = ", ".join(name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", [table]))
            query = f"INSERT INTO {table} SELECT {columns} FROM removed_{table} WHERE tombstone = ?"
            moved[table] = db.execute(query, [tombstone]).rowcount
        forget(transaction, kind, id)
    return _summary(moved)


def _leave_behind(transaction: Transaction, tombstone: int) -> None:
    """Set aside the rows that must not come back with their tombstone."""
    db = transaction.db
    # A row whose entity or origin has a tombstone of its own passes to that.
    for kind, owner in (
        ("entity", "(SELECT id FROM ids WHERE key = entity)"),
        ("origin", "(SELECT name FROM origins WHERE key = origin)"),
    ):
        heir = f"(SELECT key FROM tombstones WHERE kind = '{kind}' AND id = {owner} AND key != ?1)"
        db.execute(f"UPDATE removed_profiles SET tombstone = {heir} WHERE tombstone = ?1 AND {heir}", [tombstone])
    # An article whose id another has taken meanwhile gives way to it.
    taken = """DELETE FROM removed_articles WHERE tombstone = ?1 AND (id IN (SELECT id FROM articles)
        OR id IN (SELECT id FROM tombstones WHERE kind = 'article' AND key != ?1))"""
    if db.execute(taken, [tombstone]).rowcount:
        for table in ("texts", "mentions"):
            db.execute(f"DELETE FROM removed_{table} WHERE article NOT IN (SELECT key FROM removed_articles)")


def _note(transaction: Transaction, tombstone: int) -> None:
    def keys(table: str, column: str) -> list[int]:
        query = f"SELECT DISTINCT {column} FROM removed_{table} WHERE tombstone = ?"
        return [key for (key,) in transaction.db.execute(query, [tombstone])]

    changes = transaction.changes
    changes.articles.update(keys("articles", "key"))
    changes.entities.update(
        keys("profiles", "entity"), keys("aliases", "entity"), keys("edges", "head"), keys("edges", "tail")
    )
    changes.rebuild = len(changes.entities) > BULK


def _summary(moved: dict[str, int]) -> dict[str, int]:
    return {shown: moved[table] for table, shown in _SHOWN.items() if moved.get(table)}
