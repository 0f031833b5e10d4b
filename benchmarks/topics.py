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
from newsgraph.training.common.datasets import DataFolder
from newsgraph.training.common.labelled_articles import read_labelled
from newsgraph.training.topics.examples import LABELS, embed
from newsgraph.training.topics.shipped import Examples, train_topic_model, training_data
from newsgraph.training.topics.zero_shot import zero_shot_model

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


def second_level(pipeline, stage, news):
    model, numbers = stage.model, stage.model.numbers()
    meant = {section: model.topic(numbers[name]) for name, sections in SECTIONS.items() for section in sections.split()}
    kept = [each for each in news if each.labels[0] in meant]
    found = model.topics(embed(pipeline, stage.embeddings, [each.article for each in kept]))
    given = []
    for topics, gold in zip(found, (meant[each.labels[0]] for each in kept), strict=True):
        given += [topic.id == gold.id for topic in topics if topic.parent == gold.parent][:1]
    print(f"second level: under the right top topic for {len(given)} of {len(kept)}, right for {np.mean(given):.1%}")


def names_alone(pipeline, stage, labelled):
    """A taxonomy that is nothing but the labels' names."""
    names, shipped = sorted({each.labels[0] for each in labelled}), stage.model
    concepts = [Concept(name, name) for name in names]
    model = zero_shot_model(concepts, stage.embeddings.arrays, shipped.arrays["commonplace"], shipped)
    best = model.scores(embed(pipeline, stage.embeddings, [each.article for each in labelled])).argmax(axis=1)
    print(f"names alone: {np.mean([names[at] == each.labels[0] for at, each in zip(best, labelled, strict=True)]):.1%}")


def cross_validated(pipeline, data):
    model, headlines, (vectors, labels) = training_data(DataFolder(data), pipeline)
    right, fold = [], np.arange(len(labels)) % 3
    for held_out in range(3):
        rows, others = np.flatnonzero(fold == held_out), np.flatnonzero(fold != held_out)
        learned = train_topic_model(model, headlines, Examples(vectors[others], [labels[row] for row in others]))
        best = learned.scores(vectors[rows]).argmax(axis=1)
        right += [topic in labels[row] for row, topic in zip(rows, best, strict=True)]
    print(f"17 top topics, on {len(right)} model-labelled articles in three folds: {np.mean(right):.1%}")


def speed(pipeline, stage, name, articles, size):
    spent, words = np.zeros(2), sum(len(each.text.split()) for each in articles)
    for at in range(0, len(articles), size):
        started = time.process_time()
        batch = pipeline.linked(articles[at : at + size])
        linked = time.process_time()
        stage.predict(batch)
        spent += linked - started, time.process_time() - linked
    print(f"{name}: links {spent[0] / words * 1e6:.2f} and topics {spent[1] / words * 1e6:.2f} microseconds a word")


def main(db, data):
    folder = Path(data, "labelled/topics")
    with newsgraph.open(db, create=False) as graph:
        pipeline = graph.pipeline()
        stage = TopicStage(pipeline.models)
        for name in ("bbc.all", "masakhanews-en.test"):
            print(name, graph.evaluate(folder / f"{name}.jsonl.gz", "topics"))
            names_alone(pipeline, stage, read_labelled(find_sources([folder / f"{name}.jsonl.gz"]), LABELS))
        news = read_labelled(find_sources([Path(data, "news/allsides-general.jsonl.gz")]), LABELS)
        second_level(pipeline, stage, news)
        speed(pipeline, stage, "news", [each.article for each in news[:2000]], 100)
        posts = read_labelled(find_sources([folder / "xtopic-en.test.jsonl.gz"]), LABELS)
        speed(pipeline, stage, "posts", [each.article for each in posts] * 10, 800)
        cross_validated(pipeline, Path(data))


if __name__ == "__main__":
    main(*sys.argv[1:])
