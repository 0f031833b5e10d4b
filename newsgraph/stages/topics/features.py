"""What a topic model's prototypes read: a text's vector, and a classifier's evidence for each top topic.

A sum of embeddings blurs what single words say, and is linear. The classifier, which only labels can give, adds a
weight for each word and top topic, and a hidden layer over the vector.
"""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Floats, Ints
from newsgraph.core.kernels import kernel
from newsgraph.models import Arrays
from newsgraph.stages.topics.embedding import Embedded, summed
from newsgraph.text.embeddings import Embeddings

WORD_ARRAYS = ("fingerprint", "direction", "weight")
EVIDENCE_LOGITS = 8.0  # for evidence of 1, which keeps it as small as the vector beside it


class Classifier(NamedTuple):
    """It has a column for each of `tops`, and then empty ones up to a multiple of four."""

    tops: Ints  # ids
    words: Ints  # fingerprints
    word_evidence: Ints  # a row for each of those, in STEPS
    hidden: Floats
    hidden_bias: Floats
    output: Floats

    @classmethod
    def of(cls, model: Arrays) -> "Classifier | None":
        return cls._make(model[name] for name in cls._fields) if "tops" in model else None


class Features:
    def __init__(self, meanings: Arrays, model: Arrays) -> None:
        self.embeddings = with_own_words(meanings, model)
        self._classifier = classifier = Classifier.of(model)
        if classifier:
            self._by_row = np.zeros((len(self.embeddings.weights), classifier.output.shape[1]), np.int8)
            self._by_row[self.embeddings.rows(classifier.words.astype(np.int64))] = classifier.word_evidence

    def of(self, embedded: Embedded) -> Floats:
        """A row for each text."""
        if not (classifier := self._classifier):
            return embedded.vectors
        evidence = _network(embedded.vectors, classifier.hidden, classifier.hidden_bias, classifier.output)
        return np.hstack([embedded.vectors, evidence + summed(self._by_row, embedded.words)])


def with_own_words(meanings: Arrays, model: Arrays) -> Embeddings:
    """A taxonomy may bring keywords that the shipped embeddings lack."""
    return Embeddings({name: np.concatenate([meanings[name], model[name]]) for name in WORD_ARRAYS})


@kernel
def _network(vectors: Floats, hidden: Floats, hidden_bias: Floats, output: Floats) -> Floats:
    """Not by BLAS, whose sums depend on a row's position in its batch."""
    evidence = np.zeros((len(vectors), output.shape[1]), np.float32)
    for row in range(len(vectors)):
        units, total = hidden_bias.copy(), evidence[row]
        for dimension in range(len(hidden)):
            value, weights = vectors[row, dimension], hidden[dimension]
            for at in range(len(units)):
                units[at] += value * weights[at]
        for at in range(len(units)):
            if units[at] > 0:
                for top in range(len(total)):
                    total[top] += units[at] * output[at, top]
    return evidence
