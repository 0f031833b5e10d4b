"""Fit the tagger's network by gradient descent on the CRF's likelihood. The forward pass is the one that tags."""

from collections.abc import Iterator
from copy import deepcopy
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints, intern, mix, pair_hashes, ranges, take
from newsgraph.core.kernels import no_alloc
from newsgraph.core.records import OnProgress, Progress
from newsgraph.models.layers import ACTIVATION_STEPS, Layer, add_rows, side_by_side
from newsgraph.ner import crf
from newsgraph.ner.network import TABLE_ROWS, Network, Pass
from newsgraph.ner.tagger import run_starts, steps
from newsgraph.ner.token_features import HINT_FEATURES, PAIR_FEATURES, REACH, WORD_FEATURES, TokenFeatures

WIDTH, HIDDEN = 32, 96
_BATCH = 600  # suspects
_RATE, _TABLE_RATE = 0.003, 0.06 * ACTIVATION_STEPS


class Hyperparams(NamedTuple):
    epochs: int
    noise: float = 0.25  # the share of a word's features that are hidden
    min_count: int = 4  # of a feature. Rarer ones would only let the network learn its lessons by heart


class Examples(NamedTuple):
    word_features: Ints
    suspects: TokenFeatures
    allowed: Ints  # for each suspect, a bit for each tag that it may have
    bounds: Ints  # of each passage's suspects
    chance: Floats  # of each passage to be used in an epoch


def fit(lessons: Examples, start: Network | None, regimen: Hyperparams, progress: OnProgress) -> Network:
    """From scratch, or onward from another network."""
    random = np.random.default_rng(0)
    network = deepcopy(start) or _untrained(random)
    network = network._replace(table=network.table.astype(np.float32))
    parameters = [*network.local, *network.wide, *network.output, network.transitions]
    moments = [np.zeros((2, *parameter.shape), np.float32) for parameter in parameters]
    table_squares = np.where(_common(lessons, network, regimen.min_count), 0.1, np.inf).astype(np.float32)
    batches = [batch for _ in range(regimen.epochs) for batch in _batches(lessons, random)]
    for step, passages in enumerate(batches):
        pace = min((step + 1) / 100, 1.0, 2 * (1 - step / len(batches)))
        word_features, suspects, allowed = _disturbed(lessons, passages, regimen.noise, random)
        seen = network.forward(word_features, suspects)
        errors, transition_errors = _errors(network, seen.scores, suspects, allowed)
        gradients, vector_errors = _backward(network, seen, suspects, errors)
        for parameter, gradient, moment in zip(parameters, [*gradients, transition_errors], moments, strict=True):
            adam(parameter.reshape(-1), gradient.reshape(-1), moment.reshape(2, -1), _RATE * pace)
        parts = np.split(vector_errors, [len(word_features)])
        for features, part in zip((word_features, suspects.features), parts, strict=True):
            _adagrad(network.table, table_squares, network.rows(features), part, _TABLE_RATE * pace)
        if step % 50 == 0:
            progress(Progress("Training the tagger", step, "steps", step / len(batches)))
    table = np.rint(network.table).astype(np.int8)
    return Network.from_arrays(network._replace(table=table).to_arrays())


def _common(lessons: Examples, network: Network, min_count: int) -> Bools:
    """The rows of the table that may learn. Row 0 stands for a hidden feature."""
    suspects = lessons.suspects
    chance = np.repeat(lessons.chance, np.diff(lessons.bounds))
    word_uses = np.bincount(
        suspects.window[:, REACH - 1 : REACH + 2].ravel(), chance.repeat(3), len(lessons.word_features)
    )
    counts = np.zeros(TABLE_ROWS)
    for features, uses in ((lessons.word_features, word_uses / 2), (suspects.features, chance)):
        counts += np.bincount(network.rows(features).ravel(), uses.repeat(features.shape[1]), TABLE_ROWS)
    counts[0] = 0
    return counts >= min_count


def _untrained(random: np.random.Generator) -> Network:
    def layer(inputs: int, outputs: int) -> Layer:
        return Layer(random.normal(0, inputs**-0.5, (inputs, outputs)).astype(np.float32), np.full(outputs, 0.05, "f"))

    return Network(
        table=np.zeros((TABLE_ROWS, WIDTH), np.float32),
        local=layer((2 * REACH + 2) * WIDTH, HIDDEN),
        wide=layer(4 * HIDDEN, HIDDEN),
        output=layer(HIDDEN, crf.TAGS),
        transitions=np.zeros((crf.TAGS, crf.TAGS), np.float32),
    )


def _batches(lessons: Examples, random: np.random.Generator) -> Iterator[Ints]:
    sizes = np.diff(lessons.bounds)
    passages = random.permutation(np.flatnonzero((random.random(len(sizes)) < lessons.chance) & (sizes > 0)))
    yield from np.split(passages, np.flatnonzero(np.diff(np.cumsum(sizes[passages]) // _BATCH)) + 1)


def _disturbed(
    lessons: Examples, passages: Ints, noise: float, random: np.random.Generator
) -> tuple[Ints, TokenFeatures, Ints]:
    """A batch with some of its evidence hidden, as it will be for a new name or a small graph."""
    starts, ends = lessons.bounds[passages], lessons.bounds[passages + 1]
    rows = ranges(starts, ends)
    suspects = take(lessons.suspects, rows)
    words, window = np.unique(suspects.window, return_inverse=True)
    word_features = lessons.word_features[words]
    hidden = random.random(word_features.shape) < noise
    hidden[:, 0] |= random.random(len(words)) < noise  # the word itself, more often
    word_features[hidden] = 0
    no_hints = [mix(WORD_FEATURES + at, mix(0, 0)) for at in range(HINT_FEATURES)]
    suspects.features[np.repeat(random.random(len(passages)) < 0.35, ends - starts), :HINT_FEATURES] = no_hints
    suspects.features[random.random(len(rows)) < 0.6, -PAIR_FEATURES:] = 0
    echo = intern(pair_hashes(suspects.echo, suspects.echo))[1]
    return word_features, suspects._replace(window=window.reshape(len(rows), -1), echo=echo), lessons.allowed[rows]


def _errors(network: Network, scores: Floats, suspects: TokenFeatures, allowed: Ints) -> tuple[Floats, Floats]:
    """What the model expects, less what it expects among the taggings that the labels allow."""
    starts, factors = run_starts(suspects), steps(network)
    forbidden = (allowed[:, None] >> np.arange(crf.TAGS) & 1) == 0
    counts = np.zeros((2, crf.TAGS, crf.TAGS), np.float32)
    expected = crf.posteriors(scores, starts, factors, counts[0])
    wanted = crf.posteriors(np.where(forbidden, np.float32(-1e4), scores), starts, factors, counts[1])
    return expected - wanted, counts[0] - counts[1]


def _backward(network: Network, seen: Pass, suspects: TokenFeatures, errors: Floats) -> tuple[list[Floats], Floats]:
    """The layers' gradients, and the errors of the vectors that the first one read."""
    gradients: list[Floats] = []

    def through(layer: Layer, depth: int, errors: Floats) -> Floats:
        inputs, picks = seen.inputs[depth], seen.picks[depth]
        gradients[:0] = side_by_side(inputs, picks).T @ errors, errors.sum(axis=0)
        return add_rows((errors @ layer.weights.T).reshape(picks.size, -1), picks.reshape(-1), len(inputs))

    count = len(errors)
    errors = through(network.wide, 1, through(network.output, 2, errors) * (seen.inputs[2] > 0))
    echoes = np.bincount(suspects.echo).astype(np.float32)[suspects.echo, None]
    errors = (errors[:count] + errors[count + suspects.echo] / echoes) * (seen.inputs[1][:count] > 0)
    return gradients, through(network.local, 0, errors)


@no_alloc
def adam(values: Floats, gradient: Floats, moments: Floats, rate: float) -> None:
    mean, square = moments[0], moments[1]
    for at in range(len(values)):
        mean[at] += np.float32(0.1) * (gradient[at] - mean[at]) + np.float32(1e-20)
        square[at] += np.float32(0.01) * (gradient[at] * gradient[at] - square[at]) + np.float32(1e-12)
        values[at] -= np.float32(rate) * (mean[at] / np.sqrt(square[at]) + np.float32(0.02) * values[at])


@no_alloc
def _adagrad(table: Floats, squares: Floats, rows: Ints, errors: Floats, rate: float) -> None:
    for case in range(len(rows)):
        square = np.float32(0)
        for error in errors[case]:
            square += error * error
        for row in rows[case]:
            if squares[row] < np.inf:
                squares[row] += square / np.float32(WIDTH)
                step = np.float32(rate) / np.sqrt(squares[row])
                for at in range(WIDTH):
                    table[row, at] = min(
                        max(table[row, at] - step * errors[case, at], np.float32(-127)), np.float32(127)
                    )
