"""What opens a digest: the main events and clusters of all its entities, quotes, unusual changes and share of voice."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from heapq import nlargest
from math import sqrt
from operator import itemgetter

from newsgraph.core.arrays import Ints
from newsgraph.graph.search.fulltext import day_of
from newsgraph.graph.store.database import AMONG, Store, to_json
from newsgraph.queries.clusters.chains import Clusters
from newsgraph.queries.clusters.listing import described
from newsgraph.queries.labels import entities_of, headlines_of
from newsgraph.queries.quotes import notable_quotes
from newsgraph.queries.search.query import hits_of
from newsgraph.queries.signals.comparison import share_of_voice
from newsgraph.queries.signals.days import ARTICLES, TONED, Counting, DailyCounts
from newsgraph.queries.signals.series import FEWEST_DAYS, history_of, totals
from newsgraph.queries.types.articles import Cluster, Filters
from newsgraph.queries.types.briefing import Briefing, Change, DigestSection
from newsgraph.queries.types.common import Named

_EVENTS, _CLUSTERS, _QUOTES, _CHANGES, _VOICES, _RIVALS = 10, 10, 5, 10, 30, 5  # the most that are listed
_DAYS = 10  # with the most of its stories, in which clusters are looked for
_QUOTED = 3000  # stories, the newest
_BY_CHANCE = 0.01  # that an entity has an unusual day in a period where nothing happens
_FEWEST = 4  # articles, for a change
_LOOKED_AT = 200  # articles, for its evidence
_USUAL_DAYS = 90
_SPREAD, _SURE, _NOTICEABLE = 0.35, 3, 0.15  # of articles' tones; standard errors; a difference in tone


def briefing(
    store: Store,
    watched: Sequence[int],
    stories: Mapping[int, list[int]],
    sections: list[DigestSection],
    days: range,
    subsidiaries: bool,
) -> Briefing:
    """`stories` has an article of each new story, by entity."""
    counting, articles = Counting(subsidiaries=subsidiaries), {key for own in stories.values() for key in own}
    query = f"SELECT story, sort_key, article FROM search_docs WHERE article {AMONG} ORDER BY sort_key DESC"
    docs = store.db.execute(query, [to_json(list(articles))]).fetchall()
    events = {event["id"]: event for section in sections for event in section["events"]}
    compared = [*watched, *_rivals(store, *watched)] if len(watched) == 1 else watched
    voices = share_of_voice(store, compared, days, counting).values() if days and compared[1:] else ()
    followed = watched if len(watched) <= _VOICES else list(stories)  # of a long list, those that have news
    changes = sorted(_changes(store, followed, days, counting), key=itemgetter(0))
    return {
        "events": sorted(events.values(), key=lambda event: (-event["stories"], -event["score"]))[:_EVENTS],
        "clusters": _clusters(store, {story: day_of(sort_key) for story, sort_key, _ in docs}) if docs[1:] else [],
        "quotes": notable_quotes(store, [article for *_, article in docs[:_QUOTED]], watched, _QUOTES),
        "changes": [change for _, change in changes[:_CHANGES]],
        "counted_since": date.fromordinal(days[0]).isoformat() if days else None,
        "counted_until": date.fromordinal(days[-1]).isoformat() if days else None,
        "share_of_voice": nlargest(_VOICES, (it for it in voices if it["share"] is not None), itemgetter("articles")),
    }


def _clusters(store: Store, days: dict[int, int]) -> list[Cluster]:
    """Those with the most of these stories, each of which is given with its day."""
    busiest = {day for day, _ in Counter(days.values()).most_common(_DAYS)}
    clusters, found = Clusters(store), {}
    for day in sorted(busiest):
        for stories in clusters.of_day(day, among=days):
            found[stories[0]] = sum(story.key in days for story in stories), stories
    # One that is mostly of others only touches these entities.
    own = [(count, stories) for count, stories in found.values() if count > 1 and 3 * count >= len(stories)]
    best = sorted(own, key=lambda it: (-it[0] * it[0] / len(it[1]), -it[1][0].sort_key))[:_CLUSTERS]
    return [described(store, stories) for _, stories in best]


def _rivals(store: Store, entity: int) -> list[int]:
    query = """SELECT tail FROM relations WHERE head = ?1 AND type = 'COMPETES_WITH' AND tail != ?1
        UNION SELECT head FROM relations WHERE tail = ?1 AND type = 'COMPETES_WITH' AND head != ?1 LIMIT ?2"""
    return list(entities_of(store, store.column(query, entity, _RIVALS)))


def _changes(store: Store, entities: Sequence[int], days: range, counting: Counting) -> Iterator[tuple[float, Change]]:
    """Each with a number that is the lower the more unusual it is."""
    if not days or len(history := history_of(store, days)) < FEWEST_DAYS:
        return
    daily, start = DailyCounts(store, history.start, days.stop - 1, counting), max(days.start - history.start, 0)
    for key, entity in entities_of(store, entities).items():
        counts = daily.of(key)
        if counts[ARTICLES].max() >= _FEWEST and (found := _unusual_day(counts[ARTICLES], len(history), start)):
            chance, at, usual = found
            day = range(history.start + at, history.start + at + 1)
            yield chance, _change(store, entity, "volume", day, int(counts[ARTICLES, at]), usual, counting)
        now, before = counts[:, start:], counts[:, max(start - _USUAL_DAYS, 0) : start]
        if min(sizes := [now[TONED].sum(), before[TONED].sum()]) >= _FEWEST:
            tone, usual_tone = totals(now)[2] or 0, totals(before)[2] or 0
            if abs(tone - usual_tone) >= max(_NOTICEABLE, _SURE * _SPREAD * sqrt(sum(1 / size for size in sizes))):
                yield _BY_CHANCE / 10, _change(store, entity, "tone", days, tone, usual_tone, counting)


def _unusual_day(counts: Ints, whole: int, start: int) -> tuple[float, int, float] | None:
    """From `start` on: how likely such a day is, its position, and its forecast. So many of the days are `whole`."""
    from newsgraph.queries.signals.forecast import forecast

    made = forecast(counts[:whole], len(counts) - whole)
    chances = made.surprise(counts) * (len(counts) - start)
    for at in sorted(range(max(start, FEWEST_DAYS), len(counts)), key=chances.__getitem__):
        usual = round(float(made.expected[at]), 1)
        rose, fell = counts[at] >= max(2 * usual, _FEWEST), at < whole and usual >= max(2 * counts[at], _FEWEST)
        if chances[at] < _BY_CHANCE and (rose or fell):
            return chances[at], at, usual
    return None


def _change(
    store: Store, entity: Named, measure: str, days: range, value: float, usual: float, counting: Counting
) -> Change:
    """Its evidence is the articles that are most about the entity, or that lean furthest the same way."""
    since, until = (date.fromordinal(day).isoformat() for day in (days[0], days[-1]))
    filters: Filters = {"entity": entity["id"], "since": since, "until": until, "subsidiaries": counting.subsidiaries}
    hits = hits_of(store, None, filters)
    weight = "relevance" if measure == "volume" else f"{1 if value > usual else -1} * entity_tone"
    group = ", ".join(map(str, hits.groups[0]))
    most = f"(SELECT max({weight}) FROM mentions WHERE article = articles.key AND +entity IN ({group}))"
    docs = sorted(hits.docs(_LOOKED_AT, f"coalesce({most}, 0), articles.story, id"), reverse=True)
    evidence = list(headlines_of(store, list({story: id for _, story, id in docs}.values())[:2]).values())
    return {
        **entity,
        "measure": measure,
        "since": since,
        "until": until,
        "value": value,
        "usual": usual,
        "evidence": evidence,
    }
