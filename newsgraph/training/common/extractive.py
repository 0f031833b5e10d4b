"""Score and tune the stages that choose parts of an article's text: key phrases and summaries."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache
from itertools import chain, product
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from newsgraph.core.iterables import batches
from newsgraph.core.records import Article, OnProgress, Progress
from newsgraph.graph.store.database import Store
from newsgraph.io.sources import Source, find_sources
from newsgraph.models import Arrays
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.base import Stage
from newsgraph.stages.phrases import PhraseStage
from newsgraph.stages.summary import SummaryStage
from newsgraph.training.common.adopt import Trainer, TrainingReport
from newsgraph.training.common.batches import BATCH, linked_batches
from newsgraph.training.common.labelled_articles import Column, Labelled, check_enough, in_english, read_labelled
from newsgraph.training.common.metrics import Counts, Scores, f_score, percentage, summarise

Styled = TypeVar("Styled", PhraseStage, SummaryStage)
Trained = tuple[Stage, Arrays]  # a stage, and its model file

_STEPS = (2, 2, 2, 2**0.5)  # by which a setting is multiplied or divided, in each round
_MIN_GAIN = 1.002  # of a step
_MOST_TRIED = 1000  # articles. More do not settle a dozen numbers any better


@dataclass
class Task:
    stage: str
    column: Column
    texts: Callable[[Article, Any], Iterable[str]]  # of the stage's result
    parts: Callable[[Iterable[str]], Counter[Hashable]]  # that are compared

    def evaluate(self, pipeline: Pipeline, store: Store, path: Path) -> Scores:
        labelled = in_english(pipeline, read_labelled(find_sources([path]), self.column))
        counts = self.count(pipeline, pipeline.stage(self.stage), labelled)
        return {"documents": len(labelled), **summarise(counts), "mean_f1": round(mean_f1(counts), 1)}

    def count(self, pipeline: Pipeline, stage: Stage, labelled: Sequence[Labelled]) -> list[Counts]:
        return [each for batch in batches(labelled, BATCH) for each in EvalSet(pipeline, self, batch).count(stage)]

    def finetune(
        self, pipeline: Pipeline, sources: Sequence[Source], train: Callable[[list[Labelled]], Trained]
    ) -> TrainingReport:
        def count(trained: Trained, held_out: list[Labelled]) -> list[tuple[float, int]]:
            return [(f1 / 100, 1) for f1 in f_score(np.array(self.count(pipeline, trained[0], held_out)))]

        labelled = in_english(pipeline, read_labelled(sources, self.column))
        check_enough(labelled)
        trainer = Trainer("article", Labelled.fold, train, count, to_arrays=lambda each: each[1], score=percentage)
        return trainer.run((pipeline.stage(self.stage), {}), labelled, pipeline.models.folder, self.stage)

    def tune(self, pipeline: Pipeline, best: Styled, labelled: Sequence[Labelled], progress: OnProgress) -> Styled:
        """With a better style, found one setting at a time by the very score that counts."""
        articles = EvalSet(pipeline, self, labelled[:: len(labelled) // _MOST_TRIED + 1])
        score, moves = mean_f1(articles.count(best)), list(product(_STEPS, best.style._fields))
        for done, (step, name) in enumerate(moves):
            progress(Progress("Trying settings", fraction=done / len(moves)))
            for factor in (step, 1 / step):
                tried = copy(best)
                tried.style = best.style._replace(**{name: getattr(best.style, name) * factor})
                if (new := mean_f1(articles.count(tried))) > score * _MIN_GAIN:
                    best, score = tried, new
                    break
        return best


class EvalSet:
    """Labelled articles, linked once, on which many settings of a stage can be tried."""

    def __init__(self, pipeline: Pipeline, task: Task, labelled: Sequence[Labelled]) -> None:
        articles, wanted = [each.article for each in labelled], [task.parts(each.labels) for each in labelled]
        self._batches = list(linked_batches(pipeline, articles))
        self._count = cache(lambda at, found: overlap(task.parts(task.texts(articles[at], found)), wanted[at]))

    def count(self, stage: Stage) -> list[Counts]:
        found: Iterable[Any] = chain.from_iterable(map(stage.predict, self._batches))
        return [self._count(at, tuple(each)) for at, each in enumerate(found)]


def overlap(found: Counter[Hashable], wanted: Counter[Hashable]) -> Counts:
    return (found & wanted).total(), found.total(), wanted.total()


def mean_f1(counts: Sequence[Counts]) -> float:
    """Over the articles, as papers on both tasks report it."""
    return float(f_score(np.array(counts)).mean())


def style_arrays(stage: Styled) -> Arrays:
    return {name: np.array(value) for name, value in stage.style._asdict().items()}
