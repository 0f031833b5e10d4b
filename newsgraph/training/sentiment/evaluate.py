"""`evaluate` for sentiment and aspects."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from newsgraph.core.arrays import Floats, Ints
from newsgraph.core.errors import BadInput
from newsgraph.core.findings import SENTIMENTS
from newsgraph.core.records import Json
from newsgraph.io.sources import find_sources
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.sentiment.network import Network
from newsgraph.stages.sentiment.stage import SentimentStage, signs
from newsgraph.training.sentiment.examples import Examples, lessons_of, pieces
from newsgraph.training.sentiment.files import read_labels
from newsgraph.training.sentiment.labels import Judged, Target

_SIGNS = {name: sign for sign, name in SENTIMENTS.items()}
_RESAMPLES = 1000


def evaluate_sentiment(pipeline: Pipeline, path: Path) -> Json:
    """From raw text. A target has the sentiment of the mention that overlaps it most, and is neutral if none does."""
    labelled = read_labels(find_sources([path]))
    return _summary(path, list(_confusions(pipeline.running(("links", "sentiment")), labelled)))


def evaluate_aspects(pipeline: Pipeline, path: Path) -> Json:
    """Towards the given terms."""
    lessons = lessons_of(pipeline, read_labels(find_sources([path])), names=False)
    return _summary(path, confusions(SentimentStage(pipeline.models).aspect_network, lessons))


def confusions(network: Network, lessons: Examples) -> Ints:
    """For each sentence, how often each wanted sentiment got each answer."""
    places = np.flatnonzero(lessons.wanted.any(axis=1))
    table = np.zeros((len(lessons.bounds) - 1, 3, 3), np.int64)
    said = signs(network.chances(lessons.masked(), places))
    np.add.at(
        table, (np.searchsorted(lessons.bounds, places, "right") - 1, signs(lessons.wanted[places]) + 1, said + 1), 1
    )
    return table


def f1s(confusion: Ints) -> Floats:
    each: Floats = 200 * confusion.diagonal() / np.maximum(confusion.sum(axis=0) + confusion.sum(axis=1), 1)
    return each


def _confusions(pipeline: Pipeline, labelled: Sequence[Judged]) -> Iterator[Ints]:
    for piece in pieces(labelled):
        articles = [judged.article() for judged in piece]
        for judged, record in zip(piece, pipeline.records(articles, pipeline.annotate(articles)), strict=True):
            confusion = np.zeros((3, 3), np.int64)
            for target in (target for target in judged.targets if not target.optional):
                said = record["sentiment"] if judged.is_whole(target) else _towards(target, record["mentions"])
                confusion[target.sign + 1, _SIGNS[said or "neutral"] + 1] += 1
            yield confusion


def _towards(target: Target, mentions: list[Json]) -> str | None:
    def fit(mention: Json) -> tuple[int, int]:
        return min(mention["end"], target.end) - max(mention["start"], target.start), mention["start"] - mention["end"]

    return max((each for each in mentions if fit(each)[0] > 0), key=fit, default={}).get("sentiment")


def _summary(path: Path, counted: Sequence[Ints] | Ints) -> Json:
    """Percentages. F1 is the mean of the three sentiments', with a 95% interval from resampling."""
    table, random = np.array(counted).reshape(-1, 3, 3), np.random.default_rng(0)
    if not (total := int(table.sum())):
        raise BadInput(f"{path} has no sentiment labels. Check --task")
    each = {name: round(f1, 1) for name, f1 in zip(SENTIMENTS.values(), f1s(table.sum(axis=0)).tolist(), strict=True)}
    samples = [f1s(table[random.integers(len(table), size=len(table))].sum(axis=0)).mean() for _ in range(_RESAMPLES)]
    low, high = np.percentile(samples, [2.5, 97.5]).round(1).tolist()
    overall = {"f1": round(sum(each.values()) / 3, 1), "f1_low": low, "f1_high": high}
    return each | overall | {"accuracy": round(100 * int(table.sum(axis=0).trace()) / total, 1), "gold": total}
