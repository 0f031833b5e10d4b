"""Topics of articles: how often they are right, and what they cost beside linking.

python -m benchmarks.topics DB DATA        DB holds DATA/linking/kb
"""

import sys
import time
from collections import Counter
from itertools import chain
from pathlib import Path

import numpy as np

import newsgraph
from newsgraph.io.sources import find_sources
from newsgraph.stages.topics.features import Features
from newsgraph.stages.topics.stage import TopicStage
from newsgraph.stages.topics.taxonomy import Concept
from newsgraph.training.common.everyday_news import split_of
from newsgraph.training.common.labelled_articles import read_labelled
from newsgraph.training.topics.examples import LABELS, embed
from newsgraph.training.topics.labelled_news import NO_TOPIC, headline_of, held_out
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
    kept = [each for each in news if each.labels[0] in meant and split_of(each.article) == "report"]
    found = model.topics(embed(pipeline, stage.features, [each.article for each in kept]))
    given = []
    for topics, gold in zip(found, (meant[each.labels[0]] for each in kept), strict=True):
        given += [topic.id == gold.id for topic in topics if topic.parent == gold.parent][:1]
    print(f"second level: under the right top topic for {len(given)} of {len(kept)}, right for {np.mean(given):.1%}")


def names_alone(pipeline, stage, labelled):
    """A taxonomy that is nothing but the labels' names."""
    names, shipped = sorted({each.labels[0] for each in labelled}), stage.model
    concepts, meanings = [Concept(name, name) for name in names], pipeline.models.read("meanings")
    model = zero_shot_model(concepts, meanings, shipped.arrays["commonplace"], shipped)
    features = Features(meanings, model.arrays)
    best = model.scores(embed(pipeline, features, [each.article for each in labelled])).argmax(axis=1)
    print(f"names alone: {np.mean([names[at] == each.labels[0] for at, each in zip(best, labelled, strict=True)]):.1%}")


def blind(pipeline, stage, name, examples):
    """On model-labelled texts that nothing was trained or chosen on. Some have two right answers, or none."""
    model, numbers, counts = stage.model, stage.model.numbers(), Counter()
    found = model.topics(embed(pipeline, stage.features, [each.article for each in examples]))
    for topics, example in zip(found, examples, strict=True):
        lineages = [model.lineage(numbers[topic])[::-1] for topic in example.topics if topic != NO_TOPIC]
        tops, seconds = ({model.ids[each[level]] for each in lineages if each[level:]} for level in (0, 1))
        right = topics[0].id in tops if topics else NO_TOPIC in example.topics
        counts["right" if right else "wrong" if topics else "missed"] += 1
        if topics and right and seconds:
            second = next((topic.id for topic in topics if topic.parent == topics[0].id), None)
            counts.update({"asked": 1, "given": second is not None, "second right": second in seconds})
    shares = ", ".join(f"{kind} {counts[kind] / len(examples):.1%}" for kind in ("right", "wrong", "missed"))
    print(f"{name}, {len(examples)}: {shares}; second level: {counts['given']} of {counts['asked']} given, ", end="")
    print(f"{counts['second right']} right")


def blind_sets(data):
    world, posts, events, wikinews, msn = held_out(data, "report").values()
    short = {"headlines": [*map(headline_of, msn + wikinews)], "news in a sentence": events, "posts": posts}
    return {"articles": world + wikinews, **short, "all short texts": [*chain(*short.values())]}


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
        for name, examples in blind_sets(Path(data)).items():
            blind(pipeline, stage, name, examples)


if __name__ == "__main__":
    main(*sys.argv[1:])
