"""One vector for what an article is about: from its words, and from where its entities stand in the graph."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Floats, Ints, offsets, owners, unit
from newsgraph.core.kernels import kernel
from newsgraph.graph.index.layout import Entities
from newsgraph.graph.index.variants import LOCATION
from newsgraph.linking.batch import LinkedBatch
from newsgraph.linking.linker import UNLINKED
from newsgraph.text.articles import article_bounds
from newsgraph.text.embeddings import STEPS, Embeddings
from newsgraph.text.tokens import Texts, tokenise

_MAX_TOKENS = 600  # tokens of a text: its subject is plain by then
_LEAD = 40  # tokens, from a title's first, that count twice
_NEIGHBOURS = 4  # of an entity: the least connected, which say most of it
_NEIGHBOURS_WEIGHT = 0.5  # beside its own description
_ENTITY_WEIGHT = 0.7  # beside a word of weight 1
_SMOOTHING = 3.0  # a vector of this many distinct words of weight 1 is 0.7 long
_PHRASE_SMOOTHING = 0.5


class Bags(NamedTuple):
    """The distinct words, or entities, of some texts."""

    bounds: Ints  # of each text's
    rows: Ints  # of a table of vectors
    weights: Floats


class Embedded(NamedTuple):
    vectors: Floats  # each is at most 1 long, and shorter the less there is to go by
    words: Bags  # with the weights that they have in the vectors


def embed_articles(embeddings: Embeddings, batch: LinkedBatch) -> Embedded:
    links, entities = batch.links, batch.index.entities
    # A location is where a story happens, and seldom what it is about.
    topical = (links.entity != UNLINKED) & (links.type != LOCATION)
    keys, which = np.unique(links.entity[topical], return_inverse=True)
    rows = np.full(len(topical), -1, np.int32)
    rows[topical] = which
    directions = np.rint(entity_vectors(embeddings, entities, keys) * STEPS).astype(np.int8)
    named = _damped(np.full(len(keys), _ENTITY_WEIGHT, np.float32), rows, batch.first_link, 0)
    words = _bags_of(embeddings, batch.texts, article_bounds(batch.texts))
    return _scaled(summed(embeddings.directions, words) + summed(directions, named), words, _SMOOTHING)


def embed_phrases(embeddings: Embeddings, phrases: Sequence[str]) -> Embedded:
    """Each word of a phrase is meant, so fewer of them suffice."""
    texts = tokenise(phrases)
    words = _bags_of(embeddings, texts, texts.first_token)
    return _scaled(summed(embeddings.directions, words), words, _PHRASE_SMOOTHING)


def entity_vectors(embeddings: Embeddings, entities: Entities, keys: Ints) -> Floats:
    """From its description and its neighbours'. An entity without one goes by their names too, as of its class."""
    around = entities.neighbours.take(keys)
    last = np.arange(len(around.items)) >= around.bounds[1:][owners(around.bounds)] - _NEIGHBOURS
    neighbours, bounds = around.items[last], offsets(np.minimum(np.diff(around.bounds), _NEIGHBOURS))
    own, theirs = entities.words.take(keys), entities.words.take(neighbours)
    described, nearby = (
        summed(embeddings.directions, _damped(embeddings.weights, embeddings.rows(words), edges, 0))
        for words, edges in ((own.items, own.bounds), (theirs.items, theirs.bounds[bounds]))
    )
    if len(bare := np.flatnonzero((np.diff(own.bounds) == 0) & (np.diff(bounds) > 0))):
        names = [" ".join(entities.name.texts(neighbours[bounds[at] : bounds[at + 1]])) for at in bare.tolist()]
        texts = tokenise(names)
        nearby[bare] += summed(embeddings.directions, _bags_of(embeddings, texts, texts.first_token))
    return unit(unit(described) + _NEIGHBOURS_WEIGHT * unit(nearby))


def _bags_of(embeddings: Embeddings, texts: Texts, bounds: Ints) -> Bags:
    rows = embeddings.rows(texts.words.key)[texts.tokens.word]
    return _damped(embeddings.weights, rows, bounds, _LEAD)


def _scaled(sums: Floats, words: Bags, smoothing: float) -> Embedded:
    lengths = np.sqrt((sums * sums).sum(axis=1) + np.float32(smoothing))
    return Embedded(sums / lengths[:, None], words._replace(weights=words.weights / lengths[owners(words.bounds)]))


@kernel
def _damped(weights: Floats, rows: Ints, bounds: Ints, lead: int) -> Bags:
    """A bag for each run of rows, in which one that comes n times counts as the root of n."""
    ends, counts = np.zeros(len(bounds), np.int64), np.zeros(len(weights), np.float32)
    met, damped = np.empty(len(rows) + 1, np.int32), np.empty(len(rows), np.float32)
    for run in range(len(bounds) - 1):
        start, end = bounds[run], ends[run]
        for at in range(start, min(bounds[run + 1], start + _MAX_TOKENS)):
            row = rows[at]
            if row >= 0:
                met[end] = row
                end += counts[row] == 0
                counts[row] += 1 if at < start + lead or not lead else 0.5
        for at in range(ends[run], end):
            damped[at] = weights[met[at]] * np.sqrt(counts[met[at]])
            counts[met[at]] = 0
        ends[run + 1] = end
    return Bags(ends, met[: ends[-1]], damped[: ends[-1]])


@kernel
def summed(directions: Ints, bags: Bags) -> Floats:
    """For each bag, the weighted sum of its rows of a table, which holds them in STEPS."""
    bounds, rows, weights = bags
    sums = np.zeros((len(bounds) - 1, directions.shape[1]), np.float32)
    for bag in range(len(sums)):
        total = sums[bag]
        for at in range(bounds[bag], bounds[bag + 1]):
            direction, weight = directions[rows[at]], weights[at] / np.float32(STEPS)
            for dimension in range(len(total)):
                total[dimension] += weight * np.float32(direction[dimension])
    return sums
