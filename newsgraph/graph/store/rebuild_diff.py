"""Find what a rebuild of some derived tables would change, without changing it."""

from collections.abc import Callable, Mapping

from newsgraph.graph.store.database import Transaction


def recount(transaction: Transaction, rebuild: Callable[[Transaction], None], parts: Mapping[str, str]) -> list[str]:
    """`parts` has a query for each plural noun. The answer says, in words, whose rows differ."""
    db, faults = transaction.db, []
    db.execute("SAVEPOINT recount")
    try:
        for number, query in enumerate(parts.values()):
            db.execute(f"CREATE TEMP TABLE kept{number} AS {query}")
        trial = Transaction(db, transaction.revision)
        rebuild(trial)
        trial.finish()
        for number, (noun, query) in enumerate(parts.items()):
            kept = f"SELECT * FROM kept{number}"
            surplus = (
                f"(SELECT count(*) FROM ({one} EXCEPT {other}))" for one, other in [(kept, query), (query, kept)]
            )
            (wrong,) = db.execute(f"SELECT max({', '.join(surplus)})").fetchone()
            faults += [f"{wrong:,} {noun} are wrong or missing"] if wrong else []
    finally:
        if db.in_transaction:  # a full disk has ended it
            db.execute("ROLLBACK TO recount")
            db.execute("RELEASE recount")
    return faults
