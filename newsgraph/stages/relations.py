"""The relations stage: from a linked batch to what each article states."""

from typing import ClassVar, cast

from newsgraph.core.findings import Statement
from newsgraph.core.record_types import Mention, Record, StatedRelation
from newsgraph.core.records import Article
from newsgraph.linking.batch import LinkedBatch
from newsgraph.models import Models
from newsgraph.stages.base import Stage
from newsgraph.stages.extraction.reports import reports_of
from newsgraph.stages.extraction.scores import Scorer
from newsgraph.stages.mentions import name_in, span
from newsgraph.text.language import ENGLISH


class RelationStage(Stage):
    name = "relations"
    tasks: ClassVar = {"relations": "newsgraph.training.relations.evaluate:evaluate_relations"}

    def __init__(self, models: Models) -> None:
        self._models, self._languages = models, {ENGLISH, *models.once(Scorer).own.languages}

    def predict(self, batch: LinkedBatch) -> list[list[Statement] | None]:
        each = zip(reports_of(batch, self._models).statements, batch.languages, strict=True)
        return [stated if language in self._languages else None for stated, language in each]

    @classmethod
    def add_to(cls, record: Record, article: Article, found: list[Statement] | None) -> None:
        record["relations"] = None if found is None else [_relation(each, record["mentions"]) for each in found]


def _relation(statement: Statement, mentions: list[Mention]) -> StatedRelation:
    head, tail = name_in(mentions[statement.head]), name_in(mentions[statement.tail])
    said = {"type": statement.type, "head": head, "tail": tail, "status": statement.status, "score": statement.score}
    terms = {name: value for name in ("amount", "currency", "date") if (value := getattr(statement, name)) is not None}
    return cast(StatedRelation, said | {"evidence": span(statement.field, statement.start, statement.end)} | terms)
