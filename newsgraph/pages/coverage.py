"""The articles that name an entity: how many there are, and which to read first. The work is bounded for any entity."""

from datetime import date
from math import log10
from typing import NamedTuple

from newsgraph.graph.store import Store
from newsgraph.records import FIELDS, RELEVANT, Json

MAX_ARTICLES = 20
MAX_COUNTED = 20_000  # mentions
_LATEST, _EARLIEST = 2_500, 100  # mentions among which the articles to show are sought
_HALF_AS_RECENT = 30  # days before the entity's latest article
_UNDATED = 0.5  # its recency
_AROUND = 90  # characters on each side of a mention in an excerpt
_ABOUT = f"coalesce(relevance, 1) >= {RELEVANT}"  # as the index `mentions_about` has it. Unrated ones are not hidden


class _Article(NamedTuple):
    key: int
    story: int
    published: str | None
    mentions: int
    relevance: float | None


def coverage(store: Store, entity: int) -> Json:
    counted = _articles(store, entity, "ASC", MAX_COUNTED)
    about = _articles(store, entity, "DESC", _LATEST, _ABOUT) + _articles(store, entity, "ASC", _EARLIEST, _ABOUT)
    stories = _by_story(about)
    passing = _by_story([each for each in _articles(store, entity, "DESC", _LATEST) if each.story not in stories])
    appearances = {story: number for number, story in enumerate(_by_story(counted), 1)}
    latest = max(filter(None, (_day(article.published) for article in about)), default=0)

    def rank(copies: list[_Article]) -> float:
        first, day = copies[0], _day(copies[0].published)
        recency = 1 / (1 + (latest - day) / _HALF_AS_RECENT) if day else _UNDATED
        novelty = 1 / (1 + log10(appearances.get(first.story, len(appearances) + 1)))
        return round((first.relevance or RELEVANT) * recency * novelty, 4)

    ranked = sorted(stories.values(), key=lambda copies: (-rank(copies), -copies[0].key))[:MAX_ARTICLES]
    return _counts(counted) | {
        "articles": [_shown(store, entity, copies) | {"rank": rank(copies)} for copies in ranked],
        "named_in": [_shown(store, entity, copies) for copies in list(reversed(passing.values()))[:MAX_ARTICLES]],
    }


def article_count(store: Store, entity: int) -> int:
    return len(_articles(store, entity, "ASC", MAX_COUNTED))


def _counts(articles: list[_Article]) -> Json:
    mentions = sum(article.mentions for article in articles)
    return {
        "article_count": len(articles),
        "story_count": len({article.story for article in articles}),
        "mention_count": mentions,
        "counted_all": mentions < MAX_COUNTED,
    }


def _articles(store: Store, entity: int, order: str, most: int, where: str = "1") -> list[_Article]:
    """Those of its first or last so many mentions."""
    query = f"""SELECT article, story, articles.published, count(*), max(relevance) FROM (
        SELECT article, relevance FROM mentions WHERE entity = ? AND {where}
        ORDER BY published {order}, article {order} LIMIT {most}
    ) CROSS JOIN articles ON key = article GROUP BY article"""
    return [_Article(*row) for row in store.db.execute(query, [entity])]


def _by_story(articles: list[_Article]) -> dict[int, list[_Article]]:
    """Stories and their copies, in the order in which they were published. The undated come last."""
    stories: dict[int, list[_Article]] = {}
    distinct = {article.key: article for article in articles}.values()
    for article in sorted(distinct, key=lambda each: (each.published is None, each.published, each.key)):
        stories.setdefault(article.story, []).append(article)
    return stories


def _day(published: str | None) -> int | None:
    """A year or a month counts from its first day."""
    return date.fromisoformat(f"{published}-01-01"[:10]).toordinal() if published else None


def _shown(store: Store, entity: int, copies: list[_Article]) -> Json:
    key = copies[0].key
    (article,) = store.rows("SELECT id, title, url, published, source FROM articles WHERE key = ?", key)
    query = "SELECT field, start, end, score FROM mentions WHERE article = ? AND +entity = ? ORDER BY field DESC, start"
    mentions = store.db.execute(query, [key, entity]).fetchall()
    field, start, end, _ = mentions[0]
    in_title = FIELDS[field] == "title"
    text = article["title"] if in_title else store.value("SELECT text FROM texts WHERE article = ?", key)
    return article | {
        "copies": len(copies),
        "count": len(mentions),
        "score": max(mention[3] for mention in mentions),
        "relevance": copies[0].relevance,
        "excerpt": excerpt(text, start, end),
    }


def excerpt(text: str, start: int, end: int, marked: str = "{}", around: int = _AROUND) -> str:
    before, after = text[max(start - around, 0) : start], text[end : end + around]
    if start > around:
        before = "… " + before.split(" ", 1)[-1]
    if end + around < len(text):
        after = after.rsplit(" ", 1)[0] + " …"
    return " ".join((before + marked.format(text[start:end]) + after).split())
