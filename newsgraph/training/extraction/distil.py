"""Teach the fast models what the labels say and, where those say nothing, what the extractor says."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from newsgraph.core.arrays import Floats, Ints, offsets
from newsgraph.core.records import TYPES
from newsgraph.stages.extraction.hashed import Model, Weights
from newsgraph.stages.extraction.labels import DETAILS, DIRECTED, EVENT, MODALITY, PAIR_TYPES, ROLE_TYPES
from newsgraph.stages.extraction.pair_features import Features, features_of
from newsgraph.stages.extraction.token_features import token_features
from newsgraph.stages.extraction.units import units_of
from newsgraph.training.extraction.taught import Taught
from newsgraph.training.relations.examples import fitting_types
from newsgraph.training.relations.fit import NO_BAGS, Examples, Hyperparams, fit

THRESHOLDS = dict.fromkeys(PAIR_TYPES, 0.5) | dict.fromkeys(ROLE_TYPES, 0.4)
_PAIRS, _TOKENS = Hyperparams(epochs=6, noise=0.3, min_count=24), Hyperparams(epochs=6, noise=0.3, min_count=24)
_TOLD = 0.3  # the chance from which a pair or an end teaches its modality, and its sentence teaches details


class _Rows(NamedTuple):
    sizes: Ints  # how many features each has
    features: Ints
    targets: Floats
    weights: Floats


def distil(taught: Iterable[Taught]) -> tuple[Model, Weights]:
    """The model of pairs, and that of ends and words."""
    of_pairs, of_tokens, types = [], [], []
    for each in taught:
        pairs, *tokens = _rows_of(each)
        of_pairs.append(pairs)
        of_tokens += tokens
        ends, pair = each.candidates.ends, each.extracted.pair
        types.append(ends.type[np.column_stack([each.candidates.left[pair], each.candidates.right[pair]])])
    counts = np.zeros((len(TYPES), len(TYPES), MODALITY.stop))
    np.add.at(counts, tuple(np.concatenate(types).T), np.concatenate([rows.targets > 0.5 for rows in of_pairs]))
    fits = fitting_types(counts.transpose(2, 0, 1)[DIRECTED])
    thresholds = np.array([THRESHOLDS[type] for type in PAIR_TYPES])
    return Model(PAIR_TYPES, _fit(of_pairs, _PAIRS), thresholds, fits), _fit(of_tokens, _TOKENS)


def _rows_of(taught: Taught) -> Iterator[_Rows]:
    """Of the pairs that were read, of the ends, and of the words of the sentences that have an event."""
    batch, candidates, read, labelled = taught
    pairs, ends = _chances(read.of_pairs, DIRECTED), _chances(read.of_ends, EVENT)
    details = np.zeros((len(batch.texts.tokens.word), len(DETAILS)), np.float32)
    details[read.token] = read.details
    if labelled:
        _overrule(pairs[0], labelled.pairs[read.pair], labelled.pair_weights[read.pair])
        _overrule(ends[0], labelled.ends[read.end], labelled.end_weights[read.end])
        details = np.where(labelled.detail_weights > 0, labelled.details, details)
    units = units_of(batch, candidates, read.end)
    yield _rows(features_of(units, candidates.keeping(read.pair)), *(each[:, : MODALITY.stop] for each in pairs))
    after = [(0, 0), (0, len(DETAILS))]
    yield _rows(
        token_features(units, units.of_end[read.end]), *(np.pad(each[:, MODALITY.start :], after) for each in ends)
    )

    told = np.unique(candidates.sentence[read.end[ends[0][:, EVENT].max(axis=1, initial=0) > _TOLD]])
    words = units.words_of(batch.sentences[told], batch.sentences[told + 1])
    wanted, before = details[units.token[words]], [(0, 0), (EVENT.stop - MODALITY.start, 0)]
    yield _rows(token_features(units, words), np.pad(wanted, before), np.pad(np.ones_like(wanted), before))


def _chances(odds: Floats, kinds: slice) -> tuple[Floats, Floats]:
    """And their weights. `kinds` are the labels of which one must hold for a modality to mean anything."""
    chances, weights = expit(odds), np.ones_like(odds)
    chances[:, MODALITY] = softmax(odds[:, MODALITY], axis=1) if len(odds) else 0
    weights[:, MODALITY] = chances[:, kinds].max(axis=1, keepdims=True, initial=0) > _TOLD
    return chances, weights


def _overrule(chances: Floats, labels: Floats, weights: Floats) -> None:
    """A label that allows several modalities leaves the choice to the extractor."""
    known = weights > 0
    known[:, MODALITY] &= labels[:, MODALITY].sum(axis=1, keepdims=True) == 1
    chances[known] = labels[known]


def _rows(features: Features, targets: Floats, weights: Floats) -> _Rows:
    return _Rows(np.diff(features.bounds), features.rows.copy(), targets.astype(np.float32), weights.astype(np.float32))


def _fit(parts: list[_Rows], hyperparams: Hyperparams) -> Weights:
    sizes, features, targets, weights = map(np.concatenate, zip(*parts, strict=True))
    return fit(Examples(Features(offsets(sizes), features), weights, NO_BAGS), hyperparams, targets)
