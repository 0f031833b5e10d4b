"""Keep the daily rollups of `schema/rollups.sql` in step with the articles. They hold no text."""

from collections.abc import Collection

from newsgraph.graph.store.database import Transaction
from newsgraph.graph.store.rebuild_diff import rebuild_diff

ALL = 0  # instead of an entity's key
_COUNT = "INSERT OR FAIL INTO update_rollups (article, sign)"


def before_delete(transaction: Transaction, articles: Collection[int]) -> None:
    transaction.among(f"{_COUNT} SELECT value, -1 FROM json_each(?1)", articles)


def after_write(transaction: Transaction, articles: Collection[int]) -> None:
    transaction.among(f"{_COUNT} SELECT value, 1 FROM json_each(?1)", articles)


def verify(transaction: Transaction) -> list[str]:
    """What is wrong, given `search_docs`."""
    return rebuild_diff(transaction, rebuild, {"daily counts": "SELECT * FROM rollups"})


def rebuild(transaction: Transaction) -> None:
    transaction.db.execute("DELETE FROM rollups")
    transaction.db.execute(f"{_COUNT} SELECT article, 1 FROM search_docs")
