"""An author's page, who leads on a subject, who is like whom, and what they might read. The work is bounded."""

from collections import defaultdict
from math import hypot, log

import msgspec

from newsgraph.core.errors import BadInput, NotFound
from newsgraph.core.records import RELEVANT, Json
from newsgraph.graph.authors.bylines import handle_of
from newsgraph.graph.search.rollups import ALL
from newsgraph.graph.store.database import AMONG, Store, to_json
from newsgraph.queries.labels import entity_key
from newsgraph.queries.topics import ARTICLE_COLUMNS, latest_articles, topic_key

MAX_LIMIT = 1000
_SUBJECTS = 12  # of each sort, that stand for an author
_CANDIDATES = 40  # from each of an author's subjects
_ENTITY_WEIGHT = 0.7  # beside a topic's
_WRITTEN = "coalesce((SELECT articles FROM beats WHERE author = authors.key AND subject = {}), 0)"

Weights = dict[int, float]  # by subject, as the table `beats` numbers them


def author_key(store: Store, id_or_name: str) -> int:
    """By id, name or handle."""
    query = """SELECT key, id FROM authors WHERE key IN (SELECT key FROM authors WHERE handle = ?1
        UNION SELECT author FROM accounts WHERE handle = ?1) ORDER BY id LIMIT 6"""
    exact = store.db.execute("SELECT key, id FROM authors WHERE id = ?", [id_or_name]).fetchall()
    found = exact or store.db.execute(query, [handle_of(id_or_name)]).fetchall()
    if not found:
        raise NotFound(f"there is no author {id_or_name!r}")
    if len(found) > 1:
        raise BadInput(f"several authors go by {id_or_name!r}. Give an id: {', '.join(id for _, id in found)}")
    return int(found[0][0])


def authors_of(store: Store, article: int) -> list[Json]:
    """The people in the byline of a stored article, by its key."""
    query = "SELECT id, name FROM bylines CROSS JOIN authors ON key = author WHERE article = ? ORDER BY name"
    return store.rows(query, article)


def author_page(store: Store, id_or_name: str, limit: int = 20) -> Json:
    """`topics` are those of the last run of `authors`, each with its `reasons`. The rest is up to date."""
    with store.snapshot():
        key = author_key(store, id_or_name)
        (page,) = store.rows(f"SELECT id, name, {_WRITTEN.format(0)} AS articles FROM authors WHERE key = ?", key)
        accounts = """SELECT network, written AS handle, (SELECT max(bio) FROM account_profiles WHERE account = key)
            AS bio FROM accounts WHERE author = ? AND (network != '' OR bio NOT NULL) ORDER BY 1, 2"""
        entities = """SELECT id, name, articles FROM (
            SELECT subject, articles FROM beats WHERE author = ? AND subject > 0
            ORDER BY +articles DESC, subject LIMIT ?) CROSS JOIN entities ON key = subject"""
        latest = f"""SELECT {ARTICLE_COLUMNS} FROM (SELECT article FROM bylines WHERE author = ? ORDER BY article DESC
            LIMIT 2000) CROSS JOIN articles ON key = article ORDER BY published DESC, key DESC LIMIT ?"""
        return page | {
            "accounts": store.rows(accounts, key),
            "topics": _interests(store, key),
            "entities": store.rows(entities, key, _checked(limit)),
            "latest": store.rows(latest, key, limit),
        }


def _interests(store: Store, author: int) -> list[Json]:
    query = """SELECT id, name, parent, root, score, reasons FROM interests CROSS JOIN topics ON key = topic
        WHERE author = ? ORDER BY score DESC, parent NOT NULL, id"""
    bags = {key: bag for key, *bag in store.db.execute("SELECT key, name, network, reason FROM bags")}

    def reason(bag: int, weight: int, share: int, size: int) -> Json:
        name, network, words = bags[bag]
        text = words.format(share=share, size=f"{size:,}") + (f" on {network}" if network else "")
        return {"source": name, "network": network or None, "weight": weight / 100, "text": text}

    return [
        topic | {"reasons": [reason(*each) for each in msgspec.json.decode(topic["reasons"])]}
        for topic in store.rows(query, author)
    ]


def leading_authors(
    store: Store, *, topic: str | None = None, entity: str | None = None, limit: int = 10
) -> list[Json]:
    """On a topic (its id or name), an entity (its id), or with neither on anything. `articles` counts those on it.

    On a topic, the authors whom the last run of `authors` gave it come first, by their influence.
    """
    if topic is not None and entity is not None:
        raise BadInput("name a topic or an entity, not both")
    with store.snapshot():
        subject = -topic_key(store, topic) if topic is not None else 0 if entity is None else entity_key(store, entity)
        return leaders_on(store, subject, _checked(limit))


def leaders_on(store: Store, subject: int, limit: int) -> list[Json]:
    """By a subject's number in the table `beats`."""
    score = ", (SELECT score FROM interests WHERE author = authors.key AND topic = -?1) AS score" * (subject < 0)
    query = f"""SELECT authors.id, name, {_WRITTEN.format("?1")} AS articles{score}
        FROM json_each(?2) CROSS JOIN authors ON authors.key = value"""
    leaders = _leaders(store, subject, limit)
    return store.rows(query, subject, to_json(leaders)) if leaders else []


def _leaders(store: Store, subject: int, count: int) -> list[int]:
    queries = (
        "SELECT author FROM interests CROSS JOIN authors ON key = author WHERE topic = -?1 ORDER BY influence DESC",
        "SELECT author FROM beats WHERE subject = ?1 ORDER BY articles DESC",
    )
    found = (author for query in queries for author in store.column(f"{query} LIMIT ?2", subject, count))
    return list(dict.fromkeys(found))[:count]


def similar_authors(store: Store, id_or_name: str, limit: int = 10) -> list[Json]:
    """By the cosine of their topics and entities, among those who lead on one of this author's. `shared` names some."""
    with store.snapshot():
        key, rarity = author_key(store, id_or_name), _Rarity(store)
        own = _weights(store, key, rarity)
        others = {other for subject in _strongest(own, 8) for other in _leaders(store, subject, _CANDIDATES)} - {key}
        overlaps = {other: _overlap(own, _weights(store, other, rarity)) for other in others}
        return [
            store.rows("SELECT id, name FROM authors WHERE key = ?", other)[0] | _fit(store, overlaps[other])
            for other in _best(overlaps, limit)
        ]


def fitting_articles(store: Store, id_or_name: str, limit: int = 10) -> list[Json]:
    """Others' recent articles on the author's topics and entities, one of each story. `shared` names some."""
    with store.snapshot() as db:
        key, rarity = author_key(store, id_or_name), _Rarity(store)
        own = _weights(store, key, rarity)
        recent = {each for subject in _strongest(own, 8) for each in _latest(store, subject, _CANDIDATES + limit)}
        unsigned = f"""SELECT min(key) FROM articles WHERE key {AMONG} GROUP BY story
            HAVING NOT max(EXISTS (SELECT 1 FROM bylines WHERE article IN (key, story) AND author = ?))"""
        articles = to_json(store.column(unsigned, to_json(recent), key))
        subjects = f"""SELECT article, -topic, score FROM article_topics WHERE article {AMONG} UNION ALL
            SELECT article, entity, {_ENTITY_WEIGHT} * coalesce(relevance, 1) FROM mentions
            WHERE article {AMONG} AND +entity NOT NULL AND coalesce(+relevance, 1) >= {RELEVANT}"""
        by_article: dict[int, Weights] = defaultdict(dict)
        for article, subject, weight in db.execute(subjects, [articles, articles]):
            by_article[article][subject] = weight * rarity[subject]
        overlaps = {article: _overlap(own, weights) for article, weights in by_article.items()}
        return [
            store.rows(f"SELECT {ARTICLE_COLUMNS} FROM articles WHERE key = ?", each)[0] | _fit(store, overlaps[each])
            for each in _best(overlaps, limit)
        ]


def _latest(store: Store, subject: int, count: int) -> list[int]:
    if subject < 0:
        return latest_articles(store, -subject, count)
    query = f"""SELECT DISTINCT article FROM mentions WHERE entity = ? AND coalesce(relevance, 1) >= {RELEVANT}
        ORDER BY published DESC, article DESC LIMIT ?"""
    return store.column(query, subject, count)


class _Rarity(dict[int, float]):
    """Inverse document frequency: a subject that half of all articles have says little of an author."""

    def __init__(self, store: Store) -> None:
        self.store, self.articles = store, store.value("SELECT total(articles) FROM rollups WHERE entity = ?", ALL)

    def __missing__(self, subject: int) -> float:
        table = "topics WHERE key = -?" if subject < 0 else "rollups WHERE entity = ?"
        articles = self.store.value(f"SELECT total(articles) FROM {table}", subject)
        self[subject] = log((self.articles + 2) / (articles + 1))
        return self[subject]


def _weights(store: Store, author: int, rarity: _Rarity) -> Weights:
    db = store.db
    total = store.value("SELECT articles FROM beats WHERE author = ? AND subject = 0", author) or 1
    written = f"""SELECT subject, articles FROM beats WHERE author = ? AND subject {{}} 0
        ORDER BY +articles DESC LIMIT {_SUBJECTS}"""
    topics = dict(db.execute("SELECT -topic, score FROM interests WHERE author = ?", [author]))
    weights = topics or {topic: count / total for topic, count in db.execute(written.format("<"), [author])}
    weights |= {entity: _ENTITY_WEIGHT * count / total for entity, count in db.execute(written.format(">"), [author])}
    return {subject: weight * rarity[subject] for subject, weight in weights.items()}


def _strongest(weights: Weights, count: int) -> list[int]:
    return sorted(weights, key=lambda subject: (-weights[subject], subject))[:count]


def _overlap(one: Weights, other: Weights) -> Weights:
    """Each subject's part of their cosine."""
    length = hypot(*one.values()) * hypot(*other.values())
    return {subject: one[subject] * other[subject] / length for subject in one.keys() & other.keys()}


def _best(overlaps: dict[int, Weights], limit: int) -> list[int]:
    return _strongest({key: sum(overlap.values()) for key, overlap in overlaps.items() if overlap}, _checked(limit))


def _fit(store: Store, overlap: Weights) -> Json:
    query = "SELECT name FROM topics WHERE key = -?1 UNION ALL SELECT name FROM entities WHERE key = ?1"
    names = (store.value(query, subject) for subject in _strongest(overlap, 3))
    return {"score": round(sum(overlap.values()), 3), "shared": list(filter(None, names))}


def _checked(limit: int) -> int:
    if not 1 <= limit <= MAX_LIMIT:
        raise BadInput(f"the limit must be from 1 to {MAX_LIMIT:,}, not {limit}")
    return limit
