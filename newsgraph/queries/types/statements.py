"""What articles state: events, quotes and facts, with their evidence."""

from typing import Annotated, Literal

from typing_extensions import TypedDict  # pydantic refuses typing's on Python 3.11

from newsgraph.core.record_types import Doc, EventDetails
from newsgraph.core.records import EventStatus, EventType, Status
from newsgraph.queries.types.common import LinkedOrNamed, Named


class Excerpt(TypedDict):
    article: Annotated[str, Doc(like="demo-01")]
    sentence: Annotated[str, Doc(like="Facebook has agreed to buy Instagram.")]


class Citation(TypedDict):
    """A passage's article, and where in it the passage stands."""

    article: Annotated[str, Doc(like="demo-01")]
    title: str | None
    url: str | None
    published: str | None
    source: str | None
    field: Literal["title", "text"]
    start: int
    end: int


class Report(Citation):
    sentence: str
    repeated: Annotated[bool, Doc("Whether another article had the sentence first")]


class Party(LinkedOrNamed):
    role: Annotated[str, Doc(like="target")]


class EventTerms(TypedDict):
    status: EventStatus
    score: float
    amount: float | None
    currency: str | None
    details: EventDetails


class EventEvidence(Report, EventTerms):
    date: Annotated[str | None, Doc("If the sentence states one")]


class MergedEvent(EventTerms):
    """What all the reports of one event come to."""

    id: str
    summary: Annotated[str, Doc(like="Facebook to acquire Instagram for $1B")]
    type: EventType
    date: Annotated[str | None, Doc("As precise as it was stated, or else when its status was first published")]
    date_stated: Annotated[bool, Doc("If not, the event may be far older than its `date`")]
    subject: Named
    parties: list[Party]
    stories: int
    sentences: int
    first_published: str | None
    last_published: str | None
    review: Literal["accepted", "rejected"] | None


class Event(MergedEvent):
    evidence: Annotated[list[Excerpt], Doc("The surest sentence of each of a few stories")]


class EventPage(MergedEvent):
    evidence: Annotated[list[EventEvidence], Doc("A page of all of it, the latest first")]


class EventCount(TypedDict):
    type: EventType
    count: int
    counted_all: bool


class Quote(Citation):
    text: str
    speaker: LinkedOrNamed
    score: float
    marks: Annotated[list[list[int]], Doc("Where the text has the words that were looked for")]


class Claim(TypedDict):
    status: Status
    score: float
    amount: float | None
    currency: str | None
    date: str | None


class Evidence(Report, Claim):
    pass


class ExtractedEdge(Claim):
    head: Named
    relation: str
    type: str
    predicate: str | None
    tail: Named
    stories: int
    sentences: int
    since: str
    known_to: Annotated[list[str], Doc("The loaded sources that have it too")]
    first_published: str | None
    last_published: str | None
    review: str | None
    withheld: Annotated[Literal["disputed", "cancelled"] | None, Doc("Why it is kept out of the graph, if it is")]


class Fact(ExtractedEdge):
    evidence: Annotated[list[Excerpt], Doc("The surest sentence of each of a few stories")]


class FactPage(ExtractedEdge):
    evidence: Annotated[list[Evidence], Doc("A page of all of it, the latest first")]
