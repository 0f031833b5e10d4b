"""Score sentiment and aspects on the test sets, and time the stages beside linking.

    python -m benchmarks.sentiment DATA DB

DB holds the standard graph. It is not changed: the aspect model is trained in a temporary folder.
"""

import time
from dataclasses import replace
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.accuracy import run, with_models
from newsgraph.core.records import quiet
from newsgraph.io.sources import find_sources
from newsgraph.library import Graph
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.training.common.gold import read_gold
from newsgraph.training.evaluate import evaluate
from newsgraph.training.sentiment.files import read_labels
from newsgraph.training.sentiment.finetune import train_sentiment

TARGETED = "newsmtsc.devtest_rw", "newsmtsc.devtest_mt", "sentfin.test"
WHOLE = "doc-phrasebank.all", "doc-tweeteval.test"
ARTICLES, ROUNDS = 110, 15  # a batch as `link` makes them


def show(name: str, score: dict) -> None:
    print("{}: F1 {f1} ({f1_low}-{f1_high}), {accuracy}% right of {gold:,}".format(name, **score), flush=True)


def accuracy(graph: Graph, data: Path) -> None:
    folder = data / "labelled" / "sentiment"
    for name in (*TARGETED, *WHOLE):
        show(name, graph.evaluate(folder / f"{name}.jsonl.gz", "sentiment"))
    for trade in ("restaurants", "laptops"):
        train, test = (folder / f"semeval14-{trade}.{split}.jsonl.gz" for split in ("train", "test"))
        show(f"{trade}, as shipped", graph.evaluate(test, "aspects"))
        with with_models(graph.pipeline(), {}) as pipeline:
            train_sentiment(pipeline, read_labels(find_sources([train])), True, quiet)
            show(f"{trade}, after `train aspects`", evaluate(graph.store, Pipeline(*pipeline.folders), test, "aspects"))


def speed(graph: Graph, data: Path) -> None:
    pipeline, news = graph.pipeline(), read_gold(data / "news" / "allsides-tech-business.jsonl.gz")
    articles = [gold.article() for gold in news[:ARTICLES]]
    words, batch = sum(len(article.text.split()) for article in articles), pipeline.linked(articles)
    runs = {"links": lambda: pipeline.linked(articles)}
    for stage in ("sentiment", "phrases", "summary"):
        runs[stage] = lambda stage=stage: pipeline.stage(stage).predict(replace(batch))  # with nothing cached
    best = dict.fromkeys(runs, float("inf"))
    for name, timed in [*runs.items()] * ROUNDS:
        started = time.process_time()
        timed()
        best[name] = min(best[name], time.process_time() - started)
    for name, seconds in best.items():
        print(f"{name}: {1e6 * seconds / words:.2f} microseconds a word")


if __name__ == "__main__":
    with threadpool_limits(1):
        run(__doc__, speed, accuracy)
