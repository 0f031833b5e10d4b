"""Score sentiment and aspects on the test sets, and time the stages beside linking.

    python -m benchmarks.sentiment DATA DB

DB holds the standard graph. It is not changed: the aspect model is trained in a temporary folder.
"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from threadpoolctl import threadpool_limits

import newsgraph
from newsgraph.core.records import quiet
from newsgraph.io.sources import find_sources
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.training.common.gold import read_gold
from newsgraph.training.sentiment.files import read_labels
from newsgraph.training.sentiment.finetune import train_own
from newsgraph.training.sentiment.evaluate import evaluate_aspects, evaluate_sentiment

TARGETED = "newsmtsc.devtest_rw", "newsmtsc.devtest_mt", "sentfin.test"
WHOLE = "doc-phrasebank.all", "doc-tweeteval.test"
ARTICLES, ROUNDS = 110, 15  # a batch as `link` makes them


def show(name: str, score: dict) -> None:
    print("{}: F1 {f1} ({f1_low}-{f1_high}), {accuracy}% right of {gold:,}".format(name, **score), flush=True)


def accuracy(pipeline: Pipeline, folder: Path) -> None:
    for name in (*TARGETED, *WHOLE):
        show(name, evaluate_sentiment(pipeline, folder / f"{name}.jsonl.gz"))
    for trade in ("restaurants", "laptops"):
        train, test = (folder / f"semeval14-{trade}.{split}.jsonl.gz" for split in ("train", "test"))
        show(f"{trade}, as shipped", evaluate_aspects(pipeline, test))
        with tempfile.TemporaryDirectory() as models:
            train_own(Pipeline(pipeline.folders[0], Path(models)), read_labels(find_sources([train])), True, quiet)
            show(f"{trade}, after `train aspects`", evaluate_aspects(Pipeline(pipeline.folders[0], Path(models)), test))


def speed(pipeline: Pipeline, news: Path) -> None:
    articles = [gold.article() for gold in read_gold(news)[:ARTICLES]]
    words, batch = sum(len(article.text.split()) for article in articles), pipeline.linked(articles)
    runs = {"links": lambda: pipeline.linked(articles)}
    for stage in ("sentiment", "phrases", "summary"):
        runs[stage] = lambda stage=stage: pipeline.analyst(stage).read(replace(batch))  # with nothing cached
    best = dict.fromkeys(runs, float("inf"))
    for name, run in [*runs.items()] * ROUNDS:
        started = time.process_time()
        run()
        best[name] = min(best[name], time.process_time() - started)
    for name, seconds in best.items():
        print(f"{name}: {1e6 * seconds / words:.2f} microseconds a word")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("db", type=Path)
    arguments = parser.parse_args()
    with newsgraph.open(arguments.db, create=False) as graph, threadpool_limits(1):
        speed(graph._pipeline(), arguments.data / "news" / "allsides-tech-business.jsonl.gz")
        accuracy(graph._pipeline(), arguments.data / "labelled" / "sentiment")


if __name__ == "__main__":
    main()
