"""Write what readers read, and erase it."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import astuple

from newsgraph.graph.store.database import Transaction

READ, MORE, LESS = 0, 1, -1
ACTIONS = {
    **dict.fromkeys(["view", "read", "click", "open"], READ),
    **dict.fromkeys(["more", "like", "bookmark", "save", "share", "comment", "follow"], MORE),
    **dict.fromkeys(["less", "dislike", "hide"], LESS),
}


class Read(Struct, gc=False):
    reader: str
    time: int
    article: str
    action: str


def write_reads(transaction: Transaction, origin: int, reads: Sequence[Read]) -> Counter[str]:
    rows = list(map(astuple, reads))
    new = transaction.insert_rows("reads", "reader, time, article, action", rows, "IGNORE", origin=origin)
    return Counter(reads=new, unchanged=len(rows) - new)


def delete_reads(transaction: Transaction, reader: str) -> int:
    """Those of a removed log too. Returns how many there were."""
    tables = ("reads", "removed_reads")
    return sum(transaction.db.execute(f"DELETE FROM {it} WHERE reader = ?", [reader]).rowcount for it in tables)
