"""From labelled texts to what the models should say of each pair, end and token of their batch."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Floats, Ints, group_offsets
from newsgraph.core.records import EVENT_TYPES
from newsgraph.linking.batch import LinkedBatch
from newsgraph.stages.extraction.candidates import NAME, Candidates
from newsgraph.stages.extraction.labels import (
    DETAILS,
    EVENT,
    LABELS,
    MODALITIES,
    MODALITY,
    PAIR_TYPES,
    PARTIES,
    REAL,
    ROLE_TYPES,
    label_of,
)
from newsgraph.text.articles import BODY, text_number
from newsgraph.training.extraction.labels import GoldEvent, GoldExtraction
from newsgraph.training.relations.labels import Relation, Span

# The modalities that a label allows, where it does not name one.
_ALLOWED = {None: range(REAL), "unreal": range(REAL, len(MODALITIES))}


class Targets(NamedTuple):
    """Each has weights of the same shape, which are 0 where nothing is known."""

    pairs: Floats  # by pair and label
    pair_weights: Floats
    ends: Floats
    end_weights: Floats
    details: Floats  # by token and detail
    detail_weights: Floats


def targets_of(
    batch: LinkedBatch, candidates: Candidates, documents: Sequence[GoldExtraction], pronouns: bool
) -> Targets:
    """`pronouns` is whether the labellers took those for ends."""
    shapes = (
        (len(candidates.left), LABELS),
        (len(candidates.sentence), LABELS),
        (len(batch.texts.tokens.word), len(DETAILS)),
    )
    targets = Targets(*(np.zeros(shape, np.float32) for shape in shapes for _ in range(2)))
    text, start, end = batch.locate(candidates.ends.first, candidates.ends.last)
    spans, article = list(map(Span, start.tolist(), end.tolist())), text // 2
    bounds = (pairwise(group_offsets(rows, len(documents))) for rows in (article, article[candidates.left]))
    for number, (document, ends, pairs) in enumerate(zip(documents, *bounds, strict=True)):
        own = {at: spans[at] for at in range(*ends) if pronouns or candidates.ends.form[at] == NAME}
        labeller = _Labeller(targets, candidates, own, range(*pairs))
        labeller.relations(document)
        if document.events is not None:
            labeller.events(document)
            _mark_details(targets, batch, text_number(number, BODY), document.events)
    return targets


class _Labeller:
    """Of one document."""

    def __init__(self, targets: Targets, candidates: Candidates, spans: dict[int, Span], pairs: range) -> None:
        self.targets, self.ends, self.sentence, self.spans = targets, candidates.ends, candidates.sentence, spans
        each = ((pair, int(candidates.left[pair]), int(candidates.right[pair])) for pair in pairs)
        self.pairs = {pair: (left, right) for pair, left, right in each if left in spans and right in spans}

    def relations(self, document: GoldExtraction) -> None:
        types = document.judged + (ROLE_TYPES if document.events is not None else [])
        labels = [2 * PAIR_TYPES.index(type) + way for type in types for way in (0, 1)]
        for pair, (left, right) in self.pairs.items():
            if document.covers(self.spans[left], self.spans[right]):
                self.targets.pair_weights[pair, labels] = 1
        facts = [*(fact for event in document.events or () for fact in _pairs_of(event)), *document.relations]
        for fact in sorted(facts, key=lambda fact: not fact.optional):  # the later has the last word
            self._relation(fact)

    def events(self, document: GoldExtraction) -> None:
        wanted, weights = self.targets.ends, self.targets.end_weights
        weights[[at for at, span in self.spans.items() if document.covers(span, span)], EVENT] = 1
        for event in document.events or ():
            label, same = EVENT.start + EVENT_TYPES.index(event.type), self._same_as(event.subject)
            weights[same, label] = wanted[same, label]
            marked = [at for at in same if self.spans[at].is_in(event.subject)]
            names = [at for at in same if self.ends.form[at] == NAME]
            for end in {*marked, *(() if set(marked) & set(names) else names[:1])}:
                wanted[end, label] = weights[end, label] = 1
                _set_modality(wanted[end], weights[end], event.status)

    def _relation(self, fact: Relation) -> None:
        """It is taught at the nearest pair of its ends, and of their names. Nothing is known of their other pairs."""
        wanted, weights = self.targets.pairs, self.targets.pair_weights
        heads, tails = self._same_as(fact.head), self._same_as(fact.tail)
        labels = {
            pair: label_of(PAIR_TYPES, fact.type, forwards)
            for pair, (left, right) in self.pairs.items()
            for forwards, lefts, rights in ((True, heads, tails), (False, tails, heads))
            if left in lefts and right in rights
        }
        for pair, label in labels.items():
            weights[pair, label] = wanted[pair, label]
        ends = ((pair, self.pairs[pair]) for pair in labels)
        marked = [pair for pair, (left, right) in ends if fact.joins(self.spans[left], self.spans[right], True)]
        sentences = {self.sentence[self.pairs[pair][0]] for pair in marked}
        if fact.optional or len(sentences) != 1:  # any one of several sentences may be the one that says it
            return
        within = [pair for pair in labels if self.sentence[self.pairs[pair][0]] in sentences]
        named = [pair for pair in within if (self.ends.form[list(self.pairs[pair])] == NAME).all()]
        nearest = min(marked, key=self._width)
        for pair in [nearest] if nearest in named or not named else [nearest, min(named, key=self._width)]:
            wanted[pair, labels[pair]] = weights[pair, labels[pair]] = 1
            _set_modality(wanted[pair], weights[pair], fact.status)

    def _same_as(self, spans: list[Span]) -> list[int]:
        chains = {self.ends.chain[at] for at, span in self.spans.items() if span.is_in(spans)}
        return [at for at in self.spans if self.ends.chain[at] in chains]

    def _width(self, pair: int) -> int:
        left, right = self.pairs[pair]
        return int(self.ends.first[right] - self.ends.last[left])


def _pairs_of(event: GoldEvent) -> Iterator[Relation]:
    for role, party in event.parties:
        for own in (role, "investor") if role == "lead_investor" else (role,):
            type, subject_leads = PARTIES[event.type][own]
            ends = (event.subject, party) if subject_leads else (party, event.subject)
            yield Relation(*ends, type, status=event.status)


def _set_modality(wanted: Floats, weights: Floats, status: str | None) -> None:
    """Of a pair's several relations, one that is not current tells the most: "its founder and former chief"."""
    allowed = list(_ALLOWED[status]) if status in _ALLOWED else [MODALITIES.index(status)]
    if not weights[MODALITY.start] or status != "current":
        wanted[MODALITY], weights[MODALITY] = np.isin(range(len(MODALITIES)), allowed), 1


def _mark_details(targets: Targets, batch: LinkedBatch, text: int, events: list[GoldEvent]) -> None:
    """They were labelled only where there is an event."""
    texts = batch.texts
    if events:
        targets.detail_weights[texts.first_token[text] : texts.first_token[text + 1]] = 1
    for name, span in (each for event in events for each in event.details.items()):
        start, end = texts.first_character[text] + np.array([span.start, span.end])
        tokens: Ints = np.arange(texts.tokens.end.searchsorted(start, "right"), texts.tokens.start.searchsorted(end))
        targets.details[tokens, DETAILS.index(name)] = 1
