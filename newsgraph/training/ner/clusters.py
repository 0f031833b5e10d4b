"""Brown clusters: words grouped so that each class predicts the next as well as possible.

The tree grows from the top. Each class is split in two, then words move among its near relatives while that raises
the mutual information of adjacent classes (the exchange algorithm), which takes seconds where merging takes hours.
"""

import numpy as np

from newsgraph.core.arrays import Ints, group_offsets
from newsgraph.core.kernels import inlined, kernel
from newsgraph.text.lexicon import CLUSTER_DEPTH

_RELATIVES = 32  # classes that a word may move among
_ROUNDS = 4  # at each depth

Neighbours = tuple[Ints, Ints, Ints]  # each word's first row, and for each row a word beside it and how often


def brown_clusters(words: Ints, count: int) -> Ints:
    """Given running text as word numbers, each word's path in the tree: a bit for each level, the top one highest."""
    pairs, times = np.unique(words[:-1].astype(np.int64) * count + words[1:], return_counts=True)
    left, right = np.divmod(pairs, count)
    apart = left != right
    left, right, times = left[apart], right[apart], times[apart]
    by_right = np.argsort(right, kind="stable")
    after = group_offsets(left, count), right, times
    before = group_offsets(right, count), left[by_right], times[by_right]
    uses = np.bincount(words, minlength=count)
    order = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
    random, path = np.random.default_rng(0), np.zeros(count, np.int64)
    for depth in range(1, CLUSTER_DEPTH + 1):
        path, classes = 2 * path + random.integers(2, size=count), 2**depth
        adjacent = np.bincount(path[left] * classes + path[right], times, classes**2).astype(np.int64)
        sizes = np.bincount(path, uses, classes).astype(np.int64)
        for _ in range(_ROUNDS):
            _exchange(order, path, uses, after, before, adjacent.reshape(classes, classes), sizes)
    return path


_SMALL = 2**16
_N_LOG_N = np.arange(_SMALL) * np.log(np.maximum(np.arange(_SMALL), 1))


@inlined
def _gain(count: int, more: int) -> float:
    """By how much n log n grows when n grows from `count` by `more`."""
    if count + more < _SMALL:
        return float(_N_LOG_N[count + more] - _N_LOG_N[count])
    return float((count + more) * np.log(count + more) - count * np.log(max(count, 1)))


@kernel
def _by_class(word: int, neighbours: Neighbours, path: Ints, classes: int) -> tuple[Ints, Ints]:
    """The classes that stand beside a word on one side, and how often each class does."""
    bounds, other, times = neighbours
    counts = np.zeros(classes, np.int64)
    for at in range(bounds[word], bounds[word + 1]):
        counts[path[other[at]]] += times[at]
    return np.flatnonzero(counts), counts


@kernel
def _exchange(
    order: Ints, path: Ints, uses: Ints, after: Neighbours, before: Neighbours, adjacent: Ints, sizes: Ints
) -> None:
    """Move each word to its best class, and keep `adjacent` and `sizes`, the counts of pairs and classes, in step."""
    for word in order:
        following, to = _by_class(word, after, path, len(sizes))
        preceding, from_ = _by_class(word, before, path, len(sizes))
        for sign in (-1, 1):  # out of its class, then into the best
            if sign > 0:
                best, first = -np.inf, path[word] - path[word] % _RELATIVES
                for class_ in range(first, min(first + _RELATIVES, len(sizes))):
                    gain = -2 * _gain(sizes[class_], uses[word])
                    for other in following:
                        gain += _gain(adjacent[class_, other], to[other])
                    for other in preceding:
                        gain += _gain(adjacent[other, class_] + to[other] * (other == class_), from_[other])
                    if gain > best:
                        best, path[word] = gain, class_
            sizes[path[word]] += sign * uses[word]
            for other in following:
                adjacent[path[word], other] += sign * to[other]
            for other in preceding:
                adjacent[other, path[word]] += sign * from_[other]
