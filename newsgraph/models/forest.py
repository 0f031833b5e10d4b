"""Score rows with LightGBM's trees, without LightGBM.

No row walks a tree. Each split is tested on a block of rows at once and strikes out the leaves that it rules out;
a row's leaf is the leftmost that remains (QuickScorer, Lucchese et al. 2015). That has no branches, so it vectorises.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from newsgraph.core.arrays import Floats, Ints
from newsgraph.core.kernels import kernel, no_alloc

MAX_LEAVES = 32
_BLOCK = 256
_ALL = np.uint32(2**MAX_LEAVES - 1)


class Forest(NamedTuple):
    """By tree, then by split or leaf."""

    feature: Ints
    threshold: Floats
    survivors: Ints  # a bit for each leaf that a value above the threshold leaves possible
    leaf: Floats

    @classmethod
    def from_lightgbm(cls, dump: dict[str, Any]) -> "Forest":
        """From `Booster.dump_model()` of a binary model with numeric features and no missing values."""
        trees = dump["tree_info"]
        shape = len(trees), max(tree["num_leaves"] for tree in trees)
        thresholds, leaves = np.zeros((2, *shape), np.float32)
        forest = cls(np.zeros(shape, np.int32), thresholds, np.full(shape, _ALL), leaves)

        def add(tree: int, node: dict[str, Any], first_leaf: int) -> int:
            if "leaf_value" in node:
                forest.leaf[tree, first_leaf] = node["leaf_value"]
                return first_leaf + 1
            middle = add(tree, node["left_child"], first_leaf)
            split = (tree, node["split_index"])
            threshold = np.float32(node["threshold"])
            if float(threshold) > node["threshold"]:
                threshold = np.nextafter(threshold, np.float32(-np.inf))
            forest.feature[split], forest.threshold[split] = node["split_feature"], threshold
            forest.survivors[split] = int(_ALL) ^ (2**middle - 2**first_leaf)
            return add(tree, node["right_child"], middle)

        for number, tree in enumerate(trees):
            add(number, tree["tree_structure"], 0)
        return forest


@kernel
def probabilities(forest: Forest, features: Floats) -> Floats:
    """`features` has a row for each feature and a column for each case."""
    count = features.shape[1]
    scores, possible = np.zeros(count, np.float32), np.empty(_BLOCK, np.uint32)
    for start in range(0, count, _BLOCK):
        end = min(start + _BLOCK, count)
        _add_trees(forest, features, start, possible[: end - start], scores[start:end])
    for case in range(count):
        scores[case] = 1 / (1 + np.exp(-scores[case]))
    return scores


@no_alloc
def _add_trees(forest: Forest, features: Floats, start: int, possible: Ints, scores: Floats) -> None:
    """Add every tree's leaf to the scores of the block of cases from `start`. `possible` is scratch space."""
    cases = np.uint64(len(possible))  # unsigned, or numba checks each index for a minus sign and nothing vectorises
    for tree in range(len(forest.leaf)):
        for case in range(cases):
            possible[case] = _ALL
        for split in range(forest.leaf.shape[1] - 1):
            values = features[forest.feature[tree, split], start:]
            threshold, survivors = forest.threshold[tree, split], forest.survivors[tree, split]
            for case in range(cases):
                possible[case] &= survivors if values[case] > threshold else _ALL
        leaves = forest.leaf[tree]
        for case in range(cases):
            scores[case] += leaves[trailing_zeros(possible[case])]
