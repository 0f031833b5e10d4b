"""The articles that name an entity: how many there are, and which to read first. The work is bounded for any entity."""

from bisect import bisect_left
from itertools import accumulate
from math import log10
from typing import NamedTuple

from newsgraph.core.records import RELEVANT, Json
from newsgraph.graph.search.fulltext import day_of
from newsgraph.graph.store.database import Store
from newsgraph.queries.listing import excerpt, listed
from newsgraph.queries.series import Days, series, tallied, today

__all__ = ["Card", "article_count", "coverage", "excerpt", "latest"]

LATEST = 50  # stories among which a page looks
_EARLIEST = 5  # articles
_MOST = 2_000  # articles that are looked at to find those stories among their copies
_HALF_AS_RECENT = 30  # days before the entity's latest article
_UNDATED = 0.5  # its recency
ABOUT = f"coalesce(relevance, 1) >= {RELEVANT}"  # as the index `mentions_about` has it. Unrated ones are not hidden


class Card(NamedTuple):
    article: int
    story: int
    place: int
    relevance: float | None
    entities: str
    labels: str


def coverage(store: Store, entity: int, recent: list[Card], limit: int) -> Json:
    """`recent` is its `latest`."""
    days = tallied(store, entity)
    articles = sum(days.articles)
    if whole := len(recent) >= articles:
        about = [card for card in recent if card.relevance is None or card.relevance >= RELEVANT]
    else:
        about = latest(store, entity, ABOUT) + _cards(store, entity, ABOUT, "ASC", _EARLIEST)
    stories = originals(about)
    ranks = _ranks(stories, days)
    best = sorted(ranks, key=lambda key: (-ranks[key], -key))[:limit]
    told = {card.story for card in stories}
    passing = [card.article for card in reversed(originals(recent)) if card.story not in told]
    shown = listed(store, best + passing[: limit // 2], entity)
    return {
        "article_count": articles,
        "story_count": len({card.story for card in recent}) if whole else max(sum(days.stories), 1),
        "mention_count": sum(days.mentions),
        "sentiment": {name: sum(getattr(days, name)) for name in ("negative", "neutral", "positive")},
        "timeline": series(days),
        "articles": [each | {"rank": ranks[key]} for key, each in zip(best, shown, strict=False)],
        "named_in": shown[len(best) :],
    }


def article_count(store: Store, entity: int) -> int:
    return int(store.value("SELECT total(articles) FROM tallies WHERE entity = ?", entity))


def latest(store: Store, entity: int, where: str = "1") -> list[Card]:
    """Its newest articles: enough for a page, however often their stories were copied."""
    most = LATEST
    while True:
        cards = _cards(store, entity, where, "DESC", most)
        if len(cards) < most or most >= _MOST or 2 * len({card.story for card in cards}) >= LATEST:
            return cards
        most = min(4 * most, _MOST)


def originals(cards: list[Card]) -> list[Card]:
    """The first copy of each story, in the order in which they were published. The undated come last."""
    stories: dict[int, Card] = {}
    for card in sorted(cards, key=lambda card: (not day_of(card.place), card.place)):
        stories.setdefault(card.story, card)
    return list(stories.values())


def _cards(store: Store, entity: int, where: str, order: str, most: int) -> list[Card]:
    query = f"""SELECT article, story, place, relevance, entities, labels FROM (
        SELECT article, max(relevance) AS relevance FROM mentions WHERE entity = ? AND {where}
        GROUP BY published, article ORDER BY published {order}, article {order} LIMIT ?
    ) CROSS JOIN cards USING (article)"""
    return list(map(Card._make, store.db.execute(query, [entity, most])))


def _ranks(stories: list[Card], days: Days) -> dict[int, float]:
    """Relevance, times recency, times novelty."""
    before, tomorrow = [0, *accumulate(days.stories)], today() + 1
    undated = before[bisect_left(days.day, 1)]
    newest = min(max((day_of(card.place) for card in stories), default=0), tomorrow)
    ranks = {}
    for card in stories:
        day = day_of(card.place)
        recency = 1 / (1 + max(newest - day, 0) / _HALF_AS_RECENT) if day else _UNDATED
        earlier = before[bisect_left(days.day, day)] - undated if day else max(before[-1] - 1, 0)
        ranks[card.article] = round((card.relevance or RELEVANT) * recency / (1 + log10(1 + earlier)), 4)
    return ranks
