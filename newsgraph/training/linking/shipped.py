"""Train the linker."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from newsgraph.core.arrays import Floats
from newsgraph.core.records import Json, OnProgress, Progress
from newsgraph.graph.index.build import build_index
from newsgraph.graph.index.layout import Index
from newsgraph.graph.index.source import Material
from newsgraph.graph.index.variants import PERSON
from newsgraph.linking.batch import locate
from newsgraph.linking.inputs import LinkerInput, gather
from newsgraph.linking.linker import UNLINKED, Linker, choose
from newsgraph.models.forest import probabilities
from newsgraph.ner.tagger import Tagger
from newsgraph.pipeline.pipeline import texts_of
from newsgraph.text.lexicon import Lexicon
from newsgraph.training.common.datasets import checksum
from newsgraph.training.common.gold import Gold
from newsgraph.training.common.metrics import counts_against, tally_links
from newsgraph.training.linking.fit import FOLDS, Examples, fit_first, fit_second
from newsgraph.training.linking.graph_augmentation import views
from newsgraph.training.ner.augment import recase

HELD_OUT = 0  # a fold
_HALF_HEARTED = 0.6


class Document(NamedTuple):
    gold: Gold
    weight: float

    @property
    def fold(self) -> int:
        return checksum(self.gold) % FOLDS


def train_linker(
    documents: Sequence[Document],
    material: Material,
    lexicon: Lexicon,
    tagger: Tagger,
    progress: OnProgress,
    without: Collection[str] = (),
) -> tuple[Linker, float]:
    """The linker, and its F1 on held-out documents. `without` leaves features out, to measure their worth."""
    examples, documents = [], [*documents, *_recased(documents), *_by_surname(documents, material)]
    for view in views(material, [document.gold for document in documents]):
        progress(Progress(f"Finding candidates ({view.name})"))
        examples.append(examples_of(documents, build_index(view.material), lexicon, tagger, view.weight))
    progress(Progress("Training the linker"))
    first, shortlists, tables = fit_first(examples)
    trial = fit_second(tables, set(range(FOLDS)) - {HELD_OUT}, without)
    score = _held_out_f1(documents, shortlists[0], probabilities(trial, tables[0].features))
    typical = np.median(tables[0].features, axis=1)
    return Linker(first, fit_second(tables, range(FOLDS), without), typical), score


def _recased(documents: Sequence[Document]) -> Iterator[Document]:
    random = Random(0)
    for gold, weight in documents:
        if random.random() < 0.15 and (text := recase(gold.text, random)):
            yield Document(replace(gold, text=text), weight)


def _by_surname(documents: Sequence[Document], material: Material) -> Iterator[Document]:
    """Encyclopedias introduce everyone in full. Headlines and posts call those who are often in the news by surname."""
    named = Counter(id for gold, _ in documents for id in {mention.entity for mention in gold.mentions})
    famous = {id for id, type in zip(material.id, material.type, strict=True) if type == PERSON and named[id] >= 3}
    for gold, weight in documents:
        people = [m for m in gold.mentions if m.entity in famous and " " in gold.text[m.start : m.end].strip()]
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
    evidence = gather(index, tagger, texts, lexicon.describe(texts))
    spans, candidates = evidence.spans, evidence.candidates
    _, starts, ends = locate(evidence.texts, spans.first, spans.last)
    places = list(zip(spans.article.tolist(), starts.tolist(), ends.tolist(), strict=True))
    sure = (spans.tagged & (spans.inside > 0.9)).tolist()
    judged = np.array(
        [_judged(documents[n].gold, start, end, name) for (n, start, end), name in zip(places, sure, strict=True)]
    )
    listed = {
        (number, *reading)
        for number, (gold, _) in enumerate(documents)
        for mention in gold.mentions
        if not mention.optional
        for reading in mention.readings()
    }
    ids = index.entities.id.texts(candidates.entity)
    right = np.array([(*places[span], id) in listed for span, id in zip(candidates.span.tolist(), ids, strict=True)])
    article = evidence.of_span(spans.article)
    weights = np.array([each.weight * weight for each in documents], np.float32)[article]
    folds = np.array([each.fold for each in documents])[article]
    return Examples(evidence, right, weights * np.maximum(right, evidence.of_span(judged)), folds)


def _judged(gold: Gold, start: int, end: int, surely_a_name: bool) -> float:
    """How firmly the labels rule out the links here that they do not list.

    Labellers differ on the "Iranian" of "Iranian troops" and the "Ohio" of "Columbus, Ohio", and overlook names.
    """
    around = [
        gold.text[mention.start : mention.end]
        for mention in gold.mentions
        if mention.start <= start and end <= mention.end
    ]
    if surely_a_name and gold.text[start:end] not in around and all(_is_phrase(text) for text in around):
        return _HALF_HEARTED * bool(around) * counts_against(gold, start, end)
    return counts_against(gold, start, end)


def _is_phrase(text: str) -> bool:
    return "," in text or text.split()[0].islower() or text.split()[-1].islower()


def _held_out_f1(documents: Sequence[Document], evidence: LinkerInput, scores: Floats) -> float:
    links = choose(evidence, scores)
    text, starts, ends = locate(evidence.texts, links.first, links.last)
    found: list[list[Json]] = [[] for _ in documents]
    linked = np.flatnonzero(links.entity != UNLINKED)
    for row, id in zip(linked, evidence.index.entities.id.texts(links.entity[linked]), strict=True):
        found[text[row] // 2].append({"start": starts[row], "end": ends[row], "entity": id})
    tallies = [tally_links(each.gold, mentions) for each, mentions in zip(documents, found, strict=True)]
    right, predicted, wanted = np.array([each.weight * (each.fold == HELD_OUT) for each in documents]) @ np.array(
        tallies
    )
    return float(200 * right / max(predicted + wanted, 1))
