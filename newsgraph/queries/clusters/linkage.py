"""Agglomerative clustering: join the two groups that are most alike, until no two are alike enough.

Long articles are compared by their mean similarity. Headlines share few words, and are compared by their centroids.
Similarities come in pairs, on the first axis: of the stories as wholes, and of their entities.
"""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Floats, Ints
from newsgraph.core.kernels import inlined, kernel, no_alloc

THRESHOLD = 0.16
WHOLE, ENTITIES = 0, 1
_SHORT = 50  # tokens
_CHANCE = 0.3  # what two lone short stories need beyond the threshold, where they are two of many
_MANY = 20  # stories, among which they need half of that
_SAME_ENTITIES = 0.6  # the cosine below which two groups are about different ones, such as two firms' results
_AS_ALIKE, _OF_GAP = 0.73, 10
_NEVER = -9.0
# What a group brings to a score.
_SCALE, _BY_CHANCE, _PART, _LONG, _COHESION, _ENTITY_SCALE, _FOCUS = range(7)


class Groups(NamedTuple):
    """Each has one place on the last axis."""

    size: Floats
    within: Floats  # the sums of the similarities between its stories, each with itself included
    length: Floats  # its stories' mean number of tokens


@kernel
def scores(between: Floats, rows: Groups, columns: Groups) -> Floats:
    """Of each group of one list with each of another, given the sums of their stories' similarities."""
    one, other, found = _terms(rows), _terms(columns), np.empty(between.shape[1:], np.float32)
    for row in range(len(one)):
        for column in range(len(other)):
            found[row, column] = _score(between, one, row, other, column)
    return found


@kernel
def labels_of(between: Floats, groups: Groups) -> Ints:
    """For each story, one of its group. It changes both arguments."""
    count, terms = len(groups.size), _terms(groups)
    labels, partner, best = np.arange(count), np.zeros(count, np.int64), np.empty(count)
    for row in range(count):
        partner[row], best[row] = _partner(between, terms, labels, row)
    while best.max() >= THRESHOLD:
        kept = int(best.argmax())  # each group keeps its best partner, so a join costs one pass over the rest
        gone = partner[kept]
        best[gone] = _NEVER
        _join(between, groups, labels, kept, gone)
        _set_terms(terms, groups, kept)
        for row in range(count):
            if labels[row] != row:
                continue
            score = _score(between, terms, kept, terms, row)
            if row == kept or (best[row] >= THRESHOLD and partner[row] in (kept, gone)):
                partner[row], best[row] = _partner(between, terms, labels, row)
            elif score > best[row]:
                partner[row], best[row] = kept, score
    return labels


@kernel
def _terms(groups: Groups) -> Floats:
    terms = np.empty((len(groups.size), _FOCUS + 1))
    for row in range(len(terms)):
        _set_terms(terms, groups, row)
    return terms


@no_alloc
def _set_terms(terms: Floats, groups: Groups, row: int) -> None:
    size, length, count = groups.size[row], groups.length[row], len(terms)
    shortness = _SHORT / (_SHORT + length)
    terms[row, _SCALE] = groups.within[WHOLE, row] ** (-shortness / 2) * size ** (shortness - 1)
    terms[row, _BY_CHANCE] = _CHANCE * min(1, _SHORT / max(length, 1)) ** 1.5 * count / (count + _MANY)
    terms[row, _PART], terms[row, _LONG] = 1 / size, 1 - shortness
    terms[row, _COHESION] = (max(groups.within[WHOLE, row] - size, 0) / max(size * (size - 1), 1)) ** 0.5
    terms[row, _ENTITY_SCALE] = max(groups.within[ENTITIES, row], 0.5) ** -0.5
    terms[row, _FOCUS] = max(groups.within[ENTITIES, row] - size, 0) / size**2  # how far its stories name the same


@inlined
def _score(between: Floats, one: Floats, row: int, other: Floats, column: int) -> float:
    alike = between[WHOLE, row, column] * one[row, _SCALE] * other[column, _SCALE]
    entities = between[ENTITIES, row, column] * one[row, _ENTITY_SCALE] * other[column, _ENTITY_SCALE]
    conflict = 2 * min(one[row, _FOCUS], other[column, _FOCUS]) * max(1 - entities / _SAME_ENTITIES, 0)
    parts = one[row, _PART], other[column, _PART]
    chance = (one[row, _BY_CHANCE] + other[column, _BY_CHANCE]) / 2 * min(parts) ** 2
    # Long reports of one happening are nearly as like another group's as they are like each other.
    gap = _AS_ALIKE * one[row, _COHESION] * other[column, _COHESION] - between[WHOLE, row, column] * parts[0] * parts[1]
    gap_weight = _OF_GAP * min(one[row, _LONG], other[column, _LONG]) ** 2 * (1 - max(parts))
    return float(alike * (1 - conflict) - chance - gap_weight * max(gap, 0))


@no_alloc
def _join(between: Floats, groups: Groups, labels: Ints, kept: int, gone: int) -> None:
    size, within, length = groups
    length[kept] = (length[kept] * size[kept] + length[gone] * size[gone]) / (size[kept] + size[gone])
    size[kept] += size[gone]
    for kind in range(len(between)):
        within[kind, kept] += within[kind, gone] + 2 * between[kind, kept, gone]
        for other in range(len(labels)):
            between[kind, kept, other] += between[kind, gone, other]
            between[kind, other, kept] = between[kind, kept, other]
    for story in range(len(labels)):
        labels[story] = kept if labels[story] == gone else labels[story]


@no_alloc
def _partner(between: Floats, terms: Floats, labels: Ints, row: int) -> tuple[int, float]:
    partner, best = row, _NEVER
    for other in range(len(labels)):
        score = _score(between, terms, row, terms, other)
        if score > best and other != row and labels[other] == other:
            partner, best = other, score
    return partner, best
