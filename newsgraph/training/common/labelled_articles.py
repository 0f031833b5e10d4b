"""Read articles as `link` does, with a column of labels."""

import logging
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from newsgraph.core.errors import BadInput
from newsgraph.core.iterables import batches
from newsgraph.core.records import Article
from newsgraph.ingest.articles.fields import article, holds_articles
from newsgraph.io import cells
from newsgraph.io.cells import Cells
from newsgraph.io.sources import Source
from newsgraph.io.value_parser import ValueParser
from newsgraph.pipeline.pipeline import Pipeline, texts_of
from newsgraph.text.language import ENGLISH, code_of, languages_of
from newsgraph.training.common.batches import BATCH
from newsgraph.training.common.split import fold_of, is_held_out
from newsgraph.training.common.tables import location_of, open_table

log = logging.getLogger("newsgraph")

MIN_LABELLED = 20


class Labelled(NamedTuple):
    article: Article
    labels: list[str]
    location: str  # its file and row

    def fold(self) -> int:
        return fold_of(self.article.text)


class Column(NamedTuple):
    names: tuple[str, ...]  # our own first
    read: Callable[[object, str], list[str]] = cells.texts


def read_labelled(sources: Sequence[Source], column: Column) -> list[Labelled]:
    """A row without labels is left out."""
    labelled = [each for source in sources for each in _labelled_in(source, column) if each.labels]
    if not labelled:
        names = " or ".join(column.names[:3])
        raise BadInput(f"{sources[0]} has no labelled articles. They need a text, and a column {names}")
    return labelled


def _labelled_in(source: Source, column: Column) -> Iterator[Labelled]:
    def is_header(columns: Collection[str]) -> bool:
        return holds_articles(columns) and any(name in columns for name in column.names)

    with open_table(source, is_header) as table:
        for row in table.rows:
            given = Cells(table.cells(row))
            labels = column.read(*given.take(column.names[0], column.names[1:]))
            texts = {name: cell for name, cell in given.rest.items() if _is_text(name)}
            yield Labelled(article(texts, ValueParser()), labels, location_of(source, table, row))


def _is_text(column: str) -> bool:
    name = "_".join(column.lower().split())
    return holds_articles([name]) or name in ("title", "headline", "language", "lang")


def in_english(pipeline: Pipeline, labelled: list[Labelled]) -> list[Labelled]:
    kept = []
    for batch in batches(labelled, BATCH):
        texts = texts_of(articles := [each.article for each in batch])
        languages = languages_of(articles, texts, pipeline.lexicon.describe(texts))
        kept += [batch[row] for row, each in enumerate(languages) if code_of(each or ENGLISH) == ENGLISH]
    if not kept:
        raise BadInput("none of the labelled articles is in English, the only language that has this stage")
    if len(kept) < len(labelled):
        log.warning("%s articles are not in English, and were left out.", f"{len(labelled) - len(kept):,}")
    return kept


def check_enough(labelled: Sequence[Labelled]) -> None:
    if len(labelled) < MIN_LABELLED or len({is_held_out(each.article.text) for each in labelled}) == 1:
        raise BadInput(f"{len(labelled)} labelled articles are too few: it takes {MIN_LABELLED} different ones")
