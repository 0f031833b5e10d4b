"""Train the relevance model, on the links that the linker really makes."""

from collections.abc import Sequence

import numpy as np

from newsgraph.core.records import Article
from newsgraph.graph.index.layout import Index
from newsgraph.linking.inputs import gather
from newsgraph.linking.linker import Linker
from newsgraph.linking.relevance import salience_features
from newsgraph.models.forest import Forest
from newsgraph.ner.tagger import Tagger
from newsgraph.pipeline.pipeline import texts_of
from newsgraph.text.lexicon import Lexicon
from newsgraph.training.common.datasets import checksum
from newsgraph.training.common.gold import Gold
from newsgraph.training.linking.fit import Table, fit_relevance


def train_relevance(
    documents: Sequence[Gold], index: Index, lexicon: Lexicon, tagger: Tagger, linker: Linker
) -> Forest:
    return fit_relevance(relevance_table(documents, index, lexicon, tagger, linker))


def relevance_table(documents: Sequence[Gold], index: Index, lexicon: Lexicon, tagger: Tagger, linker: Linker) -> Table:
    shown = [(gold, article) for gold in documents for article in _layouts(gold)]
    texts = texts_of([article for _, article in shown])
    links = linker.link(gather(index, tagger, texts, lexicon.describe(texts)))
    naming, features = salience_features(index, texts, links)
    rows = np.unique(naming.group, return_index=True)[1]
    golds, ids = (
        [shown[article][0] for article in naming.article[rows]],
        index.entities.id.texts(naming.links.entity[rows]),
    )
    ratings = [
        {rated.entity: rated.salient for rated in gold.entities}.get(id) for gold, id in zip(golds, ids, strict=True)
    ]
    # An entity that nobody rated was not worth a link to the labellers, so it is seldom relevant.
    weight = np.array([{True: 2.0, False: 1.0, None: 0.1}[rating] for rating in ratings], np.float32)
    right = np.array([bool(rating) for rating in ratings])
    return Table(features[:, rows], right, weight, np.array([checksum(gold) % 5 for gold in golds]))


def _layouts(gold: Gold) -> list[Article]:
    """The labelled texts start with their titles. Users' may too, or have them apart, or both."""
    title, _, body = gold.text.partition("\n")
    return [Article(gold.text, "-", title), Article(body, "-", title)]
