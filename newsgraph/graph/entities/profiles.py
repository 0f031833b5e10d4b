"""Write what a source says of entities, unless the store holds it already or the id is another's."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from newsgraph.core.errors import option
from newsgraph.core.records import Entity, Stub, content_hash
from newsgraph.graph.entities.edges import append_edges
from newsgraph.graph.entities.load_state import Step
from newsgraph.graph.entities.merges import Reason
from newsgraph.graph.store.database import NULL, to_json
from newsgraph.graph.store.ids import STDIN, WIKIDATA, authority
from newsgraph.graph.store.tombstones import REMOVED_ENTITIES

STUB, STUB_RANK = "stub", 100
ADD_FORMER_NAME = "INSERT OR IGNORE INTO aliases (entity, source_key, origin, alias) VALUES (?, ?, ?, ?)"
_COLUMNS = "part, rank, content_hash, name, type, popularity, description, aliases, demonyms, properties"


class _StoredProfile(NamedTuple):
    origin: str
    part: str
    content_hash: int
    name: str
    revision: int


class ProfileWriter:
    def __init__(self, step: Step) -> None:
        self.step, self.keys, self.transaction, self.db = step, step.keys, step.transaction, step.transaction.db
        self.removed = {canonical for _, canonical in self.db.execute(REMOVED_ENTITIES)}
        self.accepted: dict[tuple[int, str], tuple[Entity, int]] = {}  # by key and part, with the content hash
        self.settled: set[int] = set()  # canonical keys that one more record of the same source cannot unseat
        self.seen: set[tuple[int, str]] = set()
        self.restated: dict[int, int] = {}  # keys whose main record is replaced, with their canonical keys

    def accept(self, entities: dict[int, Entity]) -> list[Entity]:
        """Choose the records that are new or changed, and make way for them."""
        keys, counts = self.keys, self.step.outcome.counts
        stored = self._stored([entity.id for entity in entities.values() if keys[entity.id] < keys.first_new])
        for at, entity in entities.items():
            key, hashed = keys[entity.id], content_hash(entity)
            record, others = (key, entity.part), stored.get(key)
            if self.removed and self._is_removed(entity, others):
                counts["removed"] += 1
            elif not others and record not in self.accepted:
                self.accepted[record] = entity, hashed
            else:
                self._offer(at, entity, hashed, others or [])
        self._note_seen()
        self.settled = {
            key
            for key, profiles in stored.items()
            if key not in keys.merged and any(each.origin == self.step.origin_name for each in profiles)
        }
        # A further record of an entity that the source has described is not one more entity.
        described = {key for key, profiles in stored.items() if any(p.revision > self.step.since for p in profiles)}
        counts["entities"] += len({key for key, _ in self.accepted} - described)
        return [entity for entity, _ in self.accepted.values()]

    def write(self) -> None:
        step, merged = self.step, self.keys.merged
        rows = [
            (
                merged.get(key, key),
                key,
                part,
                entity.rank,
                hashed,
                entity.name,
                entity.type or NULL,
                NULL if entity.popularity is None else entity.popularity,
                entity.description or NULL,
                to_json(entity.aliases) if entity.aliases else NULL,
                to_json(entity.demonyms) if entity.demonyms else NULL,
                to_json(entity.properties) if entity.properties else NULL,
            )
            for (key, part), (entity, hashed) in sorted(self.accepted.items())
        ]
        self._insert(_COLUMNS, rows, self.settled)
        edges = [(edge, key) for (key, _), (entity, _) in self.accepted.items() for edge in entity.edges]
        append_edges(step, edges, self.restated)

    def stubs(self, stubs: list[Stub]) -> None:
        keys, merged = self.keys, self.keys.merged
        by_key = {merged.get(key := keys[stub.id], key): stub for stub in reversed(stubs)}
        query = f"""SELECT entity, source_key, part FROM json_each(?1) CROSS JOIN profiles ON entity = value
            WHERE origin = {self.step.origin}"""
        stored = self.transaction.among(query, sorted(by_key)).fetchall()
        self.seen = {(source_key, part) for _, source_key, part in stored if part == STUB}
        self._note_seen()
        rows = [
            (key, keys[by_key[key].id], by_key[key].name, by_key[key].type)
            for key in sorted(by_key.keys() - self.removed - {row[0] for row in stored})
        ]
        self._insert("name, type", rows, set(), part=STUB, rank=STUB_RANK, content_hash=0)
        self.step.outcome.counts["entities"] += len(rows)

    def _insert(self, columns: str, rows: Sequence[tuple[Any, ...]], settled: set[int], **same: Any) -> None:
        """Each row starts with its canonical key and its source key."""
        self.step.insert("profiles", f"entity, source_key, {columns}", rows, **same)
        self.transaction.changes.entities.update([row[0] for row in rows])
        self.step.unsettled.update([row[1] for row in rows if row[1] < self.keys.first_new and row[1] not in settled])

    def _stored(self, ids: list[str]) -> dict[int, list[_StoredProfile]]:
        stored = defaultdict(list)
        for key, *profile in self.transaction.among(
            """SELECT source_key, origins.name, part, content_hash, profiles.name, revision
            FROM profiles CROSS JOIN origins ON origins.key = origin WHERE entity {}""",
            map(self.keys.canonical, ids),
        ):
            stored[key].append(_StoredProfile(*profile))
        return stored

    def _is_removed(self, entity: Entity, stored: list[_StoredProfile] | None) -> bool:
        """Nor does it come back under a new id."""
        ids = [entity.id] if stored else [entity.id, *entity.same_as]
        return not self.removed.isdisjoint(map(self.keys.canonical, ids))

    def _offer(self, at: int, entity: Entity, hashed: int, stored: list[_StoredProfile]) -> None:
        """Take a record of a known id, or say why it may not stand for that id."""
        step = self.step
        record = self.keys[entity.id], entity.part
        own = next((each for each in stored if each[:2] == (step.origin_name, entity.part)), None)
        if (self.accepted[record][1] if record in self.accepted else own and own.content_hash) == hashed:
            step.outcome.counts["unchanged"] += 1
            self.seen.add(record)
            return
        # Two pipes are not one source, although neither has a name.
        entitled = step.update or (own and step.origin_name != STDIN) or authority(entity.id)
        if stored and not entitled and all(each.content_hash != hashed for each in stored):
            step.outcome.refuse_id(at, entity.id, f"{stored[0].name!r} from {stored[0].origin}")
        elif step.origin_name != WIKIDATA and (record in self.accepted or (own and self._stated_earlier(record, own))):
            remedy = f"Give each entity one row, or use {option('id_prefix')}"
            step.outcome.refused[at] = f"an earlier row has the id {entity.id!r} too. {remedy}"
        else:
            self.accepted[record] = entity, hashed
            if own:
                self._retire(entity, own.name)
            elif any(each.part == STUB for each in stored):
                self._delete(entity.id, STUB)

    def _stated_earlier(self, record: tuple[int, str], own: _StoredProfile) -> bool:
        query = f"SELECT 1 FROM seen_profiles WHERE source_key = ? AND part = ? AND origin = {self.step.origin}"
        return own.revision > self.step.since or record in self.seen or bool(self.db.execute(query, record).fetchone())

    def _note_seen(self) -> None:
        rows = [(*record, self.step.origin) for record in self.seen]
        self.transaction.insert_rows("seen_profiles", "source_key, part, origin", rows, "IGNORE")

    def _delete(self, id: str, part: str) -> None:
        query = "DELETE FROM profiles WHERE (entity, source_key, origin, part) = (?, ?, ?, ?)"
        self.db.execute(query, [self.keys.canonical(id), self.keys[id], self.step.origin, part])

    def _retire(self, entity: Entity, old_name: str) -> None:
        """Make way for a newer record of the entity."""
        canonical, key, origin = self.keys.canonical(entity.id), self.keys[entity.id], self.step.origin
        self._delete(entity.id, entity.part)
        if old_name != entity.name:
            self.db.execute(ADD_FORMER_NAME, [canonical, key, origin, old_name])
        if entity.part:
            return  # only the main record owns edges and identifiers
        self.restated[key] = canonical
        query = "DELETE FROM merges WHERE source_key = ? AND origin = ? AND reason = ? RETURNING other"
        self.step.unsettled.update(*self.db.execute(query, [key, origin, Reason.identifier]))
