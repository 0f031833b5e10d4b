import random

import pytest

import newsgraph
from newsgraph.io.sources import Source
from newsgraph.training.ner.conll import read_conll


def prescriptions(count, type):
    """A domain that the shipped tagger knows nothing of: its names are made up, and in small letters."""
    chooser = random.Random(0)
    for _ in range(count):
        drug = "".join(chooser.choices(["zo", "lam", "pri", "vex", "tu", "ka"], k=3)) + "mab"
        before = chooser.choice(["the nurse gave", "we stopped", "she takes"]).split()
        yield "".join(f"{word} O\n" for word in before) + f"{drug} B-{type}\ndaily O\n. O\n"


def test_a_tagger_that_wins_is_adopted_and_one_that_does_not_is_dropped(graph, file):
    labels = file("drugs.conll", "\n".join(prescriptions(400, "product")))
    report = graph.train_names(labels)
    assert (report.model, report.adopted, report.after) == ("names-en", True, 100)
    assert [(m["text"], m["type"]) for m in graph.annotate("she takes kakalomab daily.")["mentions"]] == [
        ("kakalomab", "product")
    ]
    adopted = (graph.folder / "models" / "names-en.npz").read_bytes()
    assert not graph.train_names(labels).adopted
    assert (graph.folder / "models" / "names-en.npz").read_bytes() == adopted


def test_too_few_labels_are_refused(graph, file):
    with pytest.raises(newsgraph.NewsgraphError, match="at least 100"):
        graph.train_names(file("few.conll", "\n".join(prescriptions(5, "product"))))


@pytest.mark.parametrize(
    "labels",
    [
        "Ann B-PER\nLee I-PER\nBob B-PER\n, O\nRome B-LOC\n",
        "\ufeff-DOCSTART- O\r\n\r\nAnn\tB-PER\r\nLee\tE-PER\r\nBob\tS-PER\r\n,\tO\r\nRome\tS-LOC\r\n",
        "Ann NNP B-NP I-PER\nLee NNP I-NP I-PER\nBob NNP B-NP B-PER\n, , O O\nRome NNP B-NP I-LOC\n",
        "# text = x\n1\tAnn\tB-PER\tO\n2\tLee\tI-PER\tO\n3\tBob\tB-PER\tO\n4\t,\tO\tO\n5\tRome\tB-LOC\tO\n",
    ],
)
def test_conll_dialects_read_alike(file, labels):
    (gold,) = read_conll(Source(file("names.conll", labels)))
    found = [(gold.text[mention.start : mention.end], mention.type) for mention in gold.mentions]
    assert (gold.text, found) == ("Ann Lee Bob, Rome", [("Ann Lee", "PER"), ("Bob", "PER"), ("Rome", "LOC")])


def test_a_conll_line_without_a_tag_is_named(file):
    with pytest.raises(newsgraph.NewsgraphError, match="line 2"):
        read_conll(Source(file("names.conll", "Ann B-PER\nLee\n")))
