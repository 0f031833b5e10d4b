"""Make two entities one, or keep them apart."""

from typing import cast

from newsgraph.graph.entities import merges
from newsgraph.graph.store import merge_proposals
from newsgraph.library.session import Session
from newsgraph.queries.types import ProposedMerge


def merge(session: Session, id: str, other: str, *, undo: bool = False) -> str:
    """Make two entities one, or with `undo` keep them apart for good. Returns the id that the first now goes by.

    After `undo`, `relink` gives each the mentions that were linked while they were one.
    """
    with session.changing("entities"):
        return merges.decide(session.store, id, other, same=not undo)


def proposed_merges(session: Session) -> list[ProposedMerge]:
    """Namesakes from different sources that may be one entity."""
    return cast(list[ProposedMerge], merge_proposals.proposed_merges(session.store))
