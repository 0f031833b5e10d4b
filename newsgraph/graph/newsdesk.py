"""The search index and the daily rollups, as one follower: the rollups are counted from the index's cards."""

from collections.abc import Collection

from newsgraph.graph import search_index, tallies
from newsgraph.graph.store import Transaction


def withdraw(transaction: Transaction, articles: Collection[int]) -> None:
    tallies.withdraw(transaction, articles)
    search_index.withdraw(transaction, articles)


def enter(transaction: Transaction, articles: Collection[int]) -> None:
    search_index.enter(transaction, articles)
    tallies.enter(transaction, articles)


def erase(transaction: Transaction) -> None:
    """After `withdraw`, to erase text for good: no word of a withdrawn article stays in the search index.

    With `PRAGMA secure_delete` on, or a `VACUUM` afterwards, none stays in the file's free pages either.
    """
    search_index.erase(transaction)


def verify(transaction: Transaction) -> list[str]:
    """What differs from a rebuild, in words. Nothing is changed."""
    return search_index.verify(transaction) + tallies.verify(transaction)


def rebuild(transaction: Transaction) -> None:
    search_index.rebuild(transaction)
    tallies.rebuild(transaction)
