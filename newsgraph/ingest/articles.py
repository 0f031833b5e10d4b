"""Articles in batches, from files or from a program's own objects."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from newsgraph.errors import BadInput
from newsgraph.ingest import tables
from newsgraph.ingest.batches import Batch, Batcher
from newsgraph.ingest.rejects import Rejects
from newsgraph.ingest.rows import Row, Table
from newsgraph.ingest.sources import Source
from newsgraph.records import Article, Json

GivenArticle = str | Mapping[str, Any]

BATCH = 600_000  # characters: more share the work on each distinct word, fewer stay in the cache
_OVERHEAD = 100  # of an article, so that a batch of empty ones ends too


def article_of(given: GivenArticle) -> Article:
    return tables.article(_cells(given))


def read_articles(sources: Iterable[Source], id_prefix: str, rejects: Rejects) -> Iterator[Batch[Article]]:
    batcher = _batcher(id_prefix, rejects)
    for source in sources:
        yield from batcher.of_source(source)


def given_articles(articles: Iterable[GivenArticle], id_prefix: str, rejects: Rejects) -> Iterator[Batch[Article]]:
    rows = (Row(number, _cells(given)) for number, given in enumerate(articles, 1))
    table = Table(rows, lambda row: row.raw, ["text"], unit="item")  # type: ignore[arg-type, return-value]
    return _batcher(id_prefix, rejects).of_table(Source(None, name="direct"), table)


def _cells(given: GivenArticle) -> Json:
    return dict(given) if isinstance(given, Mapping) else {"text": given}


def _batcher(id_prefix: str, rejects: Rejects) -> Batcher[Article]:
    def reader_for(table: Table) -> Callable[[Row], Article]:
        if "text" in table.columns:
            return lambda row: tables.article(table.cells(row), id_prefix)
        if kind := tables.table_kind(table.columns):
            raise BadInput(f"this is a table of {kind}, which go in with `load`. Articles need a column named text")
        raise tables.unknown_table(table.columns, ["articles"])

    return Batcher(lambda columns: "text" in columns, reader_for, lambda a: len(a.text) + _OVERHEAD, BATCH, rejects)
