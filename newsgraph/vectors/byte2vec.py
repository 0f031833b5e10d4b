"""A vector for any word from its bytes: convolution, max-pooling, two highway layers and a projection."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Floats, Ints, offsets
from newsgraph.core.kernels import kernel
from newsgraph.models import Arrays

BYTES = 256
SPAN = 4  # bytes that a filter sees
_MARGIN = b"\xff" * (SPAN - 1)  # marks both ends of a word: no UTF-8 text has this byte
_BLOCK = 1024  # words


class Spellings(NamedTuple):
    """The bytes of some words, each between margins."""

    codes: Ints
    bounds: Ints

    @classmethod
    def of(cls, words: Sequence[str]) -> "Spellings":
        spelled = [_MARGIN + word.encode(errors="replace") + _MARGIN for word in words]
        return cls(np.frombuffer(bytearray().join(spelled), np.uint8), offsets(list(map(len, spelled))))


class HighwayPass(NamedTuple):
    """What a highway layer read and worked out."""

    carried: Floats
    changed: Floats
    gate: Floats  # how much of the changed value replaces the carried one


class Pass(NamedTuple):
    spellings: Spellings
    peaks: Ints  # where in the codes each filter responded most to each word
    crossings: list[HighwayPass]
    features: Floats
    vectors: Floats


class Byte2Vec(NamedTuple):
    filters: Floats  # by position in the span, byte and filter
    highways: Floats  # by layer, then for the change and for the gate a square matrix
    highway_biases: Floats
    projection: Floats
    bias: Floats

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Byte2Vec":
        return cls(*(arrays[name] for name in cls._fields))

    def __call__(self, words: Sequence[str]) -> Floats:
        return np.concatenate([self.forward(words[at : at + _BLOCK]).vectors for at in range(0, len(words), _BLOCK)])

    def forward(self, words: Sequence[str]) -> Pass:
        spellings = Spellings.of(words)
        features, peaks = _pooled(self.filters, spellings)
        crossings = []
        for weights, biases in zip(self.highways, self.highway_biases, strict=True):
            change, opening = features @ weights + biases
            crossing = HighwayPass(features, np.maximum(change, 0), (1 + np.tanh(opening / 2)) / 2)
            features = features + crossing.gate * (crossing.changed - features)
            crossings.append(crossing)
        return Pass(spellings, peaks, crossings, features, features @ self.projection + self.bias)


@kernel
def _pooled(filters: Floats, spellings: Spellings) -> tuple[Floats, Ints]:
    """Each filter's strongest response to each word, and where. Over one-hot bytes, to convolve is to add rows."""
    count, width = len(spellings.bounds) - 1, filters.shape[2]
    strongest, peaks = np.full((count, width), -np.inf, np.float32), np.zeros((count, width), np.int32)
    responses = np.empty(width, np.float32)
    for word in range(count):
        best, peak = strongest[word], peaks[word]
        for start in range(spellings.bounds[word], spellings.bounds[word + 1] - SPAN + 1):
            responses[:] = 0
            for position in range(SPAN):
                row = filters[position, spellings.codes[start + position]]
                for at in range(width):
                    responses[at] += row[at]
            for at in range(width):
                peak[at] = np.int32(start) if responses[at] > best[at] else peak[at]
                best[at] = max(best[at], responses[at])
    return strongest, peaks
