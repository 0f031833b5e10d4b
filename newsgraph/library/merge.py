"""Make entities one, or keep them apart."""

from typing import cast

from newsgraph.core.errors import BadInput
from newsgraph.core.records import quiet
from newsgraph.graph.decisions.stored import OnMerge
from newsgraph.graph.entities import merges
from newsgraph.graph.store import merge_proposals
from newsgraph.graph.store.ids import KEY_OF_ID, is_provisional, key_of
from newsgraph.library.queries.entities import identify
from newsgraph.library.review import ReviewReport, accept, decide
from newsgraph.library.session import Session
from newsgraph.queries.labels import entity_key
from newsgraph.queries.types.upkeep import ProposedMerge


def merge(session: Session, id: str, other: str, *more: str, undo: bool = False) -> str:
    """Make entities one, or with `undo` keep the first apart from the others for good. Returns the id that it now has.

    After `undo`, `relink` gives each the mentions that were linked while they were one. A provisional entity that is
    merged with a loaded one becomes names of that, as in `accept`.
    """
    ids = [id, other, *more]
    provisional = [each for each in ids if is_provisional(session.store.value(KEY_OF_ID, each))]
    if provisional:
        return _merge_provisional(session, ids, provisional, undo)
    with session.changing("entities"):
        return [merges.decide(session.store, id, each, same=not undo) for each in ids[1:]][-1]


def decide_merge(session: Session, entity: str, other: str, *, seen: int | None = None) -> ReviewReport:
    """Make two entities one, by their ids or names, as a decision that `undo` takes back."""
    store, ids = session.store, {identify(session, each) for each in (entity, other)}
    if len(ids) < 2:
        raise BadInput("name two different entities")
    first, second = sorted(ids, key=lambda id: (is_provisional(key_of(store, id)), id))
    if is_provisional(key_of(store, second)) and not is_provisional(key_of(store, first)):
        return accept(session, second, entity=first)
    was_proposed = any({pair["id"], pair["twin"]} == ids for pair in proposed_merges(session))
    return decide(session, {other: OnMerge(first, second, was_proposed, holds=True)}, "merge", quiet, seen)


def proposed_merges(session: Session) -> list[ProposedMerge]:
    """Namesakes from different sources that may be one entity."""
    return cast(list[ProposedMerge], merge_proposals.proposed_merges(session.store))


def _merge_provisional(session: Session, ids: list[str], provisional: list[str], undo: bool) -> str:
    store, (first, *others) = session.store, ids
    if first in others:
        raise BadInput("name different entities")
    keys = {id: key_of(store, id) if undo else entity_key(store, id) for id in ids}
    loaded = list({key: identify(session, id) for id, key in keys.items() if key and not is_provisional(key)}.values())
    if loaded and undo:
        raise BadInput(
            "a provisional entity is parted from a loaded one by `review undo`. `review list` has its number"
        )
    if loaded:
        kept = merge(session, *loaded) if len(loaded) > 1 else loaded[0]
        accept(session, *(id for id in provisional if is_provisional(keys[id])), entity=kept)
        return kept
    decide(session, {other: OnMerge(first, other, holds=not undo) for other in others}, "merge", quiet)
    if undo and keys[first] and key_of(store, first) in (key_of(store, other) for other in others):
        raise BadInput("the articles themselves make them one. `review split` parts them")
    return identify(session, first) if key_of(store, first) else first
