"""Measure models."""

from pathlib import Path

from newsgraph.ingest.sources import PathLike
from newsgraph.library.base import Database
from newsgraph.records import Json


class Modelling(Database):
    def evaluate(self, gold: PathLike, task: str = "links") -> Json:
        """Precision, recall and F1 of "links" or "names" on labelled documents."""
        from newsgraph.training.evaluation import evaluate

        return evaluate(self._pipeline(), Path(gold), task)
