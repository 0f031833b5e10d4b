"""`evaluate` for sentiment and aspects."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from newsgraph.core.arrays import Floats, Ints
from newsgraph.core.findings import SENTIMENTS
from newsgraph.core.records import Json
from newsgraph.graph.store.database import Store
from newsgraph.io.sources import find_sources
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.sentiment.network import Network
from newsgraph.stages.sentiment.stage import SentimentStage, likeliest
from newsgraph.training.common.batches import predict
from newsgraph.training.common.metrics import Scores, f1_interval
from newsgraph.training.sentiment.examples import Examples, examples_of
from newsgraph.training.sentiment.files import read_labels
from newsgraph.training.sentiment.labels import GoldSentiment, Target

_SIGNS = {name: sign for sign, name in SENTIMENTS.items()}


def evaluate_sentiment(pipeline: Pipeline, store: Store, path: Path) -> Scores:
    """From raw text. A target has the sentiment of the mention that overlaps it most, and is neutral if none does."""
    labelled = read_labels(find_sources([path]))
    records = predict(pipeline, map(GoldSentiment.article, labelled), "sentiment")
    return summary_of(map(confusion_of, labelled, records))


def evaluate_aspects(pipeline: Pipeline, store: Store, path: Path) -> Scores:
    """Towards the given terms."""
    examples = examples_of(pipeline, read_labels(find_sources([path])), names=False)
    return summary_of(confusions(SentimentStage(pipeline.models).aspect_network, examples))


def confusions(network: Network, examples: Examples) -> Ints:
    """For each sentence, how often each wanted sentiment got each answer."""
    positions = np.flatnonzero(examples.wanted.any(axis=1))
    table = np.zeros((len(examples.bounds) - 1, 3, 3), np.int64)
    said = likeliest(network.chances(examples.masked(), positions))
    sentence = np.searchsorted(examples.bounds, positions, "right") - 1
    np.add.at(table, (sentence, likeliest(examples.wanted[positions]) + 1, said + 1), 1)
    return table


def f1s(confusion: Ints) -> Floats:
    """Of each sentiment."""
    return np.asarray(200 * confusion.diagonal(0, -2, -1) / np.maximum(confusion.sum(-2) + confusion.sum(-1), 1))


def confusion_of(gold: GoldSentiment, record: Json) -> Ints:
    confusion = np.zeros((3, 3), np.int64)
    for target in (target for target in gold.targets if not target.optional):
        said = (record if gold.is_whole(target) else mention_at(target, record["mentions"])).get("sentiment")
        confusion[target.sign + 1, _SIGNS[said or "neutral"] + 1] += 1
    return confusion


def mention_at(target: Target, mentions: list[Json]) -> Json:
    """Empty if none overlaps it."""

    def fit(mention: Json) -> tuple[int, int]:
        return min(mention["end"], target.end) - max(mention["start"], target.start), mention["start"] - mention["end"]

    return max((each for each in mentions if fit(each)[0] > 0), key=fit, default={})


def summary_of(of_texts: Iterable[Ints]) -> Scores:
    """From each text's confusion matrix. F1 is the mean of the three sentiments'."""
    table = np.array(list(of_texts), int).reshape(-1, 3, 3)
    confusion, total = table.sum(axis=0), int(table.sum())
    negative, neutral, positive = (round(f1, 1) for f1 in f1s(confusion).tolist())
    return {
        "negative": negative,
        "neutral": neutral,
        "positive": positive,
        "f1": round((negative + neutral + positive) / 3, 1),
        **f1_interval(table, lambda sums: f1s(sums).mean(axis=-1)),
        "accuracy": round(100 * int(confusion.trace()) / max(total, 1), 1),
        "gold": total,
    }
