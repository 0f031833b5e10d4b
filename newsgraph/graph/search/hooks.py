"""The search index and the daily rollups, as one follower: the rollups are counted from the index's cards."""

from collections.abc import Collection

from newsgraph.graph.search import fulltext, rollups
from newsgraph.graph.store.database import Transaction


def withdraw(transaction: Transaction, articles: Collection[int]) -> None:
    rollups.withdraw(transaction, articles)
    fulltext.withdraw(transaction, articles)


def enter(transaction: Transaction, articles: Collection[int]) -> None:
    fulltext.enter(transaction, articles)
    rollups.enter(transaction, articles)


def erase(transaction: Transaction) -> None:
    """After `withdraw`, to erase text for good: no word of a withdrawn article stays in the search index.

    With `PRAGMA secure_delete` on, or a `VACUUM` afterwards, none stays in the file's free pages either.
    """
    fulltext.erase(transaction)


def verify(transaction: Transaction) -> list[str]:
    """What differs from a rebuild, in words. Nothing is changed."""
    return fulltext.verify(transaction) + rollups.verify(transaction)


def rebuild(transaction: Transaction) -> None:
    fulltext.rebuild(transaction)
    rollups.rebuild(transaction)
