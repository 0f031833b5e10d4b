"""Give each day of reports its event. The result depends only on which days there are, and only on those nearby."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from newsgraph.core.records import EventType
from newsgraph.graph.events.identity import AMOUNT, NAMED, NO_DAY, RULES, Signature
from newsgraph.graph.events.windows import CONTEXT, REACH, parted
from newsgraph.graph.store.database import Transaction

JOINS_WITHIN = 7  # days between a vague report and the fuller ones that it may join


class ReportDay(NamedTuple):
    key: int
    subject: int
    type: EventType
    day: int
    stated: str
    amount: float
    qualifier: str
    event: int | None
    reports: int


DAY_COLUMNS = ", ".join(ReportDay._fields)
_NEAR = f"SELECT {DAY_COLUMNS} FROM report_days WHERE subject = ? AND type = ? AND day BETWEEN ? AND ?"
_OF_SIGNATURE = f"{_NEAR} AND qualifier = ? ORDER BY day"


def regroup(transaction: Transaction, changed: Collection[ReportDay]) -> dict[int, int]:
    """After these have come or gone. Returns the event of each that has got one, or another."""
    days = defaultdict[Signature, set[int]](set)
    for each in (*changed, *_rejoined(transaction, changed)):
        days[Signature(each.subject, each.type, each.qualifier)].add(each.day)
    moved = dict[int, int]()
    for signature, own in days.items():
        for id, held, part in _events(transaction, signature, sorted(own)):
            event = _event(transaction, signature, id, held)
            update = {each.key: event for each in part if each.event != event}
            transaction.db.executemany("UPDATE report_days SET event = ?2 WHERE key = ?1", update.items())
            moved |= update
    return moved


def _rejoined(transaction: Transaction, changed: Iterable[ReportDay]) -> Iterator[ReportDay]:
    """The vague ones nearby that now belong to others, each as it was and as it is."""
    db = transaction.db
    for subject, type, day in {(it.subject, it.type, it.day) for it in changed if RULES[it.type].defined_by}:
        bounds = max(day - 2 * JOINS_WITHIN, NO_DAY + 1), day + 2 * JOINS_WITHIN
        near = list(map(ReportDay._make, db.execute(_NEAR, [subject, type, *bounds])))
        for each in (each for each in near if abs(each.day - day) <= JOINS_WITHIN and _vagueness(each)):
            if (qualifier := _joined(each, near)) != each.qualifier:
                db.execute("UPDATE report_days SET qualifier = ?, event = NULL WHERE key = ?", [qualifier, each.key])
                yield from (each, each._replace(qualifier=qualifier))


def _joined(vague: ReportDay, near: list[ReportDay]) -> str:
    """The qualifier of the fuller reports around it, if only one event can be meant. Or else its own."""
    around = [each for each in near if abs(each.day - vague.day) <= JOINS_WITHIN]
    fullest, amounts = min(map(_vagueness, around)), defaultdict[str, set[float]](set)
    for each in (each for each in around if _vagueness(each) == fullest < _vagueness(vague)):
        amounts[each.stated] |= {each.amount} - {0}
    meant = [qualifier for qualifier, stated in amounts.items() if vague.amount in stated]
    if not meant and not RULES[vague.type].common:
        meant = [qualifier for qualifier, stated in amounts.items() if not (stated and vague.amount)]
    return meant[0] if len(meant) == 1 else vague.stated


def _vagueness(day: ReportDay) -> int:
    return 0 if day.stated.startswith(NAMED) else 1 if day.stated.startswith(AMOUNT) else 2


def _events(
    transaction: Transaction, signature: Signature, changed: list[int]
) -> Iterator[tuple[str, int | None, list[ReportDay]]]:
    """Those that the changed days bear on: each with its id, the stored event that it carries on, and its days."""
    db, (subject, type, qualifier), window = transaction.db, signature, signature.window
    ((subject_id,),) = db.execute("SELECT id FROM ids WHERE key = ?", [subject])

    def between(first: int, last: int) -> list[ReportDay]:
        return list(map(ReportDay._make, db.execute(_OF_SIGNATURE, [subject, type, first, last, qualifier])))

    if not window:
        if part := [each for day in changed for each in between(day, day)]:
            id = signature.id(subject_id, NO_DAY)
            yield id, db.execute("SELECT max(key) FROM events WHERE id = ?", [id]).fetchone()[0], part
        return
    for near in parted(changed, 2 * CONTEXT * window):
        by_day, taken, earlier = defaultdict[int, list[ReportDay]](list), set[int | None](), None
        for each in between(near[0] - CONTEXT * window, near[-1] + CONTEXT * window):
            by_day[each.day].append(each)
        for days in parted(list(by_day), window):
            if days[-1] >= near[0] - REACH * window and days[0] <= near[-1] + REACH * window:
                part = [each for day in days for each in by_day[day]]
                taken.add(held := _largest(each for each in part if each.event and each.event not in taken))
                yield signature.id(subject_id, days[0], earlier), held, part
            earlier = days[0]


def _largest(days: Iterable[ReportDay]) -> int | None:
    """The event that has most of their reports, so that the fewest move."""
    reports = Counter[int | None]()
    for each in days:
        reports[each.event] += each.reports
    return max(reports, key=reports.__getitem__, default=None)


def _event(transaction: Transaction, signature: Signature, id: str, held: int | None) -> int:
    db = transaction.db
    if held is None:
        transaction.changes.events.add(id)
        insert = "INSERT INTO events (id, subject, type, qualifier) VALUES (?, ?, ?, ?)"
        return db.execute(insert, [id, *signature]).lastrowid or 0
    for (former,) in db.execute("SELECT id FROM events WHERE key = ? AND id != ?", [held, id]).fetchall():
        transaction.changes.events.update([former, id])
        db.execute("UPDATE events SET id = ? WHERE key = ?", [id, held])
    return held
