"""The entities that are in more stories than usual."""

from datetime import date
from itertools import islice
from math import sqrt

from newsgraph.graph.search.rollups import ALL
from newsgraph.graph.store.database import Store
from newsgraph.queries.dates import published_between
from newsgraph.queries.entities.coverage import ABOUT
from newsgraph.queries.labels import entities_of, most_named
from newsgraph.queries.search.query import hits_of
from newsgraph.queries.timelines import today
from newsgraph.queries.types.entities import Rising, Trends

USUAL = 8  # periods before this one, which give the usual level
_PERIODS = (7, 30, 90, 365, 3650)  # days: the first with enough stories is the default
_ENOUGH = 20
_SAMPLED = 5_000  # the period's newest articles, from which the candidates come
_CANDIDATES = 300


def latest_day(store: Store) -> int | None:
    """The last with an article. One that is dated in the future does not count."""
    query = f"SELECT max(day) FROM rollups WHERE entity = {ALL} AND day BETWEEN 1 AND ?"
    day: int | None = store.value(query, today() + 1)
    return day


def trends(
    store: Store, days: int | None, until: date | None, type: str | None, limit: int, provisional: bool
) -> Trends:
    last = until.toordinal() if until else latest_day(store) or today()
    days = days or next((each for each in _PERIODS if _history(store, ALL, last, each)[-1] >= _ENOUGH), _PERIODS[-1])
    first, end = date.fromordinal(max(last - days + 1, 1)), date.fromordinal(last)
    *earlier, stories = _history(store, ALL, last, days)
    docs = hits_of(store, None, {"since": first, "until": end}).docs(_SAMPLED, "entities")
    candidates = most_named((entities for (entities,) in docs), _CANDIDATES * (4 if type or not provisional else 1))
    rising: dict[int, Rising] = {}
    for key, entity in entities_of(store, candidates).items():
        if type not in (None, entity["type"]) or (entity.get("provisional") and not provisional):
            continue
        *before, now = history = _history(store, key, last, days)
        usual = sum(before) * stories / max(sum(earlier), 1)  # as a share, since a busy week lifts everyone
        if now > max(usual, 1):
            score = round((now - usual) / sqrt(usual + 1), 2)
            rising[key] = {
                **entity,
                "stories": now,
                "articles": 0,
                "usual": round(usual, 1),
                "score": score,
                "history": history,
            }
    best = sorted(rising, key=lambda key: (-rising[key]["score"], rising[key]["id"]))
    told = islice((key for key in best if _is_told_of(store, key, first, end)), limit)
    query = "SELECT sum(articles) FROM rollups WHERE entity = ? AND day BETWEEN ? AND ?"
    entities = [rising[key] | {"articles": store.value(query, key, first.toordinal(), last)} for key in told]
    return {"since": str(first), "until": str(end), "days": days, "stories": stories, "entities": entities}


def _is_told_of(store: Store, entity: int, first: date, last: date) -> bool:
    """Whether an article of the period is about it. Otherwise it only comes up in passing."""
    query = f"SELECT 1 FROM mentions WHERE entity = ? AND {ABOUT} AND published BETWEEN ? AND ? LIMIT 1"
    return bool(store.value(query, entity, *published_between(first, last)))


def _history(store: Store, entity: int, last: int, days: int) -> list[int]:
    """Its stories in each period, the latest last."""
    query = """SELECT (?2 - day) / ?3, sum(stories) FROM rollups WHERE entity = ?1 AND day BETWEEN max(?4, 1) AND ?2
        GROUP BY 1"""
    counts = dict(store.db.execute(query, [entity, last, days, last + 1 - (USUAL + 1) * days]))
    return [counts.get(back, 0) for back in range(USUAL, -1, -1)]
