import os
import subprocess
import sys

import numpy as np
import pytest

from newsgraph.core.kernels import CACHE
from newsgraph.core.records import Article
from newsgraph.encoder.windows import WINDOW, sentences_of, windows
from newsgraph.linking.sentence_selection import _ALLOWANCE, sentences_to_read
from newsgraph.pipeline.pipeline import texts_of

PLAIN = "The meeting went on for hours and nothing at all was decided in the end. "


def chosen(graph, article, effort):
    pipeline, texts = graph.pipeline(), texts_of([article])
    inputs, linker = pipeline.linking.read(texts, pipeline.lexicon.describe(texts), "en", np.array([True]), "fast")
    sentences, joined = sentences_to_read(inputs, linker, effort, np.array([True])), "\n".join(article.fields)
    return [
        joined[texts.tokens.start[first] : texts.tokens.end[last - 1]]
        for first, last, _ in zip(*sentences, strict=True)
    ]


def test_a_window_holds_one_article_and_fits_the_encoder():
    texts = texts_of([Article("One short sentence.", "a"), Article("word " * 300, "b"), Article(PLAIN * 20, "c")])
    every = list(windows(sentences_of(texts)))
    assert np.concatenate(every).tolist() == list(range(len(texts.tokens.word)))
    assert (len(every[0]), max(map(len, every))) == (4, WINDOW)


def test_normal_reads_the_title_and_the_doubts_of_a_long_article_and_full_reads_all(sample):
    doubtful = "They flew to Paris to see Jordan."
    article = Article(f"{PLAIN * 60}{doubtful} {PLAIN * 60}", "a", "Talks drag on")
    assert chosen(sample, article, "normal") == ["Talks drag on", doubtful]
    assert len(chosen(sample, article, "full")) == 122


def test_normal_reads_all_of_a_short_article_and_no_more_than_its_share_of_a_long_one(sample, monkeypatch):
    monkeypatch.setitem(
        _ALLOWANCE, "normal", _ALLOWANCE["normal"]._replace(least_worth=0)
    )  # any doubt is worth reading
    assert len(chosen(sample, Article(PLAIN * 5, "a"), "normal")) == 5
    text = " ".join(f"Then Zor{'ab' * (number % 7)}{number} met Paris Jordan in May." for number in range(500))
    assert 40 < len(chosen(sample, Article(text, "a"), "normal")) <= 100


@pytest.mark.parametrize("text", ["\u200d \u0301", "x" * 50_000, "語" * 3000 + " London", "Paris " + "!?" * 4000])
def test_any_text_can_be_encoded(sample, text):
    assert sample.annotate({"text": text, "language": "en"}, effort="full")["language"] == "en"


def test_another_language_is_read_the_same_at_every_effort(sample):
    text = "Die Firma Microsoft hat ihren Sitz in der Nähe von Seattle, sagte Angela Merkel."
    assert sample.annotate(text, effort="full") == sample.annotate(text, effort="fast")


def test_the_encoder_needs_no_torch_and_leaves_no_telemetry(sample, tmp_path):
    """ONNX Runtime keeps a device id and a queue of events in the user's cache, unless it is told not to."""
    program = """import sys, newsgraph
newsgraph.open("newsgraph-data").annotate("Facebook bought Instagram.")
print("onnxruntime" in sys.modules, "torch" in sys.modules)"""
    (home := tmp_path / "home").mkdir()
    inherited = {name: value for name, value in os.environ.items() if name not in ("ORT_DISABLE_TELEMETRY", "CI")}
    environment = inherited | {"HOME": str(home), "XDG_CACHE_HOME": str(home), "NEWSGRAPH_CACHE": str(CACHE.parent)}
    assert subprocess.check_output([sys.executable, "-c", program], env=environment).split() == [b"True", b"False"]
    assert list(home.rglob("*")) == []
