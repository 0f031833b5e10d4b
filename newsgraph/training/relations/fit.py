"""Fit a relation model. A fact's pairs need only hold one that says it, so their labels are inferred as it learns."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Floats, Ints, mix
from newsgraph.core.kernels import kernel, no_alloc
from newsgraph.stages.extraction.hashed import STEPS, WIDTH, Weights, chances, forward, logits
from newsgraph.stages.extraction.pair_features import ROWS, Features


class Bags(NamedTuple):
    """A row for each pair that may state a known fact."""

    pair: Ints
    label: Ints
    fact: Ints  # numbered from 0
    leak: Floats  # how likely the fact was to be known although no pair of its bag says it, against when one does


NO_BAGS = Bags._make([*np.zeros((3, 0), np.int64), np.zeros(0)])


class Examples(NamedTuple):
    features: Features
    weights: Floats  # by pair and label: 0 where nothing is known
    bags: Bags


class Hyperparams(NamedTuple):
    epochs: int = 8
    noise: float = 0.4  # the share of features that are hidden
    rate: float = 0.08
    min_count: int = 3  # of a feature


class _Squares(NamedTuple):
    """Of the gradients so far."""

    vectors: Floats
    output: Floats


def fit(examples: Examples, hyperparams: Hyperparams, given: Floats | None = None) -> Weights:
    """`given` are the answers outside the bags, by pair and label. By default they are no."""
    random, (features, weights, bags) = np.random.default_rng(0), examples
    known = np.flatnonzero(weights.any(axis=1))
    model = _untrained(examples, hyperparams.min_count, random)
    squares = _Squares(np.full(len(model.vectors), 0.01, np.float32), np.ones_like(model.output))
    targets = np.zeros_like(weights) if given is None else given
    targets[bags.pair, bags.label] = np.bincount(bags.fact)[bags.fact] ** -0.5
    mean = Weights(model.vector_of, np.zeros_like(model.vectors), np.zeros_like(model.output))
    averaged = (hyperparams.epochs + 1) // 2
    for epoch in range(hyperparams.epochs):
        _epoch(model, squares, examples, targets, random.permutation(known), hyperparams, epoch)
        seen = model._replace(vectors=model.vectors * np.float32(1 - hyperparams.noise))
        if 1 <= epoch < averaged and len(bags.pair):  # later, the model would only confirm what it had memorised
            targets[bags.pair, bags.label] = shares(logits(seen, features), bags)
        if epoch >= hyperparams.epochs - averaged:
            mean.vectors[:] += seen.vectors / averaged
            mean.output[:] += seen.output / averaged
    return mean._replace(vectors=np.rint(mean.vectors).clip(-127, 127).astype(np.int8))


def _untrained(examples: Examples, min_count: int, random: np.random.Generator) -> Weights:
    features, labels = examples.features, examples.weights.shape[1]
    known = examples.weights.any(axis=1).repeat(np.diff(features.bounds))
    common = np.bincount(features.rows[known], minlength=ROWS) >= min_count
    output = random.normal(0, 0.3, (2 * WIDTH + 1, labels)).astype(np.float32)
    output[-1] = -4
    return Weights((common.cumsum() * common).astype(np.int32), np.zeros((common.sum() + 1, WIDTH), np.float32), output)


def shares(scores: Floats, bags: Bags) -> Floats:
    """The probability that each pair says its fact, given that the fact is known."""
    chance = chances(scores[bags.pair, bags.label]).astype(np.float64).clip(1e-6, 1 - 1e-6)
    unsaid = np.exp(np.bincount(bags.fact, np.log1p(-chance)))[bags.fact]
    return np.asarray(chance / (1 - unsaid + bags.leak * unsaid))


@kernel
def _epoch(
    model: Weights, squares: _Squares, examples: Examples, targets: Floats, order: Ints, params: Hyperparams, seed: int
) -> None:
    """Adagrad on the logistic loss, a pair at a time."""
    bounds, rows = examples.features
    hidden, errors = np.empty(2 * WIDTH, np.float32), np.empty(targets.shape[1], np.float32)
    back, shown = np.empty(WIDTH, np.float32), np.empty(np.diff(bounds).max(), np.int32)
    for pair in order:
        count = 0
        for at in range(bounds[pair], bounds[pair + 1]):
            shown[count] = model.vector_of[rows[at]]
            count += int((mix(at, seed) & 1023) >= 1024 * params.noise)
        forward(model, shown[:count], hidden, errors)
        for label in range(len(errors)):
            errors[label] = examples.weights[pair, label] * (1 / (1 + np.exp(-errors[label])) - targets[pair, label])
        if _learn_output(model.output, squares.output, hidden, errors, back, params.rate):
            _learn_vectors(model, squares.vectors, shown[:count], back, params.rate)


@no_alloc
def _learn_output(output: Floats, squares: Floats, hidden: Floats, errors: Floats, back: Floats, rate: float) -> bool:
    """Move the output layer, and leave the error of the summed vectors in `back`. False if it was right already."""
    back[:], learned = 0, False
    for label in range(len(errors)):
        error = errors[label]
        if abs(error) > 1e-3:
            learned = True
            for at in range(WIDTH):
                back[at] += error * (output[at, label] + (hidden[at] > 0) * output[WIDTH + at, label])
            for at in range(len(output)):
                gradient = error * hidden[at] if at < len(hidden) else error
                squares[at, label] += gradient * gradient
                output[at, label] -= 2 * rate * gradient / np.sqrt(squares[at, label])
    return learned


@no_alloc
def _learn_vectors(model: Weights, squares: Floats, shown: Ints, errors: Floats, rate: float) -> None:
    """Move the vectors of the features that were shown, but for the empty one."""
    square = np.float32(0)
    for error in errors:
        square += error * error / np.float32(WIDTH)
    for vector in shown:
        if vector:
            squares[vector] += square
            step = np.float32(rate * STEPS / np.sqrt(squares[vector]))
            for at in range(WIDTH):
                model.vectors[vector, at] -= step * errors[at]
