"""Fit the sentiment network by gradient descent. The forward pass is the one that predicts."""

from copy import deepcopy
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Floats, Ints
from newsgraph.core.kernels import kernel
from newsgraph.core.records import OnProgress, Progress
from newsgraph.models.layers import ACTIVATION_STEPS, Layer, add_rows
from newsgraph.stages.sentiment.masking import MARKS
from newsgraph.stages.sentiment.network import UNKNOWN, Layers, Network, forward, signals_of, softmax
from newsgraph.training.common.optim import Adam, schedule
from newsgraph.training.sentiment.examples import Examples


class Hyperparams(NamedTuple):
    epochs: int
    batch: int = 64  # sentences
    rate: float = 0.004
    word_rate: float = 0.05  # of the words' own vectors
    noise: float = 0.2  # the share of a vector that is hidden
    unknown: float = 0.05  # the share of the words that are


def fit(start: Network, examples: Examples, hyperparams: Hyperparams, progress: OnProgress) -> Network:
    random = np.random.default_rng(0)
    layers, vectors = deepcopy(start.layers), start.vectors / np.float32(ACTIVATION_STEPS)
    adam = Adam([parameter for layer in layers for parameter in layer], hyperparams.rate)
    squares, marks = np.full(len(vectors), 0.01, np.float32), start.rows(MARKS).max()
    examples, count = examples._replace(key=start.rows(examples.key)), len(examples.bounds) - 1
    order = np.concatenate([random.permutation(count) for _ in range(hyperparams.epochs)])
    batches = np.array_split(order, max(len(order) // hyperparams.batch, 1))
    for step, numbers in enumerate(batches):
        share = schedule(step, len(batches), warm_up=50, slope=1.5)
        row, bounds, wanted = examples.sentences(numbers)
        row[(random.random(len(row)) < hyperparams.unknown) & (row > marks)] = UNKNOWN
        rows, word = np.unique(row, return_inverse=True)
        shown = random.random((len(rows), vectors.shape[1]), "f") >= hyperparams.noise
        kept = shown / np.float32(1 - hyperparams.noise)
        gradients, errors = _gradients(layers, vectors[rows] * kept, word.astype(np.int32), bounds, wanted)
        adam.step(gradients, share)
        errors *= kept
        squares[rows] += np.square(errors).mean(axis=1)
        vectors[rows] -= errors * (hyperparams.word_rate * share / np.sqrt(squares[rows, None]))
        if step % 100 == 0:
            progress(Progress("Training sentiment", step, "steps", step / len(batches)))
    trained = Network(start.prints, (vectors * ACTIVATION_STEPS).clip(-127, 127), layers)
    return Network.from_arrays(trained.to_arrays())


def _gradients(
    layers: Layers, vectors: Floats, word: Ints, bounds: Ints, wanted: Floats
) -> tuple[list[Floats], Floats]:
    """Of the layers' parameters, and of the vectors."""
    gradients: list[Floats] = []

    def through(layer: Layer, inputs: Floats, errors: Floats) -> Floats:
        gradients[:0] = inputs.T @ errors, errors.sum(axis=0)
        back: Floats = errors @ layer.weights.T
        return back

    weight = wanted[:, 0] + wanted[:, 1] + wanted[:, 2]
    positions, word_signals = np.flatnonzero(weight), signals_of(layers.word, vectors)
    seen = forward(layers, word_signals, word, bounds, positions)
    errors: Floats = softmax(seen.scores) * weight[positions, None] - wanted[positions]
    errors = through(layers.hidden, seen.states, through(layers.output, seen.hidden, errors) * (seen.hidden > 0))
    near, far = np.split(errors, [seen.near.shape[1]], axis=1)
    each = np.arange(len(word), dtype=np.int32)
    errors = _unsweep(seen.signals, each, bounds, seen.far, add_rows(np.ascontiguousarray(far), positions, len(word)))
    errors = through(layers.context, seen.near, errors)
    errors[positions] += near
    return gradients, through(layers.word, vectors, _unsweep(word_signals, word, bounds, seen.near, errors))


@kernel
def _unsweep(signals: Floats, rows: Ints, bounds: Ints, states: Floats, errors: Floats) -> Floats:
    """From the errors of a sweep's states to those of its signals before they were squashed."""
    width, half, one = np.uint64(signals.shape[1] // 4), np.float32(0.5), np.float32(1)
    back, carried = np.zeros_like(signals), np.empty(width, np.float32)
    for sentence in range(len(bounds) - 1):
        start, end = bounds[sentence], bounds[sentence + 1]
        for way in range(2):
            carried[:] = 0
            own = np.uint64(way) * width
            gates, values = own + own, own + own + width
            for step in range(end - start - 1, -1, -1):
                position = np.uint64(end - 1 - step if way else start + step)
                earlier = np.uint64(np.int64(position) + (2 * way - 1) * (step > 0))
                row, begun = np.uint64(rows[position]), np.float32(step > 0)
                for at in range(width):
                    error, opened = carried[at] + errors[position, own + at], half - half * signals[row, gates + at]
                    change = begun * states[earlier, own + at] - signals[row, values + at]
                    back[row, gates + at] += error * half * change
                    back[row, values + at] += error * opened
                    carried[at] = error * (one - opened) + np.float32(1e-12)  # or it would decay into slow denormals
    flat, squashed = back.reshape(-1), signals.reshape(-1)
    for at in range(len(flat)):
        room = max(one - squashed[at] * squashed[at], np.float32(0))
        flat[at] *= room * np.sqrt(room)
    return back
