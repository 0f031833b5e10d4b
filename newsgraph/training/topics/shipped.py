"""Rebuild the shipped model of IPTC's Media Topics, and the word meanings under it, from a data folder."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

from newsgraph.core.arrays import Floats, unit
from newsgraph.core.records import OnProgress, Progress
from newsgraph.ingest.taxonomies import read_taxonomy
from newsgraph.io.sources import find_sources
from newsgraph.models import Arrays, write_model
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.topics.model import TopicModel
from newsgraph.stages.topics.stage import MODEL
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.text.embeddings import Embeddings
from newsgraph.training.common.datasets import WORLD_NEWS, Corpus
from newsgraph.training.common.labelled_articles import read_labelled
from newsgraph.training.embeddings.shipped import HEADLINES, is_held_out
from newsgraph.training.topics.finetune import LABELS, gists_of
from newsgraph.training.topics.fit import fit
from newsgraph.training.topics.zero_shot import describe

TAXONOMY = "formats/taxonomies/iptc-mediatopic-cptall-en-GB.json.gz"
CREDIT = "Media Topics, (c) IPTC (https://iptc.org), CC BY 4.0. Retired topics and the definitions are left out."

# The topics under one of which the headlines of a section fall.
_SECTIONS = {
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
    gists: Floats
    labels: list[list[int]]


def train_shipped_topics(corpus: Corpus, pipeline: Pipeline, out: Path, progress: OnProgress) -> None:
    """`pipeline` has the training graph."""
    embeddings = pipeline.models.read("meanings")
    progress(Progress("Learning topics"))
    model, headlines, articles = material(corpus, pipeline, embeddings)
    write_model(
        out / f"{MODEL}.npz", taught(model, headlines, articles).arrays | {"credit": np.array(CREDIT)}, TEXT_VERSION
    )


def material(corpus: Corpus, pipeline: Pipeline, embeddings: Arrays) -> tuple[TopicModel, Examples, Examples]:
    """The model that the taxonomy's words give, the headlines and the labelled articles."""
    known, keywords, labels = Embeddings(embeddings), _listed("media_topics.tsv"), _listed("news_topics.tsv")
    documents = [*corpus.news, *corpus.names(WORLD_NEWS), *corpus.links("sel-wikinews-train")]
    documents += corpus.links("current-events-train")
    labelled = {mark: gold for gold in documents if (mark := f"{crc32(gold.text[:1000].encode()):08x}") in labels}
    articles = gists_of(pipeline, known, [gold.article() for gold in labelled.values()])
    concepts = read_taxonomy(find_sources([corpus.folder / TAXONOMY]))
    model = describe(
        [each._replace(keywords=keywords[each.name]) for each in concepts], embeddings, unit(articles.mean(0))
    )
    number = model.numbers()
    tops = [[number[f"medtop:{top}000000"] for top in labels[mark][0].split()] for mark in labelled]
    sections = {
        section: [number[topic.casefold()] for topic in topics.split("|")]
        for names, topics in _SECTIONS.items()
        for section in names.split("|")
    }
    kept = [
        each
        for each in read_labelled(find_sources([corpus.folder / HEADLINES]), LABELS)
        if each.labels[0] in sections and not is_held_out(each.article.text)
    ]
    headlines = gists_of(pipeline, known, [each.article for each in kept])
    return model, Examples(headlines, [sections[each.labels[0]] for each in kept]), Examples(articles, tops)


def taught(model: TopicModel, headlines: Examples, articles: Examples) -> TopicModel:
    random = np.random.default_rng(0)
    copies = np.tile(articles.gists, (_COPIES, 1))
    jittered = Examples(copies + random.normal(0, _JITTER, copies.shape), articles.labels * _COPIES)
    gists, labels = zip(headlines, jittered, *_bundles(headlines, random), strict=True)
    return fit(model, np.concatenate(gists), [label for part in labels for label in part], steps=1000, stiffness=1e-5)


def _bundles(headlines: Examples, random: np.random.Generator) -> Iterator[Examples]:
    for label in sorted(set(map(tuple, headlines.labels))):
        own = headlines.gists[[tuple(each) == label for each in headlines.labels]]
        sums = [random.choice(own, random.integers(2, 8)).sum(axis=0) for _ in range(_BUNDLES * len(own) // 800)]
        yield Examples(unit(np.array(sums)), [list(label)] * len(sums))


def _listed(file: str) -> dict[str, list[str]]:
    listed = defaultdict(list)
    for line in Path(__file__).with_name(file).read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            key, value = line.split("\t")
            listed[key].append(value)
    return listed
