"""The relation models that a user trained. They have the last word on their types, in their languages."""

from functools import reduce

import numpy as np
from numpy.typing import NDArray

from newsgraph.core.arrays import Bools, Floats
from newsgraph.models import Models
from newsgraph.stages.extraction.candidates import Candidates
from newsgraph.stages.extraction.hashed import Model, chances, logits
from newsgraph.stages.extraction.labels import PAIR_TYPES
from newsgraph.stages.extraction.pair_features import Features
from newsgraph.text.language import ENGLISH

OWN = "relations"  # a file's name, which goes on with "-" and its language. Version 0.1.0's `train all` gave none


class OwnModels:
    def __init__(self, models: Models | None) -> None:
        names = sorted(name for name in models.paths if name.partition("-")[0] == OWN) if models else []
        self.languages = [name.partition("-")[2] or ENGLISH for name in names]
        self._models = [Model.from_arrays(models.read(name)) for name in names] if models else []
        self.types = list(dict.fromkeys([*PAIR_TYPES, *(type for model in self._models for type in model.in_use)]))

    def pairable_or(self, shipped: Bools) -> Bools:
        return reduce(np.logical_or, (model.pairable for model in self._models), shipped)

    def chances(self, candidates: Candidates, features: Features, language: NDArray[np.str_]) -> Floats | None:
        """By pair and label: 0 for what falls short of its threshold, and NaN for what is not theirs to say."""
        if not self._models:
            return None
        every = np.full((len(language), 2 * len(self.types)), np.nan, np.float32)
        for its_language, model in zip(self.languages, self._models, strict=True):
            own = chances(logits(model.weights, features)[:, : 2 * len(model.types)])
            own *= model.fitting(candidates) & (own >= model.thresholds.repeat(2))
            for type in model.in_use:
                rows, to, at = language == its_language, 2 * self.types.index(type), 2 * model.types.index(type)
                every[rows, to : to + 2] = own[rows, at : at + 2]
        return every
