"""The key phrases of an article."""

from newsgraph.linking.linked import LinkedBatch
from newsgraph.models import Models


class PhraseFinder:
    def __init__(self, models: Models) -> None:
        self.models = models

    def read(self, batch: LinkedBatch) -> list[list[str] | None]:
        return [None] * len(batch.articles)
