"""How alike two stories are, the groups that follow within a block, and which groups continue earlier ones."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from newsgraph.core.arrays import Floats, offsets
from newsgraph.graph.store.database import Store
from newsgraph.queries.clusters.linkage import THRESHOLD, WHOLE, Groups, labels_of, scores
from newsgraph.queries.features import IN_NAME, Features

_CHARACTERS = 1500  # of a text
_FEW = 100  # stories
_MEANING, _EVENTS, _ENTITIES = 0.2, 0.1, 0.05
_STEP, _PER_DAY = 0.1, 0.12  # what a group needs beyond the threshold to continue another, and for each day between


class Grouped(NamedTuple):
    features: Features
    members: list[list[int]]
    within: list[list[float]]  # as in `Groups`
    times: list[float]  # of each story, in days


def features_of(store: Store, articles: Sequence[int]) -> Features:
    """A few stories may all be of one firm, whose name then tells nothing. Among many, its rarity shows."""
    return Features(store, articles, _CHARACTERS, IN_NAME * (len(articles) + 0.1 * _FEW) / (len(articles) + _FEW))


def group(features: Features) -> tuple[list[list[int]], list[list[float]]]:
    """The `members` of each group, the most typical first, and their `within`."""
    alike, members = similarities(features, features), dict[int, list[int]]()
    ones = np.ones(features.count)
    groups = Groups(ones, np.stack([ones, features.entities.filled]), features.lengths.astype(float))
    for story, label in enumerate(labels_of(alike.copy(), groups).tolist()):
        members.setdefault(label, []).append(story)
    ranked = [_typical_first(own, alike[WHOLE]) if own[2:] else own for own in members.values()]
    return ranked, groups.within[:, list(members)].tolist()


def _typical_first(stories: list[int], alike: Floats) -> list[int]:
    return [stories[at] for at in np.argsort(-alike[np.ix_(stories, stories)].sum(axis=1), kind="stable")]


def continued(later: Grouped, earlier: Sequence[Grouped]) -> dict[int, tuple[int, int]]:
    """For each group that continues another: the position of that one's block, and its number."""
    (membership, own, times), found = _described(later), {}
    best = np.full(len(times), THRESHOLD + _STEP)
    for at, other in enumerate(earlier):
        their_membership, theirs, their_times = _described(other)
        between = [membership @ each @ their_membership.T for each in similarities(later.features, other.features)]
        fit = scores(np.array(between, order="C"), own, theirs) - _PER_DAY * (times[:, None] - their_times)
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
    """As wholes and by their entities, each from 0 to 1, with a row for each of the first."""
    # Whole numbers add up exactly, so that no library's order of adding decides a tie.
    meaning = np.maximum(np.rint(one.meaning * 1024) @ np.rint(other.meaning * 1024).T, 0) / 1024**2
    entities = one.entities.cosines(other.entities)
    products = _combined(one.words.cosines(other.words), meaning, one.events.cosines(other.events), entities)
    return np.stack([products / _length(one)[:, None] / _length(other), entities])


def _combined(words: Floats, meaning: Floats, events: Floats, entities: Floats) -> Floats:
    """The same entities double the worth of saying the same, and count for little by themselves."""
    said = (1 - _MEANING) * words + _MEANING * meaning + _EVENTS * events
    combined: Floats = said * (1 + entities) / 2 + _ENTITIES * entities
    return combined


def _length(features: Features) -> Floats:
    """As if each had words, so that two which have only a name are not alike for that."""
    whole = np.ones(features.count, np.float32)
    return np.sqrt(_combined(whole, whole, features.events.filled, features.entities.filled))
