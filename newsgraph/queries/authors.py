"""An author's page, who leads on a subject, who is like whom, and what they might read. The work is bounded."""

from collections import defaultdict
from math import hypot, log
from typing import TypeVar, cast

from msgspec.json import decode

from newsgraph.core.errors import BadInput, NotFound
from newsgraph.core.record_types import BylineAuthor
from newsgraph.core.records import RELEVANT
from newsgraph.graph.authors.bylines import handle_of
from newsgraph.graph.search.rollups import ALL
from newsgraph.graph.store.database import AMONG, Store, to_json
from newsgraph.queries.topics import ARTICLE_COLUMNS, latest_articles
from newsgraph.queries.types import topics as types
from newsgraph.queries.types.common import Headline, IdCount, Leader
from newsgraph.queries.types.topics import Account, Interest

_SUBJECTS = 12  # of each sort, that stand for an author
_CANDIDATES = 40  # from each of an author's subjects
_SORTED = 2_000  # of an author's articles, the last to be stored, among which the latest are sought
_ENTITY_WEIGHT = 0.7  # beside a topic's
_WRITTEN = "coalesce((SELECT articles FROM beats WHERE author = authors.key AND subject = {}), 0) AS articles"

Weights = dict[int, float]  # by subject, as the table `beats` numbers them
Fit = TypeVar("Fit", types.SimilarAuthor, types.FittingArticle)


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


def authors_of(store: Store, article: int) -> list[BylineAuthor]:
    """The people in the byline of a stored article, by its key."""
    query = "SELECT id, name FROM bylines CROSS JOIN authors ON key = author WHERE article = ? ORDER BY name"
    return store.select(BylineAuthor, query, article)


def author_page(store: Store, id_or_name: str, limit: int, subject: int = 0, offset: int = 0) -> types.Author:
    """`subject`, as the table `beats` numbers it, narrows the articles that are listed."""
    with store.snapshot():
        key = author_key(store, id_or_name)
        (page,) = store.select(IdCount, f"SELECT id, name, {_WRITTEN.format(0)} FROM authors WHERE key = ?", key)
        accounts = """SELECT network, written AS handle, (SELECT max(bio) FROM account_profiles WHERE account = key)
            AS bio FROM accounts WHERE author = ? AND (network != '' OR bio NOT NULL) ORDER BY 1, 2"""
        entities = """SELECT id, name, articles FROM (
            SELECT subject, articles FROM beats WHERE author = ? AND subject > 0
            ORDER BY +articles DESC, subject LIMIT ?) CROSS JOIN entities ON key = subject"""
        latest = f"""SELECT {ARTICLE_COLUMNS} FROM (
            SELECT article FROM bylines WHERE author = ?1 AND (?2 = 0
                OR EXISTS (SELECT 1 FROM article_topics WHERE article = bylines.article AND topic = -?2)
                OR EXISTS (SELECT 1 FROM mentions WHERE article = bylines.article AND +entity = ?2
                    AND coalesce(+relevance, 1) >= {RELEVANT}))
            ORDER BY article DESC LIMIT {_SORTED} * (1 + (?3 + ?4) / {_SORTED})
        ) CROSS JOIN articles ON key = article ORDER BY published DESC, key DESC LIMIT ?3 OFFSET ?4"""
        total = "SELECT total(articles) FROM beats WHERE author = ? AND subject = ?"
        return {
            **page,
            "accounts": store.select(Account, accounts, key),
            "topics": _interests(store, key),
            "entities": store.select(IdCount, entities, key, limit),
            "latest": store.select(Headline, latest, key, subject, limit, offset),
            "total": int(store.value(total, key, subject)),
        }


def _interests(store: Store, author: int) -> list[Interest]:
    query = """SELECT id, name, parent, root, score, reasons FROM interests CROSS JOIN topics ON key = topic
        WHERE author = ? ORDER BY score DESC, parent NOT NULL, id"""
    bags = {key: bag for key, *bag in store.db.execute("SELECT key, name, network, reason FROM bags")}

    def reason(bag: int, weight: int, share: int, size: int) -> types.InterestReason:
        name, network, words = bags[bag]
        text = words.format(share=share, size=f"{size:,}") + (f" on {network}" if network else "")
        return {"source": name, "network": network or None, "weight": weight / 100, "text": text}

    rows = store.rows(query, author)
    return [cast(Interest, it | {"reasons": [reason(*each) for each in decode(it["reasons"])]}) for it in rows]


def leaders_on(store: Store, subject: int, limit: int) -> list[Leader]:
    """By a subject's number in the table `beats`. `articles` counts those on it."""
    score = ", (SELECT score FROM interests WHERE author = authors.key AND topic = -?1) AS score" * (subject < 0)
    query = f"""SELECT authors.id, name, {_WRITTEN.format("?1")}{score}
        FROM json_each(?2) CROSS JOIN authors ON authors.key = value"""
    leaders = _leaders(store, subject, limit)
    return store.select(Leader, query, subject, to_json(leaders)) if leaders else []


def frequent_authors(store: Store, subject: int, limit: int) -> list[Leader]:
    """For a page. One article makes nobody a leading author."""
    return [each for each in leaders_on(store, subject, limit) if each["articles"] > 1 or each.get("score")]


def _leaders(store: Store, subject: int, count: int) -> list[int]:
    queries = (
        "SELECT author FROM interests CROSS JOIN authors ON key = author WHERE topic = -?1 ORDER BY influence DESC",
        "SELECT author FROM beats WHERE subject = ?1 ORDER BY articles DESC",
    )
    found = (author for query in queries for author in store.column(f"{query} LIMIT ?2", subject, count))
    return list(dict.fromkeys(found))[:count]


def similar_authors(store: Store, id_or_name: str, limit: int) -> list[types.SimilarAuthor]:
    """By the cosine of their topics and entities, among those who lead on one of this author's."""
    with store.snapshot():
        key, rarity = author_key(store, id_or_name), _Rarity(store)
        own = _weights(store, key, rarity)
        others = {other for subject in _strongest(own, 8) for other in _leaders(store, subject, _CANDIDATES)} - {key}
        overlaps = {other: _overlap(own, _weights(store, other, rarity)) for other in others}
        return _best(store, types.SimilarAuthor, "SELECT id, name FROM authors WHERE key = ?", overlaps, limit)


def fitting_articles(store: Store, id_or_name: str, limit: int) -> list[types.FittingArticle]:
    """Others' recent articles on the author's topics and entities, one of each story."""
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
        query = f"SELECT {ARTICLE_COLUMNS} FROM articles WHERE key = ?"
        return _best(store, types.FittingArticle, query, overlaps, limit)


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


def _best(store: Store, result: type[Fit], query: str, overlaps: dict[int, Weights], limit: int) -> list[Fit]:
    """The rows of the keys with the most overlap, each with its score and the names of some shared subjects."""
    scores, best = {key: sum(overlap.values()) for key, overlap in overlaps.items() if overlap}, []
    name = "SELECT name FROM topics WHERE key = -?1 UNION ALL SELECT name FROM entities WHERE key = ?1"
    for key in _strongest(scores, limit):
        (row,) = store.select(result, query, key)
        names = (store.value(name, subject) for subject in _strongest(overlaps[key], 3))
        row["score"], row["shared"] = round(scores[key], 3), list(filter(None, names))
        best.append(row)
    return best
