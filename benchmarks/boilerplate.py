"""Score and time the finding of captions, credits and teasers.

    python -m benchmarks.boilerplate DATA DB [PART...]

DB holds the standard graph. The parts are sentences, clean and speed; the default is all.
"""

import time
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.accuracy import run
from newsgraph.core.records import Article
from newsgraph.library import Graph
from newsgraph.pipeline.pipeline import Pipeline, texts_of
from newsgraph.training.boilerplate.labels import labelled_sentences, read_labels
from newsgraph.training.common.everyday_news import read_articles

TIMED = 100  # articles


def flags(pipeline: Pipeline, articles: list[Article]) -> np.ndarray:
    texts = texts_of(articles)
    return pipeline.detector.find(texts, pipeline.lexicon.describe(texts), np.ones(len(articles), np.bool_))


def sentences(graph: Graph, data: Path) -> None:
    """Random ones of the reserved US news, each judged within its article."""
    labelled = read_labels(data, "report")
    articles = [each.article() for each in labelled]
    numbers, labels = labelled_sentences(texts_of(articles), labelled)
    found = flags(graph.pipeline(), articles)[numbers]
    right = (found & labels).sum()
    print(f"of {len(labels):,} sentences, {labels.sum()} are boilerplate; {found.sum()} are flagged, {right} rightly")
    print(f"precision {100 * right / found.sum():.1f}, recall {100 * right / labels.sum():.1f}")


def clean(graph: Graph, data: Path) -> None:
    """The BBC's articles have hardly any, so what is flagged there is mostly a mistake."""
    found = flags(graph.pipeline(), [gold.article() for gold in read_articles(data / "news/bbc-2004-2005.jsonl.gz")])
    print(f"of {len(found):,} sentences of BBC news, {found.sum()} are flagged")


def speed(graph: Graph, data: Path) -> None:
    def seconds(work: Callable[[], object]) -> float:
        return min(timeit.repeat(work, timer=time.process_time, repeat=5, number=1))

    pipeline, articles = graph.pipeline().at("fast"), [each.article() for each in read_labels(data, "report")[:TIMED]]
    batch = pipeline.linked(articles)
    own = seconds(lambda: pipeline.detector.find(batch.texts, batch.word_stats, batch.english))
    print(f"it takes {own / seconds(lambda: pipeline.annotate(articles)):.1%} of the time of every stage at fast")


if __name__ == "__main__":
    run(__doc__, sentences, clean, speed)
