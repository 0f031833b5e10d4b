import numpy as np

from newsgraph.models.layers import ACTIVATION_STEPS, Layer
from newsgraph.models.sparse import WIDTH, apply_sparse


def on_grid(values):
    return np.rint(values * ACTIVATION_STEPS) / ACTIVATION_STEPS


def test_passing_over_zeros_changes_no_sum():
    random = np.random.default_rng(0)
    inputs = on_grid(random.normal(size=(50, WIDTH)).astype(np.float32).clip(0))
    inputs[0], inputs[-1] = 0, 1
    layer = Layer(*(on_grid(random.normal(size=size).astype(np.float32)) for size in ((3 * WIDTH, WIDTH), WIDTH)))
    for count in (0, 300):
        picks = random.integers(len(inputs), size=(count, 3))
        assert np.array_equal(apply_sparse(layer, inputs, picks), layer(inputs, picks))
