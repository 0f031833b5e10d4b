"""The articles that name an entity: how many there are, and which to read first. The work is bounded for any entity."""

from bisect import bisect_left
from itertools import accumulate
from math import log10
from typing import NamedTuple

from newsgraph.core.records import RELEVANT
from newsgraph.graph.search.fulltext import day_of
from newsgraph.graph.store.database import Store
from newsgraph.queries.listing import list_articles
from newsgraph.queries.series import Days, daily_counts, mean_tone, series, today
from newsgraph.queries.types import Coverage

LATEST = 50  # stories among which a page looks
_EARLIEST = 5  # articles
_MOST = 2_000  # articles that are looked at to find those stories among their copies
_HALF_AS_RECENT = 30  # days before the entity's latest article
_UNDATED = 0.5  # its recency
ABOUT = f"coalesce(relevance, 1) >= {RELEVANT}"  # as the index `mentions_about` has it. Unrated ones are not hidden


class SearchDoc(NamedTuple):
    article: int
    story: int
    sort_key: int
    relevance: float | None
    entities: str
    article_tags: str


def coverage(store: Store, entity: int, recent: list[SearchDoc], limit: int) -> Coverage:
    """`recent` is its `latest`."""
    days = daily_counts(store, entity)
    articles = sum(days.articles)
    if whole := len(recent) >= articles:
        about = [doc for doc in recent if doc.relevance is None or doc.relevance >= RELEVANT]
    else:
        about = latest(store, entity, ABOUT) + _docs(store, entity, ABOUT, "ASC", _EARLIEST)
    stories = originals(about)
    ranks = _ranks(stories, days)
    best = sorted(ranks, key=lambda key: (-ranks[key], -key))[:limit]
    told = {doc.story for doc in stories}
    passing = [doc.article for doc in reversed(originals(recent)) if doc.story not in told]
    shown = list_articles(store, best + passing[: limit // 2], entity)
    return {
        "article_count": articles,
        "story_count": len({doc.story for doc in recent}) if whole else max(sum(days.stories), 1),
        "mention_count": sum(days.mentions),
        "sentiment": {name: sum(getattr(days, name)) for name in ("negative", "neutral", "positive")},
        "tone": mean_tone(sum(days.toned), sum(days.tone_sum)),
        "timeline": series(days),
        "articles": [each | {"rank": ranks[key]} for key, each in zip(best, shown, strict=False)],
        "named_in": shown[len(best) :],
    }


def article_count(store: Store, entity: int) -> int:
    return int(store.value("SELECT total(articles) FROM rollups WHERE entity = ?", entity))


def latest(store: Store, entity: int, where: str = "1") -> list[SearchDoc]:
    """Its newest articles: enough for a page, however often their stories were copied."""
    most = LATEST
    while True:
        docs = _docs(store, entity, where, "DESC", most)
        if len(docs) < most or most >= _MOST or 2 * len({doc.story for doc in docs}) >= LATEST:
            return docs
        most = min(4 * most, _MOST)


def originals(docs: list[SearchDoc]) -> list[SearchDoc]:
    """The first copy of each story, in the order in which they were published. The undated come last."""
    stories: dict[int, SearchDoc] = {}
    for doc in sorted(docs, key=lambda doc: (not day_of(doc.sort_key), doc.sort_key)):
        stories.setdefault(doc.story, doc)
    return list(stories.values())


def _docs(store: Store, entity: int, where: str, order: str, most: int) -> list[SearchDoc]:
    query = f"""SELECT article, story, sort_key, relevance, entities, article_tags FROM (
        SELECT article, max(relevance) AS relevance FROM mentions WHERE entity = ? AND {where}
        GROUP BY published, article ORDER BY published {order}, article {order} LIMIT ?
    ) CROSS JOIN search_docs USING (article)"""
    return list(map(SearchDoc._make, store.db.execute(query, [entity, most])))


def _ranks(stories: list[SearchDoc], days: Days) -> dict[int, float]:
    """Relevance, times recency, times novelty."""
    before, tomorrow = [0, *accumulate(days.stories)], today() + 1
    undated = before[bisect_left(days.day, 1)]
    newest = min(max((day_of(doc.sort_key) for doc in stories), default=0), tomorrow)
    ranks = {}
    for doc in stories:
        day = day_of(doc.sort_key)
        recency = 1 / (1 + max(newest - day, 0) / _HALF_AS_RECENT) if day else _UNDATED
        earlier = before[bisect_left(days.day, day)] - undated if day else max(before[-1] - 1, 0)
        ranks[doc.article] = round((doc.relevance or RELEVANT) * recency / (1 + log10(1 + earlier)), 4)
    return ranks
