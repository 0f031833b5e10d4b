"""The texts that the shipped model learns from and is measured on, with the names of their topics."""

from collections import defaultdict
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Article
from newsgraph.io.sources import find_sources
from newsgraph.training.common.datasets import HEADLINES, TUNING_FOLDS, WORLD_NEWS, DataFolder
from newsgraph.training.common.everyday_news import Split, read_articles, split_of
from newsgraph.training.common.gold import Gold
from newsgraph.training.common.labelled_articles import read_labelled
from newsgraph.training.common.split import checksum, is_held_out
from newsgraph.training.topics.examples import LABELS

NO_TOPIC = "none"
# The files in which texts were model-labelled. Those for training come beside the US news.
FILES: dict[Split, list[str]] = {
    "train": [
        f"labelled/ner/{WORLD_NEWS}",
        "labelled/ner/btc.train",
        "labelled/ner/wnut17.train",
        "labelled/sentiment/doc-tweeteval.val",
        "labelled/sentiment/persent.dev",
        "linking/gold/current-events-train",
        "linking/gold/sel-wikinews-train",
        "events/fintweets.train",
        "timeseries/dow.news.train",
    ],
    "choose": ["labelled/misc/keyphrases-kpcrowd.all", "labelled/ner/worldwide.dev"],
    "report": [
        "labelled/ner/worldwide.test",
        "labelled/topics/xtopic-en.test",
        "linking/gold/current-events-test",
        "linking/gold/sel-wikinews-test",
        "recommender/mind.articles",
    ],
}
# The topics under one of which the headlines of a section fall.
SECTIONS = {
    "ARTS|ARTS & CULTURE|CULTURE & ARTS": "arts and entertainment|culture",
    "MEDIA": "mass media",
    "ENTERTAINMENT": "arts and entertainment|television|celebrity",
    "COMEDY": "television|stand-up comedy|cinema|celebrity",
    "BUSINESS": "economy, business and finance|labour",
    "MONEY": "economy, business and finance|retirement",
    "COLLEGE|EDUCATION": "education",
    "CRIME": "crime, law and justice",
    "DIVORCE|PARENTING|PARENTS": "family",
    "QUEER VOICES": "LGBTQ",
    "GREEN|ENVIRONMENT": "environment|weather|disaster",
    "FOOD & DRINK|TASTE": "food and drink enthusiasm",
    "HOME & LIVING": "house and home",
    "TRAVEL": "travel and tourism",
    "HEALTHY LIVING|WELLNESS": "health|wellness",
    "POLITICS": "politics and government",
    "RELIGION": "religion",
    "SCIENCE": "science and technology",
    "TECH": "technology and engineering",
    "SPORTS": "sport",
    "STYLE|STYLE & BEAUTY": "fashion|celebrity",
    "WEDDINGS": "wedding|marriage",
    "WEIRD NEWS|GOOD NEWS": "human interest",
}
_LONG = 450  # characters of a text whose headline is an example of its own
_GENDERS = "", "women's", "", "men's", "", "women", "", "men"


class Example(NamedTuple):
    article: Article
    topics: list[str]  # ids or names, any one of which is right


def training_texts(data: DataFolder) -> tuple[list[Example], list[Example], list[Example], list[Example]]:
    """Model-labelled texts, the headlines of the long ones, texts that a model wrote, and HuffPost's headlines."""
    documents = [gold for gold in data.news if split_of(gold) == "train"]
    for file in FILES["train"]:
        documents += read_articles(data.folder / f"{file}.jsonl.gz")
    labels = _labels("train")
    found = {mark: gold for gold in documents if (mark := _mark(gold)) in labels}
    news = [Example(gold.article(), labels[_mark(gold)]) for gold in data.without_test_sentences(found.values())]
    if not news:
        raise BadInput("the data folder lacks the news in which topics were model-labelled")
    return (
        news,
        [headline_of(each) for each in news if len(each.article.text) > _LONG],
        _written(),
        _sections(data.folder),
    )


def held_out(folder: Path, split: Split) -> dict[str, list[Example]]:
    """By file."""
    labels = _labels(split)
    marked = {file: {_mark(gold): gold for gold in read_articles(folder / f"{file}.jsonl.gz")} for file in FILES[split]}
    return {
        file: [Example(gold.article(), labels[mark]) for mark, gold in documents.items() if mark in labels]
        for file, documents in marked.items()
    }


def headline_of(example: Example) -> Example:
    """The title, or else the first words."""
    text = example.article.title or example.article.text.partition("\n")[0][:200]
    return example._replace(article=Article(text, "-"))


def listed(file: str) -> dict[str, list[str]]:
    """The second column of a table of this package, by its first."""
    values = defaultdict(list)
    for line in Path(__file__).with_name(file).read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            key, value = line.split("\t")
            values[key].append(value)
    return values


def _labels(split: Split) -> dict[str, list[str]]:
    return {
        mark: [topic if topic == NO_TOPIC else f"medtop:{topic}" for topic in topics.split()]
        for mark, (topics,) in listed(f"news_topics.{split}.tsv").items()
    }


def _mark(gold: Gold) -> str:
    return f"{checksum(gold.text[:1000] or gold.title or ''):08x}"


def _written() -> list[Example]:
    """Every other text gains a word for a gender, whose embedding would else make any short text one on society."""
    texts = [(topic, text) for topic, own in listed("written_topics.tsv").items() for text in own]
    return [Example(Article(f"{text} {word}", "-"), [topic]) for (topic, text), word in zip(texts, cycle(_GENDERS))]


def _sections(folder: Path) -> list[Example]:
    topics = {section: names.split("|") for sections, names in SECTIONS.items() for section in sections.split("|")}
    return [
        Example(each.article, topics[each.labels[0]])
        for each in read_labelled(find_sources([folder / HEADLINES]), LABELS)
        if each.labels[0] in topics and not is_held_out(each.article.text, TUNING_FOLDS)
    ]
