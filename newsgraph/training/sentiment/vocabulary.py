"""Which words the sentiment model knows, and the vectors that they start from."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from newsgraph.core.arrays import Floats, Ints
from newsgraph.linking.batch import LinkedBatch
from newsgraph.models.layers import ACTIVATION_STEPS
from newsgraph.stages.sentiment.masking import MARKS, NAME, mask
from newsgraph.stages.sentiment.network import Network
from newsgraph.text.embeddings import Embeddings
from newsgraph.text.lexicon import fingerprints
from newsgraph.text.tokens import CAPITALISED, NUMBER, URL

_DIMENSIONS = 96
_SPREAD = 0.5  # of a dimension


def common_words(batches: Iterable[LinkedBatch]) -> Ints:
    """Their keys. A word that always has a capital is left out, unless it is seldom in a name: "Monday"."""
    small: Counter[int] = Counter()
    free: Counter[int] = Counter()
    named: Counter[int] = Counter()
    for batch in batches:
        texts, masked = batch.texts, mask(batch.texts, batch.links.first, batch.links.last)
        words, in_name = texts.words, masked.word[masked.position] == NAME
        outside, inside = (np.bincount(texts.tokens.word[at], minlength=len(words.key)) for at in (~in_name, in_name))
        columns = words.key, words.case, outside, inside
        for key, case, uses, in_names in zip(*(column.tolist() for column in columns), strict=True):
            if case not in (NUMBER, URL):
                free[key], named[key] = free[key] + uses, named[key] + in_names
                small[key] += uses * (case < CAPITALISED)
    return np.array([key for key in free if small[key] >= 3 or free[key] >= 10 + 4 * named[key]])


def starting_vectors(keys: Ints, embeddings: Embeddings) -> tuple[Ints, Floats]:
    """A new network's fingerprints and vectors, from the principal components of the words' embeddings."""
    kept = np.unique(fingerprints(keys), return_index=True)[1]
    words = _components(embeddings.vectors(embeddings.rows(keys[kept])), _DIMENSIONS)
    marks = np.random.default_rng(0).normal(size=(len(MARKS), words.shape[1]))
    vectors = np.concatenate([np.zeros((1, words.shape[1])), marks, words]) * _SPREAD * ACTIVATION_STEPS
    return fingerprints(np.concatenate([MARKS, keys[kept]])), vectors.astype(np.float32)


def _components(source: Floats, count: int) -> Floats:
    """Their spreads are brought half-way together."""
    centred = source - source.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    scaled: Floats = centred @ (axes[:, -count:] / variances[-count:] ** 0.25)
    scaled /= scaled.std()
    return scaled


def widened(network: Network, keys: Ints, embeddings: Embeddings) -> Network:
    """With those of the words that it lacks, each with a vector like those of similar known words."""
    new = np.setdiff1d(fingerprints(keys), network.prints)
    known, wanted = (embeddings.vectors(embeddings.rows(prints.astype(np.int64))) for prints in (network.prints, new))
    projection = np.linalg.lstsq(known, network.vectors[1:].astype(np.float32))[0]
    vectors = np.concatenate([network.vectors, wanted @ projection])
    return Network(np.concatenate([network.prints, new]), vectors, network.layers)
