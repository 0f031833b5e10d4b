"""Rebuild the shipped model of IPTC's Media Topics."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Floats, unit
from newsgraph.core.errors import BadInput
from newsgraph.core.records import Progress
from newsgraph.ingest.taxonomies import read_taxonomy
from newsgraph.io.sources import find_sources
from newsgraph.models import Arrays
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.topics.model import TopicModel
from newsgraph.stages.topics.stage import MODEL
from newsgraph.text.embeddings import Embeddings
from newsgraph.training.common.datasets import HEADLINES, TUNING_FOLDS, WORLD_NEWS, Build, DataFolder
from newsgraph.training.common.labelled_articles import read_labelled
from newsgraph.training.common.split import checksum, is_held_out
from newsgraph.training.topics.examples import LABELS, embed
from newsgraph.training.topics.fit import fit
from newsgraph.training.topics.zero_shot import zero_shot_model

TAXONOMY = "formats/taxonomies/iptc-mediatopic-cptall-en-GB.json.gz"
CREDIT = "Media Topics, (c) IPTC (https://iptc.org), CC BY 4.0. Retired topics and the definitions are left out."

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
_BUNDLES = 300  # of a section's headlines, which stand in for whole articles
_COPIES, _JITTER = 30, 0.035  # of each labelled article


class Examples(NamedTuple):
    vectors: Floats
    labels: list[list[int]]


def rebuild_topics(build: Build) -> dict[str, Arrays]:
    build.progress(Progress("Learning topics"))
    model = train_topic_model(*training_data(build.data, build.pipeline()))
    return {MODEL: model.arrays | {"credit": np.array(CREDIT)}}


def training_data(data: DataFolder, pipeline: Pipeline) -> tuple[TopicModel, Examples, Examples]:
    """The model that the taxonomy's words give, the headlines and the labelled articles."""
    embeddings = pipeline.models.read("meanings")
    known, keywords, labels = Embeddings(embeddings), _listed("media_topics.tsv"), _listed("news_topics.tsv")
    documents = [*data.news, *data.names(WORLD_NEWS), *data.links("sel-wikinews-train")]
    documents += data.links("current-events-train")
    labelled = {mark: gold for gold in documents if (mark := f"{checksum(gold.text[:1000]):08x}") in labels}
    if not labelled:
        raise BadInput("the data folder lacks the news in which topics were model-labelled")
    articles = embed(pipeline, known, [gold.article() for gold in labelled.values()])
    concepts = read_taxonomy(find_sources([data.folder / TAXONOMY]))
    concepts = [each._replace(keywords=keywords[each.name]) for each in concepts]
    model = zero_shot_model(concepts, embeddings, unit(articles.mean(0)))
    number = model.numbers()
    tops = [[number[f"medtop:{top}000000"] for top in labels[mark][0].split()] for mark in labelled]
    sections = {
        section: [number[topic.casefold()] for topic in topics.split("|")]
        for names, topics in SECTIONS.items()
        for section in names.split("|")
    }
    kept = read_labelled(find_sources([data.folder / HEADLINES]), LABELS)
    kept = [each for each in kept if each.labels[0] in sections and not is_held_out(each.article.text, TUNING_FOLDS)]
    headlines = embed(pipeline, known, [each.article for each in kept])
    return model, Examples(headlines, [sections[each.labels[0]] for each in kept]), Examples(articles, tops)


def train_topic_model(model: TopicModel, headlines: Examples, articles: Examples) -> TopicModel:
    random = np.random.default_rng(0)
    copies = np.tile(articles.vectors, (_COPIES, 1))
    jittered = Examples(copies + random.normal(0, _JITTER, copies.shape), articles.labels * _COPIES)
    vectors, labels = zip(headlines, jittered, *_bundles(headlines, random), strict=True)
    return fit(model, np.concatenate(vectors), [label for part in labels for label in part], steps=1000, stiffness=1e-5)


def _bundles(headlines: Examples, random: np.random.Generator) -> Iterator[Examples]:
    for label in sorted(set(map(tuple, headlines.labels))):
        own = headlines.vectors[[tuple(each) == label for each in headlines.labels]]
        sums = [random.choice(own, random.integers(2, 8)).sum(axis=0) for _ in range(_BUNDLES * len(own) // 800)]
        yield Examples(unit(np.array(sums)), [list(label)] * len(sums))


def _listed(file: str) -> dict[str, list[str]]:
    listed = defaultdict(list)
    for line in Path(__file__).with_name(file).read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            key, value = line.split("\t")
            listed[key].append(value)
    return listed
