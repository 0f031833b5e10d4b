"""What the results of several queries are made of."""

from typing import Annotated, NotRequired

from typing_extensions import TypedDict  # pydantic refuses typing's on Python 3.11

from newsgraph.core.record_types import Doc
from newsgraph.core.records import EntityType

MeanTone = Annotated[float | None, Doc("The mean of its articles' tones, from -1 to 1")]
BackTo = Annotated[str | None, Doc("The oldest article that was counted, if there are older ones")]
Provisional = Annotated[bool, Doc("True for an entity that the articles name and no source has")]


class Identified(TypedDict):
    id: Annotated[str, Doc(like="Q355")]
    name: Annotated[str, Doc(like="Facebook")]


class Named(Identified):
    type: EntityType | None
    provisional: NotRequired[Provisional]


class LinkedOrNamed(TypedDict):
    id: Annotated[str | None, Doc("Null for a name that is not linked", "Q209330")]
    name: Annotated[str, Doc(like="Instagram")]
    type: EntityType | None
    provisional: NotRequired[Provisional]


class Count(TypedDict):
    name: str
    articles: int


class IdCount(Count):
    id: str


class EntityCount(Named):
    articles: int


class TopicCount(IdCount):
    root: str


class Leader(IdCount):
    score: NotRequired[Annotated[float | None, Doc("Of their interest, if a topic was asked for")]]


class Headline(TypedDict):
    id: Annotated[str, Doc(like="demo-01")]
    title: Annotated[str | None, Doc(like="Facebook to buy Instagram for $1 billion")]
    url: str | None
    published: Annotated[str | None, Doc("ISO 8601 in UTC, as precise as it was given", "2012-04-09")]
    source: str | None


class ScoredHeadline(Headline):
    score: float
