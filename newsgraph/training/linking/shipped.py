"""Rebuild the shipped linker and relevance model."""

from collections.abc import Callable, Sequence

import numpy as np

from newsgraph.core.records import Article, OnProgress, Progress
from newsgraph.graph.index.build import build_index
from newsgraph.graph.index.layout import Index
from newsgraph.graph.index.source import GraphArrays
from newsgraph.linking import relevance
from newsgraph.linking.effort_levels import FAST_LINKER
from newsgraph.linking.inputs import LinkerInput, gather
from newsgraph.linking.linker import FAST_FEATURES, Linker
from newsgraph.models import Arrays
from newsgraph.models.forest import Forest
from newsgraph.ner.tagger import Tagger
from newsgraph.pipeline.pipeline import texts_of
from newsgraph.text.language import ENGLISH
from newsgraph.text.lexicon import Lexicon
from newsgraph.training.common.datasets import RELEVANCE_SETS, Build
from newsgraph.training.common.gold import Gold
from newsgraph.training.linking.distil import distilled_documents
from newsgraph.training.linking.examples import Document, Labels, augmented, everyday_documents, public_documents
from newsgraph.training.linking.fit import FAST, Examples, fit_linker, fit_relevance
from newsgraph.training.linking.graph_augmentation import graph_variants


def distil_linker(build: Build) -> dict[str, Arrays]:
    """The fast linker again, now that there is an encoder to teach it."""
    pipeline = build.pipeline()
    build.progress(Progress("Linking plain news"))
    distilled = distilled_documents(pipeline, build.data.plain_texts())
    return rebuild_linker(build, pipeline.index, pipeline.lexicon, pipeline.linking.tagger(ENGLISH), distilled)


def rebuild_linker(
    build: Build, index: Index, lexicon: Lexicon, tagger: Tagger, distilled: Sequence[Document] = ()
) -> dict[str, Arrays]:
    documents = [*augmented(public_documents(build.data) + everyday_documents(build.data), build.graph), *distilled]
    texts = texts_of([each.gold.article() for each in documents])
    word_stats = lexicon.describe(texts)
    examples = examples_on_graphs(
        documents, build.graph, build.rich_graph, lambda on: gather(on, tagger, texts, word_stats), build.progress
    )
    build.progress(Progress("Training the linker"))
    linker = fit_linker(examples, FAST_FEATURES, FAST)
    rated = [gold for file in RELEVANCE_SETS for gold in build.data.links(file)]
    salience = train_relevance(rated, index, lexicon, tagger, linker)
    return {FAST_LINKER: linker.to_arrays(), "relevance": relevance.to_arrays(salience)}


def examples_on_graphs(
    documents: Sequence[Document],
    graph: GraphArrays,
    rich: GraphArrays,
    read: Callable[[Index], LinkerInput],
    progress: OnProgress,
) -> list[Examples]:
    labels, examples = Labels(documents), []
    for variant in graph_variants(graph, rich, [document.gold for document in documents]):
        progress(Progress(f"Finding candidates ({variant.name})"))
        examples.append(labels.examples(read(build_index(variant.graph)), variant.weight))
    return examples


def train_relevance(rated: Sequence[Gold], index: Index, lexicon: Lexicon, tagger: Tagger, linker: Linker) -> Forest:
    """On the links that the linker really makes."""
    shown = [(gold, article) for gold in rated for article in _layouts(gold)]
    texts = texts_of([article for _, article in shown])
    links = linker.link(gather(index, tagger, texts, lexicon.describe(texts)))
    no_boilerplate = np.zeros(len(texts.tokens.word), np.bool_)  # the rated texts have next to none
    naming, features = relevance.salience_features(index, texts, links, no_boilerplate)
    rows = np.unique(naming.group, return_index=True)[1]
    salient = [{each.entity: each.salient for each in gold.entities} for gold, _ in shown]
    ids = index.entities.id.texts(naming.links.entity[rows])
    ratings = [salient[article].get(id) for article, id in zip(naming.article[rows], ids, strict=True)]
    # An entity that nobody rated was not worth a link to the labellers, so it is seldom relevant.
    weight = np.array([{True: 2.0, False: 1.0, None: 0.1}[rating] for rating in ratings], np.float32)
    return fit_relevance(features[:, rows], np.array(list(map(bool, ratings))), weight)


def _layouts(gold: Gold) -> list[Article]:
    """The labelled texts start with their titles. Users' may too, or have them apart, or both."""
    title, _, body = gold.text.partition("\n")
    return [Article(gold.text, "-", title), Article(body, "-", title)]
