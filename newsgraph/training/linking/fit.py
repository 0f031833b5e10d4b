"""Fit the forests of the linker, of relevance and of boilerplate with LightGBM."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints, join
from newsgraph.linking.boilerplate import cue
from newsgraph.linking.features.local import feature
from newsgraph.linking.inputs import LinkerInput
from newsgraph.linking.linker import Linker, first_features, second_features
from newsgraph.linking.relevance import salience
from newsgraph.models.forest import MAX_LEAVES, Forest, probabilities
from newsgraph.training.common.forests import train_forest

FOLDS = 4  # of the linker's documents
# More of these never counts against a candidate, which keeps a model sane on graphs unlike the training one.
# Each such rule costs accuracy, so a linker's other features are free.
_RISING = """
    similarity popularity placed one_hop one_hop_closeness two_hops shared_neighbours
    mentions mentions_in_the_lead share_of_mentions against_the_most_named spread as_subject ties
    own_score score_before score_after first_score_of_line last_score_of_line
"""
_FALLING = "namesakes graph_size first_sentence first_position"
_SETTINGS = {
    "objective": "binary",
    "min_data_in_leaf": 40,
    "min_sum_hessian_in_leaf": 1.0,
    "lambda_l2": 10.0,
    "feature_fraction": 0.6,
    "max_bin": 63,
}
# Small and cautious: people give hundreds of answers, where the forest had a hundred thousand.
_BOOSTING = {
    "objective": "cross_entropy",
    "learning_rate": 0.15,
    "num_leaves": 4,
    "min_data_in_leaf": 8,
    "min_sum_hessian_in_leaf": 0.1,
    "lambda_l2": 2.0,
    "feature_pre_filter": False,
}
_ADDED_TREES = 30


class Size(NamedTuple):
    trees: int
    rate: float
    leaves: int


FAST = Size(50, 0.25, 16), Size(140, 0.12, 28)  # a linker's first forest and its second
THOROUGH = Size(120, 0.15, 32), Size(500, 0.06, 32)
_RELEVANCE = Size(120, 0.04, 5)
_BOILERPLATE = Size(60, 0.15, 12)


class Examples(NamedTuple):
    """The candidates of some documents on one graph. The arrays have a row for each."""

    inputs: LinkerInput
    right: Bools
    weight: Floats  # 0 where the labels do not say
    fold: Ints  # by document, the same on every graph


class Table(NamedTuple):
    features: Floats
    right: Bools
    weight: Floats
    fold: Ints


def fit_linker(
    examples: Sequence[Examples], names: list[str], sizes: tuple[Size, Size], folds: Collection[int] = range(FOLDS)
) -> Linker:
    """The second forest learns from first scores that were given to unseen documents, as its own will be."""
    first_names = [name for name in names if name in feature.functions]
    tables = [Table(first_features(each.inputs, names), *each[1:]) for each in examples]
    halves = [[fold for fold in folds if fold % 2 != half] for half in range(2)]
    by_half = [_fit(tables, first_names, others, sizes[0]) for others in halves]
    shortlists = []
    for each, table in zip(examples, tables, strict=True):
        scores = np.choose(table.fold % 2, [probabilities(forest, table.features) for forest in by_half])
        _, features, rows = second_features(each.inputs, names, table.features, scores)
        shortlists.append(Table(features, table.right[rows], table.weight[rows], table.fold[rows]))
    forests = _fit(tables, first_names, folds, sizes[0]), _fit(shortlists, names, folds, sizes[1])
    return Linker(names, *forests, np.median(shortlists[0].features, axis=1))


def fit_relevance(features: Floats, right: Bools, weight: Floats) -> Forest:
    table = Table(features, right, weight, fold=np.zeros_like(right, int))
    return _fit([table], list(salience.functions), [0], _RELEVANCE)


def fit_boilerplate(features: Floats, right: Bools) -> Forest:
    table = Table(features, right, np.ones(len(right)), fold=np.zeros_like(right, int))
    return _fit([table], list(cue.functions), [0], _BOILERPLATE)


def boosted(forest: Forest, features: Floats, chances: Floats, weight: Floats) -> Forest:
    """With more trees, which move its scores towards `chances`. `features` has a row for each case."""
    scores = probabilities(forest, np.ascontiguousarray(features.T)).clip(1e-6, 1 - 1e-6)
    added = train_forest(_BOOSTING, _ADDED_TREES, features, chances, weight, np.log(scores / (1 - scores)))
    width = max(forest.leaf.shape[1], added.leaf.shape[1])
    return join([_widened(forest, width), _widened(added, width)])


def _widened(forest: Forest, width: int) -> Forest:
    """With splits that rule out no leaf."""
    room, idle = ((0, 0), (0, width - forest.leaf.shape[1])), (0, 0, 2**MAX_LEAVES - 1, 0)
    return Forest(*(np.pad(part, room, constant_values=value) for part, value in zip(forest, idle, strict=True)))


def _fit(tables: Sequence[Table], names: list[str], folds: Collection[int], size: Size) -> Forest:
    parts = []
    for table in tables:
        rows = (table.weight > 0) & np.isin(table.fold, list(folds))
        parts.append((table.features.T[rows], table.right[rows], table.weight[rows]))
    features, right, weight = (np.concatenate(column) for column in zip(*parts, strict=True))
    signs = [(name in _RISING.split()) - (name in _FALLING.split()) for name in names]
    settings = _SETTINGS | {"learning_rate": size.rate, "num_leaves": size.leaves, "monotone_constraints": signs}
    return train_forest(settings, size.trees, features, right, weight)
