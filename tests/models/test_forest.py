import lightgbm
import numpy as np

from newsgraph.models.forest import Forest, probabilities


def test_the_kernel_gives_lightgbms_own_probabilities():
    random = np.random.default_rng(0)
    features = np.column_stack([random.normal(size=(3000, 4)), random.integers(-1, 3, 3000)]).astype(np.float32)
    labels = features[:, 0] * features[:, 1] + features[:, 4] + random.normal(size=3000) > 1
    settings = {"objective": "binary", "num_leaves": 32, "use_missing": False, "verbose": -1, "num_threads": 1}
    booster = lightgbm.train(settings, lightgbm.Dataset(features, labels), 30)
    ours = probabilities(Forest.from_lightgbm(booster.dump_model()), features.T.copy())
    np.testing.assert_allclose(ours, booster.predict(features), atol=1e-5)
