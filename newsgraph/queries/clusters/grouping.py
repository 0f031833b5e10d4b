"""How alike two stories are, the groups that follow within a block, and which groups continue earlier ones."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from newsgraph.core.arrays import Floats, offsets
from newsgraph.queries.clusters.linkage import THRESHOLD, Groups, labels_of, scores
from newsgraph.queries.features import Features

_MEANING, _EVENTS, _ENTITIES = 0.2, 0.1, 0.05
_STEP, _PER_DAY = 0.08, 0.12  # what a group needs beyond the threshold to continue another, and for each day between


class Grouped(NamedTuple):
    features: Features
    members: list[list[int]]
    within: list[float]  # as in `Groups`
    times: list[float]  # of each story, in days


def group(features: Features) -> tuple[list[list[int]], list[float]]:
    """The `members` of each group, the most typical first, and its `within`."""
    alike, members = similarities(features, features), dict[int, list[int]]()
    np.fill_diagonal(alike, 1)
    alone = Groups(np.ones(features.count), np.ones(features.count), features.lengths.astype(float))
    for story, label in enumerate(labels_of(alike.copy(), alone).tolist()):
        members.setdefault(label, []).append(story)
    totals = [alike[np.ix_(own, own)].sum(axis=1).tolist() if own[1:] else [1.0] for own in members.values()]
    ranked = (
        sorted(zip(total, own, strict=True), key=lambda it: -it[0])
        for total, own in zip(totals, members.values(), strict=True)
    )
    return [[story for _, story in own] for own in ranked], list(map(sum, totals))


def continued(later: Grouped, earlier: Sequence[Grouped]) -> dict[int, tuple[int, int]]:
    """For each group that continues another: the position of that one's block, and its number."""
    (membership, own, times), found = _described(later), {}
    best = np.full(len(times), THRESHOLD + _STEP)
    for at, other in enumerate(earlier):
        their_membership, theirs, their_times = _described(other)
        between = membership @ similarities(later.features, other.features) @ their_membership.T
        fit = scores(np.ascontiguousarray(between), own, theirs) - _PER_DAY * (times[:, None] - their_times)
        for number in np.flatnonzero(fit.max(axis=1) > best).tolist():
            found[number], best[number] = (at, int(fit[number].argmax())), fit[number].max()
    return found


def _described(block: Grouped) -> tuple[csr_array, Groups, Floats]:
    """Which stories each group has, as a matrix, what the linkage needs of it, and its mean time."""
    stories, sizes = np.concatenate(block.members), np.array(list(map(len, block.members)))
    membership = csr_array((np.ones(len(stories), np.float32), stories, offsets(sizes)))
    groups = Groups(sizes.astype(float), np.array(block.within), membership @ block.features.lengths / sizes)
    return membership, groups, membership @ np.array(block.times) / sizes


def similarities(one: Features, other: Features) -> Floats:
    """From 0 to 1, with a row for each of the first."""
    # Whole numbers add up exactly, so that no library's order of adding decides a tie.
    meaning = np.maximum(np.rint(one.meaning * 1024) @ np.rint(other.meaning * 1024).T, 0) / 1024**2
    products = _combined(
        one.words.cosines(other.words), meaning, one.events.cosines(other.events), one.entities.cosines(other.entities)
    )
    return products / _length(one)[:, None] / _length(other)


def _combined(words: Floats, meaning: Floats, events: Floats, entities: Floats) -> Floats:
    """The same entities double the worth of saying the same, and count for little by themselves."""
    said = (1 - _MEANING) * words + _MEANING * meaning + _EVENTS * events
    combined: Floats = said * (1 + entities) / 2 + _ENTITIES * entities
    return combined


def _length(features: Features) -> Floats:
    """As if each had words, so that two which have only a name are not alike for that."""
    whole = np.ones(features.count, np.float32)
    return np.sqrt(_combined(whole, whole, features.events.filled, features.entities.filled))
