"""Rebuild the shipped model that finds boilerplate."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from newsgraph.core.arrays import Bools, Floats, Ints, offsets, ranges
from newsgraph.linking.boilerplate import BUCKETS, MODEL, Detector, buckets_of, features_of, scored_sentences
from newsgraph.models import Arrays
from newsgraph.pipeline.pipeline import texts_of
from newsgraph.text.lexicon import Lexicon, WordStats
from newsgraph.text.tokens import Texts
from newsgraph.training.boilerplate.examples import training_examples
from newsgraph.training.boilerplate.labels import Labelled, labelled_sentences
from newsgraph.training.common.datasets import Build
from newsgraph.training.common.split import fold_of
from newsgraph.training.linking.fit import fit_boilerplate

_FOLDS = 4
_PENALTY = 0.3  # on the squares of the weights
_STEPS = 64  # in a weight of 1. Rounding to these makes the file small


class _Fold(NamedTuple):
    texts: Texts
    word_stats: WordStats
    sentences: Ints  # those that are labelled
    boilerplate: Bools
    counts: sparse.csr_array  # of the buckets, scaled as the score is


def rebuild_boilerplate(build: Build) -> dict[str, Arrays]:
    return {MODEL: fit_detector(training_examples(build.data), build.pipeline().lexicon).to_arrays()}


def fit_detector(labelled: Sequence[Labelled], lexicon: Lexicon) -> Detector:
    """The forest learns from scores that were given to unseen articles, as its own will be."""
    folds = [
        _fold([each for each in labelled if fold_of(each.gold.id, _FOLDS) == fold], lexicon) for fold in range(_FOLDS)
    ]
    features = []
    for fold in folds:
        weights = _fit_weights([other for other in folds if other is not fold])
        features.append(features_of(scored_sentences(fold.texts, fold.word_stats, weights))[:, fold.sentences])
    forest = fit_boilerplate(np.hstack(features), np.concatenate([fold.boilerplate for fold in folds]))
    return Detector(_fit_weights(folds), forest)


def _fold(labelled: Sequence[Labelled], lexicon: Lexicon) -> _Fold:
    texts = texts_of([each.article() for each in labelled])
    word_stats, bounds = lexicon.describe(texts), np.flatnonzero(texts.tokens.opens)
    sentences, boilerplate = labelled_sentences(texts, labelled)
    first, last = bounds[sentences], bounds[sentences + 1]
    buckets = buckets_of(texts, word_stats)[ranges(first, last)]
    sizes = (last - first) * buckets.shape[1]
    values = np.repeat((last - first) ** -0.5, sizes)
    counts = sparse.csr_array((values, buckets.ravel(), offsets(sizes)), (len(sentences), BUCKETS))
    return _Fold(texts, word_stats, sentences, boilerplate, counts)


def _fit_weights(folds: Sequence[_Fold]) -> Floats:
    """Logistic regression."""
    counts = sparse.vstack([fold.counts for fold in folds])
    labels = np.concatenate([fold.boilerplate for fold in folds])

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = counts @ weights
        total = np.logaddexp(0, scores).sum() - scores[labels].sum() + _PENALTY * np.square(weights).sum() / 2
        return total, counts.T @ (expit(scores) - labels) + _PENALTY * weights

    weights = minimize(loss, np.zeros(BUCKETS), jac=True, method="L-BFGS-B", options={"maxiter": 60}).x
    rounded: Floats = (np.rint(weights * _STEPS) / _STEPS).astype(np.float32)
    return rounded
