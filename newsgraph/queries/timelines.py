"""Counts by day, as a chart wants them: in days, weeks, months or years, with the empty ones."""

from bisect import bisect_left
from collections.abc import Sequence
from datetime import UTC, date, datetime
from functools import lru_cache
from itertools import accumulate, pairwise
from math import inf
from typing import NamedTuple

import msgspec

from newsgraph.graph.store.database import Store
from newsgraph.queries.limits import BadSearch
from newsgraph.queries.types.articles import Point, Timeline, Unit

# The longest span in days for which each is chosen, and its own length.
UNITS: dict[Unit, tuple[float, int]] = {"day": (92, 1), "week": (730, 7), "month": (12 * 366, 28), "year": (inf, 365)}
MAX_POINTS = 10_000
TONE_SCALE = 1000  # the rollups add tones up in thousandths
_STRAY = 0.01  # of the articles: so few at the start, perhaps misdated, may not double the length of a chart


class Days(NamedTuple):
    """A row for each day with articles, the earliest first. The undated have day 0."""

    day: Sequence[int] = ()
    articles: Sequence[int] = ()
    negative: Sequence[int] = ()
    positive: Sequence[int] = ()
    toned: Sequence[int] = ()  # articles that have a tone
    tone_sum: Sequence[int] = ()
    neutral: Sequence[int] = ()
    stories: Sequence[int] = ()
    mentions: Sequence[int] = ()


def today() -> int:
    return datetime.now(UTC).toordinal()


def daily_counts(store: Store, entity: int, first: int = 0, last: int = date.max.toordinal()) -> Days:
    """As one text for each column, which takes half the time of a tuple for each day."""
    columns = ", ".join(f"group_concat({name})" for name in Days._fields)
    (row,) = store.db.execute(
        f"SELECT {columns} FROM rollups WHERE entity = ? AND day BETWEEN ? AND ?", [entity, first, last]
    )
    return Days(*(msgspec.json.decode(f"[{column or ''}]") for column in row))


def timeline_of(days: Days, unit: str | None = None) -> Timeline:
    """Without a unit, one is chosen to fit, and stray early or future dates are counted as `outside`."""
    if unit is not None and unit not in UNITS:
        raise BadSearch(f"there is no unit {unit!r}. They are: {', '.join(UNITS)}")
    columns = days.articles, days.negative, days.positive, days.toned, days.tone_sum
    articles, *others = ([0, *accumulate(each)] for each in columns)
    first, end, total = bisect_left(days.day, 1), len(days.day), articles[-1]
    undated, points = articles[first], list[Point]()
    if first < end:
        if unit is None:
            end = present if (present := bisect_left(days.day, today() + 2)) > first else end
            bulk = max(first, min(end, bisect_left(articles, undated + _STRAY * (total - undated))) - 1)
            first = bulk if days.day[bulk] - days.day[first] > days.day[end - 1] - days.day[bulk] else first
        span = days.day[end - 1] - days.day[first]
        unit = unit or next(name for name, (longest, _) in UNITS.items() if span <= longest)
        if span // UNITS[unit][1] > MAX_POINTS:
            raise BadSearch(f"that is more than {MAX_POINTS:,} {unit}s. Give dates, or a longer unit")
        names, starts = _periods(unit, period_start(unit, days.day[first]), period_start(unit, days.day[end - 1]))
        bounds = [bisect_left(days.day, start) for start in starts]
        for period, (start, stop) in zip(names, pairwise(bounds), strict=True):
            whole, low, high, toned, tone_sum = [sums[stop] - sums[start] for sums in (articles, *others)]
            tone = mean_tone(toned, tone_sum)
            points.append({"period": period, "articles": whole, "negative": low, "positive": high, "tone": tone})
        total -= articles[bounds[-1]] - articles[bounds[0]]
    return {"unit": unit or "day", "points": points, "undated": undated, "outside": total - undated}


def mean_tone(toned: int, tone_sum: int) -> float | None:
    return round(tone_sum / toned) / TONE_SCALE if toned else None


def period_start(unit: str, day: int) -> int:
    """Weeks start on Mondays."""
    moment = date.fromordinal(day)
    back = {"day": 0, "week": moment.weekday(), "month": moment.day - 1}
    return day - back[unit] if unit in back else moment.replace(month=1, day=1).toordinal()


@lru_cache(1024)
def _periods(unit: Unit, first: int, last: int) -> tuple[list[str], list[int]]:
    """Their names, and their first days with that of the next."""
    starts, step, width = [first], *{"month": (31, 7), "year": (366, 4)}.get(unit, (UNITS[unit][1], 10))
    while starts[-1] <= last:
        starts.append(period_start(unit, starts[-1] + step))
    return [date.fromordinal(start).isoformat()[:width] for start in starts[:-1]], starts
