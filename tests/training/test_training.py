import gzip
import json
import random
import shutil
from pathlib import Path

import pytest

import newsgraph
from newsgraph.cli.commands.demo import SAMPLE
from newsgraph.core.records import quiet
from newsgraph.io.sources import Source
from newsgraph.models import SHIPPED
from newsgraph.training.build import train_all
from newsgraph.training.common import datasets
from newsgraph.training.ner.conll import read_conll

SAMPLE_LINKS = Path(__file__).parent.parent / "data" / "sample-links.jsonl"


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
    assert (report.language, report.adopted, report.after) == ("en", True, 100)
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


@pytest.fixture
def data(sample, file, tmp_path):
    """A data folder in which every set is the demo's articles."""
    documents = [json.loads(line) for line in SAMPLE_LINKS.read_text("utf-8").splitlines()]
    for document in documents:
        for mention in document["mentions"]:
            mention["type"] = sample.entity(mention["entity"])["type"] if mention["entity"] else "unknown"
        document["entities"] = [{"entity": m["entity"], "salient": m["start"] < 50} for m in document["mentions"][::-1]]
    packed = gzip.compress("\n".join(map(json.dumps, documents)).encode())
    name_sets = [each.file for sets in (datasets.ENGLISH_SETS, *datasets.OTHER_SETS.values()) for each in sets]
    for folder, names in {
        "labelled/ner": [*name_sets, datasets.WORLD_NEWS],
        "labelled/sentiment": datasets.POSTS,
        "linking/gold": datasets.LINK_SETS,
        "news": ["news"],
    }.items():
        for name in names:
            file(f"data/{folder}/{name}.jsonl.gz", packed)
    shutil.copytree(SAMPLE, tmp_path / "data/linking/kb", ignore=shutil.ignore_patterns("articles*"))
    return tmp_path / "data"


def test_train_rebuilds_the_linking_models_and_the_database_uses_them(sample, data):
    train_all(data, sample.folder / "models", False, quiet, only=["links"])
    taggers = {path.stem for path in SHIPPED.glob("names-*.npz")}
    rebuilt = {path.stem for path in (sample.folder / "models").iterdir()}
    assert rebuilt == {"lexicon", "headlines", "linker", "relevance", *taggers}
    with newsgraph.open(sample.folder) as reopened:
        assert reopened.evaluate(SAMPLE_LINKS)["f1"] > 80
        assert reopened.link(SAMPLE / "articles.jsonl").relinked == 20


def test_no_training_document_has_a_sentence_of_a_test_set(data, file):
    first = json.loads(SAMPLE_LINKS.read_text("utf-8").splitlines()[0])
    file("data/linking/gold/some-test.jsonl", [{"text": first["text"].split(". ")[0].upper()}])
    kept = [gold.id for gold in datasets.Corpus(data).news]
    assert len(kept) == 19
    assert first["id"] not in kept
