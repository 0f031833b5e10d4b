"""One vector for what an article is about: from its words, and from where its entities stand in the graph."""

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


def embed_articles(embeddings: Embeddings, batch: LinkedBatch) -> Floats:
    """Each is at most 1 long, and shorter the less there is to go by."""
    links, entities = batch.links, batch.index.entities
    # A location is where a story happens, and seldom what it is about.
    topical = (links.entity != UNLINKED) & (links.type != LOCATION)
    keys, which = np.unique(links.entity[topical], return_inverse=True)
    rows = np.full(len(topical), -1, np.int32)
    rows[topical] = which
    directions = np.rint(entity_vectors(embeddings, entities, keys) * STEPS).astype(np.int8)
    of_entities = _damped(directions, np.full(len(keys), _ENTITY_WEIGHT, np.float32), rows, batch.first_link, 0)
    return _scaled(_of_words(embeddings, batch.texts, article_bounds(batch.texts)) + of_entities, _SMOOTHING)


def embed_texts(embeddings: Embeddings, texts: Texts, smoothing: float = _SMOOTHING) -> Floats:
    return _scaled(_of_words(embeddings, texts, texts.first_token), smoothing)


def entity_vectors(embeddings: Embeddings, entities: Entities, keys: Ints) -> Floats:
    """From its description and its neighbours'. An entity without one goes by their names too, as of its class."""
    around = entities.neighbours.take(keys)
    last = np.arange(len(around.items)) >= around.bounds[1:][owners(around.bounds)] - _NEIGHBOURS
    neighbours, bounds = around.items[last], offsets(np.minimum(np.diff(around.bounds), _NEIGHBOURS))
    own, theirs = entities.words.take(keys), entities.words.take(neighbours)
    described, nearby = (
        _damped(embeddings.directions, embeddings.weights, embeddings.rows(words), edges, 0)
        for words, edges in ((own.items, own.bounds), (theirs.items, theirs.bounds[bounds]))
    )
    if len(bare := np.flatnonzero((np.diff(own.bounds) == 0) & (np.diff(bounds) > 0))):
        names = [" ".join(entities.name.texts(neighbours[bounds[at] : bounds[at + 1]])) for at in bare.tolist()]
        texts = tokenise(names)
        nearby[bare] += _of_words(embeddings, texts, texts.first_token)
    return unit(unit(described) + _NEIGHBOURS_WEIGHT * unit(nearby))


def _of_words(embeddings: Embeddings, texts: Texts, bounds: Ints) -> Floats:
    rows = embeddings.rows(texts.words.key)[texts.tokens.word]
    return _damped(embeddings.directions, embeddings.weights, rows, bounds, _LEAD)


def _scaled(sums: Floats, smoothing: float) -> Floats:
    scaled: Floats = sums / np.sqrt((sums * sums).sum(axis=1, keepdims=True) + np.float32(smoothing))
    return scaled


@kernel
def _damped(directions: Ints, weights: Floats, rows: Ints, bounds: Ints, lead: int) -> Floats:
    """For each run of rows, their weighted sum, in which one that comes n times counts as the root of n."""
    sums, counts = np.zeros((len(bounds) - 1, directions.shape[1]), np.float32), np.zeros(len(weights), np.float32)
    met = np.empty(_MAX_TOKENS, np.int32)
    for run in range(len(sums)):
        start, distinct = bounds[run], 0
        for at in range(start, min(bounds[run + 1], start + _MAX_TOKENS)):
            row = rows[at]
            if row >= 0:
                met[distinct] = row
                distinct += counts[row] == 0
                counts[row] += 1 if at < start + lead or not lead else 0.5
        for each in met[:distinct]:
            direction, weight = directions[each], weights[each] * np.sqrt(counts[each]) / np.float32(STEPS)
            counts[each] = 0
            for dimension in range(len(direction)):
                sums[run, dimension] += weight * np.float32(direction[dimension])
    return sums
