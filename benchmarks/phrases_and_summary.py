"""Score and time key phrases beside YAKE, and summaries beside the first three sentences.

    python -m benchmarks.phrases_and_summary DATA DB [PART...]

DB holds the standard graph. The parts are phrases and summaries; the default is both. The first needs YAKE, which is
under the GPL and so no dependency: `pip install yake`.
"""

import re
import time
from pathlib import Path
from statistics import mean

from benchmarks.accuracy import run
from newsgraph.core.records import Article
from newsgraph.io.sources import find_sources
from newsgraph.library import Graph
from newsgraph.training.common.batches import linked_batches
from newsgraph.training.common.extractive import mean_f1, overlap
from newsgraph.training.common.labelled_articles import read_labelled
from newsgraph.training.phrases.evaluate import PHRASES, distinct
from newsgraph.training.summary.evaluate import SUMMARY, bigrams, words_of

RANKED = 12  # sentences, enough to fill any length


def f1(parts, found: list[list[str]], labelled: list) -> str:
    counts = [overlap(parts(own), parts(each.labels)) for own, each in zip(found, labelled, strict=True)]
    return f"{mean_f1(counts) / 100:.3f}"


def phrases(graph: Graph, data: Path) -> None:
    import yake

    labelled = read_labelled(find_sources([data / "labelled/misc/keyphrases-kpcrowd.all.jsonl.gz"]), PHRASES.column)
    pipeline, articles = graph.pipeline().at("fast"), [each.article for each in labelled]
    stage, extractor = pipeline.stage("phrases"), yake.KeywordExtractor(top=10)
    stage.predict(pipeline.linked(articles))  # loads the kernels
    started = time.process_time()
    ours = [found for batch in linked_batches(pipeline, articles) for found in stage.predict(batch)]
    middle = time.process_time()
    theirs = [[phrase for phrase, _ in extractor.extract_keywords(article.text)] for article in articles]
    ended = time.process_time()
    print(f"key phrases, linking included: F1 at 10 {f1(distinct, ours, labelled)} in {middle - started:.2f} s")
    print(f"YAKE: {f1(distinct, theirs, labelled)} in {ended - middle:.2f} s")


def summaries(graph: Graph, data: Path) -> None:
    """The first line of each text is its headline, which no reference holds."""
    labelled = read_labelled(find_sources([data / "labelled/misc/summaries-bbc.all.jsonl.gz"]), SUMMARY.column)
    titled = [Article(text, "-", title) for title, _, text in (each.article.text.partition("\n") for each in labelled)]
    pipeline, rows = graph.pipeline(), []
    stage = pipeline.stage("summary")
    for batch in linked_batches(pipeline, titled):
        for article, *spans in zip(batch.articles, stage.best(batch, RANKED), stage.predict(batch), strict=True):
            lead = words_of(re.split(r"(?<=[.!?])\s+", article.text.strip())[:3])
            ranked, shown = (words_of(SUMMARY.texts(article, each)) for each in spans)
            rows.append((lead, ranked[: len(lead)], shown))
    titles = "the first three sentences", "the best sentences, cut to the same length", "the summary as it is given"
    for title, found in zip(titles, zip(*rows, strict=True), strict=True):
        print(f"ROUGE-2 F1 of {title}: {f1(bigrams, found, labelled)}, with {mean(map(len, found)):.0f} words")


if __name__ == "__main__":
    run(__doc__, phrases, summaries)
