"""Who wrote each article, and how often each author writes about each subject."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from hashlib import blake2b
from typing import NamedTuple

from newsgraph.graph.annotations.topics import count_articles
from newsgraph.graph.authors.bylines import NETWORKS, handle_of, network_of, people_in
from newsgraph.graph.store.database import Transaction

# No article has this key. In the store's log it says that any author, or any interest, may have changed.
ALL_AUTHORS = 0
NEWS = "news"  # the network of all that is no post


class StoredAccount(NamedTuple):
    """What was loaded about an account."""

    key: int
    author: int
    written: str
    owner: str | None
    name: str | None


Namesakes = dict[str, StoredAccount]  # the accounts with one handle, by network


def key_of(id: str) -> int:
    return int.from_bytes(blake2b(id.encode(), digest_size=8).digest(), "little") >> 1


def author_id(handle: str, network: str, stored: Namesakes) -> str:
    """An account is its stated owner's, or else an author of its own. No network is any, where only one fits."""
    for account in (stored.get(network), stored.get("")):
        if account and account.owner:
            return account.owner
    if network:
        return handle if stored.keys() == {""} else f"{network}:{handle}"
    ids = {author_id(handle, other, stored) for other in stored if other}
    return ids.pop() if len(ids) == 1 else handle


def accounts_of(transaction: Transaction, handles: Iterable[str]) -> dict[str, Namesakes]:
    """Where several origins describe an account, the newest counts."""
    query = """SELECT handle, network, key, author, written, owner, name FROM accounts
        LEFT JOIN account_profiles ON account = key WHERE handle {} AND author NOT NULL
        ORDER BY owner NOT NULL, origin"""
    stored: dict[str, Namesakes] = defaultdict(dict)
    for handle, network, *account in transaction.among(query, handles):
        stored[handle][network] = StoredAccount(*account)
    return stored


def before_delete(transaction: Transaction, articles: Collection[int]) -> None:
    count_articles(transaction, articles, -1)
    _count(transaction, articles, -1)
    gone = transaction.among("DELETE FROM bylines WHERE article {} RETURNING author", articles)
    drop_unused(transaction, {author for (author,) in gone})


def after_write(transaction: Transaction, articles: Collection[int]) -> None:
    count_articles(transaction, articles, 1)
    query = """SELECT key, author, coalesce(source, ''), CAST(coalesce(
        (SELECT value FROM json_each(properties) AS it WHERE lower(it.key) = 'network'), source, ''
    ) AS TEXT) FROM articles WHERE key {} AND author NOT NULL"""
    signed = [
        (article, name, handle_of(name), network_of(network))
        for article, byline, source, network in transaction.among(query, articles)
        for name in people_in(byline, source)
    ]
    if not signed:
        return
    accounts = accounts_of(transaction, {handle for _, _, handle, _ in signed})
    authors, bylines = [], []
    for article, name, handle, network in signed:
        network = network if network in NETWORKS or network in accounts[handle] else ""
        key = key_of(id := author_id(handle, network, accounts[handle]))
        authors.append((key, id, name, handle))
        bylines.append((article, key, key_of(handle), network or NEWS))
    transaction.insert_rows("authors", "key, id, name, handle", authors, "IGNORE")
    transaction.insert_rows("bylines", "article, author, handle, network", bylines, "IGNORE")
    _count(transaction, articles, 1)


def drop_unused(transaction: Transaction, authors: Iterable[int]) -> None:
    transaction.among(
        """DELETE FROM authors WHERE key {} AND NOT EXISTS (SELECT 1 FROM bylines WHERE author = authors.key)
        AND NOT EXISTS (SELECT 1 FROM accounts WHERE author = authors.key)""",
        authors,
    )


def _count(transaction: Transaction, articles: Collection[int], sign: int) -> None:
    signed = f"SELECT DISTINCT article, {sign} FROM bylines WHERE article {{}}"
    transaction.among(f"INSERT OR FAIL INTO update_beats (article, sign) {signed}", articles)
