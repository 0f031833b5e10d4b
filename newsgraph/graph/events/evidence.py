"""Keep the events in step with the articles and the entities. The work is the same however many reports one has."""

from collections.abc import Collection, Sequence
from typing import Any

from newsgraph.graph.annotations.reports import SUBJECT
from newsgraph.graph.events.aggregate import reaggregate
from newsgraph.graph.events.claims import Claim, claims_of
from newsgraph.graph.events.grouping import DAY_COLUMNS, ReportDay, regroup
from newsgraph.graph.store.database import Transaction, to_json

_COLUMNS = """article, number, part, report_day, sentence, article_id, story, published, status,
    has_amount, has_date, has_details, parties"""
_DAY, _SENTENCE = 3, 4  # among those
_HELD_DAY = "SELECT key, event FROM report_days WHERE (subject, type, stated, day, amount) = (?, ?, ?, ?, ?)"
_NEW_DAY = f"""INSERT INTO report_days (subject, type, stated, day, amount, qualifier) VALUES (?1, ?2, ?3, ?4, ?5, ?3)
    RETURNING {DAY_COLUMNS}"""
_FIRST_REPORT = """UPDATE event_evidence SET repeated = 0 WHERE (article, number, part) = (
    SELECT article, number, part FROM event_evidence WHERE event = ? AND sentence = ? AND repeated = 1
    ORDER BY published = '', published, article_id LIMIT 1)"""
_TABLES = ("event_evidence", "report_days", "party_counts", "event_parties")


def before_delete(transaction: Transaction, articles: Collection[int]) -> None:
    gone = transaction.among("DELETE FROM event_evidence WHERE article {} RETURNING event, sentence", articles)
    _update_first_reports(transaction, set(gone))


def after_write(transaction: Transaction, articles: Collection[int]) -> None:
    db, rows, events, new = transaction.db, [], dict[int, int](), []
    for claim in claims_of(transaction, articles):
        day = *claim.signature, claim.day, claim.amount
        if not (held := db.execute(_HELD_DAY, day).fetchone()):
            new.append(added := ReportDay._make(*db.execute(_NEW_DAY, day)))
            held = added.key, added.event
        events[held[0]] = held[1]
        rows.append(_row(claim, held[0]))
    events |= _regroup(transaction, new)
    _insert(transaction, [(*row, events[row[_DAY]]) for row in rows])


def after_merge(transaction: Transaction, articles: Collection[int]) -> None:
    """After their mentions have moved to other entities."""
    before_delete(transaction, articles)
    after_write(transaction, articles)


def after_entity_change(transaction: Transaction, entities: Collection[int]) -> None:
    """Read again the reports of a party that has come, gone or got another name."""
    query = f"""SELECT DISTINCT article FROM event_evidence WHERE event IN (
        SELECT event FROM (
            SELECT entity, (SELECT name FROM entities WHERE key = entity) AS present
            FROM (SELECT DISTINCT entity FROM party_counts WHERE entity {{}} AND entity != 0)
        ) CROSS JOIN party_counts USING (entity) WHERE party_counts.entity != 0
        AND (linked != (present NOT NULL) OR (linked AND role != '{SUBJECT}' AND name != present)))"""
    after_merge(transaction, [article for (article,) in transaction.among(query, entities)])


def rebuild(transaction: Transaction) -> None:
    db = transaction.db
    transaction.changes.events.update(*db.execute("DELETE FROM events RETURNING id"))
    for table in _TABLES:
        db.execute(f"DELETE FROM {table}")
    articles = db.execute("SELECT DISTINCT article FROM reports")
    while batch := articles.fetchmany(10_000):
        after_write(transaction, [key for (key,) in batch])


def settle(transaction: Transaction, events: Collection[int]) -> None:
    """Only at the end do days and events without reports go, so an article that is read again leaves all as it was."""
    empty = transaction.db.execute(f"DELETE FROM report_days WHERE reports = 0 RETURNING {DAY_COLUMNS}")
    _regroup(transaction, list(map(ReportDay._make, empty)))
    reaggregate(transaction, {*events, *transaction.at_end.pop(settle, ())})


def _row(claim: Claim, report_day: int) -> tuple[Any, ...]:
    it, place = claim.report, (*claim.report[:2], claim.part, report_day)
    terms = map(bool, (claim.amount, it.date, it.details))
    return *place, it.sentence, it.article_id, it.story, it.published, it.status, *terms, to_json(claim.parties)


def _regroup(transaction: Transaction, changed: Collection[ReportDay]) -> dict[int, int]:
    """The evidence moves with its days. Returns the event of each day that has got one, or another."""
    events = regroup(transaction, changed)
    query = f"DELETE FROM event_evidence WHERE report_day {{}} RETURNING {_COLUMNS}, event"
    moved = transaction.among(query, events).fetchall()
    _update_first_reports(transaction, {(row[-1], row[_SENTENCE]) for row in moved})
    _insert(transaction, [(*row[:-1], events[row[_DAY]]) for row in moved])
    affected = {event for row in moved for event in (row[-1], events[row[_DAY]])}
    transaction.changes.events.update(*transaction.among("SELECT id FROM events WHERE key {}", affected))
    transaction.at_end[settle].update(events.values())
    return events


def _insert(transaction: Transaction, rows: Sequence[tuple[Any, ...]]) -> None:
    transaction.insert_rows("event_evidence", f"{_COLUMNS}, event", rows)
    _update_first_reports(transaction, {(row[-1], row[_SENTENCE]) for row in rows})


def _update_first_reports(transaction: Transaction, sentences: Collection[tuple[int, int]]) -> None:
    """Each is an event and a sentence whose evidence has changed."""
    earlier = "UPDATE event_evidence SET repeated = 1 WHERE event = ? AND sentence = ? AND repeated = 0"
    for statement in (earlier, _FIRST_REPORT):
        transaction.db.executemany(statement, sentences)
    transaction.at_end[settle].update(event for event, _ in sentences)
