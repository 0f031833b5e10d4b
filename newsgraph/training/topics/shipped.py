"""Rebuild the shipped model of IPTC's Media Topics."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from newsgraph.core.arrays import Floats, unit
from newsgraph.core.records import Progress
from newsgraph.ingest.taxonomies import read_taxonomy
from newsgraph.io.sources import find_sources
from newsgraph.models import Arrays
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.topics.embedding import embed_articles
from newsgraph.stages.topics.model import Thresholds, TopicModel
from newsgraph.stages.topics.stage import MODEL
from newsgraph.text.embeddings import Embeddings
from newsgraph.training.common.batches import linked_batches
from newsgraph.training.common.datasets import Build, DataFolder
from newsgraph.training.topics.classifier import fit_classifier, with_classifier
from newsgraph.training.topics.fit import fit
from newsgraph.training.topics.labelled_news import NO_TOPIC, listed, training_texts
from newsgraph.training.topics.zero_shot import zero_shot_model

TAXONOMY = "formats/taxonomies/iptc-mediatopic-cptall-en-GB.json.gz"
CREDIT = "Media Topics, (c) IPTC (https://iptc.org), CC BY 4.0. Retired topics and the definitions are left out."

THRESHOLDS = Thresholds(0.4, 0.5, 0.6)
_WEIGHTS = 1.0, 0.5, 2.0, 0.06  # of an example from each part of `training_texts`
_NO_TOPIC_WEIGHT = 3.0  # times that: chatter looks like the many headlines on family and leisure
_DRAWS = 40  # for each unit of an example's weight, to fit the prototypes and again the classifier
_BATCH = 256
_JITTER = 0.04  # of a vector's values


class Examples(NamedTuple):
    vectors: Floats
    words: sparse.csr_array  # a column for each row of the embeddings
    topics: list[list[str]]
    weights: Floats


def rebuild_topics(build: Build) -> dict[str, Arrays]:
    build.progress(Progress("Learning topics"))
    pipeline = build.pipeline()
    meanings = pipeline.models.read("meanings")
    examples = training_examples(build.data, pipeline, Embeddings(meanings))
    return {MODEL: train_topic_model(build.data, meanings, examples).arrays | {"credit": np.array(CREDIT)}}


def training_examples(data: DataFolder, pipeline: Pipeline, embeddings: Embeddings) -> Examples:
    parts = training_texts(data)
    texts = [example for part in parts for example in part]
    batches = linked_batches(pipeline, (each.article for each in texts))
    vectors, words = zip(*(embed_articles(embeddings, batch) for batch in batches), strict=True)
    width = len(embeddings.weights)
    tables = [sparse.csr_array((weights, rows, bounds), (len(bounds) - 1, width)) for bounds, rows, weights in words]
    weights = np.repeat(_WEIGHTS, list(map(len, parts)))
    return Examples(np.concatenate(vectors), sparse.vstack(tables), [each.topics for each in texts], weights)


def train_topic_model(data: DataFolder, meanings: Arrays, examples: Examples) -> TopicModel:
    """From the taxonomy's words, then the prototypes from the examples, and then the classifier."""
    vectors, words, topics, weights = examples
    weights = weights * [_NO_TOPIC_WEIGHT if own == [NO_TOPIC] else 1 for own in topics]
    keywords, concepts = listed("media_topics.tsv"), read_taxonomy(find_sources([data.folder / TAXONOMY]))
    concepts = [each._replace(keywords=keywords[each.name]) for each in concepts]
    model = zero_shot_model(concepts, meanings, unit(np.average(vectors, 0, weights)).astype(np.float32))
    number = model.numbers()
    labels = [[number[topic.casefold()] for topic in own if topic != NO_TOPIC] for own in topics]

    random, steps = np.random.default_rng(0), int(_DRAWS * weights.sum() / _BATCH)
    batches = random.choice(len(vectors), (steps, _BATCH), p=weights / weights.sum())
    drawn = batches.ravel()
    jittered = vectors[drawn] + _JITTER * random.standard_normal((len(drawn), vectors.shape[1]), np.float32)
    model = fit(model, jittered, [labels[row] for row in drawn], steps=steps, stiffness=1e-5)

    right = np.zeros((len(vectors), np.count_nonzero(model.parent < 0) + 1), np.bool_)
    for row, own in zip(right, labels, strict=True):
        row[[model.root[topic] for topic in own] or -1] = True
    classifier = fit_classifier(model, Embeddings(meanings), vectors, words, right, batches)
    return TopicModel(with_classifier(model, classifier).arrays | THRESHOLDS.to_arrays())
