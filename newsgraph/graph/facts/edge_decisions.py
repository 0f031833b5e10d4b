"""Apply people's decisions to extracted edges. An accepted one also joins the loaded edges, and so feeds linking."""

from collections.abc import Collection, Iterable

from newsgraph.graph.decisions.stored import REVIEW, REVIEW_IS_REMOVED, OnEdge, latest_entry, standing
from newsgraph.graph.facts.edges import reaggregate
from newsgraph.graph.facts.withholding import after_entity_change, log_deal
from newsgraph.graph.store.database import Store, Transaction
from newsgraph.graph.store.ids import Keys, canonical_of
from newsgraph.graph.store.triples import KEY_OF_TRIPLE, SYMMETRIC, Triple, canonical_triple, type_and_predicate

ACCEPTED = "accepted "  # with its relation, the statement of an accepted edge. views.sql has it too
ACCEPTED_EDGES = f"""edges WHERE origin = (SELECT key FROM origins WHERE name = '{REVIEW}')
    AND statement GLOB '{ACCEPTED}*'"""
_COLUMNS = "decision, head, tail, relation, source_head, source_tail, status, holds"
_LATEST = "SELECT * FROM edge_decisions WHERE (head, tail, relation) = (?, ?, ?) ORDER BY decision DESC LIMIT 1"


def apply_decision(store: Store, transaction: Transaction, question: OnEdge) -> None:
    """Follow a change in the decisions on this question."""
    keys = Keys(transaction, [question.entity, question.other])
    own = keys[question.entity], keys[question.other]
    fact = canonical_triple(transaction.db, *own, question.relation)
    outdated = "DELETE FROM edge_decisions WHERE (head, tail, relation, source_head, source_tail) = (?, ?, ?, ?, ?)"
    transaction.db.executemany(outdated, [(*fact, *ends) for ends in _ways(*own, fact.relation)])
    if (entry := latest_entry(store, question)) and isinstance(latest := entry.decision, OnEdge):
        row = entry.number, *fact, keys[latest.entity], keys[latest.other], latest.status, latest.holds
        transaction.insert_rows("edge_decisions", _COLUMNS, [row])
    _enforce(transaction, [fact])


def is_overridden(transaction: Transaction, decision: OnEdge) -> bool:
    """Whether a later decision says otherwise, under ids that have been merged with these."""
    keys = Keys(transaction, [decision.entity, decision.other])
    fact = canonical_triple(transaction.db, keys[decision.entity], keys[decision.other], decision.relation)
    return bool(transaction.db.execute(f"SELECT holds FROM ({_LATEST})", fact).fetchone() != (decision.holds,))


def after_merge(transaction: Transaction, entities: Collection[int]) -> None:
    """After some ids have left these entities for others."""
    db, facts = transaction.db, set()
    query = """SELECT decision, source_head, source_tail, head, tail, relation FROM edge_decisions
        WHERE head {} OR tail {}"""
    for decision, source_head, source_tail, head, tail, relation in transaction.among(query, entities).fetchall():
        new = canonical_triple(db, source_head, source_tail, relation)
        db.execute("UPDATE edge_decisions SET (head, tail) = (?, ?) WHERE decision = ?", [new.head, new.tail, decision])
        facts |= {Triple(head, tail, relation), new}
    _enforce(transaction, facts)


def rebuild(store: Store, transaction: Transaction) -> None:
    stored = transaction.db.execute("DELETE FROM edge_decisions RETURNING head, tail, relation").fetchall()
    transaction.changes.entities.update(*transaction.db.execute(f"DELETE FROM {ACCEPTED_EDGES} RETURNING head, tail"))
    _enforce(transaction, map(Triple._make, stored))
    for decision in standing(store, OnEdge):
        apply_decision(store, transaction, decision)


def _ways(head: int, tail: int, relation: str) -> list[tuple[int, int]]:
    return [(head, tail), (tail, head)] if relation in SYMMETRIC else [(head, tail)]


def _enforce(transaction: Transaction, facts: Iterable[Triple]) -> None:
    """Where a merge has made one fact of two, the later decision stands."""
    db = transaction.db
    for fact in facts:
        origin, statement = transaction.origin(REVIEW), ACCEPTED + fact.relation
        delete = "DELETE FROM edges WHERE head = ? AND tail = ? AND origin = ? AND statement = ? RETURNING head, tail"
        for ends in _ways(*fact):
            transaction.changes.entities.update(*db.execute(delete, [*ends, origin, statement]))
        accepted = db.execute(
            f"""REPLACE INTO edges (head, tail, source_head, source_tail, status, origin, statement, type, predicate)
            SELECT {canonical_of("source_head")}, {canonical_of("source_tail")}, source_head, source_tail,
            status, ?, ?, ?, ? FROM ({_LATEST}) WHERE holds AND NOT {REVIEW_IS_REMOVED} RETURNING head, tail""",
            [origin, statement, *type_and_predicate(fact.relation), *fact],
        )
        transaction.changes.entities.update(*accepted)
        transaction.at_end[reaggregate].update(*db.execute(KEY_OF_TRIPLE, fact))
        transaction.at_end[after_entity_change].update(fact[:2])
        log_deal(transaction, fact)
