"""Read the dates that queries take as `since` and `until`."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import date, datetime

from newsgraph.core.errors import BadInput, option
from newsgraph.queries.limits import BadSearch


def iso_date(written: str | date, keyword: str) -> str:
    """In UTC, and as precise as it was written. `keyword` names the argument in an error."""
    from newsgraph.io.value_parser import ValueParser

    with suppress(BadInput):
        if (iso := ValueParser().parse_date(written, keyword)) and not iso.startswith("0000"):
            return iso
    raise BadSearch(f"{option(keyword)} must be a date such as 2024-03-31, not {str(written)[:40]!r}")


def minute_of(written: str | date, keyword: str, *, end: bool = False) -> datetime:
    """The first or the last minute of a year, a month, a day or a time, in UTC."""
    parts = [int(part) for part in re.findall(r"\d+", iso_date(written, keyword))[:5]]
    year, month = [*parts, 12 if end else 1][:2]
    rest = [year, month, monthrange(year, month)[1], 23, 59] if end else [year, month, 1, 0, 0]
    year, month, day, hour, minute = parts + rest[len(parts) :]
    return datetime(year, month, day, hour, minute)


def moment_of(written: str | date, keyword: str) -> datetime:
    """To the second if it has one, and otherwise the end of what it names. In UTC."""
    seconds = re.search(r"T\d\d:\d\d:(\d\d)", iso_date(written, keyword))
    return minute_of(written, keyword, end=True).replace(second=int(seconds[1]) if seconds else 59)


def minutes_between(since: str | date | None, until: str | date | None) -> tuple[datetime | None, datetime | None]:
    """The first and the last of a period, where it has them."""
    first = minute_of(since, "since") if since else None
    last = minute_of(until, "until", end=True) if until else None
    if first and last and first > last:
        raise BadSearch(f"since ({since}) is later than until ({until})")
    return first, last


def published_between(since: str | date | None, until: str | date | None) -> tuple[str, str]:
    """Bounds for an article's `published`. As in a search, "2024-03" stands for the first minute of March."""
    first, last = (minute.isoformat(timespec="minutes") if minute else "" for minute in minutes_between(since, until))
    return re.sub(r"(-01){0,2}T00:00$", "", first), f"{last}~"
