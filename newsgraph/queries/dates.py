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
