"""Set entities' news beside a user's own series, over a range of lags."""

from collections.abc import Iterator, Mapping
from datetime import date, timedelta

import numpy as np
from scipy.stats import false_discovery_control

from newsgraph.core.arrays import Floats, Ints
from newsgraph.core.errors import BadInput, option
from newsgraph.graph.store.database import Store
from newsgraph.queries.labels import entities_of
from newsgraph.queries.signals.days import ARTICLES, Counting, DailyCounts, first_day
from newsgraph.queries.signals.series import check_unit, span_of
from newsgraph.queries.signals.statistics import FEWEST_PAIRS, Backtest, WalkForward, correlation, lagged
from newsgraph.queries.timelines import TONE_SCALE, period_start
from newsgraph.queries.trends import latest_day
from newsgraph.queries.types.briefing import Correlation
from newsgraph.queries.types.common import Named

MAX_LAG, MAX_SERIES = 60, 2000
_ALPHA = 0.03  # a little under 5%, since the test is only approximate
_LEAST_GAIN = 0.015  # less is of no use, and one burst can make it look sure
_LONGEST_GAP = 7  # days whose news a row of a daily series takes over

OwnSeries = Mapping[int, Mapping[str, Mapping[int, float]]]  # by entity, column and day


def correlate(store: Store, own: OwnSeries, lags: int, unit: str | None, counting: Counting) -> list[Correlation]:
    """A signal `helps` if it passes Bonferroni's bound within its series, and Benjamini-Hochberg's among all."""
    if not 0 <= lags <= MAX_LAG:
        raise BadInput(f"{option('lags')} must be from 0 to {MAX_LAG}, not {lags}")
    if sum(map(len, own.values())) > MAX_SERIES:
        raise BadInput(f"a table may have {MAX_SERIES:,} series, counting each column of each entity. Split it")
    if unit:
        check_unit(unit)
    dated = [day for columns in own.values() for values in columns.values() for day in values]
    first, last = max(min(dated) - 31, first_day(store) or 1), min(max(dated) + 31, latest_day(store) or 0)
    since, until = date.fromordinal(first), date.fromordinal(max(first, last))
    days = span_of(store, list(own), since, until, counting) if first <= last else range(0)
    daily, named = DailyCounts(store, days.start, days.stop - 1, counting), entities_of(store, own)
    counts = {key: daily.of(key) for key in own} if days else {}
    everyone = sum(each[ARTICLES] for each in counts.values())
    found, tested = list[Correlation](), list[tuple[Correlation, float, int]]()
    for key, news in counts.items():
        for target, values in own[key].items():
            rows = list(_compared(named[key], target, values, np.vstack([news, everyone]), days, lags, unit))
            tests = [(row, test.p) for row, test in rows if test]
            found += [row for row, _ in rows]
            tested += [(*each, len(tests)) for each in tests]
    if not found:
        raise BadInput(f"no series has {FEWEST_PAIRS} different values on dates on which the articles name its entity")
    for (row, p, tests_of_series), q in zip(tested, false_discovery_control([it[1] for it in tested]), strict=True):
        row["helps"] = bool(max(p * tests_of_series, q) < _ALPHA and (row["gain"] or 0) >= _LEAST_GAIN)
    return found


def _compared(
    entity: Named, target: str, given: Mapping[int, float], news: Ints, days: range, lags: int, unit: str | None
) -> Iterator[tuple[Correlation, Backtest | None]]:
    unit = unit or _unit_of(sorted(given))
    starts, ends, values = _periods(given, unit, days)
    if len(values) < FEWEST_PAIRS:
        return
    sums = np.cumsum(np.pad(news, ((0, 0), (1, 0))), axis=1)
    articles, stories, toned, tone_sum, everyone = (sums[:, ends - days.start] - sums[:, starts - days.start]) / (
        ends - starts
    )
    signals = {"articles": articles, "tone": _ratio(tone_sum / TONE_SCALE, toned)}
    signals |= {"stories": stories} if (stories != articles).any() else {}
    signals |= {"share": _ratio(articles, everyone)} if (everyone != articles).any() else {}
    walk = WalkForward(values, ends % 7 * (unit == "day"), lags)
    for signal, measured in signals.items():
        for lag in range(-lags, lags + 1):
            if not (found := correlation(shifted := lagged(measured, lag), values)):
                continue
            test = walk.backtest(shifted) if lag > 0 else None  # only earlier news can forecast
            r, low, high = (round(each, 3) for each in found)
            row = Correlation(
                entity=entity["id"],
                name=entity["name"],
                signal=signal,
                target=target,
                lag=lag,
                unit=unit,
                r=r,
                low=low,
                high=high,
                gain=test and round(test.gain, 4),
                helps=False,
            )
            yield row, test


def _unit_of(days: list[int]) -> str:
    gap = np.median(np.diff(days)) if days[1:] else 1
    return "month" if gap >= 28 else "week" if gap >= 7 else "day"


def _periods(given: Mapping[int, float], unit: str, days: range) -> tuple[Ints, Ints, Floats]:
    """Of those within the archive's days: the first day, the day after the last, and the mean value.

    A day also gets the news since the row before it, so that a weekend's counts for Monday.
    """
    starts, period = np.unique([period_start(unit, day) for day in given], return_inverse=True)
    values = np.bincount(period, list(given.values())) / np.bincount(period)
    ends = np.array([_next_period(unit, day) for day in starts.tolist()])
    if unit == "day":
        starts[1:] = np.maximum(ends[:-1], ends[1:] - _LONGEST_GAP)
    within = (starts >= days.start) & (ends <= days.stop)
    return starts[within], ends[within], values[within]


def _next_period(unit: str, day: int) -> int:
    step = timedelta({"day": 1, "week": 7, "month": 31}[unit])
    return period_start(unit, (min(date.fromordinal(day), date.max - step) + step).toordinal())


def _ratio(part: Floats, whole: Floats) -> Floats:
    ratio: Floats = part / np.where(whole > 0, whole, np.nan)
    return ratio
