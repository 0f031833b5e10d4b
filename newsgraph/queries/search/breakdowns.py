"""Count a search's articles: over time, and by entity, topic, source, author, language and sentiment."""

from collections import Counter
from collections.abc import Iterable

from newsgraph.core.findings import SENTIMENTS
from newsgraph.graph.authors.bylines import people_in
from newsgraph.graph.search.fulltext import KEY_BITS, MINUTES, day_of
from newsgraph.graph.search.rollups import ALL
from newsgraph.queries.labels import entities_of, main_topics, most_named
from newsgraph.queries.search.query import Hits
from newsgraph.queries.series import Days, daily_counts, series
from newsgraph.queries.types import Breakdown, Count, EntityCount, Timeline

CHARTED = 100_000  # the newest hits of a search that the rollups cannot answer
SAMPLED = 1_000  # the newest hits, which a breakdown counts


def timeline(hits: Hits, unit: str | None) -> Timeline:
    if hits.in_rollups:
        days = daily_counts(hits.store, next(iter(hits.entities), ALL), day_of(hits.first), day_of(hits.last))
        return series(days, unit) | {"counted_all": True}
    articles = _by_day(hits)
    if not (counted_all := articles.total() < CHARTED) and len(articles) > 1:
        del articles[min(articles)]  # of which only a part was counted
    order = sorted(articles)
    charted = hits._replace(first=max(hits.first, min(order, default=0) * MINUTES << KEY_BITS))
    columns = articles, *(_by_day(charted.with_sentiment(name)) for name in ("negative", "positive"))
    days = Days(order, *([column[day] for day in order] for column in columns))
    return series(days, unit) | {"counted_all": counted_all}


def _by_day(hits: Hits) -> Counter[int]:
    query, parameters = hits.newest(CHARTED, f"(rowid >> {KEY_BITS}) / {MINUTES} AS day")
    return Counter(dict(hits.store.db.execute(f"SELECT day, count(*) FROM ({query}) GROUP BY day", parameters)))


def breakdown(hits: Hits, limit: int) -> Breakdown:
    docs = hits.docs(SAMPLED, "sort_key, entities, article_tags, source, author, language")
    sort_keys, entities, tags, sources, authors, languages = zip(*docs, strict=True) if docs else [()] * 6
    counts = most_named(entities, 2 * limit + len(hits.entities))
    named, sample = entities_of(hits.store, counts), hits._replace(first=min(sort_keys, default=hits.first))
    others = [EntityCount(**named[key], articles=n) for key, n in counts.items() if key in named.keys() - hits.entities]
    bylines = Counter(signed for signed in zip(authors, sources, strict=True) if signed[0])
    people = [name for (byline, source), n in bylines.items() for name in [*people_in(byline, source or "")] * n]
    return {
        "counted": len(docs),
        "entities": others[:limit],
        "topics": main_topics(hits.store, tags, limit),
        "sources": _commonest(sources, limit),
        "authors": _commonest(people, limit),
        "languages": _commonest(languages, limit),
        "sentiment": {name: sample.with_sentiment(name).count(SAMPLED) for name in SENTIMENTS.values()},
    }


def _commonest(names: Iterable[str | None], limit: int) -> list[Count]:
    return [{"name": name, "articles": count} for name, count in Counter(filter(None, names)).most_common(limit)]
