"""What the stages after linking find in an article. Offsets count code points in one of its fields."""

from typing import Any, NamedTuple

from newsgraph.core.record_types import EventDetails
from newsgraph.core.records import EventStatus, EventType, Status

Findings = dict[str, Any]  # by the name of each stage that ran. None where it has no model for the language
SENTIMENTS: dict[int, Any] = {-1: "negative", 0: "neutral", 1: "positive"}


class Statement(NamedTuple):
    """A relation that an article states between two of its mentions."""

    type: str
    head: int  # a position among the article's mentions
    tail: int
    status: Status
    score: float
    field: int  # of the evidence: the sentence that says it
    start: int
    end: int
    amount: float | None = None
    currency: str | None = None  # ISO 4217
    date: str | None = None  # ISO 8601, as precise as it was stated


class Party(NamedTuple):
    role: str  # one of the event's ROLES
    mention: int


class Event(NamedTuple):
    """As one sentence reports it."""

    type: EventType
    status: EventStatus
    subject: int  # a position among the article's mentions
    parties: tuple[Party, ...]
    score: float
    field: int  # of the evidence: the sentence
    start: int
    end: int
    amount: float | None
    currency: str | None  # ISO 4217
    date: str | None  # ISO 8601, as precise as it was stated
    details: EventDetails


class Quote(NamedTuple):
    """A direct quotation."""

    field: int
    start: int
    end: int
    speaker: int  # a position among the article's mentions
    score: float


class Aspect(NamedTuple):
    """A mention of one of the user's aspects, such as "battery"."""

    aspect: str
    sentiment: int
    field: int
    start: int
    end: int


class Tones(NamedTuple):
    """From -1 to 1, beside each sentiment of a `SentimentResult`."""

    article: float
    mentions: list[float]
    entities: list[float]


class SentimentResult(NamedTuple):
    """Each sentiment is a key of SENTIMENTS."""

    article: int
    mentions: list[int]  # towards each mention
    entities: list[int]  # for each mention, towards its entity in the whole article
    aspects: list[Aspect]
    tones: Tones | None = None  # format 1 stored none


class Topic(NamedTuple):
    id: str
    name: str
    score: float
    root: str  # the name of the top topic above it
    parent: str | None  # an id
