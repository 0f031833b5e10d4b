"""Agglomerative clustering: join the two groups that are most alike, until no two are alike enough.

Long articles are compared by their mean similarity. Headlines share few words, and are compared by their centroids.
"""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Floats, Ints
from newsgraph.core.kernels import inlined, kernel, no_alloc

THRESHOLD = 0.18
_SHORT = 50  # tokens
_CHANCE = 0.28  # what two lone short stories need beyond the threshold, where they are two of many
_MANY = 20  # stories, among which they need half of that
_NEVER = -9.0


class Groups(NamedTuple):
    """A row for each."""

    size: Floats
    within: Floats  # the sum of the similarities between its stories, each with itself included
    length: Floats  # its stories' mean number of tokens


@kernel
def scores(between: Floats, rows: Groups, columns: Groups) -> Floats:
    """Of each group of one list with each of another, given the sums of their stories' similarities."""
    one, other, found = _terms(rows), _terms(columns), np.empty(between.shape, np.float32)
    for row in range(between.shape[0]):
        for column in range(between.shape[1]):
            found[row, column] = _score(between[row, column], one, row, other, column)
    return found


@kernel
def _terms(groups: Groups) -> Floats:
    terms = np.empty((len(groups.size), 3))
    for row in range(len(terms)):
        _set_terms(terms, groups, row)
    return terms


@no_alloc
def _set_terms(terms: Floats, groups: Groups, row: int) -> None:
    """What a group brings to a score: a scale, the part of its similarity that may be chance, and its share of that."""
    size, length, count = groups.size[row], groups.length[row], len(terms)
    shortness = _SHORT / (_SHORT + length)
    terms[row, 0] = groups.within[row] ** (-shortness / 2) * size ** (shortness - 1)
    terms[row, 1] = _CHANCE * min(1, _SHORT / max(length, 1)) ** 1.5 * count / (count + _MANY)
    terms[row, 2] = 1 / size**2


@inlined
def _score(between: float, one: Floats, row: int, other: Floats, column: int) -> float:
    chance = (one[row, 1] + other[column, 1]) / 2 * min(one[row, 2], other[column, 2])
    return float(between * one[row, 0] * other[column, 0] - chance)


@kernel
def labels_of(between: Floats, groups: Groups) -> Ints:
    """For each story, one of its group. It changes both arguments."""
    count, terms = len(between), _terms(groups)
    labels, partner, best = np.arange(count), np.zeros(count, np.int64), np.empty(count)
    for row in range(count):
        partner[row], best[row] = _partner(between, terms, labels, row)
    while best.max() >= THRESHOLD:
        kept = best.argmax()  # each group keeps its best partner, so a join costs one pass over the rest
        gone = partner[kept]
        best[gone] = _NEVER
        _join(between, groups, labels, int(kept), gone)
        _set_terms(terms, groups, int(kept))
        for row in range(count):
            if labels[row] != row:
                continue
            score = _score(between[kept, row], terms, int(kept), terms, row)
            if row == kept or (best[row] >= THRESHOLD and partner[row] in (kept, gone)):
                partner[row], best[row] = _partner(between, terms, labels, row)
            elif score > best[row]:
                partner[row], best[row] = kept, score
    return labels


@no_alloc
def _join(between: Floats, groups: Groups, labels: Ints, kept: int, gone: int) -> None:
    size, within, length = groups
    within[kept] += within[gone] + 2 * between[kept, gone]
    length[kept] = (length[kept] * size[kept] + length[gone] * size[gone]) / (size[kept] + size[gone])
    size[kept] += size[gone]
    for other in range(len(labels)):
        between[other, kept] = between[kept, other] = between[kept, other] + between[gone, other]
        labels[other] = kept if labels[other] == gone else labels[other]


@no_alloc
def _partner(between: Floats, terms: Floats, labels: Ints, row: int) -> tuple[int, float]:
    partner, best = row, _NEVER
    for other in range(len(labels)):
        score = _score(between[row, other], terms, row, terms, other)
        if score > best and other != row and labels[other] == other:
            partner, best = other, score
    return partner, best
