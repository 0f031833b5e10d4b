"""The record of an article, key by key. It is a plain dict, and the OpenAPI and Parquet schemas derive from this."""

from collections.abc import Callable
from typing import Annotated, Literal, NamedTuple, NotRequired

from typing_extensions import TypedDict  # pydantic refuses typing's on Python 3.11

from newsgraph.core.records import Effort, EntityType, EventStatus, EventType, Json, Status

Sentiment = Literal["negative", "neutral", "positive"]


class Doc(NamedTuple):
    """What OpenAPI says of a key. Unlike pydantic's `Field`, it spares Python callers that import."""

    description: str | None = None
    like: object = None  # an example

    def keywords(self) -> Json:
        given = {"description": self.description, "examples": self.like and [self.like]}
        return {keyword: value for keyword, value in given.items() if value}

    def __get_pydantic_json_schema__(self, schema: object, describe: Callable[[object], Json]) -> Json:
        return describe(schema) | self.keywords()


Tone = Annotated[float | None, Doc("From -1 to 1: the probability that it is positive, less that it is negative")]


class Span(TypedDict):
    """Offsets count code points in the text, or in the title if `field` says so."""

    start: Annotated[int, Doc("In code points")]
    end: int
    field: NotRequired[Literal["title"]]


class Reason(TypedDict):
    feature: str
    about: Annotated[str, Doc("What the feature is about", "how well known it is")]
    value: float
    effect: float  # on the candidate's log odds


class Candidate(TypedDict):
    text: str
    entity: str
    name: str
    score: float
    reasons: list[Reason]


class Mention(Span):
    text: str
    type: EntityType
    entity: Annotated[str | None, Doc("Null for a name that is not in the graph, or that has `maybe`")]
    maybe: NotRequired[Annotated[list[str], Doc("If it is unsure: the ids that it may mean, the likeliest first")]]
    sentiment: NotRequired[Sentiment | None]
    tone: NotRequired[Tone]
    score: float
    candidates: NotRequired[list[Candidate]]  # with `explain`


class LinkedEntity(TypedDict):
    id: str
    name: str
    sentiment: NotRequired[Sentiment | None]
    tone: NotRequired[Tone]
    relevance: NotRequired[float]
    relevant: NotRequired[bool]


class Name(Span):
    """One of the article's mentions. For a pronoun it is the name that was meant."""

    text: str
    entity: str | None


class StatedRelation(TypedDict):
    type: str
    head: Name
    tail: Name
    score: float
    evidence: Span
    amount: NotRequired[float]
    status: Status
    currency: NotRequired[str]
    date: NotRequired[str]


class EventParty(Name):
    role: str


class EventDetails(TypedDict, total=False):
    series: Annotated[str, Doc("Of a funding round", "B")]
    valuation: Annotated[float, Doc("In the event's currency")]
    stake: Annotated[float, Doc("In per cent")]
    job_title: str
    jobs: int


class ReportedEvent(TypedDict):
    type: EventType
    status: EventStatus
    subject: Name
    parties: list[EventParty]
    amount: float | None
    currency: str | None
    date: str | None
    details: EventDetails
    score: float
    evidence: Span


class Quotation(Span):
    text: str
    speaker: Name
    score: float


class AspectMention(Span):
    aspect: str
    text: str
    sentiment: Sentiment


class ArticleTopic(TypedDict):
    id: str
    name: str
    root: str
    parent: str | None
    score: float


class Sentence(TypedDict):
    start: int
    end: int
    text: str


class Record(TypedDict):
    """A stage that did not run has no key. One that has no model for the language has null."""

    id: str
    language: str | None
    sentiment: NotRequired[Sentiment | None]
    tone: NotRequired[Tone]
    mentions: list[Mention]
    entities: list[LinkedEntity]
    relations: NotRequired[list[StatedRelation] | None]
    events: NotRequired[list[ReportedEvent] | None]
    quotes: NotRequired[list[Quotation] | None]
    aspects: NotRequired[list[AspectMention]]
    topics: NotRequired[list[ArticleTopic] | None]
    phrases: NotRequired[list[str] | None]
    summary: NotRequired[list[Sentence] | None]


class BylineAuthor(TypedDict):
    id: str
    name: str


class Copy(TypedDict):
    """Another article of the same story."""

    id: str
    title: str | None
    published: str | None
    source: str | None


class ProvisionalName(TypedDict):
    id: str
    name: str
    mentions: Annotated[list[int], Doc("Positions in the record's list")]


Review = Literal["accepted", "rejected"] | None


class ArticleFact(TypedDict):
    number: Annotated[int, Doc("A position in `relations`")]
    head: str
    relation: str
    tail: str
    review: Review


class ArticleEvent(TypedDict):
    number: Annotated[int, Doc("A position in `events`")]
    id: str
    review: Review


class PictureTag(TypedDict):
    tag: Annotated[str, Doc(like="protest")]
    score: float


class StoredArticle(Record):
    """Its record, with the article's own fields."""

    title: str | None
    text: str
    url: str | None
    published: str | None
    author: str | None
    source: str | None
    origin: str
    properties: Json
    effort: Annotated[Effort, Doc("At which it was read")]
    authors: Annotated[list[BylineAuthor], Doc("The people in the byline")]
    copies: list[Copy]
    picture_tags: Annotated[list[PictureTag], Doc("What its lead picture shows, if that was tagged")]
    provisional: Annotated[list[ProvisionalName], Doc("The provisional entities that it names")]
    facts: Annotated[list[ArticleFact], Doc("The edges that it is evidence of")]
    reported_events: Annotated[list[ArticleEvent], Doc("The same for events")]
