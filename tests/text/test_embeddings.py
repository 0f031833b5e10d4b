"""The shipped word embeddings, and how they are distilled."""

import numpy as np
import pytest

from newsgraph.core.arrays import unit
from newsgraph.models import SHIPPED, Models
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.text.embeddings import NO_EMBEDDING, Embeddings
from newsgraph.text.tokens import tokenise
from newsgraph.training.embeddings.distil import distil, vocabulary


@pytest.fixture(scope="module")
def embeddings():
    return Embeddings(Models(SHIPPED, TEXT_VERSION).read("meanings"))


def test_like_phrases_are_close(embeddings):
    phrases = ["the striker scored a goal", "a football match", "the bank raised interest rates", "inflation"]
    vectors = embeddings.of_phrases(phrases)
    assert vectors.shape[1] == 128
    assert (vectors @ vectors.T - np.eye(4)).argmax(axis=1).tolist() == [1, 0, 3, 2]


def test_case_is_ignored_and_an_unknown_word_means_nothing(embeddings):
    texts = tokenise(["Glacier GLACIER the qzxvk ."])
    rows = embeddings.rows(texts.words.key)[texts.tokens.word]
    assert rows[0] == rows[1] != NO_EMBEDDING == rows[3] == rows[4]
    assert embeddings.weights[rows[0]] > 5 * embeddings.weights[rows[2]]
    assert not embeddings.of_phrases(["qzxvk", ""]).any()


def test_passages_teach_a_word_its_usual_sense():
    random = np.random.default_rng(0)
    senses = dict(zip(["apple", "fruit", "phone", "sky"], random.normal(size=(4, 200)).astype(np.float32), strict=True))
    senses["apple"] = senses["fruit"]

    def encode(texts):
        return np.array([senses.get(text, senses["sky" if "sky" in text else "phone"]) for text in texts])

    passages = ["apple apple", "phone phone", "sky sky", "sky sky"] * 50
    words, shares = vocabulary(passages, ["fruit"])
    apple, fruit, phone = Embeddings(distil(words, shares, passages, encode)).of_phrases(["apple", "fruit", "phone"])
    assert unit(apple) @ phone > 0.9 > apple @ fruit
