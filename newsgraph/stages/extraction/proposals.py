"""What the fast models make of every pair and every end of a batch."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints
from newsgraph.core.kernels import kernel
from newsgraph.graph.index.variants import ORGANIZATION, PERSON
from newsgraph.linking.batch import LinkedBatch
from newsgraph.models import Models
from newsgraph.stages.extraction.candidates import Candidates
from newsgraph.stages.extraction.hashed import Model, Weights, chances, logits
from newsgraph.stages.extraction.labels import DETAILS, DIRECTED, EVENT, MODALITY
from newsgraph.stages.extraction.pair_features import Features, features_of
from newsgraph.stages.extraction.token_features import token_features
from newsgraph.stages.extraction.units import Units, units_of
from newsgraph.text.articles import article_of

FAST_PAIRS, FAST_TOKENS = "fast-pairs", "fast-tokens"  # model files
RULED_OUT = -7.0  # the least log odds that the fast models give
OF_PAIRS, OF_ENDS = slice(0, MODALITY.stop), slice(MODALITY.start, EVENT.stop)  # the labels that each has
_MODALITIES, _EVENTS = MODALITY.stop - MODALITY.start, EVENT.stop - EVENT.start


class Odds(NamedTuple):
    """Log odds."""

    of_labels: Floats  # a row for each pair, or each end
    best: Floats  # of each row's likeliest type


class Proposals(NamedTuple):
    pairs: Odds
    ends: Odds
    units: Units
    features: Features  # of the pairs


class FastModels:
    def __init__(self, models: Models) -> None:
        self.of_pairs = Model.from_arrays(models.read(FAST_PAIRS))
        self._of_tokens = Weights.from_arrays(models.read(FAST_TOKENS))  # OF_ENDS, and then the DETAILS

    def propose(self, batch: LinkedBatch, candidates: Candidates) -> Proposals:
        english = batch.english[article_of(batch.texts, candidates.ends.first)]
        may_act = np.flatnonzero((candidates.ends.type <= max(PERSON, ORGANIZATION)) & candidates.usable & english)
        units = units_of(batch, candidates, may_act)
        features = features_of(units, candidates)
        pairs, fitting = logits(self.of_pairs.weights, features), self.of_pairs.fitting(candidates)
        best_of_pairs = _rule_out(pairs, DIRECTED.start, fitting, english[candidates.left])

        ends = np.zeros((len(english), _MODALITIES + _EVENTS), np.float32)
        ends[may_act] = logits(self._of_tokens, token_features(units, units.of_end[may_act]))[:, : ends.shape[1]]
        acting = np.zeros_like(english)
        acting[may_act] = True
        best_of_ends = _rule_out(ends, _MODALITIES, np.ones((len(english), _EVENTS), np.bool_), acting)
        return Proposals(Odds(pairs, best_of_pairs), Odds(ends, best_of_ends), units, features)

    def details(self, units: Units, first: Ints, last: Ints) -> tuple[Ints, Floats]:
        """The tokens of some sentences that are in no name, and each one's chance of being each detail."""
        words = units.words_of(first, last)
        return units.token[words], chances(logits(self._of_tokens, token_features(units, words))[:, -len(DETAILS) :])


@kernel
def _rule_out(odds: Floats, start: int, fitting: Bools, wanted: Bools) -> Floats:
    """The types begin at a column. Lower those that do not fit or are not wanted, and return each row's best."""
    best = np.full(len(odds), RULED_OUT, np.float32)
    for row in range(len(odds)):
        for type in range(fitting.shape[1]):
            own = max(odds[row, start + type], RULED_OUT) if wanted[row] and fitting[row, type] else RULED_OUT
            odds[row, start + type], best[row] = own, max(best[row], own)
    return best
