"""`evaluate --task summary`: ROUGE-2."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import pairwise

from newsgraph.io import cells
from newsgraph.training.common.extractive import Task
from newsgraph.training.common.labelled_articles import Column


def _sentences(cell: object, column: str) -> list[str]:
    return cells.texts(cell if isinstance(cell, list) else [cell], column)


def words_of(sentences: Iterable[str]) -> list[str]:
    return re.findall(r"[^\W_]+", " ".join(sentences).casefold())


def bigrams(sentences: Iterable[str]) -> Counter[Hashable]:
    return Counter(pairwise(words_of(sentences)))


_COLUMN = Column(("summary", "abstract", "highlights"), _sentences)
SUMMARY = Task("summary", _COLUMN, lambda article, spans: (article.text[start:end] for start, end in spans), bigrams)
