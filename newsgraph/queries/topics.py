"""The topics that the stored articles have, and a page for each."""

from newsgraph.core.errors import NotFound, remedy
from newsgraph.core.records import RELEVANT
from newsgraph.graph.annotations.topics import IN_USE
from newsgraph.graph.search.fulltext import KEY_MASK, Tag
from newsgraph.graph.store.database import AMONG, Store, to_json
from newsgraph.queries.labels import article_id
from newsgraph.queries.types.common import IdCount, Leader, ScoredHeadline
from newsgraph.queries.types.topics import Topic, TopicPage

ARTICLE_COLUMNS = "articles.id, title, url, published, source"
_SHOWN = "id, name, parent, root, articles"
_SAMPLE = 300  # of a topic's latest articles, in which its entities are counted


def topic_list(store: Store) -> list[Topic]:
    """Those in use, each after its parent and with its `depth`. Of siblings, the one with most articles is first."""
    topics = store.select(Topic, f"SELECT {_SHOWN} FROM topics WHERE {IN_USE} ORDER BY articles DESC, name")
    children: dict[str | None, list[Topic]] = {topic["id"]: [] for topic in topics} | {None: []}
    for topic in topics:
        children.get(topic["parent"], children[None]).append(topic)

    def below(parent: str | None, depth: int) -> list[Topic]:
        return [row for each in children[parent] for row in (each | {"depth": depth}, *below(each["id"], depth + 1))]

    return below(None, 0)


def topic_key(store: Store, id_or_name: str) -> int:
    query = "SELECT key FROM topics WHERE id = ?1 OR name = ?1 COLLATE NOCASE ORDER BY id != ?1, articles DESC LIMIT 1"
    if (key := store.value(query, id_or_name.strip())) is None:
        query = "SELECT name FROM topics WHERE instr(lower(name), lower(?)) ORDER BY articles DESC LIMIT 3"
        near = " or ".join(map(repr, store.column(query, id_or_name.strip())))
        hint = f". Did you mean {near}?" if near else remedy("`newsgraph topics` lists those in use")
        raise NotFound(f"no article or author has the topic {id_or_name!r}{hint}")
    return int(key)


def topic_name(store: Store, id_or_name: str) -> str:
    return str(store.value("SELECT name FROM topics WHERE key = ?", topic_key(store, id_or_name)))


def topic_page(store: Store, id_or_name: str, limit: int, authors: list[Leader]) -> TopicPage:
    """Its entities are those that its latest few hundred articles are about."""
    with store.snapshot():
        key = topic_key(store, id_or_name)
        (page,) = store.select(Topic, f"SELECT {_SHOWN} FROM topics WHERE key = ?", key)
        latest = latest_articles(store, key, max(limit, _SAMPLE))
        below = f"SELECT id, name, articles FROM topics WHERE parent = ? AND {IN_USE} ORDER BY articles DESC, name"
        articles = f"""SELECT {ARTICLE_COLUMNS}, score FROM json_each(?) CROSS JOIN articles ON articles.key = value
            CROSS JOIN article_topics ON article = value AND topic = ?"""
        entities = f"""SELECT id, name, articles FROM (
            SELECT entity, count(DISTINCT article) AS articles FROM mentions
            WHERE article {AMONG} AND coalesce(+relevance, 1) >= {RELEVANT} AND +entity NOT NULL
            GROUP BY +entity ORDER BY 2 DESC, 1 LIMIT ?) CROSS JOIN entities ON key = entity"""
        return {
            **page,
            "subtopics": store.select(IdCount, below, page["id"]),
            "latest": store.select(ScoredHeadline, articles, to_json(latest[:limit]), key),
            "entities": store.select(IdCount, entities, to_json(latest), limit),
            "back_to": article_id(store, latest[-1]) if len(latest) < page["articles"] else None,
            "authors": authors,
        }


def latest_articles(store: Store, topic: int, count: int) -> list[int]:
    """Their keys, the latest first."""
    query = "SELECT rowid FROM search WHERE search MATCH ? ORDER BY rowid DESC LIMIT ?"
    return [sort_key & KEY_MASK for sort_key in store.column(query, f"tags:{Tag.topic}{topic}", count)]
