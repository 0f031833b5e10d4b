"""What the stages after linking find in an article. Offsets count code points in one of its fields."""

from typing import NamedTuple

from msgspec import Struct

from newsgraph.core.records import Status

SENTIMENTS = {-1: "negative", 0: "neutral", 1: "positive"}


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
    """A place where an article speaks of one of the user's aspects, such as "battery"."""

    name: str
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


class Findings(Struct, array_like=True, gc=False):
    """A field for each stage. None where it did not run, or has no model for the language."""

    relations: list[Statement] | None = None
    sentiment: SentimentResult | None = None
    topics: list[Topic] | None = None
    phrases: list[str] | None = None
    summary: list[tuple[int, int]] | None = None  # sentences of the text
