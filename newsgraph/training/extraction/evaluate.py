"""`evaluate --task events`: the type must match, and the subject by at least half."""

from collections.abc import Iterable

from newsgraph.core.records import EVENT_TYPES, Json
from newsgraph.training.common.gold import evaluator
from newsgraph.training.common.metrics import Counts
from newsgraph.training.extraction.labels import GoldEvent, GoldExtraction
from newsgraph.training.relations.labels import Span


def count_events(gold: GoldExtraction, record: Json, types: Iterable[str] = EVENT_TYPES) -> Counts:
    """A text's events of one type and subject count once."""
    wanted = [event for event in gold.events or () if event.type in types]
    matched, wrong = set(), set()
    for said in record["events"] or []:
        if said["type"] in types and gold.has_in_view(said["evidence"]):
            same = {_key(event) for event in wanted if is_the_same(event, said)}
            matched |= same
            if not same:
                wrong.add((said["type"], said["subject"]["entity"] or said["subject"]["text"]))
    required = {_key(event) for event in wanted if not event.optional}
    right = len(matched & required)
    return right, right + len(wrong), len(required)


def is_the_same(event: GoldEvent, said: Json) -> bool:
    """Either partner may be the subject of a partnership."""
    partners = [party for role, party in event.parties if role == "partner"]
    subject = Span(said["subject"]["start"], said["subject"]["end"])
    return event.type == said["type"] and any(map(subject.is_in, [event.subject, *partners]))


def _key(event: GoldEvent) -> tuple[str, tuple[Span, ...]]:
    return event.type, tuple(event.subject)


evaluate_events = evaluator("events", GoldExtraction, count_events)
