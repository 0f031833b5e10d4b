"""Score and time key phrases beside YAKE, and summaries beside the first three sentences.

    python -m benchmarks.gists DATA DB

DB holds the standard graph. YAKE is under the GPL, so it is no dependency: `pip install yake`.
"""

import argparse
import gzip
import json
import re
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path
from statistics import mean

import yake

import newsgraph
from newsgraph.core.records import Article

BATCH = 200
RANKED = 12  # sentences, enough to fill any length


def read(path: Path) -> list[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def batches(documents: list[dict]) -> list[list[Article]]:
    articles = [Article(document["text"], document["id"], language="en") for document in documents]
    return [articles[at : at + BATCH] for at in range(0, len(articles), BATCH)]


def f1(found: Counter, wanted: Counter) -> float:
    return 2 * (found & wanted).total() / max(found.total() + wanted.total(), 1)


def phrase_f1(found: list[list[str]], documents: list[dict]) -> float:
    """Exact but for case, and averaged over the documents."""
    return mean(
        f1(Counter({phrase.lower() for phrase in phrases}), Counter({key.lower() for key in document["keyphrases"]}))
        for phrases, document in zip(found, documents, strict=True)
    )


def words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", text.lower())


def rouge2(summary: list[str], reference: list[str]) -> float:
    return f1(*(Counter(pairwise(each)) for each in (summary, reference)))


def phrases(pipeline, documents: list[dict]) -> None:
    pipeline, parts = pipeline.running(("links", "phrases")), batches(documents)
    pipeline.annotate(parts[0])
    started = time.process_time()
    ours = [findings.phrases for part in parts for findings in pipeline.annotate(part).findings]
    middle, extractor = time.process_time(), yake.KeywordExtractor(top=10)
    theirs = [[phrase for phrase, _ in extractor.extract_keywords(document["text"])] for document in documents]
    print(f"key phrases, linking included: F1 at 10 {phrase_f1(ours, documents):.3f} in {middle - started:.2f} s")
    print(f"YAKE: {phrase_f1(theirs, documents):.3f} in {time.process_time() - middle:.2f} s")


def summaries(pipeline, documents: list[dict]) -> None:
    """The first line of each text is its headline, which no reference holds."""
    scores, summariser = [], pipeline.analyst("summary")
    references = {document["id"]: words(document["summary"]) for document in documents}
    for part in batches(documents):
        titled = [Article(text, each.id, title) for each in part for title, _, text in [each.text.partition("\n")]]
        batch = pipeline.linked(titled)
        for article, ranked, shown in zip(titled, summariser.best(batch, RANKED), summariser.read(batch), strict=True):
            lead = words(" ".join(re.split(r"(?<=[.!?])\s+", article.text.strip())[:3]))
            ranked, shown = (words(" ".join(article.text[slice(*span)] for span in each)) for each in (ranked, shown))
            tried = lead, ranked[: len(lead)], shown
            scores.append([*(rouge2(each, references[article.id]) for each in tried), len(lead), len(shown)])
    lead, ranked, shown, lead_words, shown_words = map(mean, zip(*scores, strict=True))
    print(f"ROUGE-2 F1 of the first three sentences: {lead:.3f}, with {lead_words:.0f} words")
    print(f"of the best sentences, cut to the same length: {ranked:.3f}")
    print(f"of the summary as it is given: {shown:.3f}, with {shown_words:.0f} words")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("db", type=Path)
    arguments = parser.parse_args()
    with newsgraph.open(arguments.db, create=False) as graph:
        phrases(graph._pipeline(), read(arguments.data / "labelled/misc/keyphrases-kpcrowd.all.jsonl.gz"))
        summaries(graph._pipeline(), read(arguments.data / "labelled/misc/summaries-bbc.all.jsonl.gz"))


if __name__ == "__main__":
    main()
