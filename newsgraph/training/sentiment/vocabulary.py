"""Which words the sentiment model knows, and the vectors that they start from."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from newsgraph.core.arrays import Ints
from newsgraph.linking.batch import LinkedBatch
from newsgraph.stages.sentiment.masking import NAME, mask
from newsgraph.stages.sentiment.network import Network
from newsgraph.text.embeddings import Embeddings
from newsgraph.text.lexicon import fingerprints
from newsgraph.text.tokens import CAPITALISED, NUMBER, URL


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


def widened(network: Network, keys: Ints, embeddings: Embeddings) -> Network:
    """With those of the words that it lacks, each with a vector like those of similar known words."""
    new = np.setdiff1d(fingerprints(keys), network.prints)
    known, wanted = (embeddings.vectors(embeddings.rows(prints.astype(np.int64))) for prints in (network.prints, new))
    projection = np.linalg.lstsq(known, network.vectors[1:].astype(np.float32))[0]
    vectors = np.concatenate([network.vectors, wanted @ projection])
    return Network(np.concatenate([network.prints, new]), vectors, network.layers)
