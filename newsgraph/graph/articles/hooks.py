"""What the store works out from its articles. Whoever changes their rows calls these, in the same transaction."""

from collections.abc import Collection

from newsgraph.graph.authors import authorship
from newsgraph.graph.facts import edges
from newsgraph.graph.search import hooks as newsdesk
from newsgraph.graph.store.database import Transaction

_FOLLOWERS = (authorship, edges, newsdesk)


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
