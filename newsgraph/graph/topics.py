"""Store the topics of articles."""

from newsgraph.graph.findings import Read
from newsgraph.graph.store import Transaction


def write_topics(transaction: Transaction, read: dict[int, Read]) -> None:
    pass
