"""Skip-gram with negative sampling: a word's vector must tell the words around it from words drawn at random."""

from collections.abc import Iterator
from typing import NamedTuple

import numba
import numpy as np

from newsgraph.core.arrays import Floats, Ints, mix
from newsgraph.core.kernels import inlined, kernel
from newsgraph.core.prefetch import prefetch
from newsgraph.vectors.corpus import BREAK, Corpus

_NEGATIVES = 5  # for each true pair
_NOISE_BITS = 20
_CACHE_LINE = 16  # numbers
_COMMON = 1e-4  # the share of the text above which a word is thinned out
_MIN_COMMON = 100  # occurrences: a short text has none to spare


class Pairs(NamedTuple):
    word: Ints
    context: Ints  # a word near it


class Contexts(NamedTuple):
    """What word vectors are scored against."""

    vectors: Floats
    noise: Ints  # words, each about as often as it should be drawn for a false pair

    @classmethod
    def untrained(cls, counts: Ints, dimensions: int) -> "Contexts":
        shares = np.cumsum(counts**0.75)
        noise = np.searchsorted(shares, np.linspace(0, shares[-1], 2**_NOISE_BITS, endpoint=False))
        return cls(np.zeros((len(counts), dimensions), np.float32), noise.astype(np.int32))


def pairs_of(corpus: Corpus, window: int, random: np.random.Generator) -> Iterator[tuple[Pairs, float]]:
    """One pass over the corpus, and after each part the share of it that is done."""
    total, done = int(corpus.counts.sum()), 0
    chance = np.append(np.sqrt(max(_COMMON * total, _MIN_COMMON) / corpus.counts), 1)  # the last is BREAK's
    for words in corpus.chunks(random):
        done += int(np.count_nonzero(words != BREAK))
        words = words[random.random(len(words)) < chance[words]]
        yield Pairs(*_pairs(words, random.integers(1, window + 1, len(words)))), done / total


@kernel
def _pairs(words: Ints, reach: Ints) -> tuple[Ints, Ints]:
    """Each word with those within its `reach` on both sides, in the same sentence."""
    word, context, count = np.empty(2 * reach.sum(), np.int32), np.empty(2 * reach.sum(), np.int32), 0
    for at in range(len(words)):
        for side in (-1, 1):
            for distance in range(1, reach[at] + 1):
                near = at + side * distance
                if not 0 <= near < len(words) or words[at] == BREAK or words[near] == BREAK:
                    break
                word[count], context[count] = words[at], words[near]
                count += 1
    return word[:count], context[:count]


@kernel
def learn_pairs(vectors: Floats, contexts: Contexts, pairs: Pairs, rate: float, seed: int) -> None:
    """Word2vec: move the vectors of both sides after each pair."""
    pull = np.zeros(vectors.shape[1], np.float32)
    for pair in range(len(pairs.word)):
        vector = vectors[pairs.word[pair]]
        following = min(pair + 1, len(pairs.word) - 1)
        _prefetch_contexts(contexts, pairs.context[following], mix(seed, following))
        _contrast(vector, contexts, pairs.context[pair], pull, rate, mix(seed, pair))
        _add(vector, pull, rate)
        pull[:] = 0


@kernel
def vector_errors(vectors: Floats, contexts: Contexts, near: Ints, rate: float, seed: int) -> Floats:
    """The gradient for vectors that a network made, each with a row of words `near` it. The contexts move at once."""
    pulls = np.zeros_like(vectors)
    for row in range(len(vectors)):
        for context in near[row]:
            seed = mix(seed, row)
            _prefetch_contexts(contexts, context, mix(seed, row))
            _contrast(vectors[row], contexts, context, pulls[row], rate, seed)
    return pulls / np.float32(-near.shape[1])


@inlined
def _drawn(contexts: Contexts, context: int, seed: int, draw: int) -> int:
    """The true context, and then false ones."""
    return int(contexts.noise[mix(seed, draw) & (2**_NOISE_BITS - 1)] if draw else context)


@inlined
def _prefetch_contexts(contexts: Contexts, context: int, seed: int) -> None:
    """To wait for the contexts' vectors takes longer than all that is done with them."""
    for draw in range(1 + _NEGATIVES):
        vector = contexts.vectors[_drawn(contexts, context, seed, draw)]
        for at in range(0, len(vector), _CACHE_LINE):
            prefetch(vector, at)


@inlined
def _contrast(vector: Floats, contexts: Contexts, context: int, pull: Floats, rate: float, seed: int) -> None:
    """One true pair and some false ones: move their contexts, and add to `pull` where the vector should go."""
    for draw in range(1 + _NEGATIVES):
        other = _drawn(contexts, context, seed, draw)
        if draw == 0 or other != context:
            against = contexts.vectors[other]
            surprise = np.float32(draw == 0) - np.float32(1) / (np.float32(1) + np.exp(-_dot(vector, against)))
            _add(pull, against, surprise)
            _add(against, vector, surprise * rate)


@inlined
def _add(vector: Floats, other: Floats, times: float) -> None:
    """Add a multiple of `other`, in place."""
    for at in range(len(vector)):
        vector[at] += np.float32(times) * other[at]


# Not a `kernel`, whose sums keep their order: this one must be free to use vector instructions.
@numba.njit(fastmath=True, forceinline=True, _nrt=False)  # type: ignore[untyped-decorator]
def _dot(first: Floats, second: Floats) -> np.float32:
    total = np.float32(0)
    for at in range(len(first)):
        total += first[at] * second[at]
    return total
