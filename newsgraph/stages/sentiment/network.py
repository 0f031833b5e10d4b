"""The sentiment model: two gated sweeps each way along a sentence, read at the positions that matter.

A gate depends on its input and not on the state (as in a QRNN, Bradbury et al. 2017), so a sweep is one multiplication
and one addition a channel. All names look alike, so one pass serves every name of a sentence.
"""

from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsgraph.core.arrays import Floats, Ints
from newsgraph.core.kernels import kernel
from newsgraph.models import Arrays
from newsgraph.models.layers import ACTIVATION_STEPS, Layer, rectify
from newsgraph.stages.sentiment.masking import Masked
from newsgraph.text.lexicon import Vocabulary

UNKNOWN = 0  # the row of a word that is not in the vocabulary
_BYTE = 127
_BLOCK = 1024  # positions whose states fit the cache


class Layers(NamedTuple):
    word: Layer  # from a word's vector to the first sweep's gates and values
    context: Layer  # from its states to the second sweep's
    hidden: Layer  # from both sweeps' states at a position
    output: Layer


class Pass(NamedTuple):
    """What each step made, which training follows backwards."""

    near: Floats
    signals: Floats
    far: Floats
    states: Floats
    hidden: Floats
    scores: Floats


def apply(layer: Layer, inputs: Floats) -> Floats:
    outputs: Floats = inputs @ layer.weights
    outputs += layer.bias
    return outputs


def signals_of(layer: Layer, inputs: Floats) -> Floats:
    return _squash(inputs @ layer.weights, layer.bias)


def forward(layers: Layers, word_signals: NDArray[Any], word: Ints, bounds: Ints, positions: Ints) -> Pass:
    near = sweep(word_signals, word, bounds)
    signals = signals_of(layers.context, near)
    far = sweep(signals, np.arange(len(word), dtype=word.dtype), bounds)
    states = np.concatenate([near.take(positions, axis=0), far.take(positions, axis=0)], axis=1)
    hidden = rectify(apply(layers.hidden, states))
    return Pass(near, signals, far, states, hidden, apply(layers.output, hidden))


def softmax(scores: Floats) -> Floats:
    """Over three classes. SciPy's is slow to import, and slower on rows this short."""
    odds = np.exp(np.ascontiguousarray(scores.T).clip(-30, 30))
    chances: Floats = (odds / (odds[0] + odds[1] + odds[2])).T
    return chances


class Network:
    def __init__(self, prints: Ints, vectors: NDArray[Any], layers: Layers) -> None:
        """`vectors` are in ACTIVATION_STEPS: one for UNKNOWN, then one for each fingerprint."""
        self.prints, self.vectors, self.layers = prints, vectors, layers
        self._vocabulary = Vocabulary(prints)

    def rows(self, keys: Ints) -> Ints:
        return self._vocabulary.rows(keys) + 1

    def chances(self, masked: Masked, positions: Ints) -> Floats:
        """Of negative, neutral and positive, at each of some positions."""
        order = np.argsort(positions, kind="stable")
        positions = positions[order]
        word, bounds = self.rows(masked.keys).take(masked.word), masked.bounds
        cuts = np.unique(np.searchsorted(bounds, [*range(0, len(word), _BLOCK), len(word)]))
        scores = np.empty((len(positions), 3), np.float32)
        asked = np.searchsorted(positions, bounds[cuts]).tolist()
        for (first, last), (low, high) in zip(pairwise(cuts.tolist()), pairwise(asked), strict=True):
            if low < high:
                start, end = bounds[first], bounds[last]
                block = word[start:end], bounds[first : last + 1] - start, positions[low:high] - start
                scores[order[low:high]] = forward(self.layers, self._word_signals, *block).scores
        return softmax(scores)

    @cached_property
    def _word_signals(self) -> Ints:
        """A byte each, so that those of the common words stay in the cache."""
        signals = signals_of(self.layers.word, self.vectors / np.float32(ACTIVATION_STEPS))
        return np.rint(signals * _BYTE, out=signals).astype(np.int8)

    def to_arrays(self) -> Arrays:
        arrays: Arrays = {"fingerprint": self.prints, "vectors": np.rint(self.vectors).astype(np.int8)}
        for name, layer in self.layers._asdict().items():
            arrays |= layer.to_arrays(name)
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Network":
        layers = (Layer.from_arrays(arrays, name) for name in Layers._fields)
        return cls(arrays["fingerprint"], arrays["vectors"], Layers(*layers))


@kernel
def _squash(values: Floats, bias: Floats) -> Floats:
    """Add the bias and bring each value to between -1 and 1, in place."""
    for row in range(len(values)):
        for at in range(np.uint64(len(bias))):
            value = values[row, at] + bias[at]
            values[row, at] = value / np.sqrt(np.float32(1) + value * value)
    return values


@kernel
def sweep(signals: NDArray[Any], rows: Ints, bounds: Ints) -> Floats:
    """The states at each position: half from the sentence's start to it, and half from its end.

    A row of `signals` has the gates and then the values of one direction, and then those of the other.
    """
    width = np.uint64(signals.shape[1] // 4)
    steps, half = np.float32(ACTIVATION_STEPS), np.float32(0.5)
    unit = np.float32(1 / _BYTE if signals.itemsize == 1 else 1)
    states, state = np.empty((len(rows), signals.shape[1] // 2), np.float32), np.empty(width, np.float32)
    for sentence in range(len(bounds) - 1):
        start, end = bounds[sentence], bounds[sentence + 1]
        for way in range(2):
            state[:] = 0
            own = np.uint64(way) * width
            gates, values = own + own, own + own + width
            for step in range(end - start):
                position = np.uint64(end - 1 - step if way else start + step)
                row = np.uint64(rows[position])
                for at in range(width):
                    gate, value = np.float32(signals[row, gates + at]), np.float32(signals[row, values + at])
                    moved = state[at] + (half - half * unit * gate) * (unit * value - state[at])
                    state[at], states[position, own + at] = moved, np.rint(moved * steps) * (np.float32(1) / steps)
    return states
