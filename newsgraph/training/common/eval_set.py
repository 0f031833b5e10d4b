"""Score key phrases and summaries against a user's own."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from newsgraph.core.records import Article, Json
from newsgraph.io import cells
from newsgraph.io.sources import find_sources
from newsgraph.pipeline.pipeline import Analyst, Pipeline
from newsgraph.training.common.labelled_articles import BATCH, Column, Labelled, in_english, read_labelled
from newsgraph.training.common.metrics import Tally, summarise


class Task(NamedTuple):
    column: Column
    said: Callable[[Article, Any], Iterable[str]]  # a stage's finding, as text
    parts: Callable[[Iterable[str]], Counter[Hashable]]  # that are compared


def _phrases(cell: object, column: str) -> list[str]:
    """People part keywords by bars, or else by semicolons, or else by commas."""
    if isinstance(cell, str) and not cell.startswith('["'):
        cell = cell.split(next((mark for mark in "|;" if mark in cell), ","))
    return cells.texts(cell, column)


def _sentences(cell: object, column: str) -> list[str]:
    return cells.texts(cell if isinstance(cell, list) else [cell], column)


def _distinct(phrases: Iterable[str]) -> Counter[Hashable]:
    return Counter({phrase.casefold() for phrase in phrases})


def word_pairs(sentences: Iterable[str]) -> Counter[Hashable]:
    """What ROUGE-2 counts."""
    return Counter(pairwise(re.findall(r"[^\W_]+", " ".join(sentences).casefold())))


TASKS = {
    "phrases": Task(
        Column(("phrases", "keyphrases", "keywords", "key_phrases", "tags"), _phrases),
        lambda _, found: found,
        _distinct,
    ),
    "summary": Task(
        Column(("summary", "abstract", "highlights"), _sentences),
        lambda article, spans: (article.text[start:end] for start, end in spans),
        word_pairs,
    ),
}


class Exam:
    """Labelled articles, linked once, on which many settings of a stage can be tried."""

    def __init__(self, pipeline: Pipeline, task: Task, labelled: Sequence[Labelled]) -> None:
        articles, wanted = [each.article for each in labelled], [task.parts(each.labels) for each in labelled]
        self._batches = [pipeline.linked(articles[at : at + BATCH]) for at in range(0, len(articles), BATCH)]

        @cache
        def tally(number: int, found: tuple[Any, ...]) -> Tally:
            parts = task.parts(task.said(articles[number], found))
            return (parts & wanted[number]).total(), parts.total(), wanted[number].total()

        self._tally = tally

    def tallies(self, analyst: Analyst) -> list[Tally]:
        found: Iterable[Any] = chain.from_iterable(map(analyst.read, self._batches))
        return [self._tally(number, tuple(each)) for number, each in enumerate(found)]

    def f1(self, analyst: Analyst) -> float:
        return mean_f1(self.tallies(analyst))


def mean_f1(tallies: Sequence[Tally]) -> float:
    """Over the articles, as papers on both tasks report it."""
    return sum(200 * right / max(found + wanted, 1) for right, found, wanted in tallies) / len(tallies)


def evaluate_gists(stage: str, pipeline: Pipeline, path: Path) -> Json:
    task = TASKS[stage]
    labelled, analyst = in_english(pipeline, read_labelled(find_sources([path]), task.column)), pipeline.analyst(stage)
    exams = (Exam(pipeline, task, labelled[at : at + BATCH]) for at in range(0, len(labelled), BATCH))
    tallies = [tally for exam in exams for tally in exam.tallies(analyst)]
    return {"documents": len(labelled), **summarise(tallies), "mean_f1": round(mean_f1(tallies), 1)}
