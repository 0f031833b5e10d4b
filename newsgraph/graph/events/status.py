"""An event's status, as its reports move it."""

from collections.abc import Iterable

from newsgraph.core.records import EVENT_STATUSES, EventStatus


def status_after(reports: Iterable[tuple[EventStatus, int]]) -> EventStatus:
    """Each is a status and a story, the earliest first.

    To recall a rumour or an agreement undoes nothing. To cancel what has happened, or to revive what was cancelled,
    contradicts the stories before: against several, it takes two.
    """
    status: EventStatus = "rumoured"
    backing, against = set[int](), set[int]()
    for reported, story in reports:
        if reported == status:
            backing.add(story)
            against = set()
        elif status == "cancelled" or (status, reported) == ("current", "cancelled"):
            against.add(story)
            if len(against) > 1 or len(backing) == 1:
                status, backing, against = reported, against, set()
        elif EVENT_STATUSES.index(reported) > EVENT_STATUSES.index(status):
            status, backing = reported, {story}
    return status
