"""Improve a model with labelled texts."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.special import softmax

from newsgraph.core.arrays import Floats, Ints, offsets
from newsgraph.stages.topics.model import TopicModel
from newsgraph.training.common.optim import Adam

_BATCH, _RATE = 256, 0.12
_BLANK = 0.03  # the share of examples that say nothing, and so have no topic


def fit(
    model: TopicModel, vectors: Floats, labels: Sequence[Sequence[int]], *, steps: int, stiffness: float
) -> TopicModel:
    """Move the prototypes so that each vector falls under one of its label's topics, or under none if it has none.

    By Adam, with a pull back to where they were: topics that no label names keep their meaning.
    """
    blanks = int(_BLANK * len(vectors)) + 1
    vectors = np.pad(vectors.astype(np.float32), ((0, blanks), (0, 0)))
    allowed = _allowed(model, [*labels, *[()] * blanks])
    start = np.vstack([model.prototypes.weights, model.prototypes.bias])
    inputs, weights = np.hstack([vectors, np.ones((len(vectors), 1), np.float32)]), start.copy(order="C")
    adam, random = Adam([weights], _RATE, decay=0, epsilon=1e-6), np.random.default_rng(0)
    for step in range(steps):
        rows = random.integers(len(inputs), size=_BATCH)
        # The last is "no topic". Below a label, the prototypes are asked for the shares that they had at the start:
        # left to themselves, any of them would grow to stand for the whole of it.
        logits, before = (np.pad(inputs[rows] @ each, ((0, 0), (0, 1))) for each in (weights, start))
        errors = softmax(logits, axis=1) - softmax(np.where(allowed[rows].toarray(), before, -np.inf), axis=1)
        gradient = inputs[rows].T @ errors[:, :-1] / len(rows) + stiffness * (weights - start)
        adam.step([gradient], 1 - step / steps)
    return TopicModel(model.arrays | model.prototypes._replace(weights=weights[:-1], bias=weights[-1]).to_arrays())


def _allowed(model: TopicModel, labels: Sequence[Sequence[int]]) -> sparse.csr_array:
    """For each label, the prototypes at or below its topics."""
    none = len(model.ids)
    under = _incidence([*map(model.lineage, model.prototypes.topic.tolist()), [none]], none + 1)
    return (_incidence([label or [none] for label in labels], none + 1) @ under.T).tocsr()


def _incidence(rows: Sequence[Sequence[int]], width: int) -> sparse.csr_array:
    columns: Ints = np.concatenate(rows)
    return sparse.csr_array((np.ones(len(columns), bool), columns, offsets(list(map(len, rows)))), (len(rows), width))
