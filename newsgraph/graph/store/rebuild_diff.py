"""Find what a rebuild of some derived tables would change, without changing it."""

from collections.abc import Callable

from newsgraph.graph.store.database import Transaction


def rebuild_diff(transaction: Transaction, rebuild: Callable[[Transaction], None], parts: dict[str, str]) -> list[str]:
    """`parts` has a query for each plural noun. The answer says, in words, whose rows differ."""
    db, faults = transaction.db, []
    db.execute("SAVEPOINT trial")
    try:
        for number, query in enumerate(parts.values()):
            db.execute(f"CREATE TEMP TABLE kept{number} AS {query}")
        trial = Transaction(db, transaction.revision)
        rebuild(trial)
        trial.finish()
        for number, (noun, query) in enumerate(parts.items()):
            kept = f"SELECT * FROM kept{number}"
            surplus = "(SELECT count(*) FROM ({} EXCEPT {}))".format
            (wrong,) = db.execute(f"SELECT max({surplus(kept, query)}, {surplus(query, kept)})").fetchone()
            faults += [f"{wrong:,} {noun} are wrong or missing"] if wrong else []
    finally:
        if db.in_transaction:  # a full disk has ended it
            db.execute("ROLLBACK TO trial")
            db.execute("RELEASE trial")
    return faults
