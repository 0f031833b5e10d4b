"""The earlier versions of articles, entities and edges, which later records have replaced."""

import time
from collections.abc import Iterable
from typing import Literal

from newsgraph.core.records import Article, Edge, Entity, content_hash
from newsgraph.graph.store.database import Transaction, from_column, to_json

Kind = Literal["article", "entity", "edge"]
Record = Article | Entity | Edge


def new_run() -> int:
    """What the versions of one command share."""
    return time.time_ns() // 1000


def keep_article(transaction: Transaction, run: int, key: int) -> None:
    keep_versions(transaction, "article", run, [(key, *stored_article(transaction, key))])


def stored_article(transaction: Transaction, key: int, prefix: str = "") -> tuple[int, Article]:
    """With its origin, from the tables that have this prefix."""
    query = f"""SELECT origin, properties, text, id, title, url, published, author, source, language
        FROM {prefix}articles JOIN {prefix}texts ON article = key WHERE key = ?"""
    origin, properties, *fields = transaction.db.execute(query, [key]).fetchone()
    article = Article(*fields)
    article.properties = from_column(properties)
    return origin, article


def keep_versions(transaction: Transaction, kind: Kind, run: int, replaced: Iterable[tuple[int, int, Record]]) -> None:
    """Each comes with its key and its origin's. One that is kept already moves to this run."""
    rows = [(key, origin, content_hash(record), to_json(record)) for key, origin, record in replaced]
    transaction.insert_rows("versions", "subject, origin, content_hash, record", rows, "REPLACE", kind=kind, run=run)
