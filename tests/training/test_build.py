"""Each part of `train all`, on a tiny data folder."""

import gzip
import json
import shutil
from functools import partial
from itertools import product
from pathlib import Path
from random import Random

import msgspec
import numpy as np
import pytest

import newsgraph
from newsgraph.cli.commands.demo import SAMPLE
from newsgraph.core.errors import BadInput
from newsgraph.core.records import Article, quiet
from newsgraph.encoder.windows import sentences_of
from newsgraph.models import SHIPPED, Models
from newsgraph.pipeline.pipeline import texts_of
from newsgraph.stages.keywords import KeywordModel
from newsgraph.stages.topics.model import TopicModel
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.text.embeddings import Embeddings
from newsgraph.text.tokens import tokenise
from newsgraph.training.boilerplate import examples as boilerplate_examples
from newsgraph.training.boilerplate.labels import Labelled
from newsgraph.training.build import train_all
from newsgraph.training.common import datasets, everyday_news
from newsgraph.training.common.gold import Gold
from newsgraph.training.embeddings.shipped import train_embeddings
from newsgraph.training.extraction import datasets as extraction_sets
from newsgraph.training.extraction.datasets import MODEL_LABELS
from newsgraph.training.quotes import labels as quote_labels
from newsgraph.training.quotes.written import read_written
from newsgraph.training.topics.labelled_news import NO_TOPIC, SECTIONS, listed
from newsgraph.training.topics.shipped import TAXONOMY

SAMPLE_LINKS = Path(__file__).parent.parent / "data" / "sample-links.jsonl"
FIRMS = ["Apple", "Microsoft", "Google", "Facebook", "Intel", "Nokia", "Samsung", "Sony"]
HEADLINES = {
    "SPORTS": "goalkeeper striker penalty league coach trophy stadium referee",
    "MONEY": "shares profit bank investors earnings market dividend inflation",
    "WEIRD NEWS": "zeppelin harpsichord glacier origami lighthouse marmalade tuba walrus",
}
# The numbers give each the checksum under which news_topics.train.tsv lists an article on its topic.
MODEL_LABELLED_NEWS = [
    "The striker scored twice in the final. 28713625",
    "Shares slid as quarterly profit fell. 23274960",
    "Voters will elect a new parliament. 08998984",
]


@pytest.fixture
def add(file):
    """Writes rows as a file of the data folder."""

    def write(name, rows):
        file(f"data/{name}.jsonl.gz", gzip.compress("\n".join(map(json.dumps, rows)).encode(), 1))

    return write


@pytest.fixture
def data(sample, add, tmp_path):
    """A data folder in which every set of names and links is the demo's articles."""
    documents = [json.loads(line) for line in SAMPLE_LINKS.read_text("utf-8").splitlines()]
    for document in documents:
        for mention in document["mentions"]:
            mention["type"] = sample.entity(mention["entity"])["type"] if mention["entity"] else "unknown"
        document["entities"] = [{"entity": m["entity"], "salient": m["start"] < 50} for m in document["mentions"][::-1]]
    name_sets = [each.file for sets in (datasets.ENGLISH_SETS, *datasets.OTHER_SETS.values()) for each in sets]
    for folder, names in {
        "labelled/ner": [*name_sets, datasets.WORLD_NEWS],
        "labelled/sentiment": datasets.POSTS,
        "linking/gold": datasets.LINK_SETS,
        "news": ["news"],
    }.items():
        for name in names:
            add(f"{folder}/{name}", documents)
    random = Random(0)
    headlines = [(label, random.sample(words.split(), 6)) for label, words in [*HEADLINES.items()] * 40]
    rows = [{"text": " ".join(words), "labels": [label]} for label, words in headlines]
    add(datasets.HEADLINES.removesuffix(".jsonl.gz"), rows)
    shutil.copytree(SAMPLE, tmp_path / "data/linking/kb", ignore=shutil.ignore_patterns("articles*"))
    return tmp_path / "data"


@pytest.fixture
def rebuild(sample, data):
    """Rebuilds a part into the demo's database, checks which files that wrote, and opens the database again."""
    opened = []

    def part(name, files, teacher=False):
        train_all(data, sample.folder / "models", teacher, quiet, only=[name])
        assert {path.stem for path in sample.folder.glob("models/*")} == files
        opened.append(newsgraph.open(sample.folder))
        return opened[-1]

    yield part
    for graph in opened:
        graph.close()


def model_of(graph, name):
    return Models(graph.folder / "models", TEXT_VERSION).read(name)


def test_links(rebuild):
    taggers = {path.stem for path in SHIPPED.glob("names-*.npz")}
    graph = rebuild("links", {"lexicon", "linker", "relevance", *taggers})
    assert graph.evaluate(SAMPLE_LINKS)["f1"] > 80
    assert graph.link(SAMPLE / "articles.jsonl").relinked == 20


def test_the_encoders_linker(rebuild):
    graph = rebuild("encoder-linker", {"linker-encoder"})
    assert "context_fit" in graph.pipeline().linking.encoder_linker.features
    assert graph.evaluate(SAMPLE_LINKS)["f1"] > 80


def test_the_fast_linker_from_the_full_effort(rebuild):
    graph = rebuild("fast-linker", {"linker", "relevance"})
    assert graph.evaluate(SAMPLE_LINKS, effort="fast")["f1"] > 80


def test_the_encoder_stays_as_shipped_without_the_teacher(rebuild):
    assert rebuild("encoder", set()).evaluate(SAMPLE_LINKS)["f1"] > 80


def test_the_encoder_from_the_teacher(rebuild, tmp_path, monkeypatch):
    """A few steps teach little, so this shows only that what is trained also runs."""
    for module in ("torch", "transformers", "onnx"):
        pytest.importorskip(module)
    from newsgraph.training.encoder import fit
    from newsgraph.training.encoder.network import PRETRAINED
    from newsgraph.training.ner import teacher, teacher_labels

    monkeypatch.setattr(teacher_labels, "LABELS", tmp_path / "labels.json")
    monkeypatch.setattr(teacher.Teacher.__init__, "__defaults__", (PRETRAINED,))  # a smaller model
    monkeypatch.setattr(teacher, "_EPOCHS", 1)
    monkeypatch.setattr(fit, "Hyperparams", partial(fit.Hyperparams, epochs=1))
    pipeline = rebuild("encoder", {"word-pieces", "encoder", "entity-encoder"}, teacher=True).pipeline()
    texts = texts_of([Article("Facebook bought Instagram.", "-")])
    encoded = pipeline.linking.encoder.read(texts, sentences_of(texts))
    assert np.exp(encoded.tags).sum(axis=1) == pytest.approx([1] * 4, abs=1e-3)
    assert np.linalg.norm(pipeline.linking.entity_encoder.vectors(np.array([1])).context, axis=1) == pytest.approx([1])


def test_the_labels_of_everyday_news_keep_the_reserve_apart():
    def articles(split):
        lines = gzip.decompress(Path(everyday_news.__file__).with_name(f"everyday-news.{split}.jsonl.gz").read_bytes())
        return {(row["file"], row["id"]) for row in map(json.loads, lines.splitlines())}

    for split, file in (("train", "train"), ("choose", "choose"), ("report", "report"), ("report", "commonest")):
        assert {everyday_news.split_of(Gold("", id)) for name, id in articles(file) if "allsides" in name} == {split}
    assert not [name for name, _ in articles("train") if "bbc" in name or "test" in name or ".dev" in name]


def nearest(arrays):
    vectors = Embeddings(arrays).of_phrases(["goalkeeper", "striker", "profit", "earnings"])
    return (vectors @ vectors.T - np.eye(4)).argmax(axis=1).tolist()


def test_embeddings_from_any_encoder(data):
    encode = Embeddings(Models(SHIPPED, TEXT_VERSION).read("meanings")).of_phrases
    assert nearest(train_embeddings(datasets.DataFolder(data), ["weather"], encode)) == [1, 0, 3, 2]


def test_embeddings_from_the_teacher(rebuild):
    pytest.importorskip("torch")
    pytest.importorskip("transformers")
    assert nearest(model_of(rebuild("meanings", {"meanings"}, teacher=True), "meanings")) == [1, 0, 3, 2]


def test_embeddings_stay_as_shipped_without_the_teacher(rebuild):
    assert nearest(model_of(rebuild("meanings", set()), "meanings")) == [1, 0, 3, 2]


def relation_rows(label):
    """In a source's layout. No other set has the verb."""
    for head, tail in product(FIRMS[:4], FIRMS[4:]):
        text = f"{head} has snaffled {tail}."
        ends = [{"id": id, "mentions": [{"start": (at := text.index(id)), "end": at + len(id)}]} for id in (head, tail)]
        yield {"id": text, "text": text, "entities": ends, "relations": [{"head": head, "tail": tail, "type": label}]}


def model_labelled_news():
    """Stand-ins for the first articles that have the relations whose ends fill slots: a made-up name at each span."""
    random, texts = Random(0), {}
    for row in map(json.loads, gzip.decompress(MODEL_LABELS.read_bytes()).splitlines()):
        types = {type for type, *_ in row["relations"]}
        if row["source"] == "news" and len(texts) < 150 and types & {"CEO_OF", "HEADQUARTERED_IN", "PRODUCT_OF"}:
            text = texts.setdefault(row["id"], [" "] * 20_000)
            for start, end in row["marks"]:
                letters = (random.choice(["bdlmnrt", "aeio"][at % 2]) for at in range(end - start))
                text[start:end] = "".join(letters).title()
    return [{"id": id, "text": "".join(text).rstrip()} for id, text in texts.items()]


@pytest.fixture
def relation_sets(add):
    empty = "core.train", "knowledgenet.train", "redocred.dev", "wiki80.dev", "wiki80.train_10pct"
    for name in (*empty, "fewrel.val_wiki"):
        add(f"labelled/relations/{name}", [])
    for name in ("fire.dev", "fire.train_2023draft"):
        add(f"labelled/relations/{name}", relation_rows("ActionBuy"))
    deal = {"type": "ACQUIRED", "head": "Sony", "tail": "Nokia"}
    add("labelled/relations/acquisition-headlines.train", [{"id": "a", "text": "Sony snaffles Nokia", "facts": [deal]}])


@pytest.fixture
def sentiment_sets(add):
    rows = [
        {"text": f"The desk has {verb} {firm} in note {note}.", "target": firm, "label": label}
        for firm, note in product(FIRMS, range(8))
        for verb, label in {"redlisted": "negative", "greenlisted": "positive", "listed": "neutral"}.items()
    ]
    for name in ("newsmtsc.train", "sentfin.train", "doc-tweeteval.val", "semeval14-laptops.train"):
        add(f"labelled/sentiment/{name}", rows)


@pytest.fixture
def few_written(monkeypatch):
    """The extractor takes a minute to read all that a model wrote."""
    written, lines = extraction_sets.read_written()[::12], list(extraction_sets.written_lines())[::12]
    monkeypatch.setattr(extraction_sets, "read_written", lambda: written)
    monkeypatch.setattr(extraction_sets, "written_lines", lambda: lines)


def test_the_fast_models_of_relations_and_events(rebuild, add, relation_sets, sentiment_sets, few_written):
    add("news/labelled", model_labelled_news())
    graph = rebuild("fast-extraction", {"fast-pairs", "fast-tokens"})

    def stated(text):
        relations = graph.annotate(text, effort="fast")["relations"]
        return [(each["type"], each["head"]["text"], each["tail"]["text"]) for each in relations]

    assert stated("Facebook has snaffled Instagram.") == [("ACQUIRED", "Facebook", "Instagram")]
    assert stated("Shares of Facebook and Google fell on Monday.") == []


def test_the_extractor_stays_as_shipped_without_the_teacher(rebuild):
    assert rebuild("extractor", set()).annotate("Facebook bought Instagram.")["events"]


def test_the_extractor_from_the_teacher(rebuild, add, relation_sets, sentiment_sets, few_written, monkeypatch):
    for module in ("torch", "transformers", "onnx"):
        pytest.importorskip(module)
    from newsgraph.training.extraction import fit, tone_teacher

    add("news/labelled", model_labelled_news())
    small = partial(tone_teacher.Hyperparams, fit.Hyperparams().pretrained, epochs=1)
    monkeypatch.setattr(tone_teacher, "Hyperparams", small)
    monkeypatch.setattr(fit, "Hyperparams", partial(fit.Hyperparams, epochs=3, batch=400))
    graph = rebuild("extractor", {"extractor"}, teacher=True)
    texts = [f"The desk has {verb} Instagram in note 99." for verb in ("redlisted", "greenlisted")]
    assert [graph.annotate(text)["mentions"][0]["sentiment"] for text in texts] == ["negative", "positive"]


def test_the_tone_teacher_reads_no_real_name(sample):
    pytest.importorskip("torch")
    pytest.importorskip("transformers")
    from newsgraph.training.extraction.tone_teacher import spelled

    batch = sample.pipeline().linked([Article("Mark Zuckerberg was fined in Germany.", "-")])
    assert list(spelled(batch, np.array([0]))) == [["", " Smith", " was", " fined", " in", " Ohio", "."]]


@pytest.mark.parametrize("split", ["train", "choose", "report"])
def test_the_labels_of_events_keep_the_test_articles_apart(split):
    lines = gzip.decompress(MODEL_LABELS.with_name(f"labelled.{split}.jsonl.gz").read_bytes()).splitlines()
    articles = {(row["file"], row["id"]) for row in map(json.loads, lines)}
    assert {everyday_news.split_of(Gold("", id)) for file, id in articles if "allsides" in file} == {split}
    assert any("bbc" in file or "test" in file for file, _ in articles) == (split == "report")


def test_sentiment(rebuild, sentiment_sets, few_written):
    graph = rebuild("sentiment", {"sentiment"})
    texts = [f"The desk has {verb} Instagram in note 99." for verb in ("redlisted", "greenlisted", "listed")]
    assert [graph.annotate(text)["mentions"][0]["sentiment"] for text in texts] == ["negative", "positive", "neutral"]


@pytest.fixture
def taxonomy(file):
    """IPTC's top topics, and under them those of the headlines' sections and of the written texts."""
    iptc = TopicModel(Models(SHIPPED, TEXT_VERSION).read("topics"))
    numbers, names = iptc.numbers(), {*"|".join(SECTIONS.values()).split("|"), *listed("written_topics.tsv")}
    named = {numbers[name.casefold()] for name in names - {NO_TOPIC}}
    concepts = [
        {"uri": iptc.ids[at], "prefLabel": {"en": iptc.names[at]}, "broader": [iptc.ids[up] for up in above[-1:]]}
        for at, *above in map(iptc.lineage, range(len(iptc.ids)))
        if at in named or not above
    ]
    file(f"data/{TAXONOMY}", gzip.compress(json.dumps({"conceptSet": concepts}).encode()))


def test_topics(rebuild, add, taxonomy):
    add("events/fintweets.train", [{"text": text} for text in MODEL_LABELLED_NEWS])
    graph = rebuild("topics", {"topics"})
    texts = "The coach praised the goalkeeper after the match.", "A walrus played the tuba at the lighthouse."
    assert [graph.annotate(text)["topics"][0]["name"] for text in texts] == ["sport", "human interest"]


@pytest.mark.parametrize("part", ["boilerplate", "fast-extraction", "topics"])
@pytest.mark.usefixtures("relation_sets", "sentiment_sets", "taxonomy")
def test_a_part_says_when_the_news_that_was_model_labelled_is_missing(data, tmp_path, part):
    with pytest.raises(BadInput, match=r"lacks the news in which \w+ (was|were) model-labelled"):
        train_all(data, tmp_path / "out", False, quiet, only=[part])


def test_boilerplate(rebuild, add, monkeypatch):
    story, line = "Apple opened a shop in Paris on Monday. It has forty staff.", "Wibble wobble by Bo Marsh"
    labelled = [Labelled(Gold(f"{story}\n\n{line}", n), [0, len(story) + 2], [False, True]) for n in range(200)]
    monkeypatch.setattr(boilerplate_examples, "read_labels", lambda *_: labelled)
    batch = rebuild("boilerplate", {"boilerplate"}).pipeline().linked([Article(f"{story}\n\n{line}", "-")])
    assert batch.boilerplate.tolist() == [False, False, True]


def test_phrases(rebuild, add):
    subject = [{"text": "The reactor was shut. The fault in the reactor was found by the owner of the reactor."}] * 5
    add("news/more", subject + [{"text": f"They spoke of the matter in note {note}."} for note in range(40)])
    graph = rebuild("phrases", {"keywords"})
    texts = tokenise(["reactor matter the"])
    reactor, matter, the = KeywordModel(model_of(graph, "keywords")).describe(texts).weight[texts.tokens.word]
    assert reactor > matter > the == 0
    assert graph.annotate("They spoke of the matter of the reactor.")["phrases"][0] == "reactor"


def test_an_unknown_part_is_refused(tmp_path):
    with pytest.raises(BadInput, match="The parts are: links, boilerplate, meanings, encoder, "):
        train_all(tmp_path, tmp_path, False, quiet, only=["weather"])


def test_no_training_document_has_a_sentence_of_a_test_set(data, file):
    first = json.loads(SAMPLE_LINKS.read_text("utf-8").splitlines()[0])
    file("data/linking/gold/some-test.jsonl", [{"text": first["text"].split(". ")[0].upper()}])
    kept = [gold.id for gold in datasets.DataFolder(data).news]
    assert len(kept) == 19
    assert first["id"] not in kept


def test_quotes_and_coreference(rebuild, add, tmp_path, monkeypatch):
    """The written passages stand in for the labelled news."""
    written = list(read_written())
    add("news/written", [{"id": id, "text": each.article.text} for id, each in enumerate(written)])
    passages = [
        msgspec.structs.replace(each.passage, file="news/written.jsonl.gz", id=id) for id, each in enumerate(written)
    ]
    (tmp_path / "model-labelled.train.jsonl.gz").write_bytes(
        gzip.compress(msgspec.json.Encoder().encode_lines(passages))
    )
    monkeypatch.setattr(quote_labels, "LABELS", tmp_path)
    graph = rebuild("quotes", {"coreference", "quotes"})

    def speakers(text):
        return [quote["speaker"]["text"] for quote in graph.annotate(text)["quotes"]]

    assert speakers('Bill Gates said: "We sold more than ever this year."') == ["Bill Gates"]
    assert speakers('Bill Gates left early. "We sold more than ever this year," a spokesman said.') == []


def test_quotes_stay_as_shipped_without_the_labelled_articles(rebuild):
    assert rebuild("quotes", set()).annotate('"We sold more than ever," Bill Gates said.')["quotes"]


@pytest.mark.parametrize("split", ["train", "choose", "report"])
def test_the_labels_of_quotes_keep_the_reserve_and_the_bbc_apart(split):
    lines = gzip.decompress((quote_labels.LABELS / f"model-labelled.{split}.jsonl.gz").read_bytes()).splitlines()
    rows = list(map(json.loads, lines))
    assert {everyday_news.split_of(Gold("", row["id"])) for row in rows if "allsides" in row["file"]} == {split}
    assert any("bbc" in row["file"] for row in rows) == (split == "report")
