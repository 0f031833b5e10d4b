"""Entities' coverage over time: as series, side by side, and beside a user's own series."""

import os
from collections.abc import Iterable, Mapping
from datetime import date
from itertools import chain

from newsgraph.core.errors import BadInput, NotFound, option
from newsgraph.ingest.options import ReadOptions
from newsgraph.io.sources import PathLike, Source, find_sources
from newsgraph.library.arguments import each_of
from newsgraph.library.queries.entities import key_named, keys_listed
from newsgraph.library.session import Session
from newsgraph.queries.types.briefing import Comparison, Correlation, SeriesRow


def series(
    session: Session,
    *entities: str | Iterable[str],
    unit: str = "day",
    since: str | date | None = None,
    until: str | date | None = None,
    time_zone: str | None = None,
    day_ends: str | int | None = None,
    subsidiaries: bool = False,
    forecast: bool = False,
    days: int = 7,
) -> list[SeriesRow]:
    """For each entity and each "day", "week" or "month": its articles, stories, share among these entities, and tone.

    A day ends at `day_ends`, such as "16:00", in the `time_zone`, and by default at midnight in UTC. `forecast` adds
    the articles to expect with an 80% interval, for each day and for so many coming `days`.
    """
    from newsgraph.queries.signals import series as queries
    from newsgraph.queries.signals.days import Counting

    if forecast and unit != "day":
        raise BadInput(f"{option('forecast')} goes by day, so leave {option('unit')} out")
    keys, counting, store = _keys(session, entities), Counting(time_zone, day_ends, subsidiaries), session.store
    with store.snapshot():
        span = queries.span_of(store, keys, since, until, counting)
        if forecast:
            return queries.with_forecast(store, keys, span, days, counting)
        return queries.series(store, keys, span, unit, counting)


def compare(
    session: Session,
    *entities: str | Iterable[str],
    unit: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    subsidiaries: bool = False,
) -> Comparison:
    """Entities side by side: each one's share of voice, tone and typical phrases, and their `series`."""
    from newsgraph.queries.signals import series as queries
    from newsgraph.queries.signals.comparison import share_of_voice, typical_phrases
    from newsgraph.queries.signals.days import Counting

    keys, counting, store = _keys(session, entities), Counting(subsidiaries=subsidiaries), session.store
    with store.snapshot():
        span = queries.span_of(store, keys, since, until, counting)
        unit = unit or ("day" if len(span) <= 45 else "week" if len(span) <= 280 else "month")
        voices, phrases = share_of_voice(store, keys, span, counting), typical_phrases(store, keys, span, subsidiaries)
        return {
            "since": date.fromordinal(span[0]).isoformat() if span else None,
            "until": date.fromordinal(span[-1]).isoformat() if span else None,
            "unit": unit,
            "entities": [{**voices[key], "phrases": phrases[key]} for key in keys],
            "series": queries.series(store, keys, span, unit, counting),
        }


def correlate(
    session: Session,
    table: PathLike | Source | Iterable[Mapping[str, object]],
    *,
    lags: int = 7,
    unit: str | None = None,
    time_zone: str | None = None,
    day_ends: str | int | None = None,
    subsidiaries: bool = False,
    encoding: str = "utf-8",
    columns: Mapping[str, str] = {},
    date_order: str | None = None,
) -> list[Correlation]:
    """Set the news beside your own series: a file or a list of dicts, with "entity", "date" and any numbers.

    Each result is one signal of the news and one of your columns, at one lag. At a positive lag the news comes first.
    It `helps` only if it beats the series' own past in a walk-forward backtest, allowing for the number of tests.
    """
    from newsgraph.ingest.own_series import by_entity, read_series, series_of
    from newsgraph.queries.signals.correlation import correlate
    from newsgraph.queries.signals.days import Counting

    options = ReadOptions(columns=columns, date_order=date_order)
    if isinstance(table, str | os.PathLike):
        table, *others = find_sources([table], encoding)
        if others:
            raise BadInput("give one table, not a folder of several")
    written = read_series(table, options) if isinstance(table, Source) else series_of(table, options)
    keys = keys_listed(session, [(name, table.name if isinstance(table, Source) else "") for name in written])
    if not keys:
        raise NotFound("the table names no entity of this graph")
    own = by_entity(written, keys)
    with session.store.snapshot():
        return correlate(session.store, own, lags, unit, Counting(time_zone, day_ends, subsidiaries))


def _keys(session: Session, entities: Iterable[str | Iterable[str]]) -> list[int]:
    if not (keys := [key_named(session, each) for each in chain.from_iterable(map(each_of, entities))]):
        raise BadInput("name at least one entity")
    return list(dict.fromkeys(keys))
