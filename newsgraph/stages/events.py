"""The events stage: from a linked batch to what each article reports."""

from typing import ClassVar, cast

from newsgraph.core.findings import Event
from newsgraph.core.record_types import Record, ReportedEvent
from newsgraph.core.records import Article
from newsgraph.linking.batch import LinkedBatch
from newsgraph.models import Models
from newsgraph.stages.base import Stage
from newsgraph.stages.extraction.reports import reports_of
from newsgraph.stages.mentions import name_in, span


class EventStage(Stage):
    name = "events"
    tasks: ClassVar = {"events": "newsgraph.training.extraction.evaluate:evaluate_events"}

    def __init__(self, models: Models) -> None:
        self._models = models

    def predict(self, batch: LinkedBatch) -> list[list[Event] | None]:
        each = zip(reports_of(batch, self._models).events, batch.english, strict=True)
        return [events if english else None for events, english in each]

    @classmethod
    def add_to(cls, record: Record, article: Article, found: list[Event] | None) -> None:
        record["events"] = None if found is None else [_reported(each, record) for each in found]


def _reported(event: Event, record: Record) -> ReportedEvent:
    mentions = record["mentions"]
    parties = [{"role": role, **name_in(mentions[mention])} for role, mention in event.parties]
    who = {"type": event.type, "status": event.status, "subject": name_in(mentions[event.subject]), "parties": parties}
    terms = {name: getattr(event, name) for name in ("amount", "currency", "date", "details", "score")}
    return cast(ReportedEvent, who | terms | {"evidence": span(event.field, event.start, event.end)})
