"""What a sync did, or would do."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

from newsgraph.core.records import Json
from newsgraph.graph.projection.kinds import KINDS, Kind

Action = Literal["added", "changed", "removed"]
_EXAMPLES = 3  # of each kind and action


@dataclass
class SyncReport:
    """True if Neo4j differed from the store."""

    seconds: float = 0.0
    full: bool = False  # everything was compared, not only what the store's log lists
    counts: Counter[tuple[str, Action]] = field(default_factory=Counter)
    examples: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.counts.total())

    def note(self, kind: Kind, action: Action, differing: Sequence[str] | Sequence[tuple[object, ...]]) -> None:
        """Each is a node's id, or an edge."""
        for each in differing[: max(_EXAMPLES - self.counts[kind.name, action], 0)]:
            shown = each if isinstance(each, str) else "({})-[:{}]->({})".format(*each)
            self.examples.append(f"{kind.name}, {action}: {shown}")
        self.counts[kind.name, action] += len(differing)

    def rows(self) -> list[Json]:
        return [
            {"kind": kind.name} | {action: self.counts[kind.name, action] for action in get_args(Action)}
            for kind in KINDS
        ]
