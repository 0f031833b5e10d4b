"""The labelled documents that linkers learn from, and which of their candidates are right."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from newsgraph.core.arrays import group_sum, pair_groups
from newsgraph.graph.index.layout import SMALL_GRAPH
from newsgraph.graph.index.source import GraphArrays
from newsgraph.graph.index.variants import PERSON
from newsgraph.linking.batch import locate
from newsgraph.linking.inputs import LinkerInput
from newsgraph.text.articles import BODY
from newsgraph.training.common.augment import recase
from newsgraph.training.common.datasets import LINK_SETS, DataFolder
from newsgraph.training.common.everyday_news import DOUBTFUL, read_written
from newsgraph.training.common.gold import Gold
from newsgraph.training.common.split import fold_of
from newsgraph.training.linking.evaluate import counts_against
from newsgraph.training.linking.fit import FOLDS, Examples

_IN_ARTICLE, _ALONE, _PICKED, _WRITTEN = 2.5, 1.0, 1.25, 1.75  # the weights of passages of everyday news
_READ_ON = 2000  # characters after a passage. The rest of its article would only make training slower
_DISPUTED_WEIGHT = 0.6
_DEMONYM_WEIGHT = 0.25
_MOST_USES = 15
_SHORT = 1000  # characters


class Document(NamedTuple):
    gold: Gold
    weight: float

    @property
    def fold(self) -> int:
        return fold_of(f"{self.gold.id}.", FOLDS)  # the stop parts it from the split that reserved articles


def public_documents(data: DataFolder) -> list[Document]:
    """Their texts start with their titles."""
    return [
        Document(replace(gold, title=None), weight) for file, weight in LINK_SETS.items() for gold in data.links(file)
    ]


def everyday_documents(data: DataFolder) -> list[Document]:
    """Each passage in its article, where short forms follow long ones; and alone, where they must be guessed."""
    drawn = [each for each in data.excerpts if each.subject != DOUBTFUL]
    return [
        *(Document(each.in_article(_READ_ON), _IN_ARTICLE) for each in drawn),
        *(Document(each.alone(), _ALONE) for each in drawn if each.start),
        *(Document(each.in_article(_READ_ON), _PICKED) for each in data.excerpts if each.subject == DOUBTFUL),
        *(Document(gold, _WRITTEN) for gold in read_written("linkers")),
    ]


def augmented(documents: Sequence[Document], graph: GraphArrays) -> list[Document]:
    return [*documents, *_recased(documents), *_by_surname(documents, graph)]


def _recased(documents: Sequence[Document]) -> Iterator[Document]:
    random = Random(0)
    for gold, weight in documents:
        if random.random() < 0.12 and len(gold.text) < _SHORT and (text := recase(gold.text, random)):
            yield Document(replace(gold, text=text), min(weight, 1))


def _by_surname(documents: Sequence[Document], graph: GraphArrays) -> Iterator[Document]:
    """Encyclopedias introduce everyone in full. Headlines and posts call those who are often in the news by surname."""
    named = Counter(id for gold, _ in documents for id in {mention.entity for mention in gold.mentions})
    well_known = {id for id, type in zip(graph.id, graph.type, strict=True) if type == PERSON and named[id] >= 3}
    for gold, weight in documents:
        people = [m for m in gold.mentions if m.entity in well_known and " " in gold.text[m.start : m.end].strip()]
        if people and gold.partial and len(gold.text) < _SHORT:
            text, mentions = gold.text, gold.mentions
            for person in people:
                surname = text.rindex(" ", person.start, person.end) + 1
                text = text[: person.start] + " " * (surname - person.start) + text[surname:]
                mentions = [replace(m, start=surname) if m is person else m for m in mentions]
            yield Document(replace(gold, text=text, mentions=mentions), weight)


class Labels:
    """Of some documents, on any graph."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        self._weights = np.array([each.weight for each in documents], np.float32)
        self._folds = np.array([each.fold for each in documents])
        # A score does not ask for "Iranian" to lead to Iran, but a reader expects it.
        self._right: dict[tuple[object, ...], float] = {
            (number, *link): _DEMONYM_WEIGHT if mention.optional else 1.0
            for number, (gold, _) in enumerate(documents)
            for mention in gold.mentions
            if not mention.optional or mention.type
            for link in mention.accepted_links()
        }
        self._wrong = cache(self._negative_weight)

    def examples(self, inputs: LinkerInput, weight: float) -> Examples:
        spans, candidates = inputs.spans, inputs.candidates
        text, starts, ends = locate(inputs.texts, spans.first, spans.last)
        in_body = text % 2 == BODY  # a title is context, and has no labels
        places = list(zip(spans.article.tolist(), starts.tolist(), ends.tolist(), strict=True))
        sure = (spans.tagged & (spans.inside > 0.9)).tolist()
        each = zip(candidates.span.tolist(), inputs.index.entities.id.texts(candidates.entity), strict=True)
        right = np.array([self._right.get((*places[span], id), 0) for span, id in each], np.float32)
        wrong = np.array([self._wrong(*places[span], sure[span]) for span in candidates.span.tolist()], np.float32)
        rivals = np.bincount(candidates.span, right, len(places))[candidates.span].clip(max=1)
        article = inputs.of_span(spans.article)
        firmness = np.where(right > 0, right, np.maximum(wrong, rivals))
        firmness *= inputs.of_span(in_body)
        if inputs.index.size[0] < SMALL_GRAPH:  # or one much-used wrong match would decide what all like it are worth
            uses = group_sum(firmness * (right == 0), pair_groups(inputs.of_span(spans.key), candidates.entity))
            firmness /= np.where(right == 0, np.maximum(uses / _MOST_USES, 1), 1)
        return Examples(inputs, right > 0, weight * self._weights[article] * firmness, self._folds[article])

    def _negative_weight(self, document: int, start: int, end: int, surely_a_name: bool) -> float:
        """How firmly the labels rule out the links here that they do not list.

        Labellers differ on the "Iranian" of "Iranian troops" and the "Ohio" of "Columbus, Ohio", and overlook names.
        """
        gold = self.documents[document].gold
        if not counts_against(gold, start, end):
            return 0
        around = [gold.text[each.start : each.end] for each in gold.mentions if each.start <= start and end <= each.end]
        if surely_a_name and gold.text[start:end] not in around and all(map(_is_phrase, around)):
            return _DISPUTED_WEIGHT * bool(around)
        return 1


def _is_phrase(text: str) -> bool:
    return "," in text or text.split()[0].islower() or text.split()[-1].islower()
