"""What English words mean: a vector for each, whose sum over a passage is close to a sentence encoder's."""

from collections.abc import Sequence

import numpy as np

from newsgraph.core.arrays import Floats, Ints, unit
from newsgraph.core.kernels import kernel
from newsgraph.models import Arrays
from newsgraph.text.lexicon import Vocabulary
from newsgraph.text.tokens import tokenise

STEPS = 64  # the length of a direction as it is stored
NO_EMBEDDING = -1  # the row of an unknown word: the last, which is all zeros


class Embeddings(Vocabulary):
    """Made from `models.read("meanings")`."""

    def __init__(self, arrays: Arrays) -> None:
        super().__init__(arrays["fingerprint"])
        self.arrays = arrays
        # A row of int8 for each word, of length STEPS.
        self.directions: Ints = np.pad(arrays["direction"], ((0, 1), (0, 0)))
        # How much each word says of a passage: about 1 for "glacier", and near 0 for "the".
        self.weights: Floats = np.append(arrays["weight"], 0).astype(np.float32)

    def vectors(self, rows: Ints) -> Floats:
        """The directions of some words, with a length of 1."""
        return self.directions[rows] / np.float32(STEPS)

    def of_phrases(self, phrases: Sequence[str]) -> Floats:
        """A unit vector for each, or zeros if none of its words is known. The product of two is their cosine."""
        texts = tokenise(phrases)
        return self.of_runs(self.rows(texts.words.key)[texts.tokens.word], texts.first_token)

    def of_runs(self, rows: Ints, bounds: Ints) -> Floats:
        """The same for runs of words, given by their rows."""
        return unit(_sums(self.directions, self.weights, rows, bounds))


@kernel
def _sums(directions: Ints, weights: Floats, rows: Ints, bounds: Ints) -> Floats:
    """For each run of rows, the weighted sum of their directions."""
    sums = np.zeros((len(bounds) - 1, directions.shape[1]), np.float32)
    for at in range(len(sums)):
        total = sums[at]
        for row in rows[bounds[at] : bounds[at + 1]]:
            direction, weight = directions[row], weights[row] / np.float32(STEPS)
            for dimension in range(len(total)):
                total[dimension] += weight * np.float32(direction[dimension])
    return sums
