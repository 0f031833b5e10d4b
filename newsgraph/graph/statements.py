"""Store the relations that articles state."""

from newsgraph.graph.findings import Read
from newsgraph.graph.store import Transaction


def write_statements(transaction: Transaction, read: dict[int, Read]) -> None:
    pass
