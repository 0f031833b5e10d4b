"""Teach a classifier of the top topics what a model's prototypes get wrong."""

import numpy as np
from scipy import sparse
from scipy.special import softmax

from newsgraph.core.arrays import Bools, Floats, Ints
from newsgraph.stages.topics.features import EVIDENCE_LOGITS, Classifier
from newsgraph.stages.topics.model import TopicModel
from newsgraph.text.embeddings import STEPS, Embeddings
from newsgraph.training.common.optim import Adam

_UNITS, _DROPOUT = 128, 0.3
_RATE, _WORD_RATE = 0.02, 0.3
_JITTER = 0.05  # of a vector's values
_DOUBT = 1.0  # logits of noise on the prototypes' answers, which are too good on what they learned from


def top_shares(model: TopicModel, features: Floats) -> Floats:
    """A column for each top topic, and a last one for none."""
    parts = np.array_split(features, 1 + len(features) // 4000)
    shares = np.concatenate([model.scores(part)[:, model.parent < 0] for part in parts])
    return np.column_stack([shares, (1 - shares.sum(axis=1)).clip(0)])


def fit_classifier(
    model: TopicModel, embeddings: Embeddings, vectors: Floats, words: sparse.csr_array, right: Bools, batches: Ints
) -> Classifier:
    """`right` has the columns of `top_shares`, and `batches` the rows to learn from at each step."""
    random, before = np.random.default_rng(0), np.log(top_shares(model, vectors) + 1e-4)
    hidden = random.normal(0, 0.5, (vectors.shape[1], _UNITS)).astype(np.float32)
    bias, output = np.zeros(_UNITS, np.float32), np.zeros((_UNITS, right.shape[1]), np.float32)
    by_word = np.zeros((words.shape[1], right.shape[1]), np.float32)
    adam = Adam([hidden, bias, output], [_RATE, _RATE / 3, _RATE / 3], decay=0.01)
    for step, rows in enumerate(batches):
        share, bags = 1 - step / len(batches), words[rows]
        inputs = vectors[rows] + _JITTER * random.standard_normal((len(rows), len(hidden)), np.float32)
        kept = (random.random((len(rows), _UNITS), np.float32) > _DROPOUT) / np.float32(1 - _DROPOUT)
        units = np.maximum(inputs @ hidden + bias, 0) * kept
        logits = before[rows] + units @ output + bags @ by_word
        logits += _DOUBT * random.standard_normal(logits.shape, np.float32)
        errors = softmax(logits, axis=1) - softmax(np.where(right[rows], logits, -np.inf), axis=1)
        by_word -= _WORD_RATE * share * (bags.T @ errors)  # not by Adam, which would trust a word that it saw once
        errors /= len(rows)
        inner = errors @ output.T * (units > 0)
        adam.step([inputs.T @ inner, inner.sum(axis=0), units.T @ errors], share)
    evidence = np.rint(STEPS * _as_evidence(by_word)).clip(-127, 127).astype(np.int8)
    telling = np.flatnonzero(np.abs(evidence).max(axis=1) > 1)
    tops, prints = np.array(model.ids)[model.parent < 0], embeddings.arrays["fingerprint"]
    return Classifier(tops, prints[telling], evidence[telling], hidden, bias, _as_evidence(output))


def with_classifier(model: TopicModel, classifier: Classifier) -> TopicModel:
    """Each prototype also reads the evidence for its top topic."""
    roots = np.array(model.ids)[model.root][model.prototypes.topic]
    reads = np.zeros((classifier.output.shape[1], len(roots)), np.float32)
    reads[: len(classifier.tops)] = EVIDENCE_LOGITS * (classifier.tops[:, None] == roots)
    prototypes = model.prototypes._replace(weights=np.vstack([model.prototypes.weights, reads]))
    return TopicModel(model.arrays | prototypes.to_arrays() | classifier._asdict())


def _as_evidence(logits: Floats) -> Floats:
    """Against "no topic", whose own logit a model keeps at 0."""
    evidence = (logits[:, :-1] - logits[:, -1:]) / np.float32(EVIDENCE_LOGITS)
    return np.pad(evidence, ((0, 0), (0, -evidence.shape[1] % 4)))
