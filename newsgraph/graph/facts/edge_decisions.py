"""Hold extracted edges to what people decided. An accepted one also joins the loaded edges, and so feeds linking."""

from collections.abc import Collection, Iterable

from newsgraph.graph.decisions.stored import REVIEW, REVIEW_IS_REMOVED, OnEdge, address, entries, standing
from newsgraph.graph.facts.edges import KEY_OF_TRIPLE, revise
from newsgraph.graph.facts.statements import SYMMETRIC, Triple, triple, type_and_predicate
from newsgraph.graph.store.database import Store, Transaction
from newsgraph.graph.store.ids import Keys, canonical_of

ACCEPTED = "accepted "  # with its relation, the statement of an accepted edge. views.sql has it too
ACCEPTED_EDGES = f"""edges WHERE origin = (SELECT key FROM origins WHERE name = '{REVIEW}')
    AND statement GLOB '{ACCEPTED}*'"""
_LATEST = "SELECT * FROM verdicts WHERE (head, tail, relation) = (?, ?, ?) ORDER BY decision DESC LIMIT 1"


def apply_decision(store: Store, transaction: Transaction, question: OnEdge) -> None:
    """Follow a change in the decisions on this question."""
    keys = Keys(transaction, [question.entity, question.other])
    own = keys[question.entity], keys[question.other]
    fact = _filed(transaction, *own, question.relation)
    made = list(entries(store, "kind = ? AND subject = ? AND article IS ?", *address(question)))
    outdated = "DELETE FROM verdicts WHERE (head, tail, relation, own_head, own_tail) = (?, ?, ?, ?, ?)"
    transaction.db.executemany(outdated, [(*fact, *ends) for ends in _ways(*own, fact.relation)])
    if made and isinstance(latest := made[-1].decision, OnEdge):
        row = made[-1].number, *fact, keys[latest.entity], keys[latest.other], latest.status, latest.holds
        transaction.db.execute("INSERT INTO verdicts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
    _enforce(transaction, [fact])


def differ(transaction: Transaction, decision: OnEdge) -> bool:
    """Whether a later verdict says otherwise, under ids that have been merged with these."""
    keys = Keys(transaction, [decision.entity, decision.other])
    fact = _filed(transaction, keys[decision.entity], keys[decision.other], decision.relation)
    return bool(transaction.db.execute(f"SELECT holds FROM ({_LATEST})", fact).fetchone() != (decision.holds,))


def refile(transaction: Transaction, leads: Collection[int]) -> None:
    """After some ids have left these entities for others."""
    query = "SELECT decision, own_head, own_tail, head, tail, relation FROM verdicts WHERE head {} OR tail {}"
    facts = set()
    for decision, own_head, own_tail, *old in transaction.among(query, leads).fetchall():
        new = _filed(transaction, own_head, own_tail, old[2])
        transaction.db.execute("UPDATE verdicts SET (head, tail) = (?, ?) WHERE decision = ?", [*new[:2], decision])
        facts |= {Triple(*old), new}
    _enforce(transaction, facts)


def rebuild(store: Store, transaction: Transaction) -> None:
    held = transaction.db.execute("DELETE FROM verdicts RETURNING head, tail, relation").fetchall()
    transaction.changes.entities.update(*transaction.db.execute(f"DELETE FROM {ACCEPTED_EDGES} RETURNING head, tail"))
    _enforce(transaction, map(Triple._make, held))
    for decision in standing(store, OnEdge):
        apply_decision(store, transaction, decision)


def _ways(head: int, tail: int, relation: str) -> list[tuple[int, int]]:
    return [(head, tail), (tail, head)] if relation in SYMMETRIC else [(head, tail)]


def _filed(transaction: Transaction, own_head: int, own_tail: int, relation: str) -> Triple:
    query = f"SELECT id, key FROM ids WHERE key = {canonical_of('?1')}"
    head, tail = (transaction.db.execute(query, [own]).fetchone() for own in (own_head, own_tail))
    return triple(head, relation, tail)


def _enforce(transaction: Transaction, facts: Iterable[Triple]) -> None:
    """Where a merge has made one fact of two, the later verdict stands."""
    db = transaction.db
    for fact in facts:
        origin, statement = transaction.origin(REVIEW), ACCEPTED + fact.relation
        delete = "DELETE FROM edges WHERE head = ? AND tail = ? AND origin = ? AND statement = ? RETURNING head, tail"
        for ends in _ways(*fact):
            transaction.changes.entities.update(*db.execute(delete, [*ends, origin, statement]))
        accepted = db.execute(
            f"""REPLACE INTO edges (head, tail, own_head, own_tail, status, origin, statement, type, predicate)
            SELECT {canonical_of("own_head")}, {canonical_of("own_tail")}, own_head, own_tail, status, ?, ?, ?, ?
            FROM ({_LATEST}) WHERE holds AND NOT {REVIEW_IS_REMOVED}
            RETURNING head, tail""",
            [origin, statement, *type_and_predicate(fact.relation), *fact],
        )
        transaction.changes.entities.update(*accepted)
        transaction.at_end[revise].update(*db.execute(KEY_OF_TRIPLE, fact))
