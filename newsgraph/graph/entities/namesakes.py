"""Give the rows of a table without ids the ids that they are stored under, whatever has been edited or added."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from newsgraph.core.records import Unnumbered, content_hash
from newsgraph.graph.entities.files import Files
from newsgraph.graph.entities.identity import hash_of_row, is_alike, profiles_of, purged_hashes, row_of
from newsgraph.graph.entities.load_state import Run
from newsgraph.graph.store.database import Transaction, to_json
from newsgraph.graph.store.ids import canonical_of
from newsgraph.graph.store.likeness import pair_up, readings
from newsgraph.graph.store.tombstones import REMOVED_ENTITIES

_MARK = 10  # digits that end an id which was made from a name
_OF_STEMS = f"""SELECT value, ids.id, ids.key, {canonical_of("ids.key")}, content_hash, origin,
    revision > ?2 OR EXISTS (
        SELECT 1 FROM seen_profiles AS seen WHERE (seen.source_key, seen.origin) = (ids.key, profiles.origin)
    ) FROM json_each(?1) CROSS JOIN ids ON ids.id > value AND ids.id < value || 'g'
        AND length(ids.id) = length(value) + {_MARK}
    LEFT JOIN profiles ON entity = {canonical_of("ids.key")} AND source_key = ids.key ORDER BY ids.key"""


class _Namesake(NamedTuple):
    id: str
    key: int
    content_hash: int | None
    is_removed: bool


class Namesakes:
    def __init__(self, transaction: Transaction, origin: int, run: Run, files: Files) -> None:
        self.transaction, self.origin, self.run, self.files = transaction, origin, run, files
        self.removed = {canonical for _, canonical in transaction.db.execute(REMOVED_ENTITIES)}

    def give_ids(self, entities: Sequence[Unnumbered]) -> None:
        by_stem, stored = defaultdict(list), defaultdict(list)
        for entity in entities:
            by_stem[entity.id[:-_MARK]].append(entity)
        found = self.transaction.db.execute(_OF_STEMS, [to_json(sorted(by_stem)), self.run.since])
        for stem, id, key, canonical, hashed, origin, stated in found.fetchall():
            if (is_removed := canonical in self.removed) or (origin == self.origin and not stated):
                stored[stem].append(_Namesake(id, key, hashed, is_removed))
        for stem, namesakes in stored.items():
            rows = by_stem[stem]
            if len(rows) > 1 or len(namesakes) > 1 or rows[0].id != namesakes[0].id:
                self._give(rows, namesakes)

    def _give(self, rows: list[Unnumbered], namesakes: list[_Namesake]) -> None:
        copies = defaultdict(list)  # rows that are the same have one id
        for row in rows:
            copies[row.id].append(row)
        new, taken = [same[0] for same in copies.values()], {each.id for each in namesakes}
        unchanged = {it.id for it in namesakes if it.id in copies and it.content_hash == content_hash(copies[it.id][0])}
        new, old = [row for row in new if row.id not in unchanged], [it for it in namesakes if it.id not in unchanged]
        ids = dict(self._pairs(new, old)) if new else {}
        paired = set(ids.values()) | unchanged
        for row in new:
            id = ids.get(row.id, row.id)
            # A row that keeps the id of a stored one that is unlike it is refused. One whose id has gone gets another.
            while row.id not in ids and (id in paired or (id != row.id and id in taken)):
                id = f"{id[:-_MARK]}{content_hash(id) % 16**_MARK:0{_MARK}x}"
            for each in copies.pop(row.id):
                each.id = id

    def _pairs(self, new: list[Unnumbered], old: list[_Namesake]) -> Iterator[tuple[str, str]]:
        """Each row's own id, with the stored one."""
        profiles = profiles_of(self.transaction, [each.key for each in old if not each.is_removed])
        gone = [each.key for each in old if each.is_removed]
        removed = profiles_of(self.transaction, gone, removed=True) if gone else {}
        known = [it for each in old for it in profiles.get(each.key, ()) if it.origin == self.origin]
        known += [found[0] for found in removed.values()]
        purged = [each for each in old if each.is_removed and each.key not in removed]
        hashes = purged_hashes(self.transaction, [each.key for each in purged]) if purged else {}
        by_hash = {hashed: each.id for each in purged for hashed in hashes.get(each.key, ())}
        # Format 1 kept nothing of a purged entity but its id.
        blank = dict.fromkeys(each.id for each in purged if each.key not in hashes)
        ids = {row.id: id for row in new if purged and (id := by_hash.get(hash_of_row(row)))}
        ids |= {row.id: row.id for row in new if row.id in blank}
        new = [row for row in new if row.id not in ids]

        def may_pair(at: int, other: int) -> bool:
            """A row that is unlike a stored one can be its edit only if that came from the same source."""
            row, stored = new[at], known[other].entity
            trusted = self.run.named or self.run.update or self.files.had(known[other].revision)
            is_namesake = readings(row.name) == readings(stored.name)
            return is_namesake and (trusted or is_alike(row, stored, same_origin=True, edited=False))

        pairs = pair_up(list(map(row_of, new)), [row_of(each.entity) for each in known], may_pair)
        ids |= {new[at].id: known[other].entity.id for at, other in pairs.items()}
        unpaired = [row.id for row in new if row.id not in ids]
        yield from ids.items()
        yield from zip(unpaired, sorted(blank.keys() - ids.values()), strict=False)
