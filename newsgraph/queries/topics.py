"""The topics that the stored articles have, and a page for each."""

from newsgraph.core.errors import NotFound
from newsgraph.core.records import RELEVANT, Json
from newsgraph.graph.annotations.topics import IN_USE
from newsgraph.graph.search.fulltext import KEY_MASK, Tag
from newsgraph.graph.store.database import AMONG, Store, to_json

ARTICLE_COLUMNS = "articles.id, title, url, published, source"
_SHOWN = "id, name, parent, root, articles"
_SAMPLE = 300  # of a topic's latest articles, in which its entities are counted


def topic_list(store: Store) -> list[Json]:
    """Those in use, each after its parent and with its `depth`. Of siblings, the one with most articles is first."""
    topics = store.rows(f"SELECT {_SHOWN} FROM topics WHERE {IN_USE} ORDER BY articles DESC, name")
    children: dict[str | None, list[Json]] = {topic["id"]: [] for topic in topics} | {None: []}
    for topic in topics:
        children.get(topic["parent"], children[None]).append(topic)

    def below(parent: str | None, depth: int) -> list[Json]:
        return [row for each in children[parent] for row in (each | {"depth": depth}, *below(each["id"], depth + 1))]

    return below(None, 0)


def topic_key(store: Store, id_or_name: str) -> int:
    query = "SELECT key FROM topics WHERE id = ?1 OR name = ?1 COLLATE NOCASE ORDER BY id != ?1, articles DESC LIMIT 1"
    if (key := store.value(query, id_or_name.strip())) is None:
        query = "SELECT name FROM topics WHERE instr(lower(name), lower(?)) ORDER BY articles DESC LIMIT 3"
        near = " or ".join(map(repr, store.column(query, id_or_name.strip())))
        hint = f"Did you mean {near}?" if near else "`newsgraph topics` lists those in use"
        raise NotFound(f"no article or author has the topic {id_or_name!r}. {hint}")
    return int(key)


def topic_page(store: Store, id_or_name: str, limit: int = 20) -> Json:
    """With its `subtopics`, its `latest` articles, and the `entities` that the latest few hundred are about."""
    with store.snapshot():
        key = topic_key(store, id_or_name)
        (page,) = store.rows(f"SELECT {_SHOWN} FROM topics WHERE key = ?", key)
        latest = latest_articles(store, key, max(limit, _SAMPLE))
        below = f"SELECT id, name, articles FROM topics WHERE parent = ? AND {IN_USE} ORDER BY articles DESC, name"
        articles = f"""SELECT {ARTICLE_COLUMNS}, score FROM json_each(?) CROSS JOIN articles ON articles.key = value
            CROSS JOIN article_topics ON article = value AND topic = ?"""
        entities = f"""SELECT id, name, articles FROM (
            SELECT entity, count(DISTINCT article) AS articles FROM mentions
            WHERE article {AMONG} AND coalesce(+relevance, 1) >= {RELEVANT} AND +entity NOT NULL
            GROUP BY +entity ORDER BY 2 DESC, 1 LIMIT ?) CROSS JOIN entities ON key = entity"""
        return page | {
            "subtopics": store.rows(below, page["id"]),
            "latest": store.rows(articles, to_json(latest[:limit]), key),
            "entities": store.rows(entities, to_json(latest), limit),
        }


def article_topics(store: Store, article: int) -> list[Json]:
    """Those of a stored article, by its key, the surest first."""
    query = """SELECT id, name, score, root, parent FROM article_topics CROSS JOIN topics ON key = topic
        WHERE article = ? ORDER BY score DESC, parent NOT NULL, id"""
    return store.rows(query, article)


def latest_articles(store: Store, topic: int, count: int) -> list[int]:
    """Their keys, the latest first."""
    query = "SELECT rowid FROM search WHERE search MATCH ? ORDER BY rowid DESC LIMIT ?"
    return [sort_key & KEY_MASK for sort_key in store.column(query, f"tags:{Tag.topic}{topic}", count)]
