"""Plain news with the links that the `full` effort makes, for the fast linker to learn from."""

from collections.abc import Iterable
from random import Random

from newsgraph.core.records import Article, Json
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.training.common.batches import predict
from newsgraph.training.common.gold import Gold, GoldMention
from newsgraph.training.linking.examples import Document

_SHARE = 0.12  # of the texts, times their chances
_LENGTH = 2500  # characters
_SURE = 0.7
_WEIGHT = 1.0


def distilled_documents(pipeline: Pipeline, texts: Iterable[tuple[str, float]]) -> list[Document]:
    """The texts come with their chances of being used."""
    random = Random(0)
    articles = [Article(text[:_LENGTH], "-") for text, chance in texts if random.random() < _SHARE * chance]
    records = predict(pipeline.at("full"), articles, "links")
    return [
        Document(Gold(article.text, f"distilled-{number}", mentions=list(map(_label, record["mentions"]))), _WEIGHT)
        for number, (article, record) in enumerate(zip(articles, records, strict=True))
    ]


def _label(mention: Json) -> GoldMention:
    return GoldMention(mention["start"], mention["end"], mention["entity"], optional=mention["score"] < _SURE)
