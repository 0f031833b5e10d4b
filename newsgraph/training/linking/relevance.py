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
from newsgraph.training.common.gold import Gold
from newsgraph.training.linking.fit import fit_relevance


def train_relevance(
    documents: Sequence[Gold], index: Index, lexicon: Lexicon, tagger: Tagger, linker: Linker
) -> Forest:
    shown = [(gold, article) for gold in documents for article in _layouts(gold)]
    texts = texts_of([article for _, article in shown])
    links = linker.link(gather(index, tagger, texts, lexicon.describe(texts)))
    naming, features = salience_features(index, texts, links)
    rows = np.unique(naming.group, return_index=True)[1]
    rated = [{each.entity: each.salient for each in gold.entities} for gold, _ in shown]
    ids = index.entities.id.texts(naming.links.entity[rows])
    ratings = [rated[article].get(id) for article, id in zip(naming.article[rows], ids, strict=True)]
    # An entity that nobody rated was not worth a link to the labellers, so it is seldom relevant.
    weight = np.array([{True: 2.0, False: 1.0, None: 0.1}[rating] for rating in ratings], np.float32)
    return fit_relevance(features[:, rows], np.array(list(map(bool, ratings))), weight)


def _layouts(gold: Gold) -> list[Article]:
    """The labelled texts start with their titles. Users' may too, or have them apart, or both."""
    title, _, body = gold.text.partition("\n")
    return [Article(gold.text, "-", title), Article(body, "-", title)]
