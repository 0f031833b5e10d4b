"""Score sentiment and aspects on the test sets, and time the stages beside linking.

    python -m benchmarks.sentiment DATA DB [PART...]

DB holds the standard graph. It is not changed: the aspect model is trained in a temporary folder. The parts are speed,
names and accuracy; the default is all.
"""

import time
from dataclasses import replace
from itertools import cycle, pairwise
from pathlib import Path

import msgspec
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.accuracy import records_of, run, with_models
from newsgraph.core.records import quiet
from newsgraph.io.sources import find_sources
from newsgraph.library import Graph
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.training.common.gold import read_gold
from newsgraph.training.evaluate import evaluate
from newsgraph.training.sentiment.evaluate import confusion_of, mention_at, summary_of
from newsgraph.training.sentiment.files import read_labels
from newsgraph.training.sentiment.finetune import train_sentiment
from newsgraph.training.sentiment.labels import GoldSentiment

TARGETED = "newsmtsc.devtest_rw", "newsmtsc.devtest_mt", "sentfin.test"
WHOLE = "doc-phrasebank.all", "doc-tweeteval.test"
ARTICLES, ROUNDS = 110, 15  # a batch as `link` makes them


def show(name: str, score: dict) -> None:
    print("{}: F1 {f1} ({f1_low}-{f1_high}), {accuracy}% right of {gold:,}".format(name, **score), flush=True)


def names(graph: Graph, data: Path) -> None:
    """The extractor reads all of a short text, and only a part of an article."""
    articles, tones = [gold.text for gold in read_gold(data / "news/bbc-2004-2005.jsonl.gz")], []
    for name in TARGETED:
        alone = read_labels(find_sources([data / f"labelled/sentiment/{name}.jsonl.gz"]))
        within = list(map(in_article, alone, cycle(articles)))
        for way, effort, labelled in (
            ("alone", "fast", alone),
            ("in articles", "normal", within),
            ("alone", "normal", alone),
        ):
            records = records_of(graph.pipeline().at(effort), labelled, "sentiment")
            show(f"{name}, {way}, {effort}", summary_of(map(confusion_of, labelled, records)))
        found = [only_found(gold, record) for gold, record in zip(alone, records, strict=True)]
        show(f"{name}, the targets that were found as names", summary_of(map(confusion_of, found, records)))
        for gold, record in zip(found, records, strict=True):
            tones += [
                (mention_at(it, record["mentions"])["tone"] or 0, it.sign) for it in gold.targets if not it.optional
            ]
    tone, sign = np.array(tones).T
    for low, high in pairwise([-1, -0.6, -0.2, 0.2, 0.6, 1.01]):
        own = (low <= tone) & (tone < high)
        print(
            f"tones from {low}: {own.sum():,}, with a mean of {tone[own].mean():.2f}; labelled {sign[own].mean():.2f}"
        )


def in_article(gold: GoldSentiment, article: str) -> GoldSentiment:
    start = len(article) + 2
    moved = [msgspec.structs.replace(it, start=it.start + start, end=it.end + start) for it in gold.targets]
    return GoldSentiment(f"{article}\n\n{gold.text}", moved)


def only_found(gold: GoldSentiment, record: dict) -> GoldSentiment:
    return GoldSentiment(gold.text, [target for target in gold.targets if mention_at(target, record["mentions"])])


def accuracy(graph: Graph, data: Path) -> None:
    folder = data / "labelled" / "sentiment"
    for name in WHOLE:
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
        run(__doc__, speed, names, accuracy)
