"""Write what a source says of entities, unless the store holds it already or the id is another's."""

from collections import defaultdict
from typing import NamedTuple

from newsgraph.core.records import Entity, Stub, content_hash
from newsgraph.graph.entities.edges import append_edges
from newsgraph.graph.entities.load_state import Step
from newsgraph.graph.entities.merges import Reason
from newsgraph.graph.maintenance.remove import REMOVED_ENTITIES
from newsgraph.graph.store.database import NULL, to_json
from newsgraph.graph.store.ids import STDIN, WIKIDATA, authority

STUB, STUB_RANK = "stub", 100


class _Held(NamedTuple):
    origin: str
    part: str
    content_hash: int
    name: str
    revision: int


class ProfileWriter:
    def __init__(self, step: Step) -> None:
        self.step, self.keys, self.transaction, self.db = step, step.keys, step.transaction, step.transaction.db
        self.removed = {lead for _, lead in self.db.execute(REMOVED_ENTITIES)}
        self.accepted: dict[tuple[int, str], tuple[Entity, int]] = {}  # by key and part, with the digest
        self.settled: set[int] = set()  # keys that lead already, and that one more record of one source cannot unseat
        self.met: set[tuple[int, str]] = set()
        self.restated: dict[int, int] = {}  # keys whose main record is replaced, with their leads

    def accept(self, entities: dict[int, Entity]) -> list[Entity]:
        """Choose the records that are news, and make way for them."""
        keys, counts = self.keys, self.step.outcome.counts
        held = self._held([entity.id for entity in entities.values() if keys[entity.id] < keys.first_new])
        for at, entity in entities.items():
            key, fingerprint = keys[entity.id], content_hash(entity)
            place, others = (key, entity.part), held.get(key)
            if self.removed and self._is_removed(entity, others):
                counts["removed"] += 1
            elif not others and place not in self.accepted:
                self.accepted[place] = entity, fingerprint
            elif cause := self._offer(entity, fingerprint, others or []):
                self.step.outcome.refused[at] = cause
        self._note_met()
        self.settled = {
            key
            for key, profiles in held.items()
            if key not in keys.leads and any(each.origin == self.step.origin_name for each in profiles)
        }
        # A further record of an entity that the source has described is not one more entity.
        described = {key for key, profiles in held.items() if any(p.revision > self.step.since for p in profiles)}
        counts["entities"] += len({key for key, _ in self.accepted} - described)
        return [entity for entity, _ in self.accepted.values()]

    def write(self) -> None:
        step, leads = self.step, self.keys.leads
        rows = [
            (
                leads.get(key, key),
                key,
                part,
                entity.rank,
                fingerprint,
                entity.name,
                entity.type or NULL,
                NULL if entity.popularity is None else entity.popularity,
                entity.description or NULL,
                to_json(entity.aliases) if entity.aliases else NULL,
                to_json(entity.demonyms) if entity.demonyms else NULL,
                to_json(entity.properties) if entity.properties else NULL,
            )
            for (key, part), (entity, fingerprint) in sorted(self.accepted.items())
        ]
        values = f"(?, ?, {step.origin}, ?, ?, {self.transaction.revision}, ?, ?, ?, ?, ?, ?, ?, ?)"
        self.transaction.insert("INSERT OR FAIL INTO profiles", values, rows)
        self.transaction.changes.entities.update([row[0] for row in rows])
        step.unsettled.update([row[1] for row in rows if row[1] < self.keys.first_new and row[1] not in self.settled])
        edges = [(edge, key) for (key, _), (entity, _) in self.accepted.items() for edge in entity.edges]
        append_edges(step, edges, self.restated)

    def stubs(self, stubs: list[Stub]) -> None:
        keys, lead = self.keys, self.keys.leads.get
        by_lead = {lead(key := keys[stub.id], key): stub for stub in reversed(stubs)}
        query = f"""SELECT entity, member, part FROM json_each(?1) CROSS JOIN profiles ON entity = value
            WHERE origin = {self.step.origin}"""
        held = self.transaction.among(query, sorted(by_lead)).fetchall()
        self.met = {(member, part) for _, member, part in held if part == STUB}
        self._note_met()
        rows = [
            (lead, self.keys[by_lead[lead].id], by_lead[lead].name, by_lead[lead].type)
            for lead in sorted(by_lead.keys() - self.removed - {row[0] for row in held})
        ]
        into = "INSERT OR FAIL INTO profiles (entity, member, name, type, origin, part, rank, revision, digest)"
        values = f"(?, ?, ?, ?, {self.step.origin}, '{STUB}', {STUB_RANK}, {self.transaction.revision}, 0)"
        self.step.outcome.counts["entities"] += self.transaction.insert(into, values, rows)
        self.transaction.changes.entities.update([row[0] for row in rows])
        self.step.unsettled.update([row[1] for row in rows if row[1] < self.keys.first_new])

    def _held(self, ids: list[str]) -> dict[int, list[_Held]]:
        held = defaultdict(list)
        for key, *profile in self.transaction.among(
            """SELECT member, origins.name, part, digest, profiles.name, revision
            FROM profiles CROSS JOIN origins ON origins.key = origin WHERE entity {}""",
            map(self.keys.lead, ids),
        ):
            held[key].append(_Held(*profile))
        return held

    def _is_removed(self, entity: Entity, held: list[_Held] | None) -> bool:
        """Nor does it come back under a new id."""
        return not self.removed.isdisjoint(map(self.keys.lead, [entity.id] if held else [entity.id, *entity.same_as]))

    def _offer(self, entity: Entity, fingerprint: int, held: list[_Held]) -> str | None:
        """Take a record of a known id, or say why it may not stand for that id."""
        step = self.step
        place = self.keys[entity.id], entity.part
        own = next((each for each in held if each[:2] == (step.origin_name, entity.part)), None)
        if (self.accepted[place][1] if place in self.accepted else own and own.content_hash) == fingerprint:
            step.outcome.counts["unchanged"] += 1
            self.met.add(place)
            return None
        # Two pipes are not one source, although neither has a name.
        entitled = step.update or (own and step.origin_name != STDIN) or authority(entity.id)
        if held and not entitled and all(each.content_hash != fingerprint for each in held):
            return (
                f"the id {entity.id!r} already belongs to {held[0].name!r} from {held[0].origin}. "
                "Keep both with --id-prefix, or replace it with --update"
            )
        if step.origin_name != WIKIDATA and (place in self.accepted or (own and self._stated_earlier(place, own))):
            return f"an earlier row has the id {entity.id!r} too. Give each entity one row, or use --id-prefix"
        self.accepted[place] = entity, fingerprint
        if own:
            self._retire(entity, own.name)
        elif any(each.part == STUB for each in held):
            self._delete(entity.id, STUB)
        return None

    def _stated_earlier(self, place: tuple[int, str], own: _Held) -> bool:
        query = f"SELECT 1 FROM met_profiles WHERE member = ? AND part = ? AND origin = {self.step.origin}"
        return own.revision > self.step.since or place in self.met or bool(self.db.execute(query, place).fetchone())

    def _note_met(self) -> None:
        self.transaction.insert("INSERT OR IGNORE INTO met_profiles", f"(?, {self.step.origin}, ?)", list(self.met))

    def _delete(self, id: str, part: str) -> None:
        query = "DELETE FROM profiles WHERE (entity, member, origin, part) = (?, ?, ?, ?)"
        self.db.execute(query, [self.keys.lead(id), self.keys[id], self.step.origin, part])

    def _retire(self, entity: Entity, old_name: str) -> None:
        """Make way for a newer record of the entity."""
        place = self.keys.lead(entity.id), self.keys[entity.id], self.step.origin
        self._delete(entity.id, entity.part)
        if old_name != entity.name:
            self.db.execute("INSERT OR IGNORE INTO aliases VALUES (?, ?, ?, ?, NULL, NULL)", [*place, old_name])
        if entity.part:
            return  # only the main record owns edges and identifiers
        self.restated[place[1]] = place[0]
        query = "DELETE FROM merges WHERE member = ? AND origin = ? AND reason = ? RETURNING other"
        self.step.unsettled.update(*self.db.execute(query, [*place[1:], Reason.identifier]))
