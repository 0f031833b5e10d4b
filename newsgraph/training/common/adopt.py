"""Hold out, train, compare and adopt: how every model that a user trains gets into the database."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from newsgraph.core.errors import BadInput
from newsgraph.models import Arrays, write_model
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.training.common.metrics import Score, f_score
from newsgraph.training.common.split import HELD_OUT

Example = TypeVar("Example")
Model = TypeVar("Model")

_BY_CHANCE = 1.28  # standard errors


@dataclass
class TrainingReport:
    model: str  # its file's name, such as "names-es"
    examples: int  # that it learned from
    unit: str  # of the examples, such as "article"
    metric: str
    before: float | None = None  # the metric on held-out examples, in percent. None if nothing was trained
    after: float | None = None
    adopted: bool = False
    needed: int = 0  # examples, where there were too few to train on


@dataclass
class Trainer(Generic[Example, Model]):
    """What differs from one task to another."""

    unit: str
    fold: Callable[[Example], int]
    train: Callable[[list[Example]], Model]
    count: Callable[[Model, list[Example]], ArrayLike]  # a row for each independent item, of what `score` reads
    to_arrays: Callable[[Model], Arrays]
    size: Callable[[Example], int] = lambda _: 1  # in units
    metric: str = "F1"
    score: Score = f_score
    objective: Score | None = None  # what a new model must be better at, where that is more than `score`
    cross_validate: bool = False  # hold out every fold in turn
    refit: bool = False  # what is adopted then learns from the held-out examples too

    def run(self, present: Model, examples: Sequence[Example], folder: Path, name: str) -> TrainingReport:
        """Train without the held-out examples, and adopt the result if it is better on them than the present model."""
        folds = list(map(self.fold, examples))
        labelled = {fold for fold, example in zip(folds, examples, strict=True) if self.size(example)}
        tested = sorted(set(folds)) if self.cross_validate else [HELD_OUT]
        if len(labelled) < 2 or labelled.isdisjoint(tested):
            raise BadInput("the labels have too few distinct texts to hold some out. Split them into sentences")
        counts = []
        for fold in tested:
            training = [example for own, example in zip(folds, examples, strict=True) if own != fold]
            held_out = [example for own, example in zip(folds, examples, strict=True) if own == fold]
            trained = self.train(training)
            counts.append(np.array([self.count(model, held_out) for model in (present, trained)]))
        old, new = np.concatenate(counts, axis=1)
        if adopted := is_better(new, old, self.objective or self.score):
            adopt(folder, name, self.to_arrays(self.train(list(examples)) if self.refit else trained))
        size = sum(map(self.size, examples if self.refit else training))
        before, after = (round(float(self.score(each.sum(axis=0))), 1) for each in (old, new))
        return TrainingReport(name, size, self.unit, self.metric, before, after, adopted)


def is_better(new: ArrayLike, old: ArrayLike, score: Score) -> bool:
    """Whether the new model gains more than chance explains, given both models' counts on the same held-out items.

    A higher score alone would adopt about half of the models that are no better, and each adoption changes the records
    of a whole archive. So the gain must exceed 1.28 standard errors, which such a model does one time in ten. The
    error is the jackknife's, since F1 is not a mean over the items.
    """
    new, old = np.asarray(new), np.asarray(old)
    gain = score(new.sum(axis=0)) - score(old.sum(axis=0))
    gains_without_each = score(new.sum(axis=0) - new) - score(old.sum(axis=0) - old)
    return len(new) > 1 and bool(gain > _BY_CHANCE * np.sqrt((len(new) - 1) * gains_without_each.var()))


def adopt(folder: Path, name: str, arrays: Arrays) -> None:
    """Write a model into a database's folder of models. One that it replaces is kept as NAME.previous."""
    path = folder / f"{name}.npz"
    if path.exists():
        shutil.copyfile(path, path.with_suffix(".previous"))
    write_model(path, arrays, TEXT_VERSION)
