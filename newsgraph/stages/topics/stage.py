"""The topics stage."""

from collections.abc import Sequence
from typing import ClassVar, cast

import numpy as np

from newsgraph.core.findings import Topic
from newsgraph.core.record_types import ArticleTopic, Record
from newsgraph.core.records import Article
from newsgraph.linking.batch import LinkedBatch
from newsgraph.models import Arrays, Models
from newsgraph.stages.base import Stage
from newsgraph.stages.topics.embedding import embed_articles, embed_texts
from newsgraph.stages.topics.model import TopicModel
from newsgraph.text.embeddings import Embeddings
from newsgraph.text.tokens import tokenise

MODEL = "topics"
WORD_ARRAYS = ("fingerprint", "direction", "weight")


class TopicStage(Stage):
    name = "topics"
    tasks: ClassVar = {"topics": "newsgraph.training.topics.evaluate:evaluate_topics"}

    def __init__(self, models: Models) -> None:
        self.model = TopicModel(models.read(MODEL))
        self.embeddings = with_own_words(models.read("meanings"), self.model.arrays)

    def predict(self, batch: LinkedBatch) -> list[list[Topic] | None]:
        found = self.model.topics(embed_articles(self.embeddings, batch))
        return [topics if english else None for topics, english in zip(found, batch.english.tolist(), strict=True)]

    @classmethod
    def add_to(cls, record: Record, article: Article, found: list[Topic] | None) -> None:
        record["topics"] = cast("list[ArticleTopic] | None", found and [topic._asdict() for topic in found])

    def of_phrases(self, phrases: Sequence[str]) -> list[list[Topic]]:
        """For the name of a list, or a profile."""
        return self.model.topics(embed_texts(self.embeddings, tokenise(phrases), smoothing=0.5))


def with_own_words(embeddings: Arrays, model: Arrays) -> Embeddings:
    """A taxonomy may bring keywords that the shipped embeddings lack."""
    return Embeddings({name: np.concatenate([embeddings[name], model[name]]) for name in WORD_ARRAYS})
