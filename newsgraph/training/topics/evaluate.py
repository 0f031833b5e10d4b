"""`evaluate --task topics`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from newsgraph.core.findings import Topic
from newsgraph.graph.store.database import Store
from newsgraph.io.sources import find_sources
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.topics.model import TopicModel
from newsgraph.stages.topics.stage import TopicStage
from newsgraph.training.common.labelled_articles import in_english, read_labelled
from newsgraph.training.common.metrics import Scores
from newsgraph.training.topics.examples import LABELS, embed, numbered


def evaluate_topics(pipeline: Pipeline, store: Store, path: Path) -> Scores:
    """A label that the taxonomy lacks, as a newspaper's section, is read as the top topic that its name falls under.

    `accuracy` is that of the surest topic, and `forced` that of the surest among the topics that the labels use.
    """
    stage, labelled = TopicStage(pipeline.models), in_english(pipeline, read_labelled(find_sources([path]), LABELS))
    model, numbers = stage.model, stage.model.numbers()
    names = sorted({label for each in labelled for label in each.labels})
    unknown = [label for label in names if label not in numbers and label.casefold() not in numbers]
    guesses = stage.of_phrases([label.replace("_", " ") for label in unknown])
    read_as = {label: found[0] for label, found in zip(unknown, guesses, strict=True) if found}
    labels = numbered(labelled, numbers | {label: numbers[topic.id] for label, topic in read_as.items()})
    vectors = embed(pipeline, stage.features, [each.article for each in labelled])
    pairs, used = list(zip(model.topics(vectors), labels, strict=True)), np.unique(np.concatenate(labels))
    forced = used[model.scores(vectors)[:, used].argmax(axis=1)]
    scores: Scores = {
        "documents": len(labelled),
        "accuracy": _percent([is_right(model, found, own) for found, own in pairs]),
        "forced": _percent([topic in own for topic, own in zip(forced.tolist(), labels, strict=True)]),
        "recall": _percent([model.ids[label] in {each.id for each in found} for found, own in pairs for label in own]),
        "no_topic": _percent([not found for found, _ in pairs]),
    }
    if read_as:
        scores["read_as"] = {label: topic.name for label, topic in read_as.items()}
    return scores


def is_right(model: TopicModel, found: list[Topic], labels: list[int]) -> bool:
    """Whether a label is the surest top topic, or the surest under that, and so on."""
    wanted, parent = {model.ids[label] for label in labels}, None
    for topic in found:
        if topic.parent == parent:
            if topic.id in wanted:
                return True
            parent = topic.id
    return False


def _percent(right: Sequence[bool]) -> float:
    return round(100 * sum(right) / len(right), 1)
