"""Take an article, an entity or a whole origin out of the graph, and put it back.

Removed rows move to the `removed_` tables under a tombstone. What refers to a removed entity (aliases, edges,
mentions) stays where it is, unseen, as it does for an entity that has not arrived yet.
"""

from typing import Literal

from newsgraph.core.errors import BadInput, NotFound, option
from newsgraph.graph.annotations.writer import ANNOTATION_TABLES
from newsgraph.graph.articles import hooks
from newsgraph.graph.authors.accounts import ACCOUNT_TABLES, settle_removal
from newsgraph.graph.decisions.stored import REVIEW
from newsgraph.graph.entities.identity import profiles_of, share_a_name
from newsgraph.graph.entities.merges import settle
from newsgraph.graph.facts import edge_decisions
from newsgraph.graph.facts.statements import EXTRACTED
from newsgraph.graph.maintenance.denormalized import RESOLVED, resolved
from newsgraph.graph.provisional.resolution import after_removal
from newsgraph.graph.store.database import Store, Transaction
from newsgraph.graph.store.ids import CANONICAL_OF_ID, PROVISIONAL, authority, canonical_of
from newsgraph.graph.store.tombstones import (
    LATEST_REOPENED,
    REMOVED_ENTITIES,
    TOMBSTONE_OF,
    TOMBSTONE_OF_ENTITY,
    drop_tombstone,
    reopen_origin,
)
from newsgraph.graph.store.versions import keep_versions, new_run, stored_article

Kind = Literal["article", "entity", "origin"]

KEY_OF: dict[Kind, str] = {
    "article": "SELECT key FROM articles WHERE id = ?",
    "entity": CANONICAL_OF_ID,
    "origin": "SELECT key FROM origins WHERE name = ?",
}
OF_ARTICLES = (*ANNOTATION_TABLES, "texts", "picture_tags")
OF_ORIGINS = ("profiles", "aliases", "edges", "source_events", "merges", "reads", *ACCOUNT_TABLES)
_OF_ORIGIN = "article IN (SELECT key FROM articles WHERE origin = :key)"
_ROWS: dict[Kind, dict[str, str]] = {
    "article": dict.fromkeys(OF_ARTICLES, "article = :key") | {"articles": "key = :key"},
    "entity": {"profiles": "entity = :key"},
    "origin": dict.fromkeys(OF_ARTICLES, _OF_ORIGIN) | dict.fromkeys(["articles", *OF_ORIGINS], "origin = :key"),
}
_SHOWN = (
    {"profiles": "entities"} | {table: table for table in ("aliases", "edges", "articles", "reads")} | ACCOUNT_TABLES
)


def remove(store: Store, kind: Kind, id: str) -> dict[str, int]:
    """Returns how many entities, aliases, edges and articles went."""
    with store.write() as transaction:
        return take_out(store, transaction, kind, id)


def take_out(store: Store, transaction: Transaction, kind: Kind, id: str) -> dict[str, int]:
    db = transaction.db
    if is_removed(store, kind, id):
        raise NotFound(f"the {kind} {id!r} is removed already. {option('undo', True)} brings it back")
    if (kind, id) == ("origin", PROVISIONAL):
        raise BadInput(
            f"provisional entities follow the articles. {option('on', False, flag='`provisional --off`')} ends them"
        )
    if kind == "origin":
        reopen_origin(transaction, id)
    where = {
        "key": store.value(KEY_OF[kind], id),
        "tombstone": store.value("INSERT INTO tombstones (kind, id) VALUES (?, ?) RETURNING key", kind, id),
    }
    if articles := _ROWS[kind].get("articles"):
        going = db.execute(f"SELECT key FROM articles WHERE {articles}", where)
        hooks.before_delete(transaction, [key for (key,) in going])
    moved = {}
    for table, condition in _ROWS[kind].items():
        copied = f"SELECT :tombstone, {_columns(store, table)} FROM {table} WHERE {condition}"
        db.execute(f"INSERT INTO removed_{table} (tombstone, {_columns(store, table)}) {copied}", where)
        moved[table] = db.execute(f"DELETE FROM {table} WHERE {condition}", where).rowcount
    summary = _summary(transaction, where["tombstone"])
    if not any(moved.values()) and not summary:
        hint = ". `stats` lists the origins" if kind == "origin" else ""
        raise NotFound(f"there is no {kind} {id!r}{hint}")
    if kind == "origin":  # or a stopped load of it would go on after what is now gone
        db.execute("DELETE FROM bookmarks")
    _note(transaction, where["tombstone"], kind)
    if (kind, id) == ("origin", REVIEW):  # its edges count as accepted no more
        edge_decisions.rebuild(store, transaction)
    return summary


def restore(store: Store, kind: Kind, id: str) -> dict[str, int]:
    """Undo a removal. What was removed separately, before or since, stays removed."""
    with store.write() as transaction:
        db = transaction.db
        tombstone = _tombstone_of(store, kind, id) or (store.value(LATEST_REOPENED, id) if kind == "origin" else None)
        if tombstone is None:
            raise NotFound(f"the {kind} {id!r} is not removed, so there is nothing to undo")
        for table in RESOLVED:  # merges may have changed meanwhile
            keys = ", ".join(f"{name} = {due}" for name, due in resolved(table, "removed_").items())
            db.execute(f"UPDATE removed_{table} SET {keys} WHERE tombstone = ?", [tombstone])
        _leave_behind(transaction, tombstone)
        _give_way(transaction, tombstone)
        for table in _ROWS["origin"]:
            copied = f"SELECT {_columns(store, table)} FROM removed_{table} WHERE tombstone = ?"
            db.execute(f"INSERT OR IGNORE INTO {table} ({_columns(store, table)}) {copied}", [tombstone])
        summary = _summary(transaction, tombstone)
        hooks.after_write(transaction, store.column("SELECT key FROM removed_articles WHERE tombstone = ?", tombstone))
        _note(transaction, tombstone, kind)
        if kind == "entity":
            db.execute(f"DELETE FROM purged_hashes WHERE {canonical_of('source_key')} = ({CANONICAL_OF_ID})", [id])
        drop_tombstone(transaction, tombstone)
        if (kind, id) == ("origin", REVIEW):  # edges may have been decided anew meanwhile
            edge_decisions.rebuild(store, transaction)
    return summary


def is_removed(store: Store, kind: Kind, id: str) -> bool:
    """An origin is not, if it has had new articles since."""
    query = f"SELECT 1 FROM articles WHERE origin = ({KEY_OF['origin']})"
    return bool(_tombstone_of(store, kind, id)) and not (kind == "origin" and store.value(query, id))


def _tombstone_of(store: Store, kind: Kind, id: str) -> int | None:
    key: int | None = store.value(TOMBSTONE_OF_ENTITY, id) if kind == "entity" else store.value(TOMBSTONE_OF, kind, id)
    return key


def _columns(store: Store, table: str) -> str:
    return ", ".join(store.column("SELECT name FROM pragma_table_info(?)", table))


def _leave_behind(transaction: Transaction, tombstone: int) -> None:
    """Hold back the rows that must not come back with their tombstone."""
    db = transaction.db
    # A row whose entity or origin has a tombstone of its own passes to that.
    for heir in (
        f"(SELECT tombstone FROM ({REMOVED_ENTITIES}) WHERE canonical_key = entity AND tombstone != ?1)",
        """(SELECT tombstones.key FROM tombstones JOIN origins ON id = origins.name
        WHERE kind = 'origin' AND origins.key = origin AND tombstones.key != ?1)""",
    ):
        db.execute(f"UPDATE removed_profiles SET tombstone = {heir} WHERE tombstone = ?1 AND {heir}", [tombstone])
    purged = "DELETE FROM removed_articles WHERE tombstone = ? AND key NOT IN (SELECT article FROM removed_texts)"
    db.execute(purged, [tombstone])


def _give_way(transaction: Transaction, tombstone: int) -> None:
    """What has come since under the same id stays, and the removed one becomes an earlier version of it."""
    db, run = transaction.db, new_run()
    taken = db.execute(
        """SELECT gone.key, later.key, gone.content_hash != later.content_hash FROM removed_articles AS gone
        CROSS JOIN (
            SELECT key, id, content_hash FROM articles UNION ALL SELECT key, id, content_hash FROM removed_articles
            WHERE tombstone IN (SELECT key FROM tombstones WHERE kind = 'article' AND key != ?1)
        ) AS later USING (id) WHERE tombstone = ?1""",
        [tombstone],
    ).fetchall()
    articles = [(later, *stored_article(transaction, key, "removed_")) for key, later, differs in taken if differs]
    keep_versions(transaction, "article", run, articles)
    query = "UPDATE OR REPLACE versions SET subject = ? WHERE kind = 'article' AND subject = ?"
    db.executemany(query, [(later, key) for key, later, _ in taken])
    for table, column in (dict.fromkeys(OF_ARTICLES, "article") | {"articles": "key"}).items() if taken else ():
        transaction.among(f"DELETE FROM removed_{table} WHERE {column} {{}}", [key for key, *_ in taken])

    query = """SELECT DISTINCT source_key, origin FROM removed_profiles AS gone WHERE tombstone = ?
        AND EXISTS (SELECT 1 FROM profiles WHERE (entity, source_key) = (gone.entity, gone.source_key))"""
    shared = db.execute(query, [tombstone]).fetchall()
    keys = {key for key, _ in shared}
    present, gone, restated = profiles_of(transaction, keys), profiles_of(transaction, keys, removed=True), []
    for key, origin in shared:
        old, new = next(each for each in gone[key] if each.origin == origin), present[key]
        if own := [each for each in new if each.origin == origin]:
            restated.append(key)
            if own[0].content_hash != old.content_hash:
                keep_versions(transaction, "entity", run, [(key, origin, old.entity)])
        elif not authority(old.entity.id) and not any(share_a_name(old.entity, each.entity) for each in new):
            raise BadInput(
                f"the id {old.entity.id!r} of {old.entity.name!r} now belongs to {new[0].entity.name!r}. "
                f"Remove the origin of that first, and load it with {option('id_prefix')}"
            )
    transaction.among(f"DELETE FROM removed_edges WHERE tombstone = {tombstone} AND stated_by {{}}", restated)


def _note(transaction: Transaction, tombstone: int, kind: Kind) -> None:
    def keys(table: str, column: str) -> list[int]:
        query = f"SELECT DISTINCT {column} FROM removed_{table} WHERE tombstone = ?"
        return [key for (key,) in transaction.db.execute(query, [tombstone])]

    changes = transaction.changes
    hooks.follow_entities(transaction)
    changes.events.update(_hidden_events(transaction, tombstone))
    changes.extracted.update(_hidden_edges(transaction, tombstone))
    changes.articles.update(keys("articles", "key"))
    changes.entities.update(keys("profiles", "entity"), keys("aliases", "entity"))
    changes.entities.update(keys("edges", "head"), keys("edges", "tail"))
    if kind == "entity":  # while it is removed, no provisional entity has its names
        after_removal(transaction, tombstone)
    if kind == "origin":
        changes.entities.update(keys("source_events", canonical_of("source_key")))
        settle(transaction, keys("profiles", "source_key") + keys("merges", "source_key") + keys("merges", "other"))
        settle_removal(transaction, tombstone)


def _summary(transaction: Transaction, tombstone: int) -> dict[str, int]:
    counts = {}
    for table, shown in _SHOWN.items():
        query = f"SELECT count({'DISTINCT entity' if table == 'profiles' else '*'}) FROM removed_{table}"
        (counts[shown],) = transaction.db.execute(f"{query} WHERE tombstone = ?", [tombstone]).fetchone()
    counts["edges"] += len(_hidden_edges(transaction, tombstone))
    counts["events"] = len(_hidden_events(transaction, tombstone))
    return {shown: count for shown, count in counts.items() if count}


def _hidden_edges(transaction: Transaction, tombstone: int) -> list[tuple[int, int]]:
    """Extracted edges follow their articles, so the tombstone of their origin owns no rows. It only hides them."""
    query = """SELECT head, tail FROM tombstones CROSS JOIN extracted
        WHERE tombstones.key = ? AND kind = 'origin' AND id = ? AND accepted IS NOT 0 AND withheld IS NULL"""
    return transaction.db.execute(query, [tombstone, EXTRACTED]).fetchall()


def _hidden_events(transaction: Transaction, tombstone: int) -> list[str]:
    query = """SELECT events.id FROM tombstones CROSS JOIN events
        WHERE tombstones.key = ? AND kind = 'origin' AND tombstones.id = ? AND accepted IS NOT 0"""
    return [id for (id,) in transaction.db.execute(query, [tombstone, EXTRACTED])]
