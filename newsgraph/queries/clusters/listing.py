"""Clusters as lists show them: each with a title, a summary, its sources and its articles."""

import json
from collections import Counter
from collections.abc import Iterator
from datetime import date

from newsgraph.graph.search.fulltext import KEY_BITS, MINUTES, day_of
from newsgraph.graph.store.database import AMONG, Store, to_json
from newsgraph.queries.clusters.chains import Clusters, Stories
from newsgraph.queries.labels import article_key, entities_of, most_named, story_of
from newsgraph.queries.listing import excerpt
from newsgraph.queries.search.query import hits_of
from newsgraph.queries.types.articles import Cluster, Listed
from newsgraph.queries.types.common import Headline

_ENTITIES = 5
_TITLE, _SUMMARY = 100, 320  # characters
_COPIES = """SELECT articles.key FROM json_each(?) CROSS JOIN articles ON articles.key = value AND story = value
    UNION SELECT article FROM json_each(?1) CROSS JOIN search_docs ON story = value AND story != article"""
_ARTICLES = f"FROM articles WHERE key IN ({_COPIES}) ORDER BY published IS NULL, published, id"


def latest(store: Store, since: str | date | None, until: str | date | None, fewest: int) -> Iterator[Stories]:
    """Those with a story in the period. Day by day from the latest, the largest first, and the undated last."""
    clusters, period, seen = Clusters(store), hits_of(store, None, {"since": since, "until": until}), set[int]()
    rest = period
    while newest := rest.docs(1, "sort_key"):
        day = day_of(newest[0][0])
        for stories in sorted(clusters.of_day(day), key=len, reverse=True):
            is_new = len(stories) >= fewest and stories[0].key not in seen
            if is_new and any(period.first <= story.sort_key <= period.last for story in stories):
                seen.add(stories[0].key)
                yield stories
        rest = rest._replace(last=(day * MINUTES << KEY_BITS) - 1)


def described(store: Store, stories: Stories) -> Cluster:
    """Its title and summary are those of its most typical story."""
    articles = headlines(store, stories)
    firsts = to_json([story.article for story in stories])
    dates = store.column(f"SELECT published FROM articles WHERE key {AMONG} AND published NOT NULL", firsts)
    query = """SELECT id, title, text, summary FROM articles CROSS JOIN texts ON article = key
        LEFT JOIN article_analysis USING (article) WHERE key = ?"""
    (lead,) = store.rows(query, stories[0].article)
    text, spans = lead["text"], json.loads(lead["summary"] or "[]")
    summary = " ".join(text[start:end] for start, end in spans) or text
    query = "SELECT entities FROM json_each(?) CROSS JOIN search_docs ON article = value"
    counts = most_named(store.column(query, firsts), _ENTITIES)
    named = entities_of(store, (key for key, count in counts.items() if 2 * count > len(stories)))
    return {
        "id": articles[0]["id"],
        "title": " ".join((lead["title"] or excerpt(text, 0, 0, around=_TITLE)).split()),
        "summary": excerpt(summary, 0, 0, around=_SUMMARY),
        "stories": len(stories),
        "first_published": min(dates, default=None),
        "last_published": max(dates, default=None),
        "sources": [name for name, _ in Counter(filter(None, (each["source"] for each in articles))).most_common()],
        "entities": [named[key] for key in counts if key in named],
        "lead": next(each for each in articles if each["id"] == lead["id"]),
        "articles": [each["id"] for each in articles],
    }


def headlines(store: Store, stories: Stories) -> list[Headline]:
    """Every copy, the earliest first."""
    return store.select(Headline, f"SELECT id, title, url, published, source {_ARTICLES}", _keys(stories))


def one_for_each(clusters: Clusters, articles: list[Listed]) -> list[Listed]:
    """The first of each cluster, with its `cluster`."""
    store, found = clusters.days.store, dict[str, Listed]()
    for article in articles:
        stories = clusters.of_story(story_of(store, article_key(store, article["id"])))
        id = store.value(f"SELECT id {_ARTICLES}", _keys(stories))
        found.setdefault(id, article | {"cluster": {"id": id, "stories": len(stories)}})
    return list(found.values())


def _keys(stories: Stories) -> str:
    return to_json([story.key for story in stories])
