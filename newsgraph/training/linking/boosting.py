"""Go on training a forest whose own data is not at hand."""

import numpy as np

from newsgraph.core.arrays import Floats, join
from newsgraph.models.forest import MAX_LEAVES, Forest, probabilities

_TREES = 30
# Small and cautious: people give hundreds of answers, where the forest had a hundred thousand.
_SETTINGS = {
    "objective": "cross_entropy",
    "learning_rate": 0.15,
    "num_leaves": 4,
    "min_data_in_leaf": 8,
    "min_sum_hessian_in_leaf": 0.1,
    "lambda_l2": 2.0,
    "feature_pre_filter": False,
    "use_missing": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}


def boosted(forest: Forest, features: Floats, chances: Floats, weight: Floats) -> Forest:
    """With more trees, which move its scores towards `chances`. `features` has a row for each case."""
    import lightgbm

    scores = probabilities(forest, np.ascontiguousarray(features.T)).clip(1e-6, 1 - 1e-6)
    cases = lightgbm.Dataset(features, chances, weight=weight, init_score=np.log(scores / (1 - scores)))
    added = Forest.from_lightgbm(lightgbm.train(_SETTINGS, cases, _TREES).dump_model())
    width = max(forest.leaf.shape[1], added.leaf.shape[1])
    return join([_widened(forest, width), _widened(added, width)])


def _widened(forest: Forest, width: int) -> Forest:
    """With splits that rule out no leaf."""
    room, idle = ((0, 0), (0, width - forest.leaf.shape[1])), (0, 0, 2**MAX_LEAVES - 1, 0)
    return Forest(*(np.pad(part, room, constant_values=value) for part, value in zip(forest, idle, strict=True)))
