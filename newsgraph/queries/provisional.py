"""List the provisional entities, find them by name, and tell which companies are new."""

import json
from collections.abc import Collection, Sequence
from datetime import date, timedelta
from typing import cast

from newsgraph.core.records import EntityType
from newsgraph.graph.provisional.descriptions import is_institution
from newsgraph.graph.provisional.naming import Form
from newsgraph.graph.provisional.spelling import slugs_of, spelling_of
from newsgraph.graph.store.database import AMONG, Store, to_json
from newsgraph.graph.store.ids import key_of
from newsgraph.queries.events import EventFilter, events
from newsgraph.queries.trends import latest_day
from newsgraph.queries.types.entities import FoundEntity, Match, NewCompanies, NewCompany, ProvisionalEntity

PERIOD = 30  # days in which a company is new, by default
_EVENTS, _LEAST_START = 5, 3  # of a new company; letters that are completed
_FIRST = "(SELECT min(published) FROM mentions WHERE entity = {} AND published NOT NULL)"
_SCORES: dict[Match, float] = {"id": 1, "name": 0.75, "short form": 0.6, "start": 0.3}


def provisional_entities(store: Store, type: EntityType | None, limit: int, offset: int) -> list[ProvisionalEntity]:
    """The most written about first."""
    query = """SELECT entity FROM unknown_names AS name WHERE entity NOT NULL GROUP BY entity
        HAVING ?1 IS NULL OR ?1 = (SELECT type FROM unknown_names WHERE key = name.entity)
        ORDER BY sum(articles) DESC, (SELECT id FROM ids WHERE key = entity) LIMIT ?2 OFFSET ?3"""
    with store.snapshot():
        return _listed(store, store.column(query, type, limit, offset))


def new_companies(store: Store, since: str | None, until: str | None, limit: int) -> NewCompanies:
    """The dates are ISO 8601. Where no article has one, all are new."""
    if not (since or until) and (last := latest_day(store)):
        since = str(date.fromordinal(last) - timedelta(PERIOD - 1))
    query = f"""SELECT entity, name, description FROM (
            SELECT entity, sum(articles) AS articles, sum(stated) AS stated, {_FIRST.format("name.entity")} AS first
            FROM unknown_names AS name WHERE entity NOT NULL GROUP BY entity HAVING sum(notable)
        ) CROSS JOIN profiles USING (entity)
        WHERE type = 'organization' AND (?1 IS NULL OR first >= ?1) AND (?2 IS NULL OR first < ?2 || '~')
        ORDER BY articles + stated DESC, name"""
    with store.snapshot() as db:
        found = db.execute(query, [since, until])
        keys = [key for key, name, said in found if not (spelling_of(name).usual or is_institution(name, said))]
        listed = zip(keys, _listed(store, keys[:limit]), strict=False)
        companies = [NewCompany(**it, events=events(store, EventFilter(key), _EVENTS)) for key, it in listed]
    return {"since": since, "until": until, "total": len(keys), "companies": companies}


def find_provisional(store: Store, query: str, limit: int, types: Collection[str], complete: bool) -> list[FoundEntity]:
    """By a name, by a short form, or by the start of a name."""
    slugs, start = to_json(list(slugs_of(query))), spelling_of(query).slug
    shortened = f"SELECT name FROM name_forms WHERE kind = {Form.short} AND text {AMONG}"
    ways: dict[Match, tuple[str, object]] = {
        "id": ("key = ?", key_of(store, query.strip())),
        "name": (f"slug {AMONG}", slugs),
        "short form": (f"key IN ({shortened})", slugs),
    }
    if complete and len(start) >= _LEAST_START:
        ways["start"] = "slug > ?1 AND slug < ?1 || char(0x10ffff)", start
    found = dict[str, FoundEntity]()
    for how, (where, given) in ways.items():
        rows = store.select(
            FoundEntity,
            f"""SELECT id, name, type, description FROM (
                SELECT entity, sum(articles) AS articles FROM unknown_names WHERE {where} AND entity NOT NULL
                GROUP BY entity
            ) CROSS JOIN profiles USING (entity) CROSS JOIN ids ON key = entity ORDER BY articles DESC, id LIMIT 100""",
            given,
        )
        for row in (row for row in rows if not types or row["type"] in types):
            found.setdefault(row["id"], row | {"provisional": True, "match": how, "score": _SCORES[how]})
    return list(found.values())[:limit]


def _listed(store: Store, keys: Sequence[int]) -> list[ProvisionalEntity]:
    query = f"""SELECT ids.id, name, profiles.type, description, aliases,
            (SELECT sum(stories) FROM rollups WHERE entity = value) AS stories,
            (SELECT sum(articles) FROM rollups WHERE entity = value) AS articles,
            {_FIRST.format("value")} AS first_published
        FROM json_each(?) CROSS JOIN profiles ON entity = value CROSS JOIN ids ON ids.key = value"""
    rows = (it | {"aliases": json.loads(it["aliases"] or "[]")} for it in store.rows(query, to_json(keys)))
    return [cast(ProvisionalEntity, row | {"provisional": True}) for row in rows]
