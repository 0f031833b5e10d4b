"""Entities: found by name, their pages and paths, the new ones and the rising ones."""

from typing import Annotated, Literal, NotRequired

from typing_extensions import TypedDict  # pydantic refuses typing's on Python 3.11

from newsgraph.core.record_types import Doc
from newsgraph.core.records import Json, Status
from newsgraph.queries.types.articles import Listed, Timeline
from newsgraph.queries.types.common import Identified, Leader, MeanTone, Named, TopicCount
from newsgraph.queries.types.statements import Event, EventCount, Quote

Direction = Literal["out", "in"]
Match = Literal["id", "name", "short form", "start", "typo"]


class FoundEntity(Named):
    description: str | None
    match: Match
    score: Annotated[float, Doc("How well the name fits, and how far the entity outweighs the others found", 0.97)]


class Step(TypedDict):
    type: Annotated[str, Doc(like="ACQUIRED")]
    direction: Direction
    status: Status
    origin: Annotated[str, Doc('"extracted" if articles state it', "wikidata")]
    label: Annotated[str | None, Doc("What a RELATED_TO stands for")]
    predicate: str | None
    stated: Annotated[bool, Doc("Whether stored articles state it")]


class Path(TypedDict):
    entities: list[Named]
    edges: list[Step]


class Relation(Step):
    entity: Named
    properties: Annotated[Json, Doc("If it is `stated`, the evidence", {"evidence": ["Facebook bought Instagram."]})]
    perhaps_past: NotRequired[Annotated[bool, Doc("One of several spouses, employers or the like, without dates")]]


class Relations(TypedDict):
    relations: list[Relation]
    total: int


class RelationCount(TypedDict):
    type: str
    direction: Direction
    count: int
    counted_all: bool
    ends: Annotated[dict[str, int], Doc("How many the loaded ones lead to, by predicate or else by type")]


class Companion(Named):
    stories: int


class Peer(Named):
    score: float


class PossibleDuplicate(Identified):
    description: str | None
    article_count: int


class Coverage(TypedDict):
    article_count: int
    story_count: int
    mention_count: int
    sentiment: dict[str, int]
    tone: MeanTone
    timeline: Timeline
    articles: Annotated[list[Listed], Doc("Its main stories over time, the newest first")]
    named_in: Annotated[list[Listed], Doc("The latest that only name it")]
    back_to: Annotated[str | None, Doc("The oldest article in which its topics and company were counted, if not all")]


class Profile(Named):
    description: str | None
    popularity: float | None
    aliases: list[str]
    properties: Json
    origins: list[str]
    same_as: list[str]
    twins: Annotated[list[PossibleDuplicate], Doc("Namesakes in other sources that may be this entity")]
    events: Annotated[list[Json], Doc("The funding rounds, IPOs and funds that its sources list")]


class EntityPage(Profile, Coverage):
    relations: list[Relation]
    relation_counts: list[RelationCount]
    reported_events: Annotated[list[Event], Doc("The latest that articles report")]
    event_counts: list[EventCount]
    quotes: Annotated[list[Quote], Doc("The latest")]
    more_quotes: bool
    co_mentioned: list[Companion]
    similar: list[Peer]
    topics: list[TopicCount]
    authors: list[Leader]


class ProvisionalEntity(Named):
    description: str | None
    aliases: list[str]
    stories: int
    articles: int
    first_published: str | None


class NewCompany(ProvisionalEntity):
    events: Annotated[list[Event], Doc("The latest")]


class NewCompanies(TypedDict):
    since: str | None
    until: str | None
    total: int
    companies: list[NewCompany]


class Rising(Companion, Peer):
    articles: Annotated[int, Doc("Copies included")]
    usual: float
    history: Annotated[list[int], Doc("Its stories in each of nine periods, this one last")]


class Trends(TypedDict):
    since: str
    until: str
    days: int
    stories: int
    entities: list[Rising]
