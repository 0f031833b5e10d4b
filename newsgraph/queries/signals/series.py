"""Entities' articles, stories, share of voice and tone in each day, week or month."""

from collections.abc import Sequence
from datetime import date

import numpy as np

from newsgraph.core.arrays import Ints
from newsgraph.core.errors import BadInput, option
from newsgraph.graph.store.database import Store
from newsgraph.queries.dates import minutes_between
from newsgraph.queries.labels import entities_of
from newsgraph.queries.signals.days import ARTICLES, FIRST_DAY, LAST_DAY, Counting, DailyCounts, first_day
from newsgraph.queries.timelines import mean_tone, period_start, today
from newsgraph.queries.trends import latest_day
from newsgraph.queries.types.briefing import SeriesRow

UNITS = ("day", "week", "month")
MAX_DAYS, MAX_AHEAD = 500_000, 365  # the first of all the entities together
FEWEST_DAYS, _HISTORY = 14, 365  # that a forecast needs, and that it is given before a period


def span_of(
    store: Store, entities: Sequence[int], since: str | date | None, until: str | date | None, counting: Counting
) -> range:
    """By default from their first article to the latest of all."""
    start, end = minutes_between(since, until)
    first = (
        start.toordinal() if start else first_day(store, () if counting.subsidiaries else entities) or first_day(store)
    )
    last = end.toordinal() if end else latest_day(store)
    if not (first and last):
        return range(0)
    first, last = max(first, FIRST_DAY + 1), min(last, LAST_DAY)
    if (last - first) * len(entities) > MAX_DAYS:
        raise BadInput(f"that is more than {MAX_DAYS:,} days, over all its entities. Give {option('since')}, or fewer")
    if last >= first and (counting.time_zone or counting.day_ends):  # which may move an article by a day
        before, after = (DailyCounts(store, day, day, counting) for day in (first - 1, last + 1))
        first -= not start and any(before.of(key).any() for key in entities)
        last += not end and any(after.of(key).any() for key in entities)
    return range(first, last + 1)


def check_unit(unit: str) -> None:
    if unit not in UNITS:
        raise BadInput(f"there is no unit {unit[:40]!r}. They are: {', '.join(UNITS)}")


def series(store: Store, entities: Sequence[int], days: range, unit: str, counting: Counting) -> list[SeriesRow]:
    """Entity by entity. A period has the date of its first day."""
    check_unit(unit)
    daily = DailyCounts(store, days.start, days.stop - 1, counting)
    if not days:
        return []
    starts, columns = np.unique([period_start(unit, day) for day in days], return_index=True)
    counts = np.add.reduceat(np.stack(list(map(daily.of, entities))), columns, axis=2)
    dates, wholes = [date.fromordinal(day).isoformat() for day in starts], counts[:, ARTICLES].sum(axis=0).tolist()
    named = entities_of(store, entities)
    return [
        {
            "entity": named[key]["id"],
            "name": named[key]["name"],
            "date": day,
            "articles": articles,
            "stories": stories,
            "share": round(articles / total, 4) if total else None,
            "tone": mean_tone(toned, tone_sum),
        }
        for key, own in zip(entities, counts.tolist(), strict=True)
        for day, total, articles, stories, toned, tone_sum in zip(dates, wholes, *own, strict=True)
    ]


def with_forecast(
    store: Store, entities: Sequence[int], days: range, ahead: int, counting: Counting
) -> list[SeriesRow]:
    """By day. Each day is forecast from those before it, and the coming ones from all."""
    from newsgraph.queries.signals.forecast import forecast

    if not 1 <= ahead <= MAX_AHEAD:
        raise BadInput(f"{option('days')} must be from 1 to {MAX_AHEAD}, not {ahead}")
    days = range(days.start, min(days.stop, (latest_day(store) or 0) + 1))
    known = history_of(store, days)
    if not days or len(known) < FEWEST_DAYS:
        raise BadInput(f"a forecast needs articles of {FEWEST_DAYS} days, and a period within those")
    rows, daily = (
        iter(series(store, entities, days, "day", counting)),
        DailyCounts(store, known[0], known[-1], counting),
    )
    found: list[SeriesRow] = []
    for key in entities:
        made = forecast(daily.of(key)[ARTICLES], days.stop + ahead - known.stop)
        expected, low, high = (column.tolist() for column in (made.expected.round(2), *made.interval()))
        for day in range(days.start, days.stop + ahead):
            row = next(rows) if day in days else _coming(found[-1], day)
            row |= {"forecast": None, "low": None, "high": None, "outside": None}
            if (at := day - known.start) >= FEWEST_DAYS:
                row |= {"forecast": expected[at], "low": low[at], "high": high[at]}
                if (count := row["articles"]) is not None:  # today may still reach its lower bound
                    row["outside"] = count > high[at] or (count < low[at] and day in known)
            found.append(row)
    return found


def history_of(store: Store, days: range) -> range:
    """The whole days from which those of a period are forecast."""
    return range(max(days.start - _HISTORY, first_day(store) or days.stop), min(days.stop, today()))


def totals(counts: Ints) -> tuple[int, int, float | None]:
    """The articles, the stories and the tone of some days."""
    articles, stories, toned, tone_sum = counts.sum(axis=1).tolist()
    return articles, stories, mean_tone(toned, tone_sum)


def _coming(last: SeriesRow, day: int) -> SeriesRow:
    written = date.fromordinal(day).isoformat()
    return {**last, "date": written, "articles": None, "stories": None, "share": None, "tone": None}
