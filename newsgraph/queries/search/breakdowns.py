"""Count a search's articles: over time, and by entity, topic, event, source, author, language and sentiment."""

from collections import Counter
from collections.abc import Iterable, Iterator

from newsgraph.core.findings import SENTIMENTS
from newsgraph.graph.authors.bylines import people_in
from newsgraph.graph.search.fulltext import KEY_BITS, KEY_MASK, MINUTES, Tag, day_of
from newsgraph.graph.search.rollups import ALL
from newsgraph.queries.labels import article_id, entities_of, main_topics, most_named
from newsgraph.queries.search.publishers import base_language, words_in
from newsgraph.queries.search.query import Hits, source_keys
from newsgraph.queries.timelines import TONE_SCALE, Days, daily_counts, timeline_of
from newsgraph.queries.types.articles import Breakdown, Timeline
from newsgraph.queries.types.common import Count, EntityCount

CHARTED = 100_000  # the newest hits of a search that the rollups cannot answer
TONED = 2_000  # hits up to which such a search has tones, which are read article by article
SAMPLED = 1_000  # the newest hits, which a breakdown counts


def timeline(hits: Hits, unit: str | None) -> Timeline:
    if hits.in_rollups:
        days = daily_counts(hits.store, next(iter(hits.entities), ALL), day_of(hits.first), day_of(hits.last))
        return timeline_of(days, unit) | {"counted_all": True}
    articles = _by_day(hits)
    if not (counted_all := articles.total() < CHARTED) and len(articles) > 1:
        del articles[min(articles)]  # of which only a part was counted
    order = sorted(articles)
    charted = hits._replace(first=max(hits.first, min(order, default=0) * MINUTES << KEY_BITS))
    negative, positive = (_by_day(charted.with_sentiment(name)) for name in ("negative", "positive"))
    tones = _tones(hits) if articles.total() <= TONED and counted_all else (Counter[int](), Counter[int]())
    days = Days(order, *([column[day] for day in order] for column in (articles, negative, positive, *tones)))
    return timeline_of(days, unit) | {"counted_all": counted_all}


def _tones(hits: Hits) -> tuple[Counter[int], Counter[int]]:
    """By day, as the rollups have them: how many articles have a tone, and the sum of those."""
    if hits.subject:
        query = f"SELECT max(entity_tone) FROM mentions WHERE article = articles.key AND +entity = {hits.subject}"
    else:
        query = "SELECT tone FROM article_analysis WHERE article = articles.key"
    toned, sums = Counter[int](), Counter[int]()
    for sort_key, tone in hits.docs(TONED, f"sort_key, ({query})"):
        if tone is not None:
            toned[day_of(sort_key)] += 1
            sums[day_of(sort_key)] += round(TONE_SCALE * tone)
    return toned, sums


def _by_day(hits: Hits) -> Counter[int]:
    query, parameters = hits.newest(CHARTED, f"(rowid >> {KEY_BITS}) / {MINUTES} AS day")
    return Counter(dict(hits.store.db.execute(f"SELECT day, count(*) FROM ({query}) GROUP BY day", parameters)))


def breakdown(hits: Hits, limit: int) -> Breakdown:
    """Each count is what the search finds with that filter added, and with `back_to`."""
    found = hits.docs(SAMPLED + 1, "sort_key, entities, article_tags, entity_tags, source, author, language")
    docs, chosen = found[:SAMPLED], {*hits.entities, *hits.naming}
    sort_keys, entities, tags, entity_tags, sources, authors, languages = zip(*docs, strict=True) if docs else [()] * 7
    counts = most_named(entities, 2 * limit + len(chosen))
    named, sample = entities_of(hits.store, counts), hits._replace(first=min(sort_keys, default=hits.first))
    others = [EntityCount(**named[key], articles=n) for key, n in counts.items() if key in named.keys() - chosen]
    spelled = {source.encode().lower(): source for source in filter(None, sources)}  # as the filter ignores case
    return {
        "counted": len(docs),
        "back_to": article_id(hits.store, sample.first & KEY_MASK) if len(found) > SAMPLED else None,
        "entities": others[:limit],
        "topics": main_topics(hits.store, tags, limit),
        "events": _commonest(_event_types(hits, tags, entity_tags), limit),
        "sources": _commonest((spelled[source.encode().lower()] for source in sources if source), limit),
        "authors": _authors(authors, sources, limit),
        "languages": _commonest(map(base_language, filter(None, languages)), limit),
        "sentiment": {name: sample.with_sentiment(name).count(SAMPLED) for name in SENTIMENTS.values()},
    }


def _event_types(hits: Hits, article_tags: Iterable[str], entity_tags: Iterable[str]) -> Iterator[str]:
    """Of each article, those to which all the search's entities are parties."""
    parties = [[key for entity in group for key in source_keys(hits.store, entity)] for group in hits.groups]
    for tags, of_entities in zip(article_tags, entity_tags, strict=True):
        for tag in tags.split():
            if tag[0] == Tag.event and all(any(f" {tag}{key} " in f"{of_entities} " for key in it) for it in parties):
                yield tag[1:]


def _authors(bylines: Iterable[str | None], sources: Iterable[str | None], limit: int) -> list[Count]:
    """Each with the bylines that have the name, as the filter finds them."""
    signed = Counter((byline, source or "") for byline, source in zip(bylines, sources, strict=True) if byline)
    people = Counter(name for signature, n in signed.items() for name in people_in(*signature) * n)
    names = {words_in(name): name for name, _ in people.most_common(limit)}
    words = [(words_in(byline), n) for (byline, _), n in signed.items()]
    counts = Counter({name: sum(n for byline, n in words if own in byline) for own, name in names.items() if own})
    return [{"name": name, "articles": count} for name, count in counts.most_common()]


def _commonest(names: Iterable[str | None], limit: int) -> list[Count]:
    return [{"name": name, "articles": count} for name, count in Counter(filter(None, names)).most_common(limit)]
