"""The few sentences that sum an article up."""

from newsgraph.linking.linked import LinkedBatch
from newsgraph.models import Models


class Summariser:
    def __init__(self, models: Models) -> None:
        self.models = models

    def read(self, batch: LinkedBatch) -> list[list[tuple[int, int]] | None]:
        return [None] * len(batch.articles)
