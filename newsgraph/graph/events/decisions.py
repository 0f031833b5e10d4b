"""Apply people's decisions to events. One is kept by what identifies its event, since an id can change."""

from newsgraph.graph.decisions.stored import DECODER, OnEvent
from newsgraph.graph.events.evidence import settle
from newsgraph.graph.events.identity import LAST_DAY, NAMED, NO_DAY, RULES, Signature, named
from newsgraph.graph.store.database import Store, Transaction
from newsgraph.graph.store.ids import CANONICAL_OF_ID
from newsgraph.graph.store.triples import SYMMETRIC

_COLUMNS = "subject, type, qualifier, decision, first_day, last_day, holds"
_DECIDED = "SELECT event FROM report_days WHERE (subject, type, qualifier) = (?, ?, ?) AND day BETWEEN ? AND ?"


def decision_on(store: Store, event: int, holds: bool) -> OnEvent:
    query = "SELECT ids.id, subject, type, qualifier FROM events JOIN ids ON ids.key = subject WHERE events.key = ?"
    ((id, *fields),) = store.db.execute(query, [event])
    signature, days = Signature(*fields), (NO_DAY, LAST_DAY)
    if signature.window:
        query = "SELECT min(day), max(day) FROM report_days WHERE (subject, type, qualifier, event) = (?, ?, ?, ?)"
        (days,) = store.db.execute(query, [*signature, event])
    query = "SELECT id FROM event_parties JOIN ids ON key = entity WHERE event = ? AND role = ? ORDER BY rank"
    party = store.value(query, event, RULES[signature.type].defined_by)
    return OnEvent(id, signature.type, signature.qualifier, days, party, holds=holds)


def apply_decisions(transaction: Transaction) -> None:
    """After they, or the ids or names of their entities, have changed. They are few, so all are read."""
    db, due = transaction.db, set()
    for number, body in db.execute("SELECT key, body FROM decisions WHERE kind = 'event'").fetchall():
        if isinstance(decision := DECODER.decode(body), OnEvent):
            due.add((*_signature(transaction, decision), number, *decision.days, decision.holds))
    if differing := due ^ set(db.execute(f"SELECT {_COLUMNS} FROM event_decisions")):
        db.execute("DELETE FROM event_decisions")
        transaction.insert_rows("event_decisions", _COLUMNS, list(due))
    for *signature, _, first, last, _ in differing:
        transaction.at_end[settle].update(*db.execute(_DECIDED, [*signature, first, last]))


def is_overridden(transaction: Transaction, decision: OnEvent) -> bool:
    """Whether a later decision says otherwise, made when the event had other reports or ids."""
    query = f"SELECT 1 FROM events WHERE key IN ({_DECIDED}) AND accepted IS NOT ?"
    given = *_signature(transaction, decision), *decision.days, decision.holds
    return bool(transaction.db.execute(query, given).fetchone())


def _signature(transaction: Transaction, decision: OnEvent) -> Signature:
    db = transaction.db
    ((subject,),) = db.execute(CANONICAL_OF_ID, [decision.entity])
    query = f"SELECT id, key, name FROM entities WHERE key = ({CANONICAL_OF_ID})"
    head, tail = (db.execute(query, [id]).fetchone() for id in (decision.entity, decision.party))
    if not tail or NAMED not in decision.qualifier:
        return Signature(subject, decision.type, decision.qualifier)
    if head and RULES[decision.type].relation in SYMMETRIC and tail < head:
        subject, tail = tail[1], head
    return Signature(subject, decision.type, decision.qualifier.partition(NAMED)[0] + named(tail[2]))
