"""List the versions that later records have replaced, and put those of entities and edges back."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import msgspec

from newsgraph.core.errors import NotFound
from newsgraph.core.records import Article, Edge, Entity
from newsgraph.graph.entities.edge_rows import restore_edge
from newsgraph.graph.entities.writer import EntityWriter
from newsgraph.graph.store.database import AMONG, Store, to_json
from newsgraph.graph.store.ids import CANONICAL_OF_ID, KEY_OF_ID, canonical_of
from newsgraph.graph.store.versions import Kind, Record

_TYPES: dict[Kind, type[Record]] = {"article": Article, "entity": Entity, "edge": Edge}
_IS = f"= ({CANONICAL_OF_ID.replace('?', ':entity')})"
_END = KEY_OF_ID.replace("?", "json_extract(record, '$.{}')")
# The versions of an entity under any of its ids, and of its edges.
OF_ENTITY = f"""(kind = 'entity' AND {canonical_of("subject")} {_IS} OR kind = 'edge' AND (
    {canonical_of(f"({_END.format('head')})")} {_IS} OR {canonical_of(f"({_END.format('tail')})")} {_IS}))"""
_FILTERS = {
    "article": "kind = 'article' AND json_extract(record, '$.id') = :article",
    "entity": OF_ENTITY,
    "origin": "origins.name = :origin",
    "numbers": f"versions.key {AMONG.replace('?', ':numbers')}",
    "run": "run = :run",
}


class Version(NamedTuple):
    number: int
    replaced: str  # when
    kind: Kind
    subject: int
    origin: str
    record: Record


def versions(store: Store, limit: int = -1, **filters: object) -> list[Version]:
    """The latest first."""
    where = " AND ".join(_FILTERS[name] for name, value in filters.items() if value is not None) or "1"
    query = f"""SELECT versions.key, run, kind, subject, origins.name, record FROM versions
        CROSS JOIN origins ON origins.key = origin WHERE {where} ORDER BY versions.key DESC LIMIT :limit"""
    return [
        Version(number, _time(run), kind, subject, origin, msgspec.json.decode(record, type=_TYPES[kind]))
        for number, run, kind, subject, origin, record in store.db.execute(query, filters | {"limit": limit})
    ]


def chosen(store: Store, numbers: Sequence[int]) -> list[Version]:
    """These, or else all that the last command replaced. Of several versions of one thing, the earliest."""
    if numbers:
        found = versions(store, numbers=to_json(numbers))
        if missing := set(numbers).difference(each.number for each in found):
            raise NotFound(f"there is no version {min(missing)}. `versions` gives their numbers")
    elif not (found := versions(store, run=store.value("SELECT max(run) FROM versions") or 0)):
        raise NotFound("nothing has been replaced")
    found = list({(each.kind, each.subject): each for each in found}.values())
    for each in found:
        if not _is_in_graph(store, each):
            raise NotFound(f"the {each.kind} of version {each.number} was removed. Bring that back first")
    return found


def restore_loaded(store: Store, chosen: Sequence[Version]) -> None:
    writer = EntityWriter(store, update=True, restoring=True)
    for origin in sorted({each.origin for each in chosen}):
        records = {(each.kind, each.subject): each.record for each in chosen if each.origin == origin}
        writer.write([record for record in records.values() if isinstance(record, Entity)], origin)
        edges = {key: record for (_, key), record in records.items() if isinstance(record, Edge)}
        with writer.step(origin, list(edges.values())) as step:
            for key, edge in edges.items():
                restore_edge(step, key, edge)


def _is_in_graph(store: Store, version: Version) -> bool:
    query = {
        "article": "SELECT 1 FROM articles WHERE key = ?1",
        "entity": f"SELECT 1 FROM profiles WHERE entity = {canonical_of('?1')}",
        "edge": "SELECT 1 FROM edges WHERE key = ?1",
    }
    return bool(store.value(query[version.kind], version.subject))


def _time(microseconds: int) -> str:
    return f"{datetime.fromtimestamp(microseconds // 10**6, UTC):%Y-%m-%dT%H:%M:%SZ}"
