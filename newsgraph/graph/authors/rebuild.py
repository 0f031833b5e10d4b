"""Work out again what follows from bylines and accounts. The interests that `authors` found are left as they are."""

from newsgraph.graph.authors import accounts, authorship
from newsgraph.graph.store.database import Transaction
from newsgraph.graph.store.rebuild_diff import rebuild_diff

# Not the authors' names, since of several spellings the first to arrive is kept.
_PARTS = {
    "authors": "SELECT key, id FROM authors",
    "bylines": "SELECT * FROM bylines",
    "owners of accounts": "SELECT key, author FROM accounts",
    "counts of authors' articles": "SELECT * FROM beats",
    "counts of topics' articles": "SELECT key, articles FROM topics",
}


def verify(transaction: Transaction) -> list[str]:
    return rebuild_diff(transaction, rebuild, _PARTS)


def rebuild(transaction: Transaction) -> None:
    db = transaction.db
    for table in ("authors", "bylines", "beats"):
        db.execute(f"DELETE FROM {table}")
    db.execute("UPDATE topics SET articles = 0")
    accounts.settle_all(transaction)
    articles = db.execute("SELECT key FROM articles")
    while batch := articles.fetchmany(10_000):
        authorship.after_write(transaction, [key for (key,) in batch])
