"""The relations stage."""

from newsgraph.findings import Statement
from newsgraph.linking.linked import LinkedBatch
from newsgraph.models import Models


class Extractor:
    def __init__(self, models: Models) -> None:
        self.models = models

    def read(self, batch: LinkedBatch) -> list[list[Statement] | None]:
        return [None] * len(batch.articles)
