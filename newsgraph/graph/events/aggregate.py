"""Aggregate the latest first reports of an event into its status, score, date, amount and details."""

import sqlite3
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from newsgraph.core.records import EVENT_STATUSES, EventStatus, Json
from newsgraph.graph.events.identity import RULES
from newsgraph.graph.events.parties import parties_of
from newsgraph.graph.events.status import status_after
from newsgraph.graph.facts.aggregate import MAX_REPORTS, best_evidence, combined_score
from newsgraph.graph.facts.withholding import rejudge
from newsgraph.graph.store.database import Transaction, from_column, to_column, to_json
from newsgraph.graph.store.triples import Triple


class _Report(NamedTuple):
    published: str
    status: EventStatus
    score: float
    excerpt: str
    article: str
    story: int
    arrived: int
    amount: float | None
    currency: str | None
    date: str | None
    details: str | None


class _Values(NamedTuple):
    """The columns of `events` that follow from the evidence and the decisions."""

    status: EventStatus | None
    score: float
    date: str | None
    amount: float | None
    currency: str | None
    details: str | None
    first_published: str | None
    last_published: str | None
    evidence: str
    accepted: int | None = None
    relation: str | None = None
    tail: int | None = None


def _latest(index: str, where: str) -> str:
    return f"""SELECT * FROM (SELECT article, number, part FROM event_evidence INDEXED BY event_evidence_{index}
        WHERE event = ?1 AND NOT repeated AND {where} ORDER BY published DESC, sentence DESC LIMIT {MAX_REPORTS})"""


_SAMPLES = [_latest("by_status", f"status = '{status}'") for status in EVENT_STATUSES]
_SAMPLES += [_latest("of_date", f"status = '{status}' AND has_date") for status in EVENT_STATUSES]
_SAMPLES += [_latest(f"of_{term}", f"has_{term}") for term in ("amount", "details")]
_READ = """SELECT said.published, said.status, score, excerpt, article_id, said.story, arrived,
    iif(has_amount, amount, NULL), currency, date, details FROM {} CROSS JOIN reports USING (article, number)
    CROSS JOIN articles ON key = article"""
_CHOSEN = _READ.format(f"({' UNION '.join(_SAMPLES)}) CROSS JOIN event_evidence AS said USING (article, number, part)")
_ALL = f"{_READ.format('event_evidence AS said')} WHERE event = ?1 AND NOT repeated"
_DATES = """SELECT (SELECT min(published) FROM event_evidence WHERE event = ?1 AND published > ''),
    (SELECT max(published) FROM event_evidence WHERE event = ?1 AND published > ''),
    (SELECT min(published) FROM event_evidence INDEXED BY event_evidence_by_status
        WHERE event = ?1 AND status = ?2 AND NOT repeated AND published > '')"""
_STORED = f"""SELECT key, id, subject, type, sentences, revision, (
        SELECT holds FROM event_decisions AS decided
        WHERE (subject, type, qualifier) = (events.subject, events.type, events.qualifier) AND EXISTS (
            SELECT 1 FROM report_days WHERE (subject, type, qualifier) = (events.subject, events.type, events.qualifier)
            AND day BETWEEN first_day AND last_day AND event = events.key)
        ORDER BY decision DESC
    ), {", ".join(_Values._fields)} FROM events WHERE key {{}}"""
_UPDATE = (
    f"UPDATE events SET (revision, {', '.join(_Values._fields)}) = (?{', ?' * len(_Values._fields)}) WHERE key = ?"
)
_PARTIES = "event, rank, role, entity, name, type, date"


def reaggregate(transaction: Transaction, events: Collection[int]) -> None:
    """Make these events what their evidence says, and log them."""
    db, changes = transaction.db, transaction.changes
    for key, id, subject, type, sentences, revision, accepted, *held in transaction.among(_STORED, events).fetchall():
        old, new, parties = _Values(*held), None, []
        if sentences:
            reports, listed, rule = _reports(db, key, sentences), parties_of(db, key, type), RULES[type]
            tail = next((entity for role, entity, _ in listed if role == rule.defined_by and rule.relation), None)
            new = _values(db, key, reports)._replace(accepted=accepted, relation=rule.relation, tail=tail)
            parties = [(key, rank, *party, type, new.date) for rank, party in enumerate(listed)]
            if new.status != old.status:  # a merge or a relink brings no news
                revision = transaction.revision if old.status else min(report.arrived for report in reports)
            db.execute(_UPDATE, [revision, *new, key])
        else:
            db.execute("DELETE FROM events WHERE key = ?", [key])
        same_edges = _replace_parties(db, key, parties) and new and new.accepted == old.accepted
        (changes.updated_events if same_edges else changes.events).add(id)
        if not new or (new.status, new.accepted, new.tail) != (old.status, old.accepted, old.tail):
            deals = [each for each in (old, new) if each]
            rejudge(transaction, {Triple(subject, it.tail, it.relation) for it in deals if it.tail and it.relation})


def _replace_parties(db: sqlite3.Connection, event: int, rows: Sequence[tuple[object, ...]]) -> bool:
    """Returns whether the same entities have the same roles."""
    stored = db.execute(f"SELECT {_PARTIES} FROM event_parties WHERE event = ? ORDER BY rank", [event]).fetchall()
    if stored != rows:
        db.execute("DELETE FROM event_parties WHERE event = ?", [event])
        db.executemany(f"INSERT INTO event_parties ({_PARTIES}) VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
    return {row[2:4] for row in stored} == {row[2:4] for row in rows}


def _reports(db: sqlite3.Connection, event: int, sentences: int) -> list[_Report]:
    """The latest first."""
    rows = db.execute(_ALL if sentences <= MAX_REPORTS else _CHOSEN, [event])
    return sorted(map(_Report._make, rows), key=_recency, reverse=True)


def _recency(report: _Report) -> tuple[object, ...]:
    """Within a day, and among the undated, a later status wins. An agreement that is recalled counts from its date."""
    day = report.published[:10]
    if report.date and report.status in ("rumoured", "announced"):
        day = min(day, report.date)
    return day, EVENT_STATUSES.index(report.status), report.published, report.score, report.excerpt, report.article


def _values(db: sqlite3.Connection, event: int, reports: list[_Report]) -> _Values:
    earliest_first = reports[::-1]
    if all(each.status != "current" for each in reports):  # an undated cancellation then follows what it cancels
        earliest_first.sort(key=lambda each: each.status == "cancelled" and not each.published)
    status = status_after((each.status, each.story) for each in earliest_first)
    first, last, since = db.execute(_DATES, [event, status]).fetchone()
    date = _date([each.date for each in reports if each.date and each.status == status], since)
    details: Json = {}
    for report in reversed(reports):
        details |= from_column(report.details)
    # A valuation has a currency too.
    priced = [each for each in reports if each.amount] or [each for each in reports if each.currency and each.details]
    amount, currency = (priced[0].amount, priced[0].currency) if priced else (None, None)
    terms = amount, currency, to_column(dict(sorted(details.items())))
    evidence = to_json([(each.article, each.excerpt) for each in best_evidence(reports, status)])
    return _Values(status, combined_score(reports), date, *terms, first, last, evidence)


def _date(stated: list[str], since: str | None) -> str | None:
    """The one that is stated most, or else the day of the first report. That is also the better of two that agree."""
    day = since and since[:10]
    usual = max(stated, key=Counter(stated).__getitem__, default="")
    return day if day and day.startswith(usual) else usual or None
