"""Choose one of each case's candidates, or none, with a forest."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsgraph.core.arrays import Floats, Ints
from newsgraph.models import Arrays
from newsgraph.models.forest import Forest, probabilities

_LEAST_DOUBT = np.float32(1e-6)


class Choices(NamedTuple):
    """A row for each candidate, by case."""

    case: Ints
    link: Ints
    features: Mapping[str, NDArray[Any]]

    def matrix(self, names: list[str]) -> Floats:
        """With a row for each feature."""
        return np.array([self.features[name] for name in names], np.float32)

    def best(self, odds: Floats) -> "Chosen":
        """A candidate's odds are against none of its case's being right."""
        starts = np.flatnonzero(np.diff(self.case, prepend=-1))
        most = np.repeat(np.maximum.reduceat(odds, starts), np.diff(starts, append=len(odds)))
        rows = np.flatnonzero(odds == most)
        rows = rows[np.diff(self.case[rows], prepend=-1) > 0]
        return Chosen(self.case[rows], self.link[rows], odds[rows] / (1 + np.add.reduceat(odds, starts)))


class Chosen(NamedTuple):
    """The likeliest candidate of each case that has any."""

    case: Ints
    link: Ints
    chance: Floats


class Ranker(NamedTuple):
    features: list[str]
    forest: Forest

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Ranker":
        return cls(arrays["features"].tolist(), Forest(*(arrays[part] for part in Forest._fields)))

    def to_arrays(self) -> Arrays:
        return {"features": np.array(self.features), **self.forest._asdict()}

    def odds(self, choices: Choices) -> Floats:
        chances = probabilities(self.forest, choices.matrix(self.features))
        odds: Floats = chances / np.maximum(1 - chances, _LEAST_DOUBT)
        return odds

    def choose(self, choices: Choices) -> Chosen:
        return choices.best(self.odds(choices))
