"""Topics of articles: how often they are right, and what they cost beside linking.

python -m benchmarks.topics DB DATA        DB holds DATA/linking/kb
"""

import sys
import time
from pathlib import Path

import numpy as np

import newsgraph
from newsgraph.io.sources import find_sources
from newsgraph.stages.topics.stage import TopicStage
from newsgraph.stages.topics.taxonomy import Concept
from newsgraph.training.common.datasets import Corpus
from newsgraph.training.common.labelled_articles import read_labelled
from newsgraph.training.topics.finetune import LABELS, evaluate_topics, gists_of
from newsgraph.training.topics.shipped import Examples, material, taught
from newsgraph.training.topics.zero_shot import describe

# Sections of the US news, and the second-level topic that each stands for. No model learned from these labels.
SECTIONS = {
    "election": "elections",
    "immigration": "immigration",
    "judiciary": "supreme_court",
    "disease and condition": "coronavirus",
    "mass media": "media_bias",
    "international relations": "foreign_policy north_korea",
    "government": "us_senate federal_budget impeachment",
    "discrimination": "race_and_racism",
    "family": "abortion",
    "demographic group": "lgbt_rights",
}


def second_level(pipeline, classifier, news):
    model, numbers = classifier.model, classifier.model.numbers()
    meant = {section: model.topic(numbers[name]) for name, sections in SECTIONS.items() for section in sections.split()}
    kept = [each for each in news if each.labels[0] in meant]
    found = model.topics(gists_of(pipeline, classifier.embeddings, [each.article for each in kept]))
    golds = [meant[each.labels[0]] for each in kept]
    right = [
        next((t.id == gold.id for t in ts if t.parent == gold.parent), None)
        for ts, gold in zip(found, golds, strict=True)
    ]
    given = [each for each in right if each is not None]
    print(
        f"second level: given under the right top topic for {len(given)} of {len(kept)}, right for {np.mean(given):.1%}"
    )


def names_alone(pipeline, classifier, labelled):
    """A taxonomy that is nothing but the labels' names."""
    names, shipped = sorted({each.labels[0] for each in labelled}), classifier.model
    concepts = [Concept(name, name) for name in names]
    model = describe(concepts, classifier.embeddings.arrays, shipped.arrays["commonplace"], shipped)
    best = model.scores(gists_of(pipeline, classifier.embeddings, [each.article for each in labelled])).argmax(axis=1)
    print(f"names alone: {np.mean([names[at] == each.labels[0] for at, each in zip(best, labelled, strict=True)]):.1%}")


def cross_validated(pipeline, data):
    model, headlines, (gists, labels) = material(Corpus(data), pipeline, pipeline.models.read("meanings"))
    right, fold = [], np.arange(len(labels)) % 3
    for held_out in range(3):
        rows, others = np.flatnonzero(fold == held_out), np.flatnonzero(fold != held_out)
        learned = taught(model, headlines, Examples(gists[others], [labels[row] for row in others]))
        right += [
            best in labels[row] for row, best in zip(rows, learned.scores(gists[rows]).argmax(axis=1), strict=True)
        ]
    print(f"17 top topics, on {len(right)} model-labelled articles in three folds: {np.mean(right):.1%}")


def speed(pipeline, classifier, name, articles, size):
    spent, words = np.zeros(2), sum(len(each.text.split()) for each in articles)
    for at in range(0, len(articles), size):
        started = time.process_time()
        batch = pipeline.linked(articles[at : at + size])
        linked = time.process_time()
        classifier.read(batch)
        spent += linked - started, time.process_time() - linked
    print(f"{name}: links {spent[0] / words * 1e6:.2f} and topics {spent[1] / words * 1e6:.2f} microseconds a word")


def main(db, data):
    folder = Path(data, "labelled/topics")
    with newsgraph.open(db, create=False) as graph:
        pipeline = graph._pipeline()
        classifier = TopicStage(pipeline.models)
        for name in ("bbc.all", "masakhanews-en.test"):
            print(name, evaluate_topics(pipeline, folder / f"{name}.jsonl.gz"))
            names_alone(pipeline, classifier, read_labelled(find_sources([folder / f"{name}.jsonl.gz"]), LABELS))
        news = read_labelled(find_sources([Path(data, "news/allsides-general.jsonl.gz")]), LABELS)
        second_level(pipeline, classifier, news)
        speed(pipeline, classifier, "news", [each.article for each in news[:2000]], 100)
        posts = read_labelled(find_sources([folder / "xtopic-en.test.jsonl.gz"]), LABELS)
        speed(pipeline, classifier, "posts", [each.article for each in posts] * 10, 800)
        cross_validated(pipeline, Path(data))


if __name__ == "__main__":
    main(*sys.argv[1:])
