"""Time zones as dates name them."""

from datetime import timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

# Those of mail (RFC 822), and others that mean one thing in the news. IST is India's, Ireland's and Israel's.
_HOURS = {
    name: hours
    for hours, names in {
        -10: "HST",
        -9: "AKST",
        -8: "PST AKDT",
        -7: "MST PDT",
        -6: "CST MDT",
        -5: "EST CDT",
        -4: "EDT",
        0: "Z UT UTC GMT WET",
        1: "CET MEZ BST WEST WAT",
        2: "CEST MESZ EET SAST CAT",
        3: "EEST MSK EAT",
        5: "PKT",
        8: "HKT SGT AWST",
        9: "JST KST",
        9.5: "ACST",
        10: "AEST",
        10.5: "ACDT",
        11: "AEDT",
        12: "NZST",
        13: "NZDT",
    }.items()
    for name in names.split()
}
_SEASONAL = {"ET": "America/New_York", "CT": "America/Chicago", "MT": "America/Denver", "PT": "America/Los_Angeles"}


class UnknownZone(Exception):
    pass


def time_zone(name: str, offset: str) -> tzinfo | None:
    """Of "EST", of "+0200", or of both as in "GMT+2". None if there is neither."""
    name, digits = name.upper(), offset[1:].replace(":", "")
    if offset and not _HOURS.get(name or "Z", 1):
        hours, minutes = (digits[:-2], digits[-2:]) if len(digits) > 2 else (digits, "0")
        return timezone(int(f"{offset[0]}1") * timedelta(hours=int(hours), minutes=int(minutes)))
    if not offset and name in _HOURS:
        return timezone(timedelta(hours=_HOURS[name]))
    try:
        return ZoneInfo(_SEASONAL[name + offset]) if name else None
    except (KeyError, ZoneInfoNotFoundError):
        raise UnknownZone(name + offset) from None
