"""The events stage: from a linked batch to what each article reports."""

from typing import cast

from newsgraph.core.findings import Event, Party
from newsgraph.core.record_types import Record, ReportedEvent
from newsgraph.core.records import Article
from newsgraph.linking.batch import LinkedBatch
from newsgraph.models import Models
from newsgraph.stages.base import Stage
from newsgraph.stages.mentions import name_in, span
from newsgraph.stages.relations.stage import RelationStage


class EventStage(Stage):
    name = "events"

    def __init__(self, models: Models) -> None:
        self.relations = RelationStage(models)

    def predict(self, batch: LinkedBatch) -> list[list[Event] | None]:
        return [
            [
                Event("acquisition", it.status, it.head, (Party("target", it.tail),), *it[4:], {})  # type: ignore[arg-type]
                for it in stated or ()
                if it.type == "ACQUIRED"
            ]
            if english
            else None
            for stated, english in zip(self.relations.predict(batch), batch.english, strict=True)
        ]

    @classmethod
    def add_to(cls, record: Record, article: Article, found: list[Event] | None) -> None:
        record["events"] = None if found is None else [_reported(each, record) for each in found]


def _reported(event: Event, record: Record) -> ReportedEvent:
    mentions = record["mentions"]
    parties = [{"role": role, **name_in(mentions[mention])} for role, mention in event.parties]
    who = {"type": event.type, "status": event.status, "subject": name_in(mentions[event.subject]), "parties": parties}
    terms = {name: getattr(event, name) for name in ("amount", "currency", "date", "details", "score")}
    return cast(ReportedEvent, who | terms | {"evidence": span(event.field, event.start, event.end)})
