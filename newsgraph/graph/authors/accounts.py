"""Write accounts, follows, lists and reactions to the store, and work out whose each account is."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from msgspec import Struct

from newsgraph.core.iterables import batches
from newsgraph.graph.authors import authorship
from newsgraph.graph.authors.authorship import ALL_AUTHORS, accounts_of, author_id, key_of
from newsgraph.graph.authors.bylines import handle_of
from newsgraph.graph.store.database import Store, Transaction, to_column, to_json

_TIES = {
    "follows": "account, other",
    "listings": "account, list, other",
    "reactions": "account, article, other, kind, made, count",
}
# Each has an `origin` and a `revision`, and is shown under this name.
ACCOUNT_TABLES = {"account_profiles": "accounts"} | {table: table for table in _TIES}
UNSTATED = "revision NOT IN seen_revisions"  # of their rows, by the present run of `load`
_UNSETTLED = 0  # instead of an account's author
_AT_ONCE = 50_000  # handles


class Account(Struct, gc=False):
    """Here and below, a handle is as it was written, and a network as `network_of` gives it."""

    network: str
    handle: str
    owner: str | None = None  # the id of its author
    name: str | None = None
    bio: str | None = None
    topics: list[str] = []


class Follow(Struct, gc=False):
    network: str
    handle: str
    other: str


class Listing(Struct, gc=False):
    network: str
    handle: str
    other: str  # who keeps the list, or ""
    list: str


class Reaction(Struct, gc=False):
    """To an article, or to another account."""

    network: str
    handle: str
    other: str
    article: str
    kind: str
    made: str
    count: int


Social = Account | Follow | Listing | Reaction


class AccountWriter:
    """For one run of `load`. It remembers the accounts that it has seen, since each comes in many rows."""

    def __init__(self, store: Store) -> None:
        store.temp_table("seen_revisions", "(key UNIQUE)")
        self._topics: dict[tuple[int, int], list[str]] = {}  # by account and origin
        self._keys: dict[str, dict[str, int]] = {}  # by network, then as written

    def write(self, transaction: Transaction, origin: int, kinds: dict[type, list[Any]]) -> Counter[str]:
        if not any(kinds[kind] for kind in (Account, Follow, Listing, Reaction)):
            return Counter()
        transaction.db.execute("INSERT OR IGNORE INTO seen_revisions (key) VALUES (?)", [transaction.revision])
        owners = [Account("", each.owner) for each in kinds[Account] if each.owner]
        ties = kinds[Follow] + kinds[Listing] + kinds[Reaction]
        unsettled = self._give_keys(transaction, owners + kinds[Account], ties)
        keys, counts = self._keys, Counter[str]()
        counts["accounts"] = self._profiles(transaction, origin, kinds[Account])
        rows: dict[str, list[tuple[object, ...]]] = {
            "follows": [(keys[it.network][it.handle], keys[it.network][it.other]) for it in kinds[Follow]],
            "listings": [(keys[it.network][it.handle], it.list, keys[it.network][it.other]) for it in kinds[Listing]],
            "reactions": [
                (keys[it.network][it.handle], it.article, keys[it.network][it.other], it.kind, it.made, it.count)
                for it in kinds[Reaction]
            ],
        }
        counts.update({table: _upsert(transaction, table, origin, each) for table, each in rows.items() if each})
        settle(transaction, unsettled)
        if counts.total():
            transaction.changes.articles.add(ALL_AUTHORS)
        counts["unchanged"] = len(kinds[Account]) + sum(map(len, rows.values())) - counts.total()
        return counts

    def _give_keys(self, transaction: Transaction, accounts: list[Account], ties: list[Any]) -> set[str]:
        """Give each account a key. Returns the handles whose authors may change."""
        unsettled = {handle_of(account.handle) for account in accounts}
        for network in sorted({each.network for each in accounts + ties}):
            keys = self._keys.setdefault(network, {"": 0})
            named = [each.handle for each in accounts + ties if each.network == network]
            named += [each.other for each in ties if each.network == network]
            new = {written: handle_of(written) for written in dict.fromkeys(named) if written not in keys}
            given = transaction.db.execute(
                f"""INSERT INTO accounts (handle, network, written, author)
                SELECT value, ?, key, {_UNSETTLED} FROM json_each(?) WHERE 1
                ON CONFLICT DO UPDATE SET author = coalesce(author, {_UNSETTLED}) RETURNING handle, key, author""",
                [network, to_json(new)],
            ).fetchall()
            found = {handle: key for handle, key, _ in given}
            keys.update((written, found[handle]) for written, handle in new.items())
            unsettled.update(handle for handle, _, author in given if author == _UNSETTLED)
        return unsettled

    def _profiles(self, transaction: Transaction, origin: int, accounts: list[Account]) -> int:
        """Returns how many changed. Rows of one run that repeat an account add to its topics."""
        rows = {}
        for each in accounts:
            key = self._keys[each.network][each.handle]
            if each.topics:
                self._topics[key, origin] = sorted({*each.topics, *self._topics.get((key, origin), ())})
            rows[key] = key, each.owner, each.name, each.bio, to_column(self._topics.get((key, origin)))
        changed = transaction.db.executemany(
            f"""INSERT INTO account_profiles (account, owner, name, bio, topics, origin, revision)
            VALUES (?1, ?2, ?3, ?4, ?5, {origin}, 0)
            ON CONFLICT DO UPDATE SET (owner, name, bio, topics) = (?2, ?3, ?4, ?5)
            WHERE (owner, name, bio, topics) IS NOT (?2, ?3, ?4, ?5)""",
            rows.values(),
        ).rowcount
        stated = f"UPDATE account_profiles SET revision = {transaction.revision} WHERE origin = {origin}"
        transaction.among(stated + " AND account {}", rows)
        # An author's id serves as a handle too.
        transaction.db.executemany(
            f"""INSERT INTO account_profiles (account, owner, origin, revision)
            VALUES (?, ?, {origin}, {transaction.revision}) ON CONFLICT DO UPDATE SET revision = excluded.revision""",
            [(self._keys[""][each.owner], each.owner) for each in accounts if each.owner],
        )
        return changed


def _upsert(transaction: Transaction, table: str, origin: int, rows: Sequence[tuple[object, ...]]) -> int:
    """Returns how many are new. The others take the revision too, by which `replace` knows that they were stated."""
    rows = list(dict.fromkeys(rows))
    insert = partial(transaction.insert_rows, table, _TIES[table], rows, origin=origin, revision=transaction.revision)
    if (new := insert("IGNORE")) < len(rows):
        insert("REPLACE")
    return new


def settle(transaction: Transaction, handles: Iterable[str]) -> None:
    """Give the accounts with these handles, and the posts that they signed, to their authors."""
    for some in batches(sorted(handles), _AT_ONCE):
        people, named, moved, former = [], [], [], set()
        for handle, stored in accounts_of(transaction, some).items():
            for network, account in stored.items():
                key = key_of(id := author_id(handle, network, stored))
                people.append((key, id, account.written, handle))
                if account.name:
                    named.append((account.name, handle_of(account.name), key))
                if key != account.author:
                    moved.append((key, account.key))
                    former.add(account.author)
        transaction.insert_rows("authors", "key, id, name, handle", sorted(people), "IGNORE")
        transaction.db.executemany("UPDATE authors SET name = ?, handle = ? WHERE key = ?", named)
        transaction.db.executemany("UPDATE accounts SET author = ? WHERE key = ?", moved)
        signed = transaction.among("SELECT DISTINCT article FROM bylines WHERE handle {}", map(key_of, some))
        articles = [article for (article,) in signed]
        authorship.before_delete(transaction, articles)
        authorship.after_write(transaction, articles)
        authorship.drop_unused(transaction, former)
        transaction.changes.articles.update(articles)


def settle_removal(transaction: Transaction, tombstone: int) -> None:
    """After an origin was removed or restored. Any interest may have come from its rows, so all go."""
    owned = (f"SELECT 1 FROM removed_{table} WHERE tombstone = ?1" for table in ACCOUNT_TABLES)
    if transaction.db.execute(" UNION ALL ".join(owned) + " LIMIT 1", [tombstone]).fetchall():
        transaction.db.execute("DELETE FROM interests")
        settle_all(transaction)


def accounts_named(prefix: str = "") -> str:
    """SQL for the accounts that any row names, in the tables with this prefix."""
    columns = [("account", table) for table in ACCOUNT_TABLES] + [("other", table) for table in _TIES]
    return " UNION ALL ".join(f"SELECT {column} FROM {prefix}{table}" for column, table in columns)


def settle_all(transaction: Transaction) -> None:
    """After rows have gone or come back. An account that none names has no author."""
    db = transaction.db
    # Stated names may have gone too, so every author of an account is made anew.
    former = [author for (author,) in db.execute("SELECT DISTINCT author FROM accounts WHERE author NOT NULL")]
    transaction.among("DELETE FROM authors WHERE key {}", former)
    db.execute(f"UPDATE accounts SET author = iif(key IN ({accounts_named()}), {_UNSETTLED}, NULL)")
    settle(transaction, [handle for (handle,) in db.execute("SELECT DISTINCT handle FROM accounts")])
    transaction.changes.articles.add(ALL_AUTHORS)
