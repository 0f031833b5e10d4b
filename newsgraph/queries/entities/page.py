"""An entity's page: what is known of it, the articles that are about it, and the company that it keeps."""

from newsgraph.core.records import Json
from newsgraph.graph.entities.merges import Reason
from newsgraph.graph.store.database import Store, from_column
from newsgraph.graph.store.ids import EVENT, canonical_of
from newsgraph.queries.authors import leaders_on
from newsgraph.queries.entities.coverage import article_count, coverage, latest, originals
from newsgraph.queries.entities.neighbours import in_order, resembling, ties_of, without_home
from newsgraph.queries.labels import entities_of, entity_key, main_topics, most_named

_LISTED = 10  # entities, topics and authors of each list


def entity_page(store: Store, id: str, limit: int) -> Json:
    with store.snapshot():
        key = entity_key(store, id)
        page, recent = _profile(store, key), latest(store, key)
        stories = originals(recent)
        company = most_named((card.entities for card in stories), 2 * _LISTED)
        company.pop(key, None)
        ties, relation_counts = ties_of(store, key)
        named = entities_of(store, {*company, *(tie.other for tie in ties)})
        peers = {other: n for other, n in company.items() if other in named and named[other]["type"] == page["type"]}
        alike = resembling(store, key, ties, peers)
        named |= entities_of(store, alike.keys() - named.keys())
        kin = [other for other in alike if other in named and named[other]["type"] == page["type"]]
        return page | {
            "relations": in_order(ties, named),
            "relation_counts": relation_counts,
            **coverage(store, key, recent, limit),
            "co_mentioned": [named[other] | {"stories": n} for other, n in company.items() if other in named][:_LISTED],
            "similar": [named[other] | {"score": alike[other]} for other in kin[:_LISTED]],
            "topics": main_topics(store, (card.labels for card in stories), _LISTED),
            "authors": leaders_on(store, key, _LISTED),
        }


def _profile(store: Store, key: int) -> Json:
    db = store.db
    (page,) = store.rows("SELECT id, name, type, description, popularity FROM entities WHERE key = ?", key)
    names = db.execute("SELECT DISTINCT text FROM names WHERE entity = ?", [key])
    profiles = db.execute(
        """SELECT origins.name, properties FROM ranked JOIN origins ON origins.key = origin
        WHERE entity = ? ORDER BY standing DESC, age DESC""",
        [key],
    ).fetchall()
    properties = {name: value for _, stated in profiles for name, value in from_column(stated).items()}
    others = db.execute(
        """SELECT id, details FROM canonical JOIN ids ON key = entity LEFT JOIN events ON member = entity
        WHERE canonical = ? ORDER BY json_extract(details, '$.date'), id""",
        [key],
    ).fetchall()
    return page | {
        "aliases": [name for (name,) in names if name != page["name"]],
        "properties": without_home(properties),
        "origins": list(dict.fromkeys(origin for origin, _ in profiles)),
        "same_as": [other for other, _ in others if not other.startswith(EVENT)],
        "twins": _twins(store, key),
        "events": [from_column(details) for _, details in others if details],
    }


def _twins(store: Store, key: int) -> list[Json]:
    """Namesakes in other sources that may be this entity, and may hold articles that are meant for it."""
    query = f"""SELECT key, id, name, description FROM entities WHERE key != ?1 AND key IN (
        SELECT {canonical_of("other")} FROM merges WHERE member = ?1 AND reason = '{Reason.name}'
        UNION SELECT {canonical_of("member")} FROM merges WHERE other = ?1 AND reason = '{Reason.name}')"""
    twins = store.rows(query, key)
    for twin in twins:
        twin["article_count"] = article_count(store, twin.pop("key"))
    return twins
