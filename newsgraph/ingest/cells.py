"""Turn a table's cells into values. `NA` is Namibia or a name; it is empty only among numbers and dates."""

import math
import re
from datetime import UTC, date, datetime
from decimal import Decimal
from email.utils import parsedate_to_datetime

import msgspec

from newsgraph.errors import BadInput

_MISSING = {"", "na", "n/a", "nan", "nat", "null", "none", "-", "#n/a", "\\n"}
_SPELLED_DATES = ("%Y/%m/%d", "%Y.%m.%d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d-%b-%Y")


def is_empty(cell: object) -> bool:
    return cell is None or cell == "" or (isinstance(cell, float) and math.isnan(cell))


def text(cell: object, column: str) -> str | None:
    if isinstance(cell, str):
        return cell.strip() or None
    if is_empty(cell):
        return None
    if isinstance(cell, int | float | Decimal):
        # A column of whole numbers with a gap comes out of pandas as floats.
        return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
    raise BadInput(f"{column} must be text, not {_shown(cell)}")


def required(cell: object, column: str) -> str:
    if (value := text(cell, column)) is None:
        raise BadInput(f"{column} is empty")
    return value


def texts(cell: object, column: str) -> list[str]:
    """A list, a JSON list, or texts joined by |."""
    if isinstance(cell, str) and cell.startswith('["'):
        try:
            cell = msgspec.json.decode(cell, type=list[str])
        except msgspec.DecodeError as error:
            raise BadInput(f"{column} starts like a JSON list but is none: {error}") from None
    parts = cell if isinstance(cell, list | tuple) else (text(cell, column) or "").split("|")
    return list(dict.fromkeys(value for part in parts if (value := text(part, column))))


def number(cell: object, column: str) -> float | None:
    written = text(cell, column) or ""
    if written.lower() in _MISSING:
        return None
    try:
        value = float(written)
    except ValueError:
        raise BadInput(f"{column} must be a number such as 1234.5, not {_shown(cell)}") from None
    if not 0 <= value < 2**62:
        raise BadInput(f"{column} must be a finite number, 0 or more, not {_shown(cell)}")
    return value


def moment(cell: object, column: str) -> str | None:
    """ISO 8601, in UTC where a zone was given, and no more precise than the cell."""
    written = cell.isoformat() if isinstance(cell, date) else text(cell, column) or ""
    if written.lower() in _MISSING:
        return None
    if re.fullmatch(r"\d{4}(-(0[1-9]|1[0-2]))?", written):
        return written
    for parse in (date.fromisoformat, _epoch, datetime.fromisoformat, parsedate_to_datetime, _spelled):
        try:
            parsed = parse(written)
            if not isinstance(parsed, datetime):
                return parsed.isoformat()
            if parsed.tzinfo:
                return parsed.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
            return parsed.isoformat(timespec="seconds")
        except (ValueError, OverflowError):
            continue
    raise BadInput(f"{column} must be a date such as 2024-03-31 or 2024-03-31T09:30:00Z, not {_shown(cell)}")


def _epoch(written: str) -> datetime:
    if not re.fullmatch(r"\d{9,10}(\d{3}|\.\d+)?", written):
        raise ValueError(written)
    seconds = float(written)
    return datetime.fromtimestamp(seconds / 1000 if seconds > 1e11 else seconds, UTC)


def _spelled(written: str) -> date:
    plain = re.sub(r"(?<=\d)(st|nd|rd|th)\b|,", "", written)
    for spelling in _SPELLED_DATES:
        try:
            return datetime.strptime(plain, spelling).date()
        except ValueError:
            continue
    raise ValueError(written)


def _shown(cell: object) -> str:
    shown = repr(cell)
    return shown if len(shown) <= 60 else f"{shown[:57]}..."
