"""Turn what is known of some candidates into examples, whether it comes from labels or from a graph."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints, join, offsets, take
from newsgraph.core.records import TYPES
from newsgraph.graph.store.triples import SYMMETRIC
from newsgraph.linking.batch import LinkedBatch
from newsgraph.stages.relations.candidates import Candidates
from newsgraph.stages.relations.features import Features, features_of
from newsgraph.stages.relations.lstm import Passages, passages_of
from newsgraph.stages.relations.masking import units_of
from newsgraph.stages.relations.model import PAST
from newsgraph.training.relations.fit import Bags, Examples

_FITTING = 0.006  # the share of a label's facts from which two types of name may have it


class Dataset(NamedTuple):
    examples: Examples
    held_out: Bools  # by pair
    fits: Bools
    passages: Passages

    def without_held_out(self) -> Examples:
        features, weights, bags = self.examples
        return Examples(features, weights * ~self.held_out[:, None], take(bags, ~self.held_out[bags.pair]))


class DatasetBuilder:
    """Collects examples a batch at a time."""

    def __init__(self, types: list[str]) -> None:
        self.types, self.labels, self.count = types, 2 * len(types) + 2, 0
        self._batches: list[tuple[Ints, Ints, Floats, Bools, Ints]] = []
        self._members: list[tuple[int, int, int, float]] = []
        self._bags: list[Bags] = []
        self._passages: list[Passages] = []
        self._facts: dict[Hashable, int] = {}

    def label(self, type: str, forwards: bool) -> int:
        return 2 * self.types.index(type) + (not forwards and type not in SYMMETRIC)

    def may_state(self, pair: int, label: int, fact: Hashable, leak: float) -> None:
        """Of a pair of the batch that is added next."""
        self._members.append((pair, label, self._facts.setdefault(fact, len(self._facts)), leak))

    def add(self, batch: LinkedBatch, candidates: Candidates, weights: Floats, held_out: Bools) -> None:
        """Pairs with no weight are left out."""
        known = np.flatnonzero(weights.any(axis=1))
        candidates = candidates.keeping(known)
        units = units_of(batch, candidates)
        bounds, rows = features_of(units, candidates)
        self._passages.append(passages_of(units, candidates))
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
        fits = counts > _FITTING * counts.sum(axis=(1, 2), keepdims=True)
        fits[PAST:] = False
        return Dataset(Examples(Features(offsets(sizes), rows), weights, bags), held_out, fits, join(self._passages))
