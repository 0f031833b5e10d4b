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


class Held(NamedTuple):
    """What was loaded about an account."""

    key: int
    author: int
    written: str
    owner: str | None
    name: str | None


Namesakes = dict[str, Held]  # the accounts with one handle, by network


def key_of(id: str) -> int:
    return int.from_bytes(blake2b(id.encode(), digest_size=8).digest(), "little") >> 1


def author_id(handle: str, network: str, held: Namesakes) -> str:
    """An account is its stated owner's, or else an author of its own. No network is any, where that leaves no doubt."""
    for account in (held.get(network), held.get("")):
        if account and account.owner:
            return account.owner
    if network:
        return handle if held.keys() == {""} else f"{network}:{handle}"
    ids = {author_id(handle, other, held) for other in held if other}
    return ids.pop() if len(ids) == 1 else handle


def accounts_of(transaction: Transaction, handles: Iterable[str]) -> dict[str, Namesakes]:
    """Of several origins' words on an account, that of the newest origin counts."""
    query = """SELECT handle, network, key, author, written, owner, name FROM accounts
        LEFT JOIN account_profiles ON account = key WHERE handle {} AND author NOT NULL
        ORDER BY owner NOT NULL, origin"""
    held: dict[str, Namesakes] = defaultdict(dict)
    for handle, network, *account in transaction.among(query, handles):
        held[handle][network] = Held(*account)
    return held


def withdraw(transaction: Transaction, articles: Collection[int]) -> None:
    count_articles(transaction, articles, -1)
    _count(transaction, articles, -1)
    gone = transaction.among("DELETE FROM bylines WHERE article {} RETURNING author", articles)
    drop_unused(transaction, {author for (author,) in gone})


def enter(transaction: Transaction, articles: Collection[int]) -> None:
    count_articles(transaction, articles, 1)
    query = """SELECT key, author, coalesce(source, ''),
        CAST(coalesce(json_extract(properties, '$.network'), source, '') AS TEXT)
        FROM articles WHERE key {} AND author NOT NULL"""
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
    transaction.insert("INSERT OR IGNORE INTO authors", "(?, ?, ?, ?)", authors)
    transaction.insert("INSERT OR IGNORE INTO bylines", "(?, ?, ?, ?)", bylines)
    _count(transaction, articles, 1)


def drop_unused(transaction: Transaction, authors: Iterable[int]) -> None:
    transaction.among(
        """DELETE FROM authors WHERE key {} AND NOT EXISTS (SELECT 1 FROM bylines WHERE author = authors.key)
        AND NOT EXISTS (SELECT 1 FROM accounts WHERE author = authors.key)""",
        authors,
    )


def _count(transaction: Transaction, articles: Collection[int], sign: int) -> None:
    signed = "SELECT DISTINCT article FROM bylines WHERE article {}"
    transaction.among(f"INSERT OR FAIL INTO beat SELECT article, {sign}, NULL FROM ({signed})", articles)
