"""What the store works out from its articles. Whoever changes their rows calls these, in the same transaction."""

from collections.abc import Collection

from newsgraph.graph import authors, extracted, newsdesk
from newsgraph.graph.store import Transaction

_FOLLOWERS = (authors, extracted, newsdesk)


def withdraw(transaction: Transaction, articles: Collection[int]) -> None:
    """Before their rows change or go."""
    for follower in _FOLLOWERS:
        follower.withdraw(transaction, articles)


def enter(transaction: Transaction, articles: Collection[int]) -> None:
    """Once their rows are written or restored."""
    for follower in _FOLLOWERS:
        follower.enter(transaction, articles)


def erase(transaction: Transaction) -> None:
    """After `withdraw`, so that no word of those articles stays."""
    newsdesk.erase(transaction)
