"""Remove something for good, so that no file of the database holds its text."""

import time
from dataclasses import dataclass, field
from pathlib import Path

from newsgraph.core.errors import BadInput, NewsgraphError, NotFound, option
from newsgraph.core.records import Json
from newsgraph.graph.annotations.writer import EFFORT
from newsgraph.graph.authors.accounts import accounts_named
from newsgraph.graph.decisions.stored import Decision, OnAlias, OnEdge, OnEvent, OnName, entries
from newsgraph.graph.entities.identity import hashes_of, profiles_of
from newsgraph.graph.events.decisions import apply_decisions
from newsgraph.graph.facts.edges import reaggregate
from newsgraph.graph.facts.statements import EXTRACTED
from newsgraph.graph.maintenance.remove import KEY_OF, OF_ARTICLES, OF_ORIGINS, Kind, is_removed, take_out
from newsgraph.graph.maintenance.replaced import OF_ENTITY
from newsgraph.graph.provisional.writer import forget_unused
from newsgraph.graph.search import fulltext
from newsgraph.graph.store import fingerprints
from newsgraph.graph.store.backups import BACKUPS
from newsgraph.graph.store.database import AMONG, Store, Transaction, patiently, to_json
from newsgraph.graph.store.disk_full import room_in
from newsgraph.graph.store.generations import discard
from newsgraph.graph.store.ids import CANONICAL_OF_ID, canonical_of
from newsgraph.graph.store.tombstones import hashed_url

PATIENCE = 60  # seconds for which readers of an earlier revision are waited for

_OF_ENTITY = {table: ["source_key"] for table in ("profiles", "aliases", "source_events")}
_OF_ENTITY["edges"] = ["source_head", "source_tail"]
_SOURCE_KEYS = "SELECT :key UNION SELECT entity FROM canonical WHERE canonical = :key"
_ARTICLES: dict[Kind, str] = {"article": "id = :id", "origin": "origin = :key", "entity": "0"}
_LOADED_ROWS: dict[Kind, dict[str, str]] = {
    "article": {},
    "origin": {f"removed_{table}": "origin = :key" for table in OF_ORIGINS},
    # What refers to a removed entity only waits unseen, or has been removed with its own origin.
    "entity": {
        prefix + table: " OR ".join(f"{own} IN ({_SOURCE_KEYS})" for own in columns)
        for table, columns in _OF_ENTITY.items()
        for prefix in ("", "removed_")
    },
}
_COPIES = """SELECT id, title, url, source, published, {removed} AS removed FROM {table}
    WHERE story IN (SELECT story FROM removed_articles WHERE key IN going) AND key NOT IN going
    AND key IN (SELECT article FROM {texts})""".replace("going", "(SELECT value FROM json_each(?1))")
_KEPT_AS_THEY_ARE = (BACKUPS, "rejects", "models", "vectors")


@dataclass
class PurgeReport:
    removed: dict[str, int]  # as `remove` counts. Empty if it was removed before
    copies: list[Json]  # the other articles of the same stories
    untouched: list[Path] = field(default_factory=list)  # folders of the database that may hold some of its words


def purge(store: Store, kind: Kind, id: str) -> PurgeReport:
    """It may have been removed or purged already, so a purge that was cut short is finished by the next."""
    if (kind, id) == ("origin", EXTRACTED):
        remedy = f"Purge those, or remove this origin without {option('purge')}"
        raise BadInput(f"extracted edges only quote their articles. {remedy}")
    with store.write() as transaction:
        where = {"id": id, "key": store.value(KEY_OF[kind], id)}
        removed = _removed(store, transaction, kind, id)
        query = f"SELECT key FROM removed_articles WHERE {_ARTICLES[kind]}"
        articles = [key for (key,) in transaction.db.execute(query, where)]
        report = PurgeReport(removed, _copies(store, articles))
        _erase_versions(transaction, kind, where, articles)
        _erase_articles(store, transaction, articles)
        _erase_loaded(store, transaction, kind, where)
        transaction.finish()
        forget_unused(transaction)
        fulltext.erase(transaction)
    report.untouched = [path for name in _KEPT_AS_THEY_ARE if (path := store.folder / name).exists()]
    return report


def scrub(store: Store, kind: Kind) -> None:
    """Deleted rows linger in free space, in the write-ahead log and in derived files. Write all of those anew."""
    rewrite(store)
    for derived in ("cypher",) if kind == "article" else ("cypher", "index"):
        discard(store, derived, PATIENCE)


def rewrite(store: Store) -> None:
    """The store's file and its log."""
    store.clear_rehearsals()
    with store.lock("gate"), room_in(store.folder):
        patiently(store.db, "VACUUM")
    deadline = time.monotonic() + PATIENCE
    while store.value("PRAGMA wal_checkpoint(TRUNCATE)"):
        if time.monotonic() > deadline:
            raise NewsgraphError(
                "it is removed, but another process still reads an earlier revision, which keeps the text on disk. "
                "When that has ended, run this command again"
            )
        time.sleep(0.1)


def _removed(store: Store, transaction: Transaction, kind: Kind, id: str) -> dict[str, int]:
    if is_removed(store, kind, id):
        return {}
    try:
        return take_out(store, transaction, kind, id)
    except NotFound:
        # It may have gone with another: an article with its origin, or an origin article by article.
        held = {
            "article": "SELECT 1 FROM removed_articles WHERE id = ?",
            "entity": f"""SELECT 1 FROM (SELECT source_key FROM removed_profiles
                UNION ALL SELECT subject FROM versions WHERE kind = 'entity')
                WHERE {canonical_of("source_key")} = ({CANONICAL_OF_ID})""",
            "origin": KEY_OF["origin"],
        }
        if not store.value(held[kind], id):
            raise
        return {}


def _copies(store: Store, articles: list[int]) -> list[Json]:
    """A copy that is only removed keeps its text too."""
    live = _COPIES.format(removed=0, table="articles", texts="texts")
    removed = _COPIES.format(removed=1, table="removed_articles", texts="removed_texts")
    rows = store.rows(f"{live} UNION ALL {removed} ORDER BY published, id", to_json(articles))
    return [row | {"removed": bool(row["removed"])} for row in rows]


def _erase_versions(transaction: Transaction, kind: Kind, where: Json, articles: list[int]) -> None:
    transaction.among("DELETE FROM versions WHERE kind = 'article' AND subject {}", articles)
    if kind == "entity":
        transaction.db.execute(f"DELETE FROM versions WHERE {OF_ENTITY}", {"entity": where["id"]})
    elif kind == "origin":
        transaction.db.execute("DELETE FROM versions WHERE origin = :key", where)


def _erase_articles(store: Store, transaction: Transaction, articles: list[int]) -> None:
    among = transaction.among
    query = "SELECT key, title, text FROM removed_articles CROSS JOIN removed_texts ON article = key WHERE key {}"
    for key, title, text in among(query, articles):
        fingerprints.add(transaction.db, key, [fingerprints.of_text(title, text)])
        # Which tells it from one that was purged in format 1, and left no fingerprints.
        transaction.db.execute(f"UPDATE removed_articles SET effort = {EFFORT} WHERE key = ?", [key])
    query = """SELECT DISTINCT substr(iif(field, text, title), start + 1, end - start), name_key FROM removed_mentions
        CROSS JOIN removed_articles ON key = article CROSS JOIN removed_texts USING (article) WHERE article {}"""
    names = dict(among(query, articles))
    for table in OF_ARTICLES:
        among(f"DELETE FROM removed_{table} WHERE article {{}}", articles)
    among("DELETE FROM decisions WHERE article IN (SELECT id FROM removed_articles WHERE key {})", articles)
    # A stub stays, by which a later version of the article is known, and a copy of the graph deletes its node.
    query = """SELECT key, url, coalesce(
        (SELECT key FROM tombstones WHERE kind = 'article' AND id = removed_articles.id), tombstone
    ) FROM removed_articles WHERE key {}"""
    transaction.db.executemany(
        """UPDATE removed_articles SET url = ?, tombstone = ?,
        title = NULL, published = NULL, author = NULL, source = NULL, properties = NULL WHERE key = ?""",
        [(hashed_url(url), tombstone, key) for key, url, tombstone in among(query, articles).fetchall()],
    )
    transaction.db.execute(
        """DELETE FROM spellings WHERE NOT EXISTS (SELECT 1 FROM mentions WHERE name_key = spellings.name_key)
        AND name_key NOT IN (SELECT name_key FROM removed_mentions)"""
    )
    among("DELETE FROM decisions WHERE key {}", _dismissals(store, names))


def _dismissals(store: Store, names: dict[str, int]) -> list[int]:
    """The decisions that dismiss one of these names, given with their keys, unless another article has it."""
    kept = set(store.column(f"SELECT name_key FROM spellings WHERE name_key {AMONG}", to_json(list(names.values()))))
    gone = {name for name, key in names.items() if key not in kept}
    return [
        entry.number
        for entry in entries(store, "kind = 'name'")
        if isinstance(name := entry.decision, OnName) and not name.holds and not gone.isdisjoint(name.spellings)
    ]


def _erase_loaded(store: Store, transaction: Transaction, kind: Kind, where: Json) -> None:
    if kind == "entity":
        keys = [key for (key,) in transaction.db.execute(_SOURCE_KEYS, where)]
        profiles = profiles_of(transaction, keys, removed=True)
        hashes = [(key, hashed) for key in profiles for each in profiles[key] for hashed in hashes_of(each.entity)]
        transaction.insert_rows("purged_hashes", "source_key, hash", hashes, "IGNORE")
    for table, condition in _LOADED_ROWS[kind].items():
        transaction.db.execute(f"DELETE FROM {table} WHERE {condition}", where)
    if kind == "origin":
        named = accounts_named("removed_")
        transaction.db.execute(f"DELETE FROM accounts WHERE author IS NULL AND key NOT IN ({named})")
    if kind == "entity":
        key = where["key"]
        transaction.db.execute("DELETE FROM blocked_aliases WHERE entity = ?", [key])
        about = [each.number for each in entries(store) if _is_about(store, each.decision, key)]
        transaction.among("DELETE FROM decisions WHERE key {}", about)
        transaction.among("DELETE FROM edge_decisions WHERE decision {}", about)
        facts = store.column("SELECT key FROM extracted WHERE head = ?1 OR tail = ?1", key)
        transaction.at_end[reaggregate].update(facts)
        apply_decisions(transaction)


def _is_about(store: Store, decision: Decision, entity: int) -> bool:
    """Its names, its edges or its events."""
    if not isinstance(decision, OnName | OnAlias | OnEdge | OnEvent):
        return False
    ids = [getattr(decision, name, None) for name in ("entity", "other", "party")]
    return any(store.value(CANONICAL_OF_ID, id) == entity for id in ids if id)
