"""The topics stage."""

from collections.abc import Sequence
from typing import ClassVar, cast

from newsgraph.core.findings import Topic
from newsgraph.core.record_types import ArticleTopic, Record
from newsgraph.core.records import Article
from newsgraph.linking.batch import LinkedBatch
from newsgraph.models import Models
from newsgraph.stages.base import Stage
from newsgraph.stages.topics.embedding import embed_articles, embed_phrases
from newsgraph.stages.topics.features import Features
from newsgraph.stages.topics.model import TopicModel

MODEL = "topics"


class TopicStage(Stage):
    name = "topics"
    tasks: ClassVar = {"topics": "newsgraph.training.topics.evaluate:evaluate_topics"}

    def __init__(self, models: Models) -> None:
        self.model = TopicModel(models.read(MODEL))
        self.features = Features(models.read("meanings"), self.model.arrays)

    def predict(self, batch: LinkedBatch) -> list[list[Topic] | None]:
        found = self.model.topics(self.features.of(embed_articles(self.features.embeddings, batch)))
        return [topics if english else None for topics, english in zip(found, batch.english.tolist(), strict=True)]

    @classmethod
    def add_to(cls, record: Record, article: Article, found: list[Topic] | None) -> None:
        record["topics"] = cast("list[ArticleTopic] | None", found and [topic._asdict() for topic in found])

    def of_phrases(self, phrases: Sequence[str]) -> list[list[Topic]]:
        """For the name of a list, or a profile."""
        return self.model.topics(self.features.of(embed_phrases(self.features.embeddings, phrases)))
