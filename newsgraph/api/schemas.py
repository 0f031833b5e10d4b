"""The replies, as OpenAPI describes them. Routes encode their own, and the tests hold them to these."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from newsgraph.core.records import EntityType, Json, Status

Sentiment = Literal["negative", "neutral", "positive"] | None


def _like(example: object, description: str | None = None) -> Any:
    return Field(examples=[example], description=description)


class Error(BaseModel):
    error: str = _like("there is no entity 'Q0'")


class Named(BaseModel):
    id: str = _like("Q355")
    name: str = _like("Facebook")
    type: EntityType | None


class FoundEntity(Named):
    description: str | None
    match: Literal["id", "name", "short form", "start", "typo"]
    score: float = _like(0.97, "How well the name fits, and how far the entity outweighs the others found")


class Count(BaseModel):
    name: str
    articles: int
    id: str | None = None


class Listed(BaseModel):
    id: str = _like("demo-01")
    title: str | None = _like("Facebook to buy Instagram for $1 billion")
    url: str | None
    published: str | None = _like("2012-04-09", "ISO 8601 in UTC, as precise as it was given")
    source: str | None
    author: str | None
    language: str | None
    copies: int = _like(1, "How many articles tell its story")
    sentiment: Sentiment = _like("neutral", "Towards the entity, if one was asked for")
    excerpt: str = _like("Facebook has agreed to buy Instagram …")
    marks: list[list[int]] = _like([[0, 8]], "Where the excerpt has what was looked for")
    count: int | None = Field(None, description="Its mentions of the entity")
    score: float | None = None
    relevance: float | None = None
    rank: float | None = Field(None, description="On an entity's page: relevance times recency times novelty")
    similarity: float | None = None


class Results(BaseModel):
    articles: list[Listed]
    total: int = _like(139, "Counted up to 10,000, copies included")
    counted_all: bool
    next: str | None = Field(description="The cursor of the next page")


class Point(BaseModel):
    period: str = _like("2012-04")
    articles: int
    negative: int
    positive: int


class Timeline(BaseModel):
    unit: Literal["day", "week", "month", "year"]
    points: list[Point]
    undated: int
    outside: int = Field(description="Articles with stray dates, which a chosen unit would include")
    counted_all: bool = True


class Breakdown(BaseModel):
    counted: int = Field(description="The newest hits, up to 1,000")
    entities: list[Count]
    topics: list[Count]
    sources: list[Count]
    authors: list[Count]
    languages: list[Count]
    sentiment: dict[str, int]


class Step(BaseModel):
    type: str = _like("ACQUIRED")
    direction: Literal["out", "in"]
    status: Status
    origin: str = _like("wikidata", '"extracted" if articles state it')
    label: str | None = Field(description="What a RELATED_TO stands for")


class Relation(Step):
    entity: Named
    stated: bool = Field(description="Whether stored articles state it. Its properties then hold the evidence")
    predicate: str | None
    properties: Json = _like({"score": 0.9, "evidence": ["Facebook has agreed to buy Instagram."]})


class RelationCount(BaseModel):
    type: str
    direction: Literal["out", "in"]
    count: int
    counted_all: bool


class Companion(Named):
    stories: int


class Peer(Named):
    score: float


class EntityPage(Named):
    description: str | None
    popularity: float | None
    aliases: list[str]
    properties: Json
    origins: list[str]
    same_as: list[str]
    twins: list[Json] = Field(description="Namesakes in other sources that may be this entity")
    events: list[Json]
    relations: list[Relation]
    relation_counts: list[RelationCount]
    article_count: int
    story_count: int
    mention_count: int
    sentiment: dict[str, int]
    timeline: Timeline
    articles: list[Listed] = Field(description="Those about it, by rank")
    named_in: list[Listed] = Field(description="The latest that only name it")
    co_mentioned: list[Companion]
    similar: list[Peer]
    topics: list[Count]
    authors: list[Count]


class Rising(Companion):
    usual: float
    score: float
    history: list[int] = Field(description="Its stories in each of nine periods, this one last")


class Trends(BaseModel):
    since: str
    until: str
    days: int
    stories: int
    entities: list[Rising]


class Path(BaseModel):
    entities: list[Named]
    edges: list[Step]


class Fact(BaseModel):
    head: Named
    relation: str
    tail: Named
    status: Status
    score: float
    stories: int
    known_to: list[str] = Field(description="The loaded sources that have it too")
    evidence: list[Json] = _like([{"article": "demo-01", "sentence": "Facebook has agreed to buy Instagram."}])


class Facts(BaseModel):
    facts: list[Fact]
    next: str | None


class Mention(BaseModel):
    start: int = _like(0, "In code points")
    end: int = _like(8)
    text: str = _like("Facebook")
    field: Literal["title", "text"] = "text"
    type: EntityType
    entity: str | None = _like("Q355")
    score: float
    sentiment: Sentiment = None
    candidates: list[Json] | None = None


class Record(BaseModel):
    id: str
    language: str | None
    mentions: list[Mention]
    entities: list[Json] = _like([{"id": "Q355", "name": "Facebook", "relevance": 0.93, "relevant": True}])
    relations: list[Json] | None = None
    sentiment: Sentiment = None
    aspects: list[Json] | None = None
    topics: list[Json] | None = None
    phrases: list[str] | None = None
    summary: list[Json] | None = None


class StoredArticle(Record):
    title: str | None
    text: str
    url: str | None
    published: str | None
    author: str | None
    source: str | None
    authors: list[Json] = Field(description="The people in the byline")
    origin: str
    properties: Json
    copies: list[Json]


class Topic(BaseModel):
    id: str
    name: str = _like("economy, business and finance")
    parent: str | None
    root: str
    articles: int


class TopicPage(Topic):
    subtopics: list[Count]
    latest: list[Json]
    entities: list[Count]
    authors: list[Count]


class AuthorPage(Count):
    accounts: list[Json]
    topics: list[Json] = Field(description="Their interests, with reasons, as `newsgraph authors` last found them")
    entities: list[Count]
    latest: list[Json]
    similar: list[Json]
    to_read: list[Json]


class Stored(BaseModel):
    articles: int
    new: int
    corrected: int
    relinked: int
    unchanged: int
    removed: int
    rejected: int
    causes: list[str]


class Doubt(BaseModel):
    ref: str = Field(description="To answer it by")
    kind: str = _like("link")
    question: str
    name: str
    context: str
    proposed: str = _like("Facebook [Q355]: social network")
    others: str
    score: float | None
    relevance: float | None
    article: str


class Decided(BaseModel):
    decisions: int
    changed: int = Field(description="Articles whose links changed")
    numbers: list[int] = Field([], description="To undo them by")


class Answer(BaseModel):
    columns: list[str]
    rows: list[Json]
    truncated: bool
