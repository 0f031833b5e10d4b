"""What counts as a day, and each entity's articles on each of those."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import cached_property
from typing import NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np

from newsgraph.core.arrays import Ints
from newsgraph.core.errors import BadInput, option
from newsgraph.graph.search.fulltext import KEY_BITS, MINUTES, sort_key_at
from newsgraph.graph.search.rollups import ALL
from newsgraph.graph.store.database import AMONG, Store, to_json
from newsgraph.queries.dates import published_between
from newsgraph.queries.subsidiaries import with_subsidiaries
from newsgraph.queries.timelines import TONE_SCALE, daily_counts

ARTICLES, STORIES, TONED, TONE_SUM = range(4)  # the rows of an entity's counts
FIRST_DAY, LAST_DAY = 3, date.max.toordinal() - 400  # which leave room for time zones and forecasts


class Counting(NamedTuple):
    time_zone: str | None = None
    day_ends: str | int | None = None
    subsidiaries: bool = False


class DailyCounts:
    """From the `first` day to the `last`. A day has the date on which it ends."""

    def __init__(self, store: Store, first: int, last: int, counting: Counting) -> None:
        self.store, self.first, self.last, self.subsidiaries = store, first, last, counting.subsidiaries
        self.zone, self.ends = _zone(counting.time_zone), _time_of_day(counting.day_ends)

    def of(self, entity: int) -> Ints:
        """A column for each day."""
        counts = np.zeros((4, self.last - self.first + 1), np.int64)
        group = with_subsidiaries(self.store, entity) if self.subsidiaries else [entity]
        if self.zone is UTC and self.ends == timedelta(1) and len(group) == 1:
            days = daily_counts(self.store, entity, self.first, self.last)
            counts[:, np.array(days.day, int) - self.first] = days.articles, days.stories, days.toned, days.tone_sum
        elif articles := self._articles(group):
            day, *columns = np.array(articles, np.int64).T
            within = (day >= 0) & (day < counts.shape[1])
            counts[:] = [np.bincount(day[within], column[within], counts.shape[1]) for column in columns]
        return counts

    def _articles(self, group: Sequence[int]) -> list[tuple[int, ...]]:
        """Each with its day's position. One without a time stays on its date."""
        query = f"""SELECT sort_key >> {KEY_BITS}, length(published) > 10, story = article, tone NOT NULL,
            coalesce(round({TONE_SCALE} * tone), 0) FROM (
                SELECT article, published, avg(entity_tone) AS tone FROM mentions
                WHERE entity {AMONG} AND published BETWEEN ? AND ? GROUP BY published, article
            ) CROSS JOIN search_docs USING (article)"""
        dates = published_between(date.fromordinal(self.first - 2), date.fromordinal(self.last + 1))
        rows = self.store.db.execute(query, [to_json(group), *dates])
        return [
            (bisect_right(self._starts, minute) - 1 if timed else minute // MINUTES - self.first, 1, *counts)
            for minute, timed, *counts in rows
        ]

    @cached_property
    def _starts(self) -> list[int]:
        """The minute in UTC at which each day starts, and the last one ends."""
        midnights = (
            datetime.combine(date.fromordinal(day), time(), self.zone) for day in range(self.first - 1, self.last + 1)
        )
        return [sort_key_at((midnight + self.ends).astimezone(UTC)) >> KEY_BITS for midnight in midnights]


def first_day(store: Store, entities: Sequence[int] = (ALL,)) -> int | None:
    query = "SELECT min((SELECT min(day) FROM rollups WHERE entity = value AND day >= ?)) FROM json_each(?)"
    day: int | None = store.value(query, FIRST_DAY, to_json(entities))
    return day


def _zone(name: str | None) -> tzinfo:
    try:
        return UTC if not name or name.upper() == "UTC" else ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise BadInput(
            f"{option('time_zone')} must be a name such as America/New_York, not {str(name)[:40]!r}"
        ) from None


def _time_of_day(written: str | int | None) -> timedelta:
    if not (parts := re.fullmatch(r"([01]?[0-9]|2[0-3])(?::([0-5][0-9]))?|24(?::00)?", str(written or 24).strip())):
        raise BadInput(f"{option('day_ends')} must be a time such as 16:00, not {str(written)[:40]!r}")
    return timedelta(hours=int(parts[1] or 0), minutes=int(parts[2] or 0)) or timedelta(1)
