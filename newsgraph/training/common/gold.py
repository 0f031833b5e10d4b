"""Gold documents, such as {"id", "text", "mentions": [{"start", "end", ...}]}, and scoring a stage on them."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from newsgraph.core.records import Article, Json
from newsgraph.graph.store.database import Store
from newsgraph.io.sources import Source, find_sources
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.training.common.batches import predict
from newsgraph.training.common.metrics import Counts, Scores, summarise
from newsgraph.training.common.tables import open_table

Link = tuple[int, int, str | None]  # start, end and entity
Evaluator = Callable[[Pipeline, Store, Path], Scores]
Document = TypeVar("Document", bound=Struct)


class GoldMention(Struct):
    start: int
    end: int
    entity: str | None = None
    type: str | None = None
    optional: bool = False  # neither finding it nor missing it counts
    alternatives: list["GoldMention"] = []

    def moved(self, by: int) -> "GoldMention":
        alternatives = [each.moved(by) for each in self.alternatives]
        return msgspec.structs.replace(self, start=self.start + by, end=self.end + by, alternatives=alternatives)

    def accepted_links(self) -> Iterator[Link]:
        yield self.start, self.end, self.entity
        for alternative in self.alternatives:
            yield from alternative.accepted_links()


class Rating(Struct):
    entity: str | None
    salient: bool


class Gold(Struct):
    text: str
    id: str | int = ""
    title: str | None = None
    mentions: list[GoldMention] = []
    entities: list[Rating] = []
    partial: bool = False  # its unmarked names are no negatives
    source: str | None = None
    url: str | None = None

    def __post_init__(self) -> None:
        for mention in self.mentions:
            if not 0 <= mention.start <= mention.end <= len(self.text):
                raise ValueError(f"the mention at {mention.start} to {mention.end} lies outside the text")

    def article(self) -> Article:
        return Article(self.text, str(self.id), self.title)


def read_gold(path: Path) -> list[Gold]:
    return read_documents(path, Gold)


def read_documents(path: Path, shape: type[Document]) -> list[Document]:
    return [document for source in find_sources([path]) for document in documents_of(source, shape)]


def documents_of(source: Source, shape: type[Document]) -> list[Document]:
    with open_table(source, lambda columns: "text" in columns) as table:
        return [msgspec.convert(table.cells(row), shape, strict=False) for row in table.rows]


def evaluator(stage: str, shape: type[Any], count: Callable[[Any, Json], Counts]) -> Evaluator:
    """For a task that is scored from raw text, by counting what is right in each document's record."""

    def evaluate(pipeline: Pipeline, store: Store, path: Path) -> Scores:
        documents = read_documents(path, shape)
        return summarise(map(count, documents, predict(pipeline, map(shape.article, documents), stage)))

    return evaluate
