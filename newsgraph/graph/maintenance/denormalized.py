"""The columns that repeat what other rows say, so that reading needs no join."""

from newsgraph.graph.store.database import Transaction
from newsgraph.graph.store.ids import canonical_of

# Each column that holds the lead of a merge, and the column with the key that was stated.
RESOLVED = {
    "profiles": {"entity": "member"},
    "aliases": {"entity": "member"},
    "mentions": {"entity": "member"},
    "edges": {"head": "own_head", "tail": "own_tail"},
}
_DUE = [
    *(
        (table, lead, canonical_of(f"{table}.{own}"))
        for table, columns in RESOLVED.items()
        for lead, own in columns.items()
    ),
    ("mentions", "published", "(SELECT published FROM articles WHERE key = article)"),
]
_UNSPELT = """SELECT name_key, substr(iif(field, text, title), start + 1, end - start)
    FROM mentions CROSS JOIN articles ON key = article CROSS JOIN texts USING (article)
    WHERE name_key NOT IN (SELECT name_key FROM spellings)"""


def verify(transaction: Transaction) -> list[str]:
    wrong = {
        f"rows of `{table}` have the wrong {column}": f"{table} WHERE {column} IS NOT {due}"
        for table, column, due in _DUE
    } | {"mentions have a name without a spelling": f"({_UNSPELT})"}
    counts = {
        words: transaction.db.execute(f"SELECT count(*) FROM {rows}").fetchone()[0] for words, rows in wrong.items()
    }
    return [f"{count:,} {words}" for words, count in counts.items() if count]


def rebuild(transaction: Transaction) -> None:
    for table, column, due in _DUE:
        if transaction.db.execute(f"UPDATE {table} SET {column} = {due} WHERE {column} IS NOT {due}").rowcount:
            transaction.changes.rebuild = True
    transaction.db.execute(f"INSERT OR IGNORE INTO spellings {_UNSPELT}")
