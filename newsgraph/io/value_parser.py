"""Read dates and numbers as one file writes them. An ambiguous cell is settled by the others, or refused."""

import re
from datetime import UTC, date, datetime

from newsgraph.core.errors import BadInput, option
from newsgraph.io import cells
from newsgraph.io.time_zones import UnknownZone, time_zone

DATE_ORDERS = ("dmy", "mdy")

_NUMERIC_DATE = re.compile(r"(\d\d?)[./-] ?(\d\d?)[./-] ?(\d{4}|\d\d)\b,? ?(.*)")
_YEAR_FIRST = re.compile(r"(\d{4})[./-](\d\d?)[./-](\d\d?)\b[T ]?(.*)")
_CLOCK = re.compile(
    r",? ?(?:at )?(\d\d?):(\d\d)(:\d\d(?:\.\d+)?)? ?([ap]\.?m\b\.?)?"
    r" ?([a-z]{0,5}) ?([+-]\d\d?(?::?\d\d)?)?(?: \(.*\)|(?<=\d{4}) [a-z]{3,5})?$",
    re.I,
)
_YEAR_LAST = re.compile(r"( \d\d?:\d\d.*?),? (\d{4})$")  # as C and Twitter write it
_DAY_WITH_ZONE = re.compile(r"(\d{4}-\d\d-\d\d)(?:Z|[+-]\d\d:\d\d)")  # as XML writes it
_FILLERS = re.compile(r"(?<=\d)(st|nd|rd|th)\b|^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=sep)t\b|\bof\b", re.I)
_SPELLED = [(f"%d {month} %Y", f"{month} %d %Y", f"%Y {month} %d", f"%d {month} %y") for month in ("%B", "%b")]
_GROUPED = {
    ".": re.compile(r"([1-9]\d{0,2}(,\d{3})+|\d{1,2}(,\d\d)+,\d{3}|\d*)(\.\d+)?([eE][+-]?\d+)?"),
    ",": re.compile(r"([1-9]\d{0,2}(\.\d{3})+|\d*)(,\d+)?([eE][+-]?\d+)?"),
}
_SPACING = re.compile(r"(?<=\d)[\s'’](?=\d{3}\b)|^[$€£+]\s?|\s?[$€£]$")


class AmbiguousValue(BadInput):
    """A cell that can be read in two ways, until another cell settles `convention`."""

    def __init__(self, convention: str, cause: str) -> None:
        super().__init__(cause)
        self.convention = convention


class ValueParser:
    def __init__(self, date_order: str | None = None, delimiter: str = "") -> None:
        self.known: dict[str, str] = {"date order": date_order} if date_order else {}
        self.delimiter = delimiter

    def number(self, cell: object, column: str, *, whole: bool = False) -> float | None:
        written = cells.text(cell, column) or ""
        if written.isdecimal() and len(written) < 19:
            return int(written)
        if cells.is_missing(written):
            return None
        plain = _SPACING.sub("", written)
        marks = [mark for mark, pattern in _GROUPED.items() if pattern.fullmatch(plain) and plain[:1] not in "eE"]
        if not isinstance(cell, str):
            marks = [mark for mark in marks if mark == "."]
        readings = {mark: float(plain.replace("." if mark == "," else ",", "").replace(",", ".")) for mark in marks}
        if whole:
            readings = {mark: value for mark, value in readings.items() if value.is_integer()}
        if not readings or max(readings.values()) >= 2**62:
            kind = "a whole number" if whole else "a number such as 1234.5"
            raise BadInput(f"{column} must be {kind}, 0 or more, not {cells.shown(cell)}")
        if len(set(readings.values())) == 1:
            if len(readings) == 1 and isinstance(cell, str):
                self.known.setdefault("decimal mark", *readings)
            return min(readings.values())
        if "decimal mark" in self.known:
            return readings[self.known["decimal mark"]]
        # Only where the comma is the decimal mark are columns separated by semicolons.
        if "," not in plain and self.delimiter != ";":
            return readings["."]
        ways = " or ".join(f"{value:g}" for value in readings.values())
        cause = f"{column} {written!r} may be {ways}. Write it without a thousands separator"
        raise AmbiguousValue("decimal mark", cause)

    def parse_date(self, cell: object, column: str) -> str | None:
        """ISO 8601, in UTC where a zone was given, and no more precise than the cell."""
        written = cell.isoformat() if isinstance(cell, date) else cells.text(cell, column) or ""
        if cells.is_missing(written) or written.startswith("0000-00"):
            return None
        if len(written) < 10 and (partial := re.fullmatch(r"(\d{4}(-(0[1-9]|1[0-2]))?)(\.0)?", written)):
            return partial[1]
        for parse in (_iso_date, _epoch, _iso_time, self._numeric, _year_first, _spelled, _month):
            try:
                return _iso(parse(written))
            except _TwoDates:
                cause = f"{column} {written!r} may have the day or the month first"
                raise AmbiguousValue("date order", f"{cause}. Give {option('date_order')} dmy or mdy") from None
            except UnknownZone as zone:
                cause = f"{column} {cells.shown(cell)} has the time zone {zone}, which is unknown or ambiguous"
                raise BadInput(f"{cause}. Write its offset instead, such as +05:30") from None
            except (ValueError, OverflowError):
                continue
        order = _NUMERIC_DATE.match(written) and self.known.get("date order")
        example = f"in the order {order}" if order else "such as 2024-03-31 or 2024-03-31T09:30:00Z"
        raise BadInput(f"{column} must be a date {example}, not {cells.shown(cell)}")

    def _numeric(self, written: str) -> date:
        if not (match := _NUMERIC_DATE.fullmatch(written)):
            raise ValueError(written)
        first, second, year = map(int, match.groups()[:3])
        if len(match[3]) == 2:
            year += 2000 if 2000 + year <= date.today().year + 1 else 1900
        order = self.known.get("date order") or ("dmy" if first > 12 else "mdy" if second > 12 else None)
        day = date(year, first, second) if order == "mdy" else date(year, second, first)
        if order:
            self.known["date order"] = order
        elif first != second:
            raise _TwoDates
        return _at(day, match[4])


class _TwoDates(Exception):
    pass


def date_or_none(written: object) -> str | None:
    """For a date that a document may well get wrong."""
    try:
        return ValueParser().parse_date(written, "date")
    except BadInput:
        return None


def _iso(parsed: date | str) -> str:
    if not isinstance(parsed, datetime):
        return str(parsed)
    if parsed.tzinfo:
        return parsed.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
    return parsed.isoformat(timespec="seconds")


def _iso_date(written: str) -> date:
    if written.isdecimal() and len(written) != 8:  # it would take the first eight digits
        raise ValueError(written)
    return date.fromisoformat(match[1] if (match := _DAY_WITH_ZONE.fullmatch(written)) else written)


def _iso_time(written: str) -> datetime:
    if not re.match(r"[\d-]{8,10}[Tt _]\d", written):  # it would take any character for the T
        raise ValueError(written)
    return datetime.fromisoformat(written)


def _epoch(written: str) -> datetime:
    if re.fullmatch(r"(19|20)\d{6}(\d\d){1,3}", written):  # as a Unix time it would lie in the 2030s, or in 1976
        return datetime.fromisoformat(f"{written[:8]}T{written[8:]}")
    if not re.fullmatch(r"\d{9,10}(\d{3}|\.\d+)?", written):
        raise ValueError(written)
    seconds = float(written)
    return datetime.fromtimestamp(seconds / 1000 if seconds > 1e11 else seconds, UTC)


def _year_first(written: str) -> date:
    if not (match := _YEAR_FIRST.fullmatch(written)):
        raise ValueError(written)
    return _at(date(*map(int, match.groups()[:3])), match[4])


def _spelled(written: str) -> date:
    clock = _CLOCK.search(written := _YEAR_LAST.sub(r" \2\1", " ".join(written.split())))
    words = " ".join(re.findall(r"\w+", _FILLERS.sub("", written[: clock.start()] if clock else written)))
    for spelling in (spelling for spellings in _SPELLED for spelling in spellings):
        try:
            return _at(datetime.strptime(words, spelling).date(), clock[0] if clock else "")
        except ValueError:
            continue
    raise ValueError(written)


def _month(written: str) -> str:
    words = " ".join(re.findall(r"\w+", written))
    for spelling in ("%B %Y", "%b %Y", "%m %Y", "%Y %m"):
        try:
            return datetime.strptime(words, spelling).isoformat()[:7]
        except ValueError:
            continue
    raise ValueError(written)


def _at(day: date, time: str) -> date:
    if not time:
        return day
    if not (match := _CLOCK.fullmatch(time)):
        raise ValueError(time)
    hour, minute, second, half, zone, offset = match.groups("")
    hours = int(hour) % 12 + 12 * (half[0].lower() == "p") if half else int(hour)
    return datetime.fromisoformat(f"{day}T{hours:02}:{minute}{second}").replace(tzinfo=time_zone(zone, offset))
