"""What readers read, and what they may like to read next."""

from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime

from newsgraph.core.errors import BadInput
from newsgraph.graph.reads import delete_reads, write_reads
from newsgraph.graph.store.tombstones import reopen_origin
from newsgraph.ingest.reading_logs import read_of, reader_named
from newsgraph.io.value_parser import ValueParser
from newsgraph.library.arguments import each_of
from newsgraph.library.session import Session
from newsgraph.queries.dates import moment_of
from newsgraph.queries.labels import article_key
from newsgraph.queries.limits import at_least_one, listing
from newsgraph.queries.types.articles import ListedRead, Recommendation

POSTED = "reads"  # the origin of those that came in no file


def add_reads(session: Session, reads: Mapping[str, object] | Iterable[Mapping[str, object]]) -> int:
    """Each has a "reader" and an "article", and may have a "time" and an "action" such as "more" or "less".

    All are stored, or none if one is bad. Returns how many were new.
    """
    parser, now, checked = ValueParser(), datetime.now(UTC), []
    for number, row in enumerate(each_of(reads), 1):
        try:
            if not isinstance(row, Mapping):
                raise BadInput("it must have a reader and an article")
            checked.append(read_of({**row, "time": row.get("time") or now}, parser))
        except BadInput as cause:
            raise BadInput(f"read {number:,}: {cause}") from None
    with session.store.write() as transaction:
        reopen_origin(transaction, POSTED)
        return write_reads(transaction, transaction.origin(POSTED), checked)["reads"]


def reads(session: Session, reader: str, *, limit: int | None = None, offset: int = 0) -> list[ListedRead]:
    """All that is stored of a reader, the latest first. That includes the rows of a removed log."""
    query = """SELECT strftime('%Y-%m-%dT%H:%M:%SZ', time, 'unixepoch') AS time, article, title, action FROM (
        SELECT time, article, action FROM reads WHERE reader = ?1
        UNION SELECT time, article, action FROM removed_reads WHERE reader = ?1 ORDER BY time DESC LIMIT ?2 OFFSET ?3
    ) LEFT JOIN articles ON id = article"""
    with listing(session.store, limit, offset):
        return session.store.select(ListedRead, query, reader_named(reader), -1 if limit is None else limit, offset)


def erase_reader(session: Session, reader: str) -> int:
    """Delete a reader's reads for good. The store is written anew, as after `purge`. Returns how many there were."""
    from newsgraph.graph.maintenance.purge import rewrite

    with session.store.write() as transaction:
        count = delete_reads(transaction, reader_named(reader))
    rewrite(session.store)
    return count


def recommend(
    session: Session, reader: str, limit: int = 10, *, at: str | date | None = None, among: Iterable[str] | None = None
) -> list[Recommendation]:
    """Fresh stories that a reader has not read, each with "why". A new reader gets the newest and the most read.

    `at` gives those of an earlier time. `among` ranks just the articles with these ids.
    """
    from newsgraph.queries.recommendations import recommend

    at_least_one(limit=limit)
    with session.store.snapshot():
        keys = None if among is None else [article_key(session.store, id) for id in each_of(among)]
        return recommend(session.store, reader_named(reader), limit, moment_of(at, "at") if at else None, keys)
