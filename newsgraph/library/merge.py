"""Make two entities one, or keep them apart."""

from newsgraph.core.records import Json
from newsgraph.graph.entities import merges
from newsgraph.graph.store import merge_proposals
from newsgraph.library.session import Session


def merge(session: Session, id: str, other: str, *, undo: bool = False) -> str:
    """Make two entities one, or with `undo` keep them apart for good. Returns the id that the first now goes by."""
    with session.changing("entities"):
        return merges.decide(session.store, id, other, same=not undo)


def proposed_merges(session: Session) -> list[Json]:
    """Namesakes from different sources that may be one entity."""
    return merge_proposals.proposed_merges(session.store)
