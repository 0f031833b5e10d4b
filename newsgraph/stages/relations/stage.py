"""The relations stage: from a linked batch to what each article states."""

from collections.abc import Iterator
from functools import reduce
from itertools import groupby
from typing import ClassVar, cast

import numpy as np

from newsgraph.core.arrays import Floats
from newsgraph.core.findings import Statement
from newsgraph.core.record_types import Mention, Record, StatedRelation
from newsgraph.core.records import STATUSES, Article
from newsgraph.linking.batch import LinkedBatch
from newsgraph.models import Models
from newsgraph.stages.base import Stage
from newsgraph.stages.mentions import name_in, span
from newsgraph.stages.relations.candidates import NAME, Candidates, find_candidates
from newsgraph.stages.relations.features import features_of
from newsgraph.stages.relations.lstm import lstm_logits, passages_of
from newsgraph.stages.relations.masking import Units, units_of
from newsgraph.stages.relations.model import PAST, Model, chances, logits
from newsgraph.stages.relations.statements import Claim, statements_of
from newsgraph.text.articles import article_of
from newsgraph.text.embeddings import Embeddings
from newsgraph.text.language import ENGLISH

SHIPPED, OWN = "relations", "relations-"  # an own model's name goes on with its language
LIKELY = -2.6  # the hashed model's logit from which a pair is looked at again
_RESOLVED = np.array([0.65, 0.92])  # the belief in a pronoun's name where it has a rival, and where it has none
_TENSE = 0.4  # the probability from which a relation is past, or announced
_LSTM_WEIGHT = 0.6  # the network's share in a logit


class RelationStage(Stage):
    name = "relations"
    tasks: ClassVar = {"relations": "newsgraph.training.relations.evaluate:evaluate_relations"}

    def __init__(self, models: Models) -> None:
        own = {name.removeprefix(OWN): name for name in models.paths if name.startswith(OWN)}
        self.models = [(language, Model.from_arrays(models.read(name))) for language, name in own.items()]
        taken = [type for language, model in self.models if language == ENGLISH for type in model.in_use]
        shipped = Model.from_arrays(models.read(SHIPPED))
        thresholds = np.where(np.isin(shipped.types, taken), np.inf, shipped.thresholds)
        self.shipped = shipped._replace(thresholds=thresholds)
        self.models.append((ENGLISH, self.shipped))
        self.embeddings = Embeddings(models.read("meanings"))

    def predict(self, batch: LinkedBatch) -> list[list[Statement] | None]:
        known = {language for language, _ in self.models}
        stated: list[list[Statement] | None] = [[] if language in known else None for language in batch.languages]
        candidates = find_candidates(batch, reduce(np.logical_or, (model.pairable for _, model in self.models)))
        claims = sorted(claim for each in self.models for claim in self._claims(*each, batch, candidates))
        for article, statements in groupby(statements_of(batch, candidates, claims), key=lambda each: each[0]):
            stated[article] = [statement for _, statement in statements]
        return stated

    @classmethod
    def add_to(cls, record: Record, article: Article, found: list[Statement] | None) -> None:
        record["relations"] = None if found is None else [_relation(each, record["mentions"]) for each in found]

    def _claims(self, language: str, model: Model, batch: LinkedBatch, candidates: Candidates) -> Iterator[Claim]:
        readable = np.array([each == language for each in batch.languages])
        if not readable.all():
            candidates = candidates.keeping(readable[article_of(batch.texts, candidates.ends.first[candidates.left])])
        units = units_of(batch, candidates)
        types = candidates.ends.type
        scores = logits(model.weights, features_of(units, candidates))
        fitting = model.fits.transpose(1, 2, 0)[types[candidates.left], types[candidates.right]]
        likely = np.unique(np.flatnonzero((scores > LIKELY) & fitting) // scores.shape[1])
        candidates = candidates.keeping(likely)
        chance = tense = self._probabilities(model, units, candidates, scores[likely])
        if language != ENGLISH:
            tense = np.zeros_like(chance)
        elif model is not self.shipped:  # a graph's edges do not teach what is past
            scores = logits(self.shipped.weights, features_of(units, candidates))
            tense = self._probabilities(self.shipped, units, candidates, scores)
        status = np.where(tense[:, PAST:].max(axis=1) > _TENSE, 1 + tense[:, PAST:].argmax(axis=1), 0)
        meant = np.where(candidates.ends.form == NAME, 1, _RESOLVED[candidates.ends.clear])
        chance = chance * fitting[likely] * (meant[candidates.left] * meant[candidates.right])[:, None]
        pair, label = np.nonzero(chance[:, :PAST] >= model.thresholds.repeat(2))
        columns = candidates.left[pair], candidates.right[pair], label, chance[pair, label].round(3), status[pair]
        for left, right, number, score, when in zip(*(column.tolist() for column in columns), strict=True):
            yield Claim(left, right, -score, model.types[number // 2], number % 2 == 0, STATUSES[when])

    def _probabilities(self, model: Model, units: Units, candidates: Candidates, scores: Floats) -> Floats:
        """The probability of each label, from the hashed model's logits."""
        if model.network:
            second = lstm_logits(model.network, self.embeddings, passages_of(units, candidates))
            scores = scores + _LSTM_WEIGHT * (second - scores)
        return chances(scores.astype(np.float64))


def _relation(statement: Statement, mentions: list[Mention]) -> StatedRelation:
    head, tail = name_in(mentions[statement.head]), name_in(mentions[statement.tail])
    said = {"type": statement.type, "head": head, "tail": tail, "status": statement.status, "score": statement.score}
    terms = {name: value for name in ("amount", "currency", "date") if (value := getattr(statement, name)) is not None}
    return cast(StatedRelation, said | {"evidence": span(statement.field, statement.start, statement.end)} | terms)
