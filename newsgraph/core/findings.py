"""What the stages after linking find in an article. Offsets count code points in one of its fields."""

from typing import Any, NamedTuple

from newsgraph.core.records import Status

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


class Aspect(NamedTuple):
    """A mention of one of the user's aspects, such as "battery"."""

    aspect: str
    sentiment: int
    field: int
    start: int
    end: int


class SentimentResult(NamedTuple):
    """Each sentiment is a key of SENTIMENTS."""

    article: int
    mentions: list[int]  # towards each mention
    entities: list[int]  # for each mention, towards its entity in the whole article
    aspects: list[Aspect]


class Topic(NamedTuple):
    id: str
    name: str
    score: float
    root: str  # the name of the top topic above it
    parent: str | None  # an id
