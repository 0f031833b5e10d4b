"""From the store's keys to what people know things by."""

from collections import Counter
from collections.abc import Iterable
from typing import TypeVar

from newsgraph.core.errors import NotFound
from newsgraph.core.record_types import Record
from newsgraph.graph.search.fulltext import Tag
from newsgraph.graph.store.database import AMONG, Store, to_json
from newsgraph.graph.store.ids import is_provisional, key_of
from newsgraph.graph.store.tombstones import TOMBSTONE_OF, TOMBSTONE_OF_ENTITY
from newsgraph.queries.types.common import Headline, LinkedOrNamed, Named, TopicCount

Entity = TypeVar("Entity", bound=Named)
REVIEW = "CASE accepted WHEN 1 THEN 'accepted' WHEN 0 THEN 'rejected' END"  # of an edge or an event


def entity_key(store: Store, id: str) -> int:
    if key := key_of(store, id):
        return key
    removed = store.value(TOMBSTONE_OF_ENTITY, id)
    raise NotFound(f"the entity {id!r} was removed" if removed else f"there is no entity {id!r}")


def article_key(store: Store, id: str) -> int:
    if (key := store.value("SELECT key FROM articles WHERE id = ?", id)) is None:
        removed = store.value(TOMBSTONE_OF, "article", id)
        raise NotFound(f"the article {id!r} was removed" if removed else f"there is no article {id!r}")
    return int(key)


def article_id(store: Store, key: int) -> str:
    return str(store.value("SELECT id FROM articles WHERE key = ?", key))


def headlines_of(store: Store, ids: Iterable[str]) -> dict[str, Headline]:
    """Of the stored articles with these ids, in their order."""
    query = """SELECT articles.id, title, url, published, source FROM json_each(?)
        CROSS JOIN articles ON articles.id = value"""
    return {article["id"]: article for article in store.select(Headline, query, to_json(list(ids)))}


def story_of(store: Store, article: int) -> int:
    return int(store.value("SELECT story FROM search_docs WHERE article = ?", article))


def entities_of(store: Store, keys: Iterable[int]) -> dict[int, Named]:
    """Those that are in the graph."""
    if not (wanted := list(keys)):
        return {}
    rows = store.db.execute(f"SELECT key, id, name, type FROM entities WHERE key {AMONG}", [to_json(wanted)])
    return {key: marked(key, Named(id=id, name=name, type=type)) for key, id, name, type in rows}


def marked(key: int, entity: Entity) -> Entity:
    if is_provisional(key):
        entity["provisional"] = True
    return entity


def linked_or_named(entity: Named | None, name: str | None) -> LinkedOrNamed:
    """`name` is as an article has it, for one that is not in the graph."""
    return {**entity} if entity else {"id": None, "name": name or "", "type": None}


def maybe_names(store: Store, record: Record) -> dict[str, str]:
    """By id, the name of each entity that a mention may mean."""
    ids = {id for mention in record["mentions"] for id in mention.get("maybe", ())}
    return {id: name_of(store, id) for id in ids}


def described(store: Store, ids: Iterable[str]) -> dict[str, str]:
    """By id, the description of each entity, or else its type."""
    query = f"""SELECT id, coalesce(description, type, '') FROM entities
        WHERE key IN (SELECT key FROM ids WHERE id {AMONG})"""
    return dict(store.db.execute(query, [to_json(list(ids))]))


def pages_of(store: Store, ids: Iterable[str]) -> dict[str, tuple[str, str]]:
    """For each text that is the id of something with a page: what that is, and its name. An entity comes first."""
    query = f"""SELECT id, 'author', name FROM authors WHERE id {AMONG}
        UNION ALL SELECT id, 'topic', name FROM topics WHERE id {AMONG}
        UNION ALL SELECT id, 'event', type FROM events WHERE id {AMONG}
        UNION ALL SELECT id, 'article', coalesce(title, id) FROM articles WHERE id {AMONG}
        UNION ALL SELECT id, 'entity', name FROM entities WHERE key IN (SELECT key FROM ids WHERE id {AMONG})"""
    return {id: (kind, name) for id, kind, name in store.db.execute(query, [to_json(list(ids))] * 5)}


def name_of(store: Store, id: str) -> str:
    """An entity that has gone goes by its id."""
    return str(store.value("SELECT name FROM entities WHERE key = ?", key_of(store, id)) or id)


def most_named(entities: Iterable[str], limit: int) -> dict[int, int]:
    """In how many search documents each key stands, given their `entities`. The commonest come first."""
    return {int(key): count for key, count in Counter(" ".join(entities).split()).most_common(limit)}


def main_topics(store: Store, tags: Iterable[str], limit: int) -> list[TopicCount]:
    """The commonest topics of some search documents, given their `article_tags`."""
    counts = Counter(" ".join(tags).split())
    topics = dict([(int(tag[1:]), count) for tag, count in counts.most_common() if tag[0] == Tag.topic][:limit])
    rows = store.db.execute(f"SELECT key, id, name, root FROM topics WHERE key {AMONG}", [to_json(list(topics))])
    found = [TopicCount(id=id, name=name, root=root, articles=topics[key]) for key, id, name, root in rows]
    return sorted(found, key=lambda topic: -topic["articles"])
