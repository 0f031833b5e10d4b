from itertools import product

import numpy as np

from newsgraph.ner import crf
from newsgraph.training.ner.clusters import brown_clusters


def test_forward_backward_agrees_with_trying_every_tagging():
    random = np.random.default_rng(0)
    scores = random.normal(size=(3, crf.TAGS)).astype(np.float32)
    steps = (random.random((crf.TAGS, crf.TAGS)) * crf.LEGAL).astype(np.float32)
    wanted, wanted_steps = np.zeros_like(scores), np.zeros_like(steps)
    for tags in product(range(crf.TAGS), repeat=3):
        path = ([crf.OUTSIDE, *tags], [*tags, crf.OUTSIDE])
        weight = np.exp(scores[range(3), tags].sum()) * steps[path].prod()
        wanted[range(3), tags] += weight
        np.add.at(wanted_steps, path, weight)
    total, counted = wanted[0].sum(), np.zeros_like(steps)
    # Twice over, as two runs that must not touch.
    belief = crf.posteriors(np.vstack([scores, scores]), np.array([True, False, False] * 2), steps, counted)
    np.testing.assert_allclose(belief, np.vstack([wanted, wanted]) / total, atol=1e-4)
    np.testing.assert_allclose(counted, 2 * wanted_steps / total, atol=1e-4)


def test_words_that_stand_in_the_same_contexts_share_a_brown_cluster():
    random = np.random.default_rng(0)
    words = np.tile([0, 300, 600, 900], 100_000) + random.integers(300, size=400_000)
    clusters, kinds = brown_clusters(words, 1200) >> 4, np.arange(1200) // 300
    alike = sum(np.bincount(kinds[clusters == cluster]).max() for cluster in set(clusters))
    assert alike > 0.95 * 1200
