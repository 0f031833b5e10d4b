"""Train a `Forest` with LightGBM, the same each time."""

from newsgraph.core.arrays import Floats
from newsgraph.core.records import Json
from newsgraph.models.forest import Forest

_ALWAYS = {"use_missing": False, "deterministic": True, "force_col_wise": True, "num_threads": 1, "verbose": -1}


def train_forest(
    settings: Json, trees: int, features: Floats, labels: Floats, weight: Floats | None, start: Floats | None = None
) -> Forest:
    """`features` has a row for each case."""
    import lightgbm  # an optional extra

    cases = lightgbm.Dataset(features, labels, weight=weight, init_score=start)
    return Forest.from_lightgbm(lightgbm.train(settings | _ALWAYS, cases, trees).dump_model())
