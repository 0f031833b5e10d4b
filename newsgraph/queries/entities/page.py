"""An entity's page: what is known of it, the articles that are about it, and the entities around it."""

from newsgraph.graph.store.database import Store, from_column
from newsgraph.graph.store.ids import EVENT, PROVISIONAL, canonical_of, is_provisional
from newsgraph.graph.store.merge_proposals import PROPOSED
from newsgraph.queries.authors import frequent_authors
from newsgraph.queries.entities.coverage import article_count, by_story, coverage, latest
from newsgraph.queries.entities.neighbours import neighbours_of, page_order, without_home
from newsgraph.queries.entities.similar import resembling
from newsgraph.queries.events import latest_events
from newsgraph.queries.labels import entities_of, entity_key, main_topics, most_named
from newsgraph.queries.quotes import latest_quotes
from newsgraph.queries.types.entities import Companion, EntityPage, PossibleDuplicate, Profile

_LISTED = 10  # entities, topics and authors of each list
_LATEST = 5  # events, and quotes


def entity_page(store: Store, id: str, limit: int) -> EntityPage:
    with store.snapshot():
        key = entity_key(store, id)
        page, recent = _profile(store, key), latest(store, key)
        together = most_named(by_story(recent, "entities"), 3 * _LISTED)
        together.pop(key, None)
        edges, relation_counts = neighbours_of(store, key)
        named = entities_of(store, together)
        peers = {other: n for other, n in together.items() if other in named and named[other]["type"] == page["type"]}
        alike = resembling(store, key, page["type"] == "location", edges, peers)
        named |= entities_of(store, alike.keys() - named.keys())
        kin = [other for other in alike if other in named and named[other]["type"] == page["type"]]
        events, event_counts = latest_events(store, key, _LATEST)
        quotes, more_quotes = latest_quotes(store, key, _LATEST)
        return {
            **page,
            "relations": sorted((edge for _, edge in edges), key=page_order),
            "relation_counts": relation_counts,
            "reported_events": events,
            "event_counts": event_counts,
            "quotes": quotes,
            "more_quotes": more_quotes,
            **coverage(store, key, recent, limit),
            "co_mentioned": [Companion(**named[it], stories=n) for it, n in together.items() if it in named][:_LISTED],
            "similar": [{**named[other], "score": alike[other]} for other in kin[:_LISTED]],
            "topics": main_topics(store, by_story(recent, "article_tags"), _LISTED),
            "authors": frequent_authors(store, key, _LISTED),
        }


def _profile(store: Store, key: int) -> Profile:
    db = store.db
    (page,) = store.select(Profile, "SELECT id, name, type, description, popularity FROM entities WHERE key = ?", key)
    profiles = db.execute(
        """SELECT origins.name, properties FROM ranked JOIN origins ON origins.key = origin
        WHERE entity = ? ORDER BY precedence DESC, age DESC""",
        [key],
    ).fetchall()
    properties = {name: value for _, stated in profiles for name, value in from_column(stated).items()}
    # Vintages of a source need not share their events' ids, so of one day's events the newest vintage's are shown.
    others = db.execute(
        """SELECT id, iif(rank = min(rank) OVER same_day OR json_extract(details, '$.date') IS NULL, details, NULL)
        FROM canonical JOIN ids ON key = entity LEFT JOIN source_events ON source_key = entity
        WHERE canonical = ?
        WINDOW same_day AS (PARTITION BY json_extract(details, '$.kind'), json_extract(details, '$.date'))
        ORDER BY json_extract(details, '$.date'), id""",
        [key],
    ).fetchall()
    return {
        **page,
        "provisional": is_provisional(key),
        "aliases": store.column("SELECT DISTINCT text FROM names WHERE entity = ? AND text != ?", key, page["name"]),
        "properties": without_home(properties),
        "origins": list(dict.fromkeys(origin for origin, _ in profiles)),
        "same_as": [other for other, _ in others if not other.startswith((EVENT, f"{PROVISIONAL}:"))],
        "twins": _possible_duplicates(store, key),
        "events": [from_column(details) for _, details in others if details],
    }


def _possible_duplicates(store: Store, key: int) -> list[PossibleDuplicate]:
    """Namesakes in other sources that may be this entity, and may hold articles that are meant for it."""
    query = f"""SELECT key, id, name, description FROM entities WHERE key != ?1 AND key IN (
        SELECT {canonical_of("other")} FROM merges WHERE source_key = ?1 AND reason = '{PROPOSED}'
        UNION SELECT {canonical_of("source_key")} FROM merges WHERE other = ?1 AND reason = '{PROPOSED}')"""
    return [
        {"id": id, "name": name, "description": description, "article_count": article_count(store, other)}
        for other, id, name, description in store.db.execute(query, [key])
    ]
