"""A bidirectional LSTM that scores again the pairs that the hashed model does not dismiss.

It starts from word embeddings, and so knows wordings that no training example had.
"""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Floats, Ints, offsets, pair_hashes, ranges
from newsgraph.core.kernels import inlined, kernel, no_alloc
from newsgraph.stages.relations.candidates import Candidates
from newsgraph.stages.relations.masking import EDGE, Units
from newsgraph.text.embeddings import Embeddings

SIZE = 64  # of a word's vector, and of each direction's state
SPAN = 10  # distances to an end are told apart up to this
DISTANCES = 2 * (2 * SPAN + 1)
CLUSTERS = 2**11 + 16
_AROUND = 6  # units on each side of a pair


class Passages(NamedTuple):
    """The units around each pair, one pair after another."""

    size: Ints  # for each pair,
    left: Ints  # with the positions of its ends among them
    right: Ints
    word: Ints  # for each unit
    cluster: Ints


class Network(NamedTuple):
    vocabulary: Ints  # the sorted keys of the words that have a vector of their own
    symbols: Floats  # a vector for no word, for each of those, for each cluster and for each distance to each end
    meaning: Floats  # from a word's embedding to its vector
    entry: Floats  # from a vector to the four gates of both directions
    gates: Floats  # for each direction: from its state and a 1 to its gates
    hidden: Floats  # from the largest states, those at the two ends and a 1
    output: Floats


def passages_of(units: Units, candidates: Candidates) -> Passages:
    edges = np.flatnonzero(units.word == EDGE)
    left, right = units.of_end[candidates.left], units.of_end[candidates.right]
    closing = np.searchsorted(edges, left)
    start, stop = np.maximum(edges[closing - 1], left - _AROUND), np.minimum(edges[closing], right + _AROUND) + 1
    read = ranges(start, stop)
    return Passages(stop - start, left - start, right - start, units.word[read], units.cluster[read].astype(np.int16))


def symbols_of(passages: Passages, vocabulary: Ints) -> Ints:
    """For each unit, its four rows of `Network.symbols`."""
    at = np.searchsorted(vocabulary, passages.word).clip(max=len(vocabulary) - 1)
    word = (at + 1) * (vocabulary[at] == passages.word)
    cluster = len(vocabulary) + 1 + passages.cluster % CLUSTERS
    position = np.arange(len(word)) - offsets(passages.size)[:-1].repeat(passages.size)
    left, right = ((position - end.repeat(passages.size)).clip(-SPAN, SPAN) for end in (passages.left, passages.right))
    near = len(vocabulary) + 1 + CLUSTERS + SPAN
    return np.column_stack([word, cluster, near + left, near + 2 * SPAN + 1 + right])


def lstm_logits(network: Network, embeddings: Embeddings, passages: Passages) -> Floats:
    """A row of logits for each pair."""
    symbols = symbols_of(passages, network.vocabulary)
    # What a unit adds to the gates is a sum, so it is worked out once for each distinct word and distance.
    _, first, which = np.unique(pair_hashes(passages.word, passages.cluster), return_index=True, return_inverse=True)
    words = _products(embeddings.vectors(embeddings.rows(passages.word[first])), network.meaning)
    words += network.symbols[symbols[first, 0]] + network.symbols[symbols[first, 1]]
    given = _products(np.concatenate([words, network.symbols[-DISTANCES:]]), network.entry)
    return _logits(network, passages, given, np.column_stack([which, symbols[:, 2:] - len(network.symbols)]))


@kernel
def _products(inputs: Floats, weights: Floats) -> Floats:
    """`inputs @ weights`, the same for a row in any batch."""
    outputs = np.empty((len(inputs), weights.shape[1]), np.float32)
    for row in range(len(inputs)):
        multiply(inputs[row], weights, outputs[row])
    return outputs


@no_alloc
def multiply(values: Floats, weights: Floats, sums: Floats) -> None:
    """`values @ weights`, in one order whatever the batch, unlike BLAS. A further row of weights is the bias."""
    for at in range(len(sums)):
        sums[at] = weights[-1, at] if len(values) < len(weights) else 0
    for row in range(0, len(values), 4):
        a, b, c, d = values[row], values[row + 1], values[row + 2], values[row + 3]
        one, two, three, four = weights[row], weights[row + 1], weights[row + 2], weights[row + 3]
        for at in range(len(sums)):
            sums[at] = sums[at] + a * one[at] + b * two[at] + c * three[at] + d * four[at]


@inlined
def _tanh(value: np.float32) -> np.float32:
    """A Padé approximant, good to 0.0001, which unlike the library's is done for many values at once."""
    x = min(max(value, np.float32(-4.97)), np.float32(4.97))
    square = x * x
    above = x * (np.float32(135135) + square * (np.float32(17325) + square * (np.float32(378) + square)))
    below = np.float32(135135) + square * (np.float32(62370) + square * (np.float32(3150) + np.float32(28) * square))
    return above / below


@no_alloc
def _step(gates: Floats, cell: Floats, state: Floats) -> None:
    """Move the cell and the state on by one unit. The gates are the input, forget, candidate and output gates."""
    half = np.float32(0.5)
    for at in range(SIZE):
        enter, keep = half + half * _tanh(half * gates[at]), half + half * _tanh(half * gates[SIZE + at])
        cell[at] = keep * cell[at] + enter * _tanh(gates[2 * SIZE + at])
    for at in range(SIZE):
        state[at] = (half + half * _tanh(half * gates[3 * SIZE + at])) * _tanh(cell[at])


@kernel
def _logits(network: Network, passages: Passages, given: Floats, rows: Ints) -> Floats:
    """Run both directions over each passage, and score it. `rows` has three rows of `given` for each unit."""
    scores = np.empty((len(passages.size), network.output.shape[1]), np.float32)
    gates, cell, state = np.empty(4 * SIZE, np.float32), np.empty(SIZE, np.float32), np.empty(SIZE, np.float32)
    pooled, hidden = np.empty((3, 2, SIZE), np.float32), np.empty(network.hidden.shape[1], np.float32)
    largest, at_left, at_right = pooled
    start = 0
    for pair, size in enumerate(passages.size):
        pooled[:] = -1
        for direction in range(2):
            state[:], cell[:] = 0, 0
            for step in range(size):
                position = size - 1 - step if direction else step
                multiply(state, network.gates[direction], gates)
                _add_rows(given, rows[start + position], direction * len(gates), gates)
                _step(gates, cell, state)
                for at in range(SIZE):
                    largest[direction, at] = max(largest[direction, at], state[at])
                if position == passages.left[pair] or position == passages.right[pair]:
                    at_end = at_right if position == passages.right[pair] else at_left
                    for at in range(SIZE):
                        at_end[direction, at] = state[at]
        multiply(pooled.reshape(-1), network.hidden, hidden)
        multiply(np.maximum(hidden, np.float32(0)), network.output, scores[pair])
        start += size
    return scores


@no_alloc
def _add_rows(given: Floats, rows: Ints, start: int, gates: Floats) -> None:
    """Add what a unit's word and its two distances give to one direction's gates."""
    word, left, right = given[rows[0]][start:], given[rows[1]][start:], given[rows[2]][start:]
    for at in range(len(gates)):
        gates[at] += word[at] + left[at] + right[at]
