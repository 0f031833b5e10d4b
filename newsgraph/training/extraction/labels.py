"""Texts with labelled relations, events and tones, and the model-labelled files that hold them."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace
from xopen import xopen

from newsgraph.core.records import EventStatus, EventType
from newsgraph.stages.extraction.labels import RELATION_TYPES
from newsgraph.training.common.everyday_news import Split, read_articles
from newsgraph.training.common.gold import read_documents
from newsgraph.training.relations.labels import GoldRelations, Relation, Span
from newsgraph.training.sentiment.labels import Target


class GoldEvent(Struct):
    type: EventType
    subject: list[Span]  # any of its mentions
    status: EventStatus | None = None
    parties: list[tuple[str, list[Span]]] = []  # each with its role
    details: dict[str, Span] = {}
    optional: bool = False  # neither finding it nor missing it counts


class GoldExtraction(GoldRelations):
    text: str = ""
    judged: list[str] = field(default_factory=RELATION_TYPES.copy)
    relations: list[Relation] = field(default_factory=list)
    events: list[GoldEvent] | None = None  # None if they were not looked for
    targets: list[Target] = field(default_factory=list)


class Excerpt(GoldExtraction):
    """It is stored without its text, which is a part of one field of an article."""

    file: str = ""  # in the data folder
    of_title: bool = False
    part: Span = Span(0, 0)
    drawn_for: str = ""  # the type of event whose words a passage was drawn for. Most were drawn at random


def read_excerpts(folder: Path, split: Split) -> Iterator[Excerpt]:
    """Those whose articles the data folder has. For training they are sentences, and otherwise passages in articles."""
    by_file: dict[str, dict[str | int, list[Excerpt]]] = defaultdict(lambda: defaultdict(list))
    with xopen(Path(__file__).with_name(f"labelled.{split}.jsonl.gz"), "rb", threads=0) as lines:
        for labels in map(msgspec.json.Decoder(Excerpt).decode, lines):
            by_file[labels.file][labels.id].append(labels)
    for file, by_id in sorted(by_file.items()):
        for number, article in enumerate(read_articles(folder / file)):
            for found in by_id.get(number if article.id == "" else article.id, ()):
                text = article.title or "" if found.of_title else article.text
                yield replace(found, text=text[found.part.start : found.part.end])


def read_written() -> list[GoldExtraction]:
    """Sentences that a model wrote, with what real news shows too seldom: funding rounds, denials and successions."""
    return read_documents(Path(__file__).with_name("written.jsonl.gz"), GoldExtraction)
