"""Searches and their results, clusters, recommendations and pictures."""

from collections.abc import Iterable
from datetime import date
from typing import Annotated, Literal, NotRequired

from typing_extensions import TypedDict  # pydantic refuses typing's on Python 3.11

from newsgraph.core.record_types import Doc, PictureTag, Sentiment, Tone
from newsgraph.queries.types.common import (
    BackTo,
    Count,
    EntityCount,
    Headline,
    MeanTone,
    Named,
    ScoredHeadline,
    TopicCount,
)

Unit = Literal["day", "week", "month", "year"]


class Filters(TypedDict, total=False):
    """An article must meet all of them."""

    entity: Annotated[str | Iterable[str] | None, Doc("Ids of entities that it names", ["Q355"])]
    either: Annotated[bool, Doc("One of them is enough")]
    about: Annotated[bool, Doc("It must be about them")]
    subsidiaries: Annotated[bool, Doc("Their brands and subsidiaries count as them")]
    naming: Annotated[str | Iterable[str] | None, Doc("Ids of more that it names, on which no other filter bears")]
    topic: Annotated[str | Iterable[str] | None, Doc("Ids or names")]
    sentiment: Annotated[str | None, Doc("Towards any `entity`")]
    event: Annotated[str | None, Doc("A type of event that it reports, with any `entity` as a party")]
    speaker: Annotated[str | None, Doc("The id of an entity that it quotes", "Q36215")]
    picture: Annotated[str | None, Doc("A tag of its lead picture")]
    source: Annotated[str | None, Doc("Its publisher's name, or words of that")]
    author: Annotated[str | None, Doc("Words of the byline")]
    language: Annotated[str | None, Doc("A code such as en, or a name in English")]
    since: Annotated[str | date | None, Doc("A year, month, day or time", "2012-04")]
    until: Annotated[str | date | None, Doc("It is included")]
    back_to: Annotated[str | None, Doc("The id of the oldest article to look at")]


class InCluster(TypedDict):
    id: Annotated[str, Doc("That of its earliest article", "demo-01")]
    stories: int


class Cluster(InCluster):
    """The stories that report one happening."""

    title: str
    summary: str
    first_published: str | None
    last_published: Annotated[str | None, Doc("Of its latest story, which may have later copies")]
    sources: list[str]
    entities: Annotated[list[Named], Doc("A few that most of its stories name")]
    lead: Annotated[Headline, Doc("Its most typical article, from which the title and the summary come")]
    articles: Annotated[list[str], Doc("Their ids, copies included, the earliest first")]


class ClusterPage(Cluster):
    headlines: list[Headline]


class Listed(Headline):
    author: str | None
    language: str | None
    copies: Annotated[int, Doc("How many articles tell its story", 1)]
    sentiment: Annotated[Sentiment | None, Doc("Towards the entity, if one was asked for", "neutral")]
    tone: Tone
    excerpt: Annotated[str, Doc(like="Facebook has agreed to buy Instagram …")]
    marks: Annotated[list[list[int]], Doc("Where the excerpt has what was looked for", [[0, 8]])]
    count: NotRequired[Annotated[int, Doc("Its mentions of the entity")]]
    score: NotRequired[float]
    relevance: NotRequired[float | None]
    rank: NotRequired[Annotated[float, Doc("On an entity's page: its relevance, halved if it has no date")]]
    similarity: NotRequired[float]
    cluster: NotRequired[Annotated[InCluster, Doc("With `clusters`: the one that it stands for")]]


class Results(TypedDict):
    articles: list[Listed]
    total: Annotated[int, Doc("Counted up to 10,000, copies included", 139)]
    stories: Annotated[int | None, Doc("The same without copies, if there are up to 250", 131)]
    counted_all: bool
    next: Annotated[str | None, Doc("The cursor of the next page")]


class Suggestions(TypedDict):
    correction: Annotated[str | None, Doc("The search with its typos mended", "tariffs")]
    related: Annotated[list[str], Doc("Words that the articles use alike, once word vectors are trained")]


class Point(TypedDict):
    period: Annotated[str, Doc(like="2012-04")]
    articles: int
    negative: int
    positive: int
    tone: MeanTone


class Timeline(TypedDict):
    unit: Unit
    points: list[Point]
    undated: int
    outside: Annotated[int, Doc("Articles with stray dates, which a chosen unit would include")]
    counted_all: NotRequired[bool]


class Breakdown(TypedDict):
    counted: Annotated[int, Doc("The newest hits, up to 1,000")]
    back_to: BackTo
    entities: list[EntityCount]
    topics: list[TopicCount]
    events: Annotated[list[Count], Doc("By type, as the filter `event` finds them")]
    sources: list[Count]
    authors: list[Count]
    languages: list[Count]
    sentiment: dict[str, int]


class Recommendation(ScoredHeadline):
    why: Annotated[str, Doc(like="It is like “Facebook to buy Instagram”, which you read. Both are about Facebook.")]


class ListedRead(TypedDict):
    time: str
    article: str
    title: Annotated[str | None, Doc("Null too if the article is not stored")]
    action: str


class TaggedPicture(TypedDict):
    file: str | None
    article: Annotated[str | None, Doc("With which the tags are stored")]
    tags: list[PictureTag]
    error: Annotated[str | None, Doc("Why it was refused")]


class SimilarWord(TypedDict):
    model: str
    near: str
    word: str
    similarity: float


class AspectCount(TypedDict):
    aspect: str
    positive: int
    neutral: int
    negative: int
    seeds: list[str]
