"""Tell whether a row of a table is an entity that the store has, or had, or another."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

import msgspec

from newsgraph.core.records import Entity, Unnumbered, content_hash
from newsgraph.graph.entities.load_state import Step
from newsgraph.graph.store.database import Transaction, from_column, taken_id
from newsgraph.graph.store.ids import STDIN, authority, canonical_of
from newsgraph.graph.store.likeness import Row
from newsgraph.graph.store.plain_names import plain_name

_FEW = 0.1  # new names, for each that has stayed
_FIELDS = "origin, revision, content_hash, id, name, type, description, popularity, aliases, demonyms, properties, part"
_LIVE = f"""SELECT ids.key, {_FIELDS}, rank FROM ids
    CROSS JOIN profiles ON entity = {canonical_of("ids.key")} AND source_key = ids.key WHERE ids.key {{}}"""
_REMOVED = f"""SELECT ids.key, {_FIELDS}, rank FROM ids CROSS JOIN removed_profiles ON source_key = ids.key
    WHERE ids.key {{}}"""


class Profile(NamedTuple):
    """What an origin has said of an entity, without its edges and identifiers."""

    origin: int
    revision: int
    content_hash: int
    entity: Entity


def profiles_of(transaction: Transaction, keys: Collection[int], *, removed: bool = False) -> dict[int, list[Profile]]:
    """By source key, the newest first."""
    found = defaultdict[int, list[Profile]](list)
    for key, origin, revision, hashed, *row in transaction.among(_REMOVED if removed else _LIVE, keys):
        *fields, aliases, demonyms, properties, part, rank = row
        entity = Entity(*fields)
        entity.aliases, entity.demonyms = (msgspec.json.decode(names or "[]") for names in (aliases, demonyms))
        entity.properties, entity.part, entity.rank = from_column(properties), part, rank
        found[key].append(Profile(origin, revision, hashed, entity))
    for profiles in found.values():
        profiles.sort(key=lambda profile: -profile.revision)
    return found


def taken_ids(
    step: Step, changed: dict[int, Entity], stored: dict[int, list[Profile]], removed: dict[int, Entity]
) -> dict[int, str]:
    """Of the rows that differ from what their ids have or had, why some are refused. All are by position."""
    run, keys, origin = step.run, step.keys, step.origin
    changed, removed = ({at: it for at, it in rows.items() if not authority(it.id)} for rows in (changed, removed))
    owners = {} if run.update else dict(_unlike(step, changed, stored))
    gone = profiles_of(step.transaction, [keys[it.id] for it in removed.values()], removed=True) if removed else {}
    former = dict(_unlike(step, removed, gone))
    hashes = purged_hashes(step.transaction, [keys[it.id] for it in removed.values()]) if removed else {}
    purged = [at for at, it in removed.items() if (kept := hashes.get(keys[it.id])) and not _is_purged(it, kept)]
    run.unlike[origin] += (unlike := len(owners) + len(former) + len(purged))
    run.alike[origin] += len(changed) + len(removed) - unlike

    # A new name under an old id is a renaming if the other rows vouch for the table, and no name has only moved.
    names = {owner.entity.name for at, owner in owners.items() if owner.entity.name != changed[at].name}
    steady = names.isdisjoint(changed[at].name for at in owners) and step.origin_name != STDIN
    vouched = steady and run.unlike[origin] <= _FEW * run.alike[origin]
    outnumbered = not steady or run.unlike[origin] > run.alike[origin] + 1
    causes = {at: taken_id(removed[at].id, "another entity", removed=True) for at in purged if not vouched}
    for rows, found in ((changed, owners), (removed, former)):
        for at, owner in found.items():
            is_edit = rows is changed and not outnumbered and (run.named or step.files.had(owner.revision))
            if owner.origin != origin or not (vouched or is_edit):
                (name,) = step.transaction.db.execute(
                    "SELECT name FROM origins WHERE key = ?", [owner.origin]
                ).fetchone()
                causes[at] = taken_id(rows[at].id, f"{owner.entity.name!r} from {name}", removed=rows is removed)
    return dict(sorted(causes.items()))


def _unlike(step: Step, rows: dict[int, Entity], stored: dict[int, list[Profile]]) -> Iterator[tuple[int, Profile]]:
    """Those that are like none of their id's profiles, each with its origin's own, or else the newest."""
    for at, entity in rows.items():
        profiles = stored.get(step.keys[entity.id], [])
        own = [each for each in profiles if each.origin == step.origin]
        if any(each.revision > step.run.since for each in own):
            continue  # the run has that id twice, which is refused in other words
        alike = (
            is_alike(entity, it.entity, same_origin=it in own, edited=step.files.had(it.revision)) for it in profiles
        )
        if profiles and not any(alike):
            yield at, (own or profiles)[0]


def _is_purged(entity: Entity, hashes: set[int]) -> bool:
    return not hashes.isdisjoint({hash_of_row(entity)} if isinstance(entity, Unnumbered) else hashes_of(entity))


def share_a_name(entity: Entity, other: Entity) -> bool:
    """Or an alias, a ticker or a handle, or one name is the other with more words."""
    few, many = sorted((set(plain_name(each.name).split()) for each in (entity, other)), key=len)
    return bool(few and few <= many) or not _names(entity).isdisjoint(_names(other))


def is_alike(entity: Entity, stored: Entity, *, same_origin: bool, edited: bool) -> bool:
    """Where the id is only the name, the other cells must tell. Numbers and dates change, so they tell nothing."""
    if not isinstance(entity, Unnumbered):
        return share_a_name(entity, stored)
    found = row_of(entity).compared(row_of(stored), texts_only=True)
    if same_origin:
        return found.is_alike(edited) or found.agreeing > found.differing
    return found.agreeing - (entity.type == stored.type is not None) > found.differing


def hashes_of(entity: Entity) -> set[int]:
    """What is kept of it when it is purged."""
    return {*map(content_hash, _names(entity)), hash_of_row(entity)}


def purged_hashes(transaction: Transaction, keys: Collection[int]) -> dict[int, set[int]]:
    found = defaultdict[int, set[int]](set)
    for key, hashed in transaction.among("SELECT source_key, hash FROM purged_hashes WHERE source_key {}", keys):
        found[key].add(hashed)
    return found


def _names(entity: Entity) -> set[str]:
    return {name if name[:1] in "$@" else plain_name(name) or name for name in (entity.name, *entity.aliases)}


def row_of(entity: Entity) -> Row:
    return Row({**(entity.properties or {}), "own type": entity.type, "own description": entity.description})


def hash_of_row(entity: Entity) -> int:
    cells = {name: cell for name, cell in row_of(entity).items() if str in map(type, cell) and name != "owntype"}
    return content_hash([plain_name(entity.name), cells])
