"""Aggregate the latest first reports of a fact into its status, score, amount and date."""

import sqlite3
from collections.abc import Iterable
from math import prod
from typing import NamedTuple, Protocol, TypeVar

from newsgraph.core.records import Json, Status
from newsgraph.graph.store.database import to_json

STATUS_ORDER: tuple[Status, ...] = ("announced", "current", "past")

MAX_REPORTS = 20  # of each status
_SHOWN = 5  # sentences
CORROBORATION_WEIGHT = 0.5  # of each story after the surest: a model that errs on one tends to err on the next


class Scored(Protocol):
    """A first report, of a fact or of an event."""

    @property
    def status(self) -> str: ...
    @property
    def score(self) -> float: ...
    @property
    def story(self) -> int: ...


Report = TypeVar("Report", bound=Scored)


class _Report(NamedTuple):
    published: str
    status: Status
    score: float
    excerpt: str
    article: str
    story: int
    amount: float | None
    currency: str | None
    date: str | None


def _latest(where: str, most: int) -> str:
    return f"""SELECT * FROM (SELECT article, number, published, story FROM first_reports {where}
        ORDER BY published DESC, sentence DESC LIMIT {most})"""


_CHOSEN = " UNION ".join(
    [_latest(f"WHERE edge = ?1 AND status = '{status}'", MAX_REPORTS) for status in STATUS_ORDER]
    + [_latest(f"INDEXED BY first_reports_of_{term}s WHERE edge = ?1 AND has_{term}", 1) for term in ("amount", "date")]
)
_ALL = "SELECT * FROM first_reports WHERE edge = ?1"
_REPORTS = """SELECT chosen.published, statements.status, score, excerpt, id, chosen.story, amount, currency, date
    FROM ({}) AS chosen CROSS JOIN statements USING (article, number) CROSS JOIN articles ON key = article"""
_DATES = """SELECT (SELECT min(published) FROM evidence WHERE edge = ?1 AND published > ''),
    (SELECT max(published) FROM evidence WHERE edge = ?1 AND published > ''),
    (SELECT min(published) FROM first_reports WHERE edge = ?1 AND status = ?2 AND published > '')"""


def aggregate(
    db: sqlite3.Connection, edge: int, sentences: int, stories: int, accepted: int | None
) -> tuple[Status, float, str | None, str]:
    """The edge's status and score, when that status was first published, and its properties as JSON."""
    rows = db.execute(_REPORTS.format(_ALL if sentences <= MAX_REPORTS else _CHOSEN), [edge])
    reports = sorted(map(_Report._make, rows), key=_recency, reverse=True)
    status, score = _status(reports), combined_score(reports)
    first, last, since = db.execute(_DATES, [edge, status]).fetchone()
    shown = best_evidence(reports, status)
    properties: Json = {
        "score": score,
        "evidence": [each.excerpt for each in shown],
        "articles": [each.article for each in shown],
        "sentences": sentences,
        "stories": stories,
        "first_published": first,
        "last_published": last,
        **next(({"amount": each.amount, "currency": each.currency} for each in reports if each.amount), {}),
        "date": next((each.date for each in reports if each.date), None),
        "review": None if accepted is None else "accepted" if accepted else "rejected",
    }
    return status, score, since, to_json({name: value for name, value in properties.items() if value is not None})


def _recency(report: _Report) -> tuple[object, ...]:
    """Within a day, and among the undated, a later status wins. The order of storing plays no part."""
    day, order = report.published[:10], STATUS_ORDER.index(report.status)
    return day, order, report.published, report.score, report.excerpt, report.article


def _status(latest_first: list[_Report]) -> Status:
    """To recall that a deal was agreed does not undo its closing. What is past can be announced anew."""
    latest = latest_first[0].status
    settled = next((each.status for each in latest_first if each.status != "announced"), None)
    return "current" if settled == "current" else latest


def best_evidence(reports: Iterable[Report], status: str) -> list[Report]:
    return _surest_of_each_story(reports, status)[:_SHOWN]


def combined_score(reports: Iterable[Scored]) -> float:
    """A damped noisy-OR over their stories."""
    surest, *others = (each.score for each in _surest_of_each_story(reports))
    return round(1 - (1 - surest) * prod(1 - CORROBORATION_WEIGHT * score for score in others), 4)


def _surest_of_each_story(reports: Iterable[Report], status: str | None = None) -> list[Report]:
    """The surest first, but those of this status before the rest."""
    by_story: dict[int, Report] = {}
    for report in sorted(reports, key=lambda each: (each.status != status, -each.score)):
        by_story.setdefault(report.story, report)
    return list(by_story.values())
