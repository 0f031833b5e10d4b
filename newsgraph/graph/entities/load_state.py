"""What the parts of one run of `load` share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from newsgraph.graph.store.database import Outcome, Transaction
from newsgraph.graph.store.ids import Keys

# A run must know which rows it has stated: so that two of its rows cannot take turns overwriting each other, and so
# that `replace` can delete the rest. Those that it wrote show it by their revision. These tables note the others.
SEEN_TABLES = {
    "seen_profiles": "(source_key, origin, part, PRIMARY KEY (source_key, origin, part)) WITHOUT ROWID",
    "seen_edges": "(key INTEGER PRIMARY KEY)",
    "seen_events": "(source_key INTEGER PRIMARY KEY)",
    "seen_aliases": "(source_key, origin, alias, count, PRIMARY KEY (source_key, origin, alias)) WITHOUT ROWID",
}


@dataclass
class Step:
    """One transaction of a run."""

    transaction: Transaction
    keys: Keys
    origin: int
    origin_name: str
    since: int  # the store's revision when the run began
    update: bool
    outcome: Outcome = field(default_factory=Outcome)
    unsettled: set[int] = field(default_factory=set)  # keys whose merges may have changed

    def insert(self, table: str, columns: str, rows: Sequence[Any], on_conflict: str = "FAIL", **same: Any) -> int:
        """As `Transaction.insert_rows`, with this origin and revision."""
        same |= {"origin": self.origin, "revision": self.transaction.revision}
        return self.transaction.insert_rows(table, columns, rows, on_conflict, **same)
