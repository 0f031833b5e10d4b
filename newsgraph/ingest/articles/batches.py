"""Articles in batches, from files or from a program's own objects."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from newsgraph.core.errors import BadInput
from newsgraph.core.records import COST, Article, Effort, Json
from newsgraph.ingest.articles import fields
from newsgraph.ingest.options import ReadOptions
from newsgraph.io.batches import Batch, Reader, batches_of, readers_of
from newsgraph.io.rejects import Rejects
from newsgraph.io.sources import Source
from newsgraph.io.table import Row, Table
from newsgraph.io.value_parser import ValueParser

GivenArticle = str | Mapping[str, Any]
Batches = Iterator[Batch[Article]]

BATCH = 600_000  # characters at the least effort: more share the work on each distinct word, fewer stay in the cache
_OVERHEAD = 100  # of an article, so that a batch of empty ones ends too


def article_of(given: GivenArticle) -> Article:
    return fields.article(_cells(given), ValueParser())


def articles_of(given: Iterable[GivenArticle]) -> Iterator[Article]:
    """A bad one raises, with its number."""
    for number, each in enumerate(given, 1):
        try:
            yield article_of(each)
        except BadInput as cause:
            raise BadInput(f"article {number:,}: {cause}") from None


def in_batches(articles: Iterable[Article], effort_of: Callable[[Article], Effort]) -> Iterator[list[Article]]:
    """For articles that come from no file, and so have no rows to reject."""
    batch, weight = list[Article](), 0
    for article in articles:
        batch.append(article)
        if (weight := weight + COST[effort_of(article)] * weight_of([article])) >= BATCH:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch


def read_articles(
    sources: Iterable[Source], options: ReadOptions, rejects: Rejects, effort: Effort = "fast"
) -> Batches:
    from newsgraph.ingest.articles.readers import article_reader

    return article_batches(readers_of(sources, partial(article_reader, options=options), rejects), rejects, effort)


def given_articles(articles: Iterable[GivenArticle], options: ReadOptions, rejects: Rejects, effort: Effort) -> Batches:
    rows = (Row(number, cells, cells) for number, cells in enumerate(map(_cells, articles), 1))
    source, table = Source(None, name="direct"), Table(rows, columns=["text"], unit="item")
    reader = fields.fields_reader(source, table, options, options.origin or source.name)
    return article_batches([reader], rejects, effort)


def article_batches(readers: Iterable[Reader[Article]], rejects: Rejects, effort: Effort) -> Batches:
    """Each takes a fraction of a second at that effort, so that progress shows and a stop loses little."""
    return batches_of(readers, weight_of, BATCH // COST[effort], rejects)


def _cells(given: GivenArticle) -> Json:
    return dict(given) if isinstance(given, Mapping) else {"text": given}


def weight_of(articles: Sequence[Article]) -> int:
    return sum(len(article.text) + _OVERHEAD for article in articles)
