"""Keep out of the graph an edge whose deal is off, and one that a single story states against what is better known.

It depends only on what the store holds now, so it is judged again whenever that changes.
"""

import sqlite3
from collections.abc import Collection, Iterable

from newsgraph.graph.facts.contradictions import OWNERSHIP, SINGLE, Inquiry
from newsgraph.graph.store.database import Transaction
from newsgraph.graph.store.triples import KEY_OF_TRIPLE, Triple

DISPUTED = "disputed"

_DISPUTABLE = f"stories = 1 AND relation IN {(*SINGLE, *OWNERSHIP)}"
_OF_DEAL = "FROM events WHERE (subject, tail, relation) = ({})"
# The edges of format 1 were in the graph, and stay until their articles are read again.
_STORED = f"""SELECT key, head, tail, relation, status, accepted, withheld, (
        SELECT iif(events.accepted IS 0, 'rejected', 'cancelled')
        {_OF_DEAL.format("edge.head, edge.tail, edge.relation")}
        AND (events.accepted IS 0 OR events.status = 'cancelled') ORDER BY 1
    ), iif({_DISPUTABLE}, NOT EXISTS (
        SELECT 1 FROM first_reports CROSS JOIN articles ON articles.key = article
        WHERE first_reports.edge = edge.key AND effort IS NULL
    ), 0) FROM extracted AS edge WHERE key {{}}"""


def judge(transaction: Transaction, edges: Collection[int]) -> None:
    db = transaction.db
    transaction.among("DELETE FROM consulted WHERE edge {}", edges)
    for key, *ends, status, accepted, stored, deal, disputable in transaction.among(_STORED, edges).fetchall():
        fact, withheld = Triple(*ends), None if accepted else deal
        if disputable and not (accepted or withheld):
            inquiry = Inquiry(db, fact, status)
            withheld = DISPUTED if inquiry.is_contradicted() else None
            db.executemany(f"INSERT INTO consulted (edge, entity) VALUES ({key}, ?)", zip(inquiry.consulted))
        if withheld != stored:
            db.execute("UPDATE extracted SET withheld = ? WHERE key = ?", [withheld, key])
            transaction.changes.extracted.add(fact[:2])
            log_deal(transaction, fact)
            if {withheld, stored} - {None, DISPUTED}:
                judge_rivals(transaction, fact)


def rejudge(transaction: Transaction, facts: Iterable[Triple]) -> None:
    for fact in facts:
        transaction.at_end[judge].update(*transaction.db.execute(KEY_OF_TRIPLE, fact))


def judge_rivals(transaction: Transaction, fact: Triple) -> None:
    """After a change in whether it counts against others."""
    transaction.at_end[judge].update(*_rivals(transaction.db, fact))


def after_entity_change(transaction: Transaction, entities: Collection[int]) -> None:
    """After they have come or gone, or their loaded edges have."""
    query = f"""SELECT key FROM extracted WHERE (head {{}} OR tail {{}}) AND {_DISPUTABLE}
        UNION SELECT edge FROM consulted WHERE entity {{}}"""
    transaction.at_end[judge].update(*transaction.among(query, entities))


def log_deal(transaction: Transaction, fact: Triple) -> None:
    """The event of a deal is hidden while its edge is disputed or rejected."""
    transaction.changes.events.update(*transaction.db.execute(f"SELECT id {_OF_DEAL.format('?, ?, ?')}", fact))


def _rivals(db: sqlite3.Connection, fact: Triple) -> list[tuple[int]]:
    owners = SINGLE[fact.relation].owners if fact.relation in SINGLE else ()
    shared = [f"relation = :relation AND {end} = :{owner}" for end in owners for owner in owners]
    shared += ["head = :head AND tail = :tail", "head = :tail AND tail = :head"] if fact.relation in OWNERSHIP else []
    query = " UNION ".join(f"SELECT key FROM extracted WHERE {each} AND stories = 1" for each in shared)
    return db.execute(query, fact._asdict()).fetchall() if shared else []
