"""The sentiment stage."""

from newsgraph.findings import Opinions
from newsgraph.linking.linked import LinkedBatch
from newsgraph.models import Models


class Judge:
    def __init__(self, models: Models) -> None:
        self.models = models

    def read(self, batch: LinkedBatch) -> list[Opinions | None]:
        return [None] * len(batch.articles)
