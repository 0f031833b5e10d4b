"""A stored article with all that was found in it, and the articles that are like it."""

from collections import Counter
from math import log, sqrt
from typing import cast

from newsgraph.core.errors import NotFound
from newsgraph.core.record_types import Mention, ProvisionalName, StoredArticle
from newsgraph.core.records import Article
from newsgraph.graph.annotations.reader import read_annotated
from newsgraph.graph.annotations.writer import ENTITY
from newsgraph.graph.projection.items import grouped
from newsgraph.graph.search.fulltext import Tag, folded
from newsgraph.graph.store.database import AMONG, Store, from_column, to_json
from newsgraph.graph.store.ids import is_provisional
from newsgraph.queries.authors import authors_of
from newsgraph.queries.events import article_events
from newsgraph.queries.facts import article_facts
from newsgraph.queries.labels import entities_of
from newsgraph.queries.listing import list_articles
from newsgraph.queries.search.parser import quoted, words_of
from newsgraph.queries.search.query import Hits, entity_tags
from newsgraph.queries.types.articles import Listed

COPIES = 20
_SEEDS = 4  # entities of an article, and as many words, by which others are sought
_NEAREST = 40  # articles for each query, before it and after it
_OPENING = 600  # characters of a text that are compared
_ALIKE = 0.08  # the cosine from which an article is listed


def article_page(store: Store, key: int) -> StoredArticle:
    from newsgraph.stages.records import record_of  # late, since the stages are slow to import

    (page,) = store.rows(
        """SELECT id, title, url, published, author, source, language, origins.name AS origin, properties, text, story
        FROM articles JOIN origins ON origins.key = origin JOIN texts ON article = articles.key WHERE article = ?""",
        key,
    )
    annotated = read_annotated(store, key, Article(page["text"], page["id"], page["title"], language=page["language"]))
    entities = entities_of(store, {mention[ENTITY] for mention in annotated.mentions}.union(*annotated.maybes.values()))
    ids, names = ({key: entity[column] for key, entity in entities.items()} for column in ("id", "name"))
    query = f"""SELECT id, title, published, source FROM articles WHERE key != ?1 AND story = ?2 AND key IN (
        SELECT ?2 UNION ALL SELECT article FROM search_docs WHERE story = ?2 AND story != article LIMIT {COPIES})"""
    page["properties"], copies = from_column(page["properties"]), store.rows(query, key, page.pop("story"))
    page |= {"effort": annotated.effort, **record_of(annotated, ids, names)}
    page["picture_tags"] = store.rows("SELECT tag, score FROM picture_tags WHERE article = ? ORDER BY score DESC", key)
    page["provisional"] = _provisional(store, key)
    page |= {"facts": article_facts(store, key), "reported_events": article_events(store, key)}
    return cast(StoredArticle, page | {"authors": authors_of(store, key), "copies": copies})


def mention_at(article: StoredArticle, field: str, start: int) -> tuple[int, Mention]:
    """With its position among the mentions."""
    for at, mention in enumerate(article["mentions"]):
        if (mention.get("field", "text"), mention["start"]) == (field, start):
            return at, mention
    raise NotFound(
        f"no name starts at {start} in the {field[:20]} of {article['id']!r}. It may have been changed since"
    )


def _provisional(store: Store, article: int) -> list[ProvisionalName]:
    keys = store.column("SELECT entity FROM mentions WHERE article = ? ORDER BY field, start", article)
    positions = grouped((at for at, key in enumerate(keys) if is_provisional(key)), keys.__getitem__)
    named = entities_of(store, positions)
    return [{"id": named[key]["id"], "name": named[key]["name"], "mentions": own} for key, own in positions.items()]


def similar_articles(store: Store, key: int, limit: int) -> list[Listed]:
    """Other stories, by the cosine of their entities and opening words, among those near it in time that share one."""
    sort_key, story = store.db.execute("SELECT sort_key, story FROM search_docs WHERE article = ?", [key]).fetchone()
    stories = {story: key}
    for seed in _seed_queries(store, key):
        for hits, order in ((Hits(store, seed, last=sort_key), "DESC"), (Hits(store, seed, first=sort_key), "ASC")):
            for article, story in hits.docs(_NEAREST, "article, search_docs.story", order):
                stories.setdefault(story, article)
    query = f"""SELECT article, entities, coalesce(title, '') || ' ' || text FROM (
        SELECT article, entities, articles.title, substr(texts.text, 1, {_OPENING}) AS text FROM search_docs
        JOIN articles ON key = article JOIN texts USING (article) WHERE article {AMONG})"""
    terms = {
        article: {*words_of(folded(opening)), *(f"#{each}" for each in entities.split())}
        for article, entities, opening in store.db.execute(query, [to_json(list(stories.values()))])
    }
    uses = Counter(term for own in terms.values() for term in own)
    weight = {term: log((len(terms) + 1) / count) ** 2 for term, count in uses.items()}
    length = {article: sqrt(sum(map(weight.__getitem__, own))) or 1 for article, own in terms.items()}
    given = terms.pop(key)
    cosine = {it: sum(weight[t] for t in own & given) / length[it] / length[key] for it, own in terms.items()}
    best = sorted((other for other in cosine if cosine[other] >= _ALIKE), key=lambda other: -cosine[other])[:limit]
    listed = zip(best, list_articles(store, best), strict=True)
    return [each | {"similarity": round(cosine[other], 3)} for other, each in listed]


def _seed_queries(store: Store, key: int) -> list[str]:
    """Queries for its main entities and its longest words, which tend to be its rarest."""
    query = f"""SELECT entity FROM mentions WHERE article = ? AND entity NOT NULL GROUP BY +entity
        ORDER BY max(relevance) DESC, count(*) DESC LIMIT {_SEEDS}"""
    entities = [entity_tags(store, Tag.named, entity).match for entity in store.column(query, key)]
    opening = "SELECT coalesce(title, substr(text, 1, 200), '') FROM articles JOIN texts ON article = key WHERE key = ?"
    longest = sorted(dict.fromkeys(words_of(store.value(opening, key))), key=len, reverse=True)[:_SEEDS]
    words = [quoted([word]) for word in longest]
    return entities + words + [" AND ".join(some[:2]) for some in (entities, words) if len(some) > 1]
