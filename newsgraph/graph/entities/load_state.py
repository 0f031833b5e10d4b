"""What the parts of one run of `load` share."""

from collections import Counter
from dataclasses import dataclass, field

from newsgraph.graph.store.database import Transaction
from newsgraph.graph.store.ids import Keys

# A run must know which rows it has stated: so that two of its rows cannot take turns overwriting each other, and so
# that --replace can delete the rest. Those that it wrote show it by their revision. These tables note the others.
MET = """
DROP TABLE IF EXISTS temp.met_profiles; DROP TABLE IF EXISTS temp.met_edges;
DROP TABLE IF EXISTS temp.met_events; DROP TABLE IF EXISTS temp.met_aliases;
CREATE TEMP TABLE met_profiles (member, origin, part, PRIMARY KEY (member, origin, part)) WITHOUT ROWID;
CREATE TEMP TABLE met_edges (key INTEGER PRIMARY KEY);
CREATE TEMP TABLE met_events (member INTEGER PRIMARY KEY);
CREATE TEMP TABLE met_aliases (member, origin, alias, count, PRIMARY KEY (member, origin, alias)) WITHOUT ROWID;
"""


@dataclass
class Outcome:
    """What became of a batch."""

    counts: Counter[str] = field(default_factory=Counter)
    refused: dict[int, str] = field(default_factory=dict)  # the cause, by position in the batch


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
