import io

import numpy as np
import pytest

from newsgraph.training.vectors.byte2vec import gradients, untrained
from newsgraph.training.vectors.skipgram import pairs_of
from newsgraph.vectors.byte2vec import Byte2Vec
from newsgraph.vectors.corpus import Corpus

WORDS = ["a", "news", "größer", "新闻"]


@pytest.mark.parametrize("name", Byte2Vec._fields)
def test_a_gradient_is_the_slope_of_the_forward_pass(name):
    random = np.random.default_rng(0)
    network, errors = untrained(16, 4, random), random.normal(size=(len(WORDS), 4)).astype(np.float32)
    gradient = getattr(gradients(network, network.forward(WORDS), errors), name)
    step = np.float32(1e-3) * gradient / np.linalg.norm(gradient)
    up, down = (network._replace(**{name: getattr(network, name) + way})(WORDS) for way in (step, -step))
    assert ((up - down) * errors).sum() / 2 == pytest.approx((gradient * step).sum(), rel=0.02)


def test_pairs_stay_within_a_sentence_and_pass_over_signs_numbers_and_rare_words():
    batches = [[f"Left{at}, 12 once{at}x{turn} right{at}. Alone{at}!" for at in range(1000)] for turn in range(3)]
    corpus = Corpus(batches, io.BytesIO(), min_count=2)
    ((pairs, done),) = pairs_of(corpus, 3, np.random.default_rng(0))
    named = {(corpus.vocabulary[word], corpus.vocabulary[context]) for word, context in zip(*pairs, strict=True)}
    assert named == {(f"left{at}", f"right{at}")[::way] for at in range(1000) for way in (1, -1)}
    assert done == 1
