"""The state of a graph, and what its editors review."""

from typing import Annotated, Literal

from typing_extensions import TypedDict  # pydantic refuses typing's on Python 3.11

from newsgraph.core.record_types import Doc
from newsgraph.core.records import EntityType, Json
from newsgraph.queries.types.common import Count, Identified


class BlockedAliases(TypedDict):
    count: int
    examples: list[dict[Literal["id", "alias"], str]]


class Stats(TypedDict):
    entities: Annotated[int, Doc("Without the provisional ones")]
    provisional_entities: int
    edges: int
    extracted_edges: int
    events: int
    quotes: Annotated[int, Doc("Copies included")]
    articles: int
    stories: int
    mentions: int
    linked_mentions: int
    provisional_mentions: int
    unsure_mentions: Annotated[int, Doc("Not linked, but they may mean an entity of the graph")]
    topics: int
    authors: int
    waiting_edges: int
    removed: int
    merged: int
    set_aside: dict[str, BlockedAliases]  # by reason
    origins: dict[str, dict[str, int]]
    format: int


class Totals(TypedDict):
    articles: int
    first_published: str | None
    last_published: str | None
    has_entities: bool
    provisional: Annotated[bool, Doc("Whether provisional entities are on")]


class ProposedMerge(Identified):
    twin: str
    twin_name: str
    twin_description: str | None


class Example(TypedDict):
    article: str
    title: str | None
    excerpt: str


class UnknownName(Count):
    type: EntityType
    aliases: list[str]
    stories: int
    mentions: int
    around: list[Identified]
    examples: list[Example]
    namesakes: list[str]  # ids
    maybe: Annotated[list[Identified], Doc("Entities of the graph that it may mean, the likeliest first")]


class Doubt(TypedDict):
    ref: Annotated[str, Doc("To answer it by")]
    kind: Annotated[str, Doc(like="link")]
    question: str
    name: str
    context: str
    proposed: Annotated[str, Doc(like="Facebook [Q355]: social network")]
    others: str
    score: float | None
    relevance: float | None
    article: str


class Version(TypedDict):
    number: int
    replaced: str  # when
    kind: Literal["article", "entity", "edge"]
    id: str  # of an edge, its ends and its type
    was: str  # in a few words
    origin: str
    record: Json


class ListedDecision(TypedDict):
    number: int
    made: str
    source: str
    kind: str
    decision: str
    in_words: Annotated[str, Doc("The same with names in place of ids")]
    status: Literal["stands", "lapsed", "replaced"]
