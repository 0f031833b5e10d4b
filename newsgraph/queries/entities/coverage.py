"""The articles that name an entity: how many there are, and its main stories. The work is bounded for any entity."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from datetime import date
from itertools import accumulate
from typing import NamedTuple

from newsgraph.core.records import RELEVANT
from newsgraph.graph.search.fulltext import Tag
from newsgraph.graph.store.database import Store
from newsgraph.queries.labels import article_id, story_of
from newsgraph.queries.listing import list_articles
from newsgraph.queries.search.query import Hits, entity_tags, source_keys
from newsgraph.queries.timelines import Days, daily_counts, mean_tone, timeline_of
from newsgraph.queries.types.entities import Coverage

LATEST = 50  # articles in which a page counts topics and other entities
_MOST = 2_000  # to which that rises where they are copies of a few stories
_PERIODS, _OF_PERIOD = 10, 40  # the most that its time is cut into, and the articles that are looked at in each
_KEPT = 2  # of those, in case the best is a copy of another period's
_UNDATED = 0.5  # what that does to a rank
ABOUT = f"coalesce(relevance, 1) >= {RELEVANT}"  # as the index `mentions_about` has it. Unrated ones are not hidden


class SearchDoc(NamedTuple):
    article: int
    story: int
    entities: str
    article_tags: str
    entity_tags: str


class _Candidate(NamedTuple):
    article: int
    published: str  # empty if it has no date
    rank: float


def coverage(store: Store, entity: int, recent: list[SearchDoc], limit: int) -> Coverage:
    """`recent` is its `latest`."""
    days = daily_counts(store, entity)
    whole = len(recent) >= (articles := sum(days.articles))
    best = _main_stories(store, entity, days, limit)
    about = {f"{Tag.about}{key}" for key in source_keys(store, entity)}
    told = {doc.story for doc in recent if about.intersection(doc.entity_tags.split())}
    passing = {doc.story: doc.article for doc in recent if doc.story not in told}  # the first copy of each
    shown = list_articles(store, [each.article for each in best] + list(passing.values())[: limit // 2], entity)
    return {
        "article_count": articles,
        "story_count": len({doc.story for doc in recent}) if whole else max(sum(days.stories), 1),
        "mention_count": sum(days.mentions),
        "sentiment": {name: sum(getattr(days, name)) for name in ("negative", "neutral", "positive")},
        "tone": mean_tone(sum(days.toned), sum(days.tone_sum)),
        "timeline": timeline_of(days),
        "articles": [listed | {"rank": each.rank} for each, listed in zip(best, shown, strict=False)],
        "named_in": shown[len(best) :],
        "back_to": None if whole else article_id(store, recent[-1].article),
    }


def article_count(store: Store, entity: int) -> int:
    return int(store.value("SELECT total(articles) FROM rollups WHERE entity = ?", entity))


def latest(store: Store, entity: int) -> list[SearchDoc]:
    """Its newest articles, as a search finds them: enough for a page, however often their stories were copied."""
    hits, most = Hits(store, entity_tags(store, Tag.named, entity).match), LATEST
    columns = ", ".join(f"search_docs.{name}" for name in SearchDoc._fields)
    while True:
        docs = list(map(SearchDoc._make, hits.docs(most, columns)))
        if len(docs) < most or most >= _MOST or 2 * len({doc.story for doc in docs}) >= LATEST:
            return docs
        most = min(4 * most, _MOST)


def by_story(docs: list[SearchDoc], column: str) -> Iterator[str]:
    """For each story, the keys or tags that any of its copies has."""
    stories: dict[int, list[str]] = {}
    for doc in docs:
        stories.setdefault(doc.story, []).extend(getattr(doc, column).split())
    return (" ".join(dict.fromkeys(words)) for words in stories.values())


def _main_stories(store: Store, entity: int, days: Days, limit: int) -> list[_Candidate]:
    """The newest first. The best of each period, and then the best of the rest."""
    found, ends = _about(store, entity, None, _OF_PERIOD), _period_ends(days, min(limit, _PERIODS))
    if len(found) == _OF_PERIOD:
        found += [each for end in ends for each in _about(store, entity, end, _KEPT)]
    ranked = sorted(set(found), key=lambda each: (-each.rank, each.published, each.article))
    firsts = {bisect_right(ends, each.published): each for each in reversed(ranked) if each.published}
    chosen: dict[int, _Candidate] = {}
    for each in [*(each for each in ranked if firsts.get(bisect_right(ends, each.published)) is each), *ranked]:
        if len(chosen) == limit:
            break
        chosen.setdefault(story_of(store, each.article), each)
    return sorted(chosen.values(), key=lambda each: (each.published, each.rank), reverse=True)


def _period_ends(days: Days, count: int) -> list[str]:
    """The days before which each period but the last ends. They have about as many articles each."""
    first = bisect_left(days.day, 1)
    sums = list(accumulate(days.articles[first:]))
    starts = {days.day[first + bisect_right(sums, sums[-1] * part // count)] for part in range(1, count) if sums}
    return [date.fromordinal(day).isoformat() for day in sorted(starts)]


def _about(store: Store, entity: int, before: str | None, most: int) -> list[_Candidate]:
    """The best so many of the latest articles before a day."""
    query = f"""SELECT * FROM (SELECT article, coalesce(published, ''),
            round(coalesce(max(relevance), {RELEVANT}) * iif(published IS NULL, {_UNDATED}, 1), 4)
        FROM mentions WHERE entity = ?1 AND {ABOUT} AND {"published < ?2" if before else "?2 IS NULL"}
        GROUP BY published, article ORDER BY published DESC, article DESC LIMIT {_OF_PERIOD}
    ) ORDER BY 3 DESC, 2, 1 LIMIT ?3"""
    return list(map(_Candidate._make, store.db.execute(query, [entity, before, most])))
