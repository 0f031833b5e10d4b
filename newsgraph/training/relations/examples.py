"""Turn what a graph knows of some candidates into examples."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints, join, offsets, take
from newsgraph.core.records import TYPES
from newsgraph.linking.batch import LinkedBatch
from newsgraph.stages.extraction.candidates import Candidates
from newsgraph.stages.extraction.labels import label_of
from newsgraph.stages.extraction.pair_features import Features, features_of
from newsgraph.stages.extraction.units import units_of
from newsgraph.training.relations.fit import Bags, Examples

_FITTING = 0.006  # the share of a label's facts from which two types of name may have it


class Dataset(NamedTuple):
    examples: Examples
    held_out: Bools  # by pair
    fits: Bools

    def without_held_out(self) -> Examples:
        features, weights, bags = self.examples
        return Examples(features, weights * ~self.held_out[:, None], take(bags, ~self.held_out[bags.pair]))


class DatasetBuilder:
    """Collects examples a batch at a time."""

    def __init__(self, types: list[str]) -> None:
        self.types, self.labels, self.count = types, 2 * len(types), 0
        self._batches: list[tuple[Ints, Ints, Floats, Bools, Ints]] = []
        self._members: list[tuple[int, int, int, float]] = []
        self._bags: list[Bags] = []
        self._facts: dict[Hashable, int] = {}

    def may_state(self, pair: int, type: str, forwards: bool, fact: Hashable, leak: float) -> None:
        """Of a pair of the batch that is added next."""
        self._members.append(
            (pair, label_of(self.types, type, forwards), self._facts.setdefault(fact, len(self._facts)), leak)
        )

    def add(self, batch: LinkedBatch, candidates: Candidates, weights: Floats, held_out: Bools) -> None:
        """Pairs with no weight are left out."""
        known = np.flatnonzero(weights.any(axis=1))
        candidates = candidates.keeping(known)
        units = units_of(batch, candidates)
        bounds, rows = features_of(units, candidates)
        types = candidates.ends.type[np.column_stack([candidates.left, candidates.right])]
        self._batches.append((np.diff(bounds), rows.copy(), weights[known], held_out[known], types))
        if members := [member for member in self._members if weights[member[:2]]]:
            bags = Bags(*map(np.array, zip(*members, strict=True)))
            self._bags.append(bags._replace(pair=self.count + np.searchsorted(known, bags.pair)))
        self.count, self._members = self.count + len(known), []

    def build(self) -> Dataset:
        sizes, rows, weights, held_out, types = map(np.concatenate, zip(*self._batches, strict=True))
        bags = join(self._bags)
        counts = np.zeros((weights.shape[1], len(TYPES), len(TYPES)))
        np.add.at(counts, (bags.label, *types[bags.pair].T), 1 / np.bincount(bags.fact)[bags.fact])
        return Dataset(Examples(Features(offsets(sizes), rows), weights, bags), held_out, fitting_types(counts))


def fitting_types(counts: Floats) -> Bools:
    """From how many facts there are by label and by the types of their two ends."""
    return np.asarray(counts > _FITTING * counts.sum(axis=(1, 2), keepdims=True))
