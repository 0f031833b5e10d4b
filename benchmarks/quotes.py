"""Score quotations and pronouns on model-labelled passages, within their whole articles, and time them.

    python -m benchmarks.quotes DATA DB [PART...]

DB holds the standard graph. The parts are quotations, pronouns and speed; the default is all. NEWSGRAPH_SPLIT=choose
scores the passages on which settings may be chosen.
"""

import os
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.accuracy import run
from newsgraph.library import Graph
from newsgraph.linking.coreference import FIRM, IT, ITS, PERSONAL
from newsgraph.text.articles import BODY
from newsgraph.training.common.everyday_news import read_articles
from newsgraph.training.common.metrics import summarise
from newsgraph.training.quotes.labels import Judge, read_labelled

KINDS = {"he, she, his, her": PERSONAL, "it": (IT,), "its": (ITS,), "the company": (FIRM,), "all": range(FIRM + 1)}
TIMED, TIMINGS = 100, 15  # articles, which is about one batch; and how often


def judges(graph: Graph, data: Path) -> Iterator[tuple[str, Judge]]:
    articles, passages = zip(*read_labelled(data, os.environ.get("NEWSGRAPH_SPLIT", "report")), strict=True)
    for effort in ("fast", "normal"):
        yield effort, Judge(graph.pipeline().at(effort).linked([gold.article() for gold in articles]), passages)


def show(title: str, counts: list[tuple[int, int, int]]) -> None:
    scores, (right, given, wanted) = summarise(counts), np.sum(counts, axis=0)
    print(
        f"{title}: precision {scores['precision']} ({right} of {given}), recall {scores['recall']} (of {wanted}),"
        f" F1 {scores['f1']} ({scores['f1_low']} to {scores['f1_high']})"
    )


def quotations(graph: Graph, data: Path) -> None:
    """A quote is right if it has a labelled quotation's very words and its speaker."""
    for effort, judge in judges(graph, data):
        counts = defaultdict(list)
        found = graph.pipeline().stage("quotes").predict(judge.batch)
        for quotes, passage, first_link in zip(found, judge.passages, judge.batch.first_link, strict=False):
            labels = {(label.start, label.end): label for label in passage.quotes}
            within = (it for it in quotes if it.field == BODY and passage.start <= it.start < passage.end)
            given = [(first_link + it.speaker, labels.get((it.start, it.end))) for it in within]
            given = [(link, label) for link, label in given if not (label and label.optional)]
            right, wanted = sum(judge.is_right(*each) for each in given), sum(bool(it.name) for it in passage.quotes)
            for source in ("BBC" if "bbc" in passage.file else "US", "all"):
                counts[source].append((right, len(given), wanted))
        for source, own in sorted(counts.items()):
            show(f"quotes, {effort}, {source}", own)


def pronouns(graph: Graph, data: Path) -> None:
    """Of the answers that are `clear`. Recall is of those that stand for a named person or organization."""
    for effort, judge in judges(graph, data):
        found, discourse = judge.batch.coreference, judge.batch.discourse
        articles = judge.batch.locate(found.first, found.last)[0] // 2
        counts = {title: np.zeros((len(judge.passages), 3), int) for title in KINDS}
        labels = judge.labels_of("pronouns", found.first, found.last)
        for article, label, kind, link, clear in zip(
            articles, labels, found.kind, found.link, found.clear, strict=True
        ):
            if label:
                named, right = judge.link_of(article, label), clear and judge.is_right(link, label)
                wanted = label.name and (right or kind in PERSONAL or named is None or discourse.organization[named])
                for title in (title for title, kinds in KINDS.items() if kind in kinds):
                    counts[title][article] += bool(right), clear, bool(wanted)
        for title, own in counts.items():
            show(f"{title}, {effort}", list(own))


def speed(graph: Graph, data: Path) -> None:
    articles = [gold.article() for gold in read_articles(data / "news/allsides-general.jsonl.gz")[:TIMED]]
    pipeline = graph.pipeline().at("fast")
    batch, words = pipeline.linked(articles), pipeline.annotate(articles).words
    seconds = defaultdict(list)
    for _ in range(TIMINGS):
        fresh = replace(batch)
        fresh.chains, fresh.in_boilerplate = batch.chains, batch.in_boilerplate
        steps = {
            "coreference": lambda fresh=fresh: fresh.coreference,
            "then quotes": lambda fresh=fresh: pipeline.stage("quotes").predict(fresh),
            "every stage, not stored": lambda: pipeline.annotate(articles),
        }
        for title, step in steps.items():
            started = time.process_time()
            step()
            seconds[title].append(time.process_time() - started)
    for title, own in seconds.items():
        print(f"{title}: {min(own) / words * 1e9:.0f} ns a word")


if __name__ == "__main__":
    run(__doc__, quotations, pronouns, speed)
