"""What English words mean: a vector for each, whose sum over a passage is close to a sentence encoder's."""

from collections.abc import Sequence

import numpy as np

from newsgraph.core.arrays import Floats, Ints, intern, numbers_of, unit
from newsgraph.core.kernels import kernel
from newsgraph.models import Arrays
from newsgraph.text.lexicon import fingerprints
from newsgraph.text.tokens import Texts, tokenise

STEPS = 64  # the length of a direction as it is stored
NO_EMBEDDING = -1  # the row of an unknown word: the last, which is all zeros


class Embeddings:
    """Made from `models.read("meanings")`. The leading dimensions say most, so a consumer may keep only a few."""

    def __init__(self, arrays: Arrays, dimensions: int | None = None) -> None:
        self.arrays = arrays
        self._lookup = intern(arrays["fingerprint"].astype(np.int64) + 1)[0]
        # A row of int8 for each word, of length STEPS over all its dimensions.
        self.directions: Ints = np.pad(arrays["direction"][:, :dimensions], ((0, 1), (0, 0)))
        # How much each word says of a passage: about 1 for "glacier", and near 0 for "the".
        self.weights: Floats = np.append(arrays["weight"], 0).astype(np.float32)

    def rows(self, keys: Ints) -> Ints:
        """The row of each of a batch's `Words.key`, or NO_MEANING."""
        return numbers_of(self._lookup, fingerprints(keys).astype(np.int64) + 1)

    def vectors(self, rows: Ints) -> Floats:
        """The directions of some words, with a length of 1 over all dimensions."""
        return self.directions[rows] / np.float32(STEPS)

    def sums(self, texts: Texts, starts: Ints, ends: Ints) -> Floats:
        """For each range of a batch's tokens, the weighted sum of its words."""
        rows = self.rows(texts.words.key)[texts.tokens.word]
        return _sums(self.directions, self.weights, rows, starts.astype(np.int64), ends.astype(np.int64))

    def of_phrases(self, phrases: Sequence[str]) -> Floats:
        """A unit vector for each, or zeros if none of its words is known. The product of two is their cosine."""
        texts = tokenise(phrases)
        return unit(self.sums(texts, texts.first_token[:-1], texts.first_token[1:]))


@kernel
def _sums(directions: Ints, weights: Floats, rows: Ints, starts: Ints, ends: Ints) -> Floats:
    sums = np.zeros((len(starts), directions.shape[1]), np.float32)
    for at in range(len(starts)):
        total = sums[at]
        for row in rows[starts[at] : ends[at]]:
            direction, weight = directions[row], weights[row] / np.float32(STEPS)
            for dimension in range(len(total)):
                total[dimension] += weight * np.float32(direction[dimension])
    return sums
