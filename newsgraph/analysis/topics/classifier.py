"""The topics stage."""

from newsgraph.findings import Topic
from newsgraph.linking.linked import LinkedBatch
from newsgraph.models import Models


class Classifier:
    def __init__(self, models: Models) -> None:
        self.models = models

    def read(self, batch: LinkedBatch) -> list[list[Topic] | None]:
        return [None] * len(batch.articles)
