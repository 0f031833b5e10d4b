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
from newsgraph.training.common.optim import Adam, schedule

WIDTH, HIDDEN = 32, 96
_BATCH = 600  # candidate tokens
_RATE, _TABLE_RATE = 0.003, 0.06 * ACTIVATION_STEPS


class Hyperparams(NamedTuple):
    epochs: int
    noise: float = 0.25  # the share of a word's features that are hidden
    min_count: int = 4  # of a feature. Rarer ones would only let the network memorise its examples


class Examples(NamedTuple):
    word_features: Ints
    candidates: TokenFeatures
    allowed: Ints  # for each candidate token, a bit for each tag that it may have
    bounds: Ints  # of each passage's candidates
    chance: Floats  # of each passage to be used in an epoch


def fit(examples: Examples, start: Network | None, hyperparams: Hyperparams, progress: OnProgress) -> Network:
    """From scratch, or starting from another network."""
    random = np.random.default_rng(0)
    network = deepcopy(start) or _untrained(random)
    network = network._replace(table=network.table.astype(np.float32))
    adam = Adam([*network.local, *network.wide, *network.output, network.transitions], _RATE)
    table_squares = np.where(_common(examples, network, hyperparams.min_count), 0.1, np.inf).astype(np.float32)
    batches = [batch for _ in range(hyperparams.epochs) for batch in _batches(examples, random)]
    for step, passages in enumerate(batches):
        share = schedule(step, len(batches), warm_up=100, slope=2)
        word_features, candidates, allowed = _with_dropout(examples, passages, hyperparams.noise, random)
        seen = network.forward(word_features, candidates)
        errors, transition_errors = _errors(network, seen.scores, candidates, allowed)
        gradients, vector_errors = _backward(network, seen, candidates, errors)
        adam.step([*gradients, transition_errors], share)
        parts = np.split(vector_errors, [len(word_features)])
        for features, part in zip((word_features, candidates.features), parts, strict=True):
            _adagrad(network.table, table_squares, network.rows(features), part, _TABLE_RATE * share)
        if step % 50 == 0:
            progress(Progress("Training the tagger", step, "steps", step / len(batches)))
    table = np.rint(network.table).astype(np.int8)
    return Network.from_arrays(network._replace(table=table).to_arrays())


def _common(examples: Examples, network: Network, min_count: int) -> Bools:
    """The rows of the table that may learn. Row 0 stands for a hidden feature."""
    candidates = examples.candidates
    chance = np.repeat(examples.chance, np.diff(examples.bounds))
    near = candidates.window[:, REACH - 1 : REACH + 2].ravel()
    word_uses = np.bincount(near, chance.repeat(3), len(examples.word_features))
    counts = np.zeros(TABLE_ROWS)
    for features, uses in ((examples.word_features, word_uses / 2), (candidates.features, chance)):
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


def _batches(examples: Examples, random: np.random.Generator) -> Iterator[Ints]:
    sizes = np.diff(examples.bounds)
    passages = random.permutation(np.flatnonzero((random.random(len(sizes)) < examples.chance) & (sizes > 0)))
    yield from np.split(passages, np.flatnonzero(np.diff(np.cumsum(sizes[passages]) // _BATCH)) + 1)


def _with_dropout(
    examples: Examples, passages: Ints, noise: float, random: np.random.Generator
) -> tuple[Ints, TokenFeatures, Ints]:
    """A batch with some of its evidence hidden, as it will be for a new name or a small graph."""
    starts, ends = examples.bounds[passages], examples.bounds[passages + 1]
    rows = ranges(starts, ends)
    candidates = take(examples.candidates, rows)
    words, window = np.unique(candidates.window, return_inverse=True)
    word_features = examples.word_features[words]
    hidden = random.random(word_features.shape) < noise
    hidden[:, 0] |= random.random(len(words)) < noise  # the word itself, more often
    word_features[hidden] = 0
    no_hints = [mix(WORD_FEATURES + at, mix(0, 0)) for at in range(HINT_FEATURES)]
    candidates.features[np.repeat(random.random(len(passages)) < 0.35, ends - starts), :HINT_FEATURES] = no_hints
    candidates.features[random.random(len(rows)) < 0.6, -PAIR_FEATURES:] = 0
    first_occurrence = intern(pair_hashes(candidates.first_occurrence, candidates.first_occurrence))[1]
    return (
        word_features,
        candidates._replace(window=window.reshape(len(rows), -1), first_occurrence=first_occurrence),
        examples.allowed[rows],
    )


def _errors(network: Network, scores: Floats, candidates: TokenFeatures, allowed: Ints) -> tuple[Floats, Floats]:
    """What the model expects, less what it expects among the taggings that the labels allow."""
    starts, factors = run_starts(candidates), steps(network)
    forbidden = (allowed[:, None] >> np.arange(crf.TAGS) & 1) == 0
    counts = np.zeros((2, crf.TAGS, crf.TAGS), np.float32)
    expected = crf.posteriors(scores, starts, factors, counts[0])
    wanted = crf.posteriors(np.where(forbidden, np.float32(-1e4), scores), starts, factors, counts[1])
    return expected - wanted, counts[0] - counts[1]


def _backward(network: Network, seen: Pass, candidates: TokenFeatures, errors: Floats) -> tuple[list[Floats], Floats]:
    """The layers' gradients, and the errors of the vectors that the first one read."""
    gradients: list[Floats] = []

    def through(layer: Layer, depth: int, errors: Floats) -> Floats:
        inputs, picks = seen.inputs[depth], seen.picks[depth]
        gradients[:0] = side_by_side(inputs, picks).T @ errors, errors.sum(axis=0)
        return add_rows((errors @ layer.weights.T).reshape(picks.size, -1), picks.reshape(-1), len(inputs))

    count = len(errors)
    errors = through(network.wide, 1, through(network.output, 2, errors) * (seen.inputs[2] > 0))
    echoes = np.bincount(candidates.first_occurrence).astype(np.float32)[candidates.first_occurrence, None]
    errors = (errors[:count] + errors[count + candidates.first_occurrence] / echoes) * (seen.inputs[1][:count] > 0)
    return gradients, through(network.local, 0, errors)


@no_alloc
def _adagrad(table: Floats, squares: Floats, rows: Ints, errors: Floats, rate: float) -> None:
    """Move the rows that each case read, within a byte's range. A row whose square is infinite does not learn."""
    for case in range(len(rows)):
        square = np.float32(0)
        for error in errors[case]:
            square += error * error
        for row in rows[case]:
            if squares[row] < np.inf:
                squares[row] += square / np.float32(WIDTH)
                step = np.float32(rate) / np.sqrt(squares[row])
                for at in range(WIDTH):
                    moved = table[row, at] - step * errors[case, at]
                    table[row, at] = min(max(moved, np.float32(-127)), np.float32(127))
