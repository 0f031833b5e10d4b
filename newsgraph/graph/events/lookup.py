"""Find an event by its id."""

import re

from newsgraph.graph.events.identity import days_of
from newsgraph.graph.store.database import Store

_DATED = re.compile(r"([a-z]+-[0-9a-f]{16})-(\d{4}-\d\d(?:-\d\d)?)")
_REPORTED_THEN = """SELECT key FROM events WHERE id > ?1 AND id < ?1 || '~' AND EXISTS (
    SELECT 1 FROM report_days WHERE (subject, type, qualifier) = (events.subject, events.type, events.qualifier)
    AND day BETWEEN ?2 AND ?3 AND event = events.key) ORDER BY id DESC"""


def event_key(store: Store, id: str) -> int | None:
    """Even of a rejected one. An id that an earlier report has outdated still finds its event."""
    key: int | None = store.value("SELECT key FROM events WHERE id = ?", id)
    if key is None and (dated := _DATED.fullmatch(id)) and (days := days_of(dated[2])):
        key = store.value(_REPORTED_THEN, dated[1], days.start, days.start if len(days) == 1 else days.stop)
    return key
