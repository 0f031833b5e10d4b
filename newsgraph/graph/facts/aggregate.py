"""What the witnesses of a fact come to: its status, its score and its terms. Only the latest are heard."""

import sqlite3
from collections.abc import Iterable
from math import prod
from typing import NamedTuple

from newsgraph.core.records import Json, Status
from newsgraph.graph.store.database import to_json

STATUS_ORDER: tuple[Status, ...] = ("announced", "current", "past")

_HEARD = 20  # witnesses of each status
_QUOTED = 5
_SECONDING = 0.5  # the weight of each story after the surest: a model that errs on one tends to err on the next


class _Witness(NamedTuple):
    published: str
    status: Status
    score: float
    quote: str
    article: str
    story: int
    amount: float | None
    currency: str | None
    date: str | None


def _latest(where: str, most: int) -> str:
    return f"""SELECT * FROM (SELECT article, number, published, story FROM witnesses {where}
        ORDER BY published DESC, sentence DESC LIMIT {most})"""


_CHOSEN = " UNION ".join(
    [_latest(f"WHERE edge = ?1 AND status = '{status}'", _HEARD) for status in STATUS_ORDER]
    + [_latest(f"INDEXED BY witnesses_of_{term}s WHERE edge = ?1 AND has_{term}", 1) for term in ("amount", "date")]
)
_ALL = "SELECT * FROM witnesses WHERE edge = ?1"
_WITNESSES = """SELECT chosen.published, statements.status, score, quote, id, chosen.story, amount, currency, date
    FROM ({}) AS chosen CROSS JOIN statements USING (article, number) CROSS JOIN articles ON key = article"""
_DATES = """SELECT (SELECT min(published) FROM evidence WHERE edge = ?1 AND published > ''),
    (SELECT max(published) FROM evidence WHERE edge = ?1 AND published > ''),
    (SELECT min(published) FROM witnesses WHERE edge = ?1 AND status = ?2 AND published > '')"""


def aggregate(
    db: sqlite3.Connection, edge: int, sentences: int, stories: int, accepted: int | None
) -> tuple[Status, float, str | None, str]:
    """The edge's status and score, when that status was first published, and its properties as JSON."""
    rows = db.execute(_WITNESSES.format(_ALL if sentences <= _HEARD else _CHOSEN), [edge])
    witnesses = sorted(map(_Witness._make, rows), key=_recency, reverse=True)
    status, surest = _status(witnesses), _surest_of_each_story(witnesses)
    first, last, since = db.execute(_DATES, [edge, status]).fetchone()
    score = _score([each.score for each in surest])
    quoted = _surest_of_each_story(witnesses, status)[:_QUOTED]
    properties: Json = {
        "score": score,
        "evidence": [each.quote for each in quoted],
        "articles": [each.article for each in quoted],
        "sentences": sentences,
        "stories": stories,
        "first_published": first,
        "last_published": last,
        **next(({"amount": each.amount, "currency": each.currency} for each in witnesses if each.amount), {}),
        "date": next((each.date for each in witnesses if each.date), None),
        "review": None if accepted is None else "accepted" if accepted else "rejected",
    }
    return status, score, since, to_json({name: value for name, value in properties.items() if value is not None})


def _recency(witness: _Witness) -> tuple[object, ...]:
    """Within a day, and among the undated, a later stage is the later word. The order of storing plays no part."""
    day, stage = witness.published[:10], STATUS_ORDER.index(witness.status)
    return day, stage, witness.published, witness.score, witness.quote, witness.article


def _status(latest_first: list[_Witness]) -> Status:
    """To recall that a deal was agreed does not undo its closing. What is past can be announced anew."""
    latest = latest_first[0].status
    settled = next((each.status for each in latest_first if each.status != "announced"), None)
    return "current" if settled == "current" else latest


def _surest_of_each_story(witnesses: Iterable[_Witness], status: Status | None = None) -> list[_Witness]:
    """The surest first, but those of this status before the rest."""
    by_story: dict[int, _Witness] = {}
    for witness in sorted(witnesses, key=lambda each: (each.status != status, -each.score)):
        by_story.setdefault(witness.story, witness)
    return list(by_story.values())


def _score(surest_first: list[float]) -> float:
    surest, *others = surest_first
    return round(1 - (1 - surest) * prod(1 - _SECONDING * score for score in others), 4)
