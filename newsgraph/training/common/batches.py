"""Run the pipeline over many documents, a batch at a time."""

from collections.abc import Iterable, Iterator

from newsgraph.core.iterables import batches
from newsgraph.core.records import Article, Json
from newsgraph.linking.batch import LinkedBatch
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.text.tokens import Texts, tokenise

BATCH = 500  # documents


def tokenised_batches(texts: Iterable[str]) -> Iterator[Texts]:
    return map(tokenise, batches(texts, 4 * BATCH))


def linked_batches(pipeline: Pipeline, articles: Iterable[Article]) -> Iterator[LinkedBatch]:
    return map(pipeline.linked, batches(articles, BATCH))


def predict(pipeline: Pipeline, articles: Iterable[Article], stage: str) -> Iterator[Json]:
    """The articles' records, with only links and one stage run."""
    pipeline = pipeline.running(tuple(dict.fromkeys(("links", stage))))
    for batch in batches(articles, BATCH):
        yield from pipeline.records(batch, pipeline.annotate(batch))
