"""Train the linker."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from newsgraph.graph.index.build import build_index
from newsgraph.graph.index.layout import Index
from newsgraph.graph.index.source import Material
from newsgraph.linking.evidence import Evidence, gather
from newsgraph.linking.linker import UNLINKED, Linker, choose
from newsgraph.linking.training import FOLDS, Examples, Table, fit_first, fit_second
from newsgraph.models.forest import Forest, probabilities
from newsgraph.pipeline import locate, texts_of
from newsgraph.records import Json, OnProgress, Progress
from newsgraph.text.lexicon import Lexicon
from newsgraph.text.network import Network
from newsgraph.training.corpus import checksum
from newsgraph.training.gold import Gold
from newsgraph.training.scoring import Tally, counts_against, tally_links
from newsgraph.training.views import views

HELD_OUT = 0  # the fold on which the threshold is chosen
_THRESHOLDS = (0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6)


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
    network: Network,
    progress: OnProgress,
    without: Collection[str] = (),
) -> tuple[Linker, float]:
    """The linker, and its F1 on held-out documents. `without` leaves features out, to measure their worth."""
    named = {mention.entity for document in documents for mention in document.gold.mentions if mention.entity}
    examples = []
    for view in views(material, named):
        progress(Progress(f"Finding candidates ({view.name})"))
        examples.append(examples_of(documents, build_index(view.material), lexicon, network, view.weight))
    progress(Progress("Training the linker"))
    first, shortlists, tables = fit_first(examples)
    trial = fit_second(tables, set(range(FOLDS)) - {HELD_OUT}, without)
    score, threshold = max((_held_out_f1(documents, shortlists[0], tables[0], trial, t), t) for t in _THRESHOLDS)
    return Linker(first, fit_second(tables, range(FOLDS), without), threshold), score


def examples_of(
    documents: Sequence[Document], index: Index, lexicon: Lexicon, network: Network, weight: float
) -> Examples:
    evidence = gather(index, lexicon, network, texts_of([Gold(each.gold.text).article() for each in documents]))
    spans, candidates = evidence.spans, evidence.candidates
    _, starts, ends = locate(evidence.texts, spans.first, spans.last)
    places = list(zip(spans.article.tolist(), starts.tolist(), ends.tolist(), strict=True))
    judged = np.array([counts_against(documents[number].gold, start, end) for number, start, end in places])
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
    return Examples(evidence, right, weights * (right | evidence.of_span(judged)), folds)


def link_tallies(
    documents: Sequence[Document], evidence: Evidence, table: Table, forest: Forest, threshold: float
) -> list[Tally]:
    links = choose(evidence, probabilities(forest, table.features), threshold)
    text, starts, ends = locate(evidence.texts, links.first, links.last)
    found: list[list[Json]] = [[] for _ in documents]
    linked = np.flatnonzero(links.entity != UNLINKED)
    for row, id in zip(linked, evidence.index.entities.id.texts(links.entity[linked]), strict=True):
        found[text[row] // 2].append({"start": starts[row], "end": ends[row], "entity": id})
    return [tally_links(each.gold, mentions) for each, mentions in zip(documents, found, strict=True)]


def _held_out_f1(
    documents: Sequence[Document], evidence: Evidence, table: Table, forest: Forest, threshold: float
) -> float:
    weights = np.array([each.weight * (each.fold == HELD_OUT) for each in documents])
    right, predicted, wanted = weights @ np.array(link_tallies(documents, evidence, table, forest, threshold))
    return float(200 * right / max(predicted + wanted, 1))
