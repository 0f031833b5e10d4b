"""Rebuild the shipped linker and relevance model."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from newsgraph.core.arrays import Floats
from newsgraph.core.records import Article, Json, OnProgress, Progress
from newsgraph.graph.index.build import build_index
from newsgraph.graph.index.layout import Index
from newsgraph.graph.index.source import Material
from newsgraph.graph.index.variants import PERSON
from newsgraph.linking import relevance
from newsgraph.linking.batch import locate
from newsgraph.linking.inputs import LinkerInput, gather
from newsgraph.linking.linker import UNLINKED, Linker, choose
from newsgraph.models import Arrays
from newsgraph.models.forest import Forest, probabilities
from newsgraph.ner.tagger import Tagger
from newsgraph.pipeline.pipeline import texts_of
from newsgraph.text.lexicon import Lexicon
from newsgraph.training.common.augment import recase
from newsgraph.training.common.datasets import LINK_SETS, RELEVANCE_SETS, Build, DataFolder
from newsgraph.training.common.gold import Gold
from newsgraph.training.common.metrics import f_score
from newsgraph.training.common.split import HELD_OUT, fold_of
from newsgraph.training.linking.evaluate import count_links, counts_against
from newsgraph.training.linking.fit import FOLDS, Examples, fit_first, fit_relevance, fit_second
from newsgraph.training.linking.graph_augmentation import graph_variants

_DISPUTED_WEIGHT = 0.6


class Document(NamedTuple):
    gold: Gold
    weight: float

    @property
    def fold(self) -> int:
        return fold_of(self.gold.id, FOLDS)


def rebuild_linker(build: Build, graph: Material, index: Index, lexicon: Lexicon, tagger: Tagger) -> dict[str, Arrays]:
    linker, score = train_linker(link_documents(build.data), graph, lexicon, tagger, build.progress)
    build.progress(Progress(f"Link F1 on held-out documents is {score:.1f}"))
    rated = [gold for file in RELEVANCE_SETS for gold in build.data.links(file)]
    salience = train_relevance(rated, index, lexicon, tagger, linker)
    return {"linker": linker.to_arrays(), "relevance": relevance.to_arrays(salience)}


def link_documents(data: DataFolder) -> list[Document]:
    return [Document(gold, weight) for file, weight in LINK_SETS.items() for gold in data.links(file)]


def train_linker(
    documents: Sequence[Document],
    graph: Material,
    lexicon: Lexicon,
    tagger: Tagger,
    progress: OnProgress,
    without: Collection[str] = (),
) -> tuple[Linker, float]:
    """The linker, and its F1 on held-out documents. `without` leaves features out, to measure their worth."""
    examples, documents = [], [*documents, *_recased(documents), *_by_surname(documents, graph)]
    for variant in graph_variants(graph, [document.gold for document in documents]):
        progress(Progress(f"Finding candidates ({variant.name})"))
        examples.append(examples_of(documents, build_index(variant.graph), lexicon, tagger, variant.weight))
    progress(Progress("Training the linker"))
    first, shortlists, tables = fit_first(examples)
    without_held_out = fit_second(tables, set(range(FOLDS)) - {HELD_OUT}, without)
    score = _held_out_f1(documents, shortlists[0], probabilities(without_held_out, tables[0].features))
    typical = np.median(tables[0].features, axis=1)
    return Linker(first, fit_second(tables, range(FOLDS), without), typical), score


def _recased(documents: Sequence[Document]) -> Iterator[Document]:
    random = Random(0)
    for gold, weight in documents:
        if random.random() < 0.15 and (text := recase(gold.text, random)):
            yield Document(replace(gold, text=text), weight)


def _by_surname(documents: Sequence[Document], graph: Material) -> Iterator[Document]:
    """Encyclopedias introduce everyone in full. Headlines and posts call those who are often in the news by surname."""
    named = Counter(id for gold, _ in documents for id in {mention.entity for mention in gold.mentions})
    well_known = {id for id, type in zip(graph.id, graph.type, strict=True) if type == PERSON and named[id] >= 3}
    for gold, weight in documents:
        people = [m for m in gold.mentions if m.entity in well_known and " " in gold.text[m.start : m.end].strip()]
        if people and len(gold.text) < 1000:
            text, mentions = gold.text, gold.mentions
            for person in people:
                surname = text.rindex(" ", person.start, person.end) + 1
                text = text[: person.start] + " " * (surname - person.start) + text[surname:]
                mentions = [replace(m, start=surname) if m is person else m for m in mentions]
            yield Document(replace(gold, text=text, mentions=mentions), weight)


def examples_of(
    documents: Sequence[Document], index: Index, lexicon: Lexicon, tagger: Tagger, weight: float
) -> Examples:
    texts = texts_of([Gold(each.gold.text).article() for each in documents])
    inputs = gather(index, tagger, texts, lexicon.describe(texts))
    spans, candidates = inputs.spans, inputs.candidates
    _, starts, ends = locate(inputs.texts, spans.first, spans.last)
    locations = list(zip(spans.article.tolist(), starts.tolist(), ends.tolist(), strict=True))
    sure = (spans.tagged & (spans.inside > 0.9)).tolist()
    each_span = zip(locations, sure, strict=True)
    negative_weights = np.array([_negative_weight(documents[n].gold, a, b, name) for (n, a, b), name in each_span])
    listed = {
        (number, *link)
        for number, (gold, _) in enumerate(documents)
        for mention in gold.mentions
        if not mention.optional
        for link in mention.accepted_links()
    }
    ids = index.entities.id.texts(candidates.entity)
    right = np.array([(*locations[span], id) in listed for span, id in zip(candidates.span.tolist(), ids, strict=True)])
    article = inputs.of_span(spans.article)
    weights = np.array([each.weight * weight for each in documents], np.float32)[article]
    folds = np.array([each.fold for each in documents])[article]
    return Examples(inputs, right, weights * np.maximum(right, inputs.of_span(negative_weights)), folds)


def _negative_weight(gold: Gold, start: int, end: int, surely_a_name: bool) -> float:
    """How firmly the labels rule out the links here that they do not list.

    Labellers differ on the "Iranian" of "Iranian troops" and the "Ohio" of "Columbus, Ohio", and overlook names.
    """
    around = [gold.text[each.start : each.end] for each in gold.mentions if each.start <= start and end <= each.end]
    if surely_a_name and gold.text[start:end] not in around and all(_is_phrase(text) for text in around):
        return _DISPUTED_WEIGHT * bool(around) * counts_against(gold, start, end)
    return counts_against(gold, start, end)


def _is_phrase(text: str) -> bool:
    return "," in text or text.split()[0].islower() or text.split()[-1].islower()


def _held_out_f1(documents: Sequence[Document], inputs: LinkerInput, scores: Floats) -> float:
    links = choose(inputs, scores)
    text, starts, ends = locate(inputs.texts, links.first, links.last)
    found: list[list[Json]] = [[] for _ in documents]
    linked = np.flatnonzero(links.entity != UNLINKED)
    for row, id in zip(linked, inputs.index.entities.id.texts(links.entity[linked]), strict=True):
        found[text[row] // 2].append({"start": starts[row], "end": ends[row], "entity": id})
    counts = [count_links(each.gold, {"mentions": own}) for each, own in zip(documents, found, strict=True)]
    return float(f_score(np.array([each.weight * (each.fold == HELD_OUT) for each in documents]) @ np.array(counts)))


def train_relevance(rated: Sequence[Gold], index: Index, lexicon: Lexicon, tagger: Tagger, linker: Linker) -> Forest:
    """On the links that the linker really makes."""
    shown = [(gold, article) for gold in rated for article in _layouts(gold)]
    texts = texts_of([article for _, article in shown])
    links = linker.link(gather(index, tagger, texts, lexicon.describe(texts)))
    naming, features = relevance.salience_features(index, texts, links)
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
