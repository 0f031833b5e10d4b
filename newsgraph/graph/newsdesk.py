"""The search index and the daily rollups."""

from collections.abc import Collection

from newsgraph.graph.store import Transaction


def withdraw(transaction: Transaction, articles: Collection[int]) -> None:
    pass


def enter(transaction: Transaction, articles: Collection[int]) -> None:
    pass
