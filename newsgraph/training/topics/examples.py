"""Labelled articles as the topic model takes them: a vector and the numbers of some topics."""

from collections.abc import Iterable

import numpy as np

from newsgraph.core.arrays import Floats
from newsgraph.core.errors import BadInput
from newsgraph.core.records import Article
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.topics.embedding import embed_articles
from newsgraph.stages.topics.features import Features
from newsgraph.training.common.batches import linked_batches
from newsgraph.training.common.labelled_articles import Column, Labelled

LABELS = Column(("labels", "topics", "category", "label", "topic", "categories", "section"))


def embed(pipeline: Pipeline, features: Features, articles: Iterable[Article]) -> Floats:
    batches = linked_batches(pipeline, articles)
    return np.concatenate([features.of(embed_articles(features.embeddings, batch)) for batch in batches])


def numbered(labelled: list[Labelled], numbers: dict[str, int]) -> list[list[int]]:
    numbers = {name.casefold(): number for name, number in numbers.items()} | numbers
    for each in labelled:
        if unknown := [label for label in each.labels if label not in numbers and label.casefold() not in numbers]:
            raise BadInput(f"{each.location}: {unknown[0]!r} is neither the id nor the name of a topic of the taxonomy")
    return [[numbers.get(label, numbers.get(label.casefold(), 0)) for label in each.labels] for each in labelled]
