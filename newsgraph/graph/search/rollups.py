"""Keep the daily rollups of `schema/tallies.sql` in step with the articles. They hold no text."""

from collections.abc import Collection

from newsgraph.graph.store.database import Transaction

ALL = 0  # in place of an entity's key


def withdraw(transaction: Transaction, articles: Collection[int]) -> None:
    transaction.among("INSERT OR FAIL INTO tally SELECT value, -1, NULL FROM json_each(?1)", articles)


def enter(transaction: Transaction, articles: Collection[int]) -> None:
    transaction.among("INSERT OR FAIL INTO tally SELECT value, 1, NULL FROM json_each(?1)", articles)


def verify(transaction: Transaction) -> list[str]:
    """What is wrong, given the cards. It counts again, and takes that back."""
    db = transaction.db
    db.execute("SAVEPOINT recount")
    try:
        db.execute("CREATE TEMP TABLE kept AS SELECT * FROM tallies")
        rebuild(transaction)
        (wrong,) = db.execute(
            """SELECT count(*) FROM (
                SELECT entity, day FROM (SELECT * FROM kept EXCEPT SELECT * FROM tallies)
                UNION SELECT entity, day FROM (SELECT * FROM tallies EXCEPT SELECT * FROM kept))"""
        ).fetchone()
    finally:
        db.execute("ROLLBACK TO recount")
        db.execute("RELEASE recount")
    return [f"{wrong:,} daily counts are wrong or missing"] if wrong else []


def rebuild(transaction: Transaction) -> None:
    transaction.db.execute("DELETE FROM tallies")
    transaction.db.execute("INSERT OR FAIL INTO tally SELECT article, 1, NULL FROM cards")
