"""`evaluate --task phrases`: whole phrases must match, but for case."""

from collections import Counter
from collections.abc import Hashable, Iterable

from newsgraph.io import cells
from newsgraph.training.common.extractive import Task
from newsgraph.training.common.labelled_articles import Column


def _phrases(cell: object, column: str) -> list[str]:
    """People separate keywords by bars, or else by semicolons, or else by commas."""
    if isinstance(cell, str) and not cell.startswith('["'):
        cell = cell.split(next((mark for mark in "|;" if mark in cell), ","))
    return cells.texts(cell, column)


def distinct(phrases: Iterable[str]) -> Counter[Hashable]:
    return Counter({phrase.casefold() for phrase in phrases})


_COLUMN = Column(("phrases", "keyphrases", "keywords", "key_phrases", "tags"), _phrases)
PHRASES = Task("phrases", _COLUMN, lambda _, phrases: phrases, distinct)
