"""Scores in percent, from counts that are summed over documents."""

from collections.abc import Callable, Iterable
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from newsgraph.core.arrays import Floats, Ints

Counts = tuple[int, int, int]  # right, predicted, wanted
Score = Callable[[NDArray[Any]], Floats]  # of summed counts, or of each of a stack of such sums

_RESAMPLES = 1000


class Scores(TypedDict, total=False):
    """What `evaluate` returns. Each task gives some of these, and every share is in percent."""

    precision: float
    recall: float
    f1: float
    f1_low: float  # its 95% interval
    f1_high: float
    gold: int  # how many labels count
    documents: int  # phrases, summary and topics
    mean_f1: float  # phrases and summary: over the documents
    accuracy: float  # sentiment, aspects and topics
    negative: float  # sentiment and aspects: the F1 of each label
    neutral: float
    positive: float
    forced: float  # topics: the accuracy when only the topics that the labels use compete
    no_topic: float  # topics: the documents that got none
    read_as: dict[str, str]  # topics: the topic that stood in for each label that the taxonomy lacks
    authors: int  # authors: how many were scored,
    trained_on: int  # left out because their topics were loaded,
    not_in_graph: int  # and not found
    macro_f1: float  # authors: over the topics


def f_score(counts: Floats, beta: float = 1) -> Floats:
    """Of `Counts`. A `beta` under 1 favours precision."""
    right, predicted, wanted = counts.T
    return np.asarray(100 * (1 + beta**2) * right / np.maximum(predicted + beta**2 * wanted, 1e-9))


def percentage(counts: Floats) -> Floats:
    """The first count, of the second."""
    return np.asarray(100 * counts[..., 0] / np.maximum(counts[..., 1], 1))


def f1_interval(table: Ints, f1: Score) -> Scores:
    """The 95% interval, from resampling the documents, which are the table's rows."""
    random = np.random.default_rng(0)
    samples = np.array([table[random.integers(len(table), size=len(table))].sum(axis=0) for _ in range(_RESAMPLES)])
    low, high = np.percentile(f1(samples), [2.5, 97.5]).tolist()
    return {"f1_low": round(low, 1), "f1_high": round(high, 1)}


def summarise(counts: Iterable[Counts]) -> Scores:
    table = np.array(list(counts) or [(0, 0, 0)])
    right, predicted, wanted = table.sum(axis=0).tolist()
    return {
        "precision": round(100 * right / max(predicted, 1), 1),
        "recall": round(100 * right / max(wanted, 1), 1),
        "f1": round(float(f_score(table.sum(axis=0))), 1),
        **f1_interval(table, f_score),
        "gold": wanted,
    }
