"""Topics, and the authors who write on them."""

from typing import Annotated, NotRequired

from typing_extensions import TypedDict  # pydantic refuses typing's on Python 3.11

from newsgraph.core.record_types import ArticleTopic, Doc
from newsgraph.queries.types.common import BackTo, Headline, IdCount, Identified, Leader, ScoredHeadline, TopicCount


class Topic(TopicCount):
    parent: str | None
    depth: NotRequired[Annotated[int, Doc("In the list of all topics")]]


class TopicPage(Topic):
    subtopics: list[IdCount]
    latest: list[ScoredHeadline]
    entities: list[IdCount]
    back_to: BackTo
    authors: list[Leader]


class Account(TypedDict):
    network: str
    handle: str
    bio: str | None


class InterestReason(TypedDict):
    source: str
    network: str | None
    weight: float
    text: str


class Interest(ArticleTopic):
    reasons: list[InterestReason]


class Author(IdCount):
    accounts: list[Account]
    topics: Annotated[list[Interest], Doc("Their interests, with reasons, as `newsgraph authors` last found them")]
    entities: list[IdCount]
    latest: list[Headline]
    total: Annotated[int, Doc("Of the articles that `latest` is a page of")]


class SimilarAuthor(Identified):
    score: float
    shared: list[str]  # the names of some topics and entities


class FittingArticle(ScoredHeadline):
    shared: list[str]
