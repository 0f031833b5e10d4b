"""What the parts of one run of `load` share."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from newsgraph.graph.entities.files import Files
from newsgraph.graph.store.database import Outcome, Transaction
from newsgraph.graph.store.ids import Keys
from newsgraph.graph.store.versions import new_run

# A run must know which rows it has stated: so that two of its rows cannot take turns overwriting each other, and so
# that `replace` can delete the rest. Those that it wrote show it by their revision. These tables note the others.
SEEN_TABLES = {
    "seen_profiles": "(source_key, origin, part, PRIMARY KEY (source_key, origin, part)) WITHOUT ROWID",
    "seen_edges": "(key INTEGER PRIMARY KEY)",
    "seen_events": "(source_key INTEGER PRIMARY KEY)",
    "seen_aliases": "(source_key, origin, alias, count, PRIMARY KEY (source_key, origin, alias)) WITHOUT ROWID",
    "waiting_edges": "(origin, files, head, edge, UNIQUE (origin, files, head, edge))",
}


@dataclass
class Run:
    since: int  # the store's revision when it began
    update: bool
    named: bool  # whether the user has said what the origin is
    restoring: bool  # whether its records are earlier versions
    began: int = field(default_factory=new_run)
    # By origin, how many of the ids that came again were like the stored entities, and how many were not.
    alike: Counter[int] = field(default_factory=Counter)
    unlike: Counter[int] = field(default_factory=Counter)
    refused_ids: set[str] = field(default_factory=set)  # which belong to other entities
    unlisted: set[int] = field(default_factory=set)  # the keys of edges that new ones may have been meant to replace


@dataclass
class Step:
    """One transaction of a run."""

    transaction: Transaction
    keys: Keys
    origin: int
    origin_name: str
    run: Run
    files: Files
    outcome: Outcome = field(default_factory=Outcome)
    unsettled: set[int] = field(default_factory=set)  # keys whose merges may have changed

    def insert(self, table: str, columns: str, rows: Sequence[Any], on_conflict: str = "FAIL", **same: Any) -> int:
        """As `Transaction.insert_rows`, with this origin and revision."""
        same |= {"origin": self.origin, "revision": self.transaction.revision}
        return self.transaction.insert_rows(table, columns, rows, on_conflict, **same)
