"""What queries take and give, key by key. Each is a plain dict, and the OpenAPI schema derives from this."""

from collections.abc import Iterable
from datetime import date
from typing import Annotated, Literal, NotRequired

from typing_extensions import TypedDict  # pydantic refuses typing's on Python 3.11

from newsgraph.core.record_types import ArticleTopic, Doc, EventDetails, PictureTag, Sentiment, Tone
from newsgraph.core.records import EntityType, EventStatus, EventType, Json, Status

Direction = Literal["out", "in"]
Unit = Literal["day", "week", "month", "year"]
Match = Literal["id", "name", "short form", "start", "typo"]
MeanTone = Annotated[float | None, Doc("The mean of its articles' tones, from -1 to 1")]
Share = Annotated[float | None, Doc("Its part of the articles of all the entities that were asked for")]
BackTo = Annotated[str | None, Doc("The oldest article that was counted, if there are older ones")]
Provisional = Annotated[bool, Doc("True for an entity that the articles name and no source has")]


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


class Identified(TypedDict):
    id: Annotated[str, Doc(like="Q355")]
    name: Annotated[str, Doc(like="Facebook")]


class Named(Identified):
    type: EntityType | None
    provisional: NotRequired[Provisional]


class FoundEntity(Named):
    description: str | None
    match: Match
    score: Annotated[float, Doc("How well the name fits, and how far the entity outweighs the others found", 0.97)]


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


class LinkedOrNamed(TypedDict):
    id: Annotated[str | None, Doc("Null for a name that is not linked", "Q209330")]
    name: Annotated[str, Doc(like="Instagram")]
    type: EntityType | None
    provisional: NotRequired[Provisional]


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


class DigestSection(Named):
    articles: list[Listed]
    more: int  # stories that are not listed. With `last`, the next digest has them
    events: list[Event]
    edges: list[Fact]


class SeriesRow(TypedDict):
    entity: Annotated[str, Doc(like="Q355")]
    name: Annotated[str, Doc(like="Facebook")]
    date: Annotated[str, Doc("The first day of the period", "2012-04-09")]
    articles: Annotated[int | None, Doc("Those that name it, copies included. Null on a coming day")]
    stories: int | None
    share: Share
    tone: MeanTone
    forecast: NotRequired[Annotated[float | None, Doc("The articles to expect, from the days before")]]
    low: NotRequired[Annotated[int | None, Doc("With `high`, an 80% interval")]]
    high: NotRequired[int | None]
    outside: NotRequired[bool | None]


class Voice(Named):
    articles: int
    stories: int
    share: Share
    earlier_share: Annotated[float | None, Doc("In as many days before")]
    tone: MeanTone


class Compared(Voice):
    phrases: Annotated[list[str], Doc("The key phrases that set its stories apart from the others'")]


class Comparison(TypedDict):
    since: str | None
    until: str | None
    unit: str
    entities: list[Compared]
    series: list[SeriesRow]


class Correlation(TypedDict):
    entity: str
    name: str
    signal: Annotated[str, Doc("articles, stories, share or tone")]
    target: Annotated[str, Doc("A column of the table", "sales")]
    lag: Annotated[int, Doc("Rows by which the news comes first")]
    unit: Annotated[str, Doc("Of a row", "day")]
    r: float
    low: Annotated[float, Doc("With `high`, a 95% interval")]
    high: float
    gain: Annotated[float | None, Doc("The share of the backtest's squared error that it takes away")]
    helps: bool


class Change(Named):
    measure: Annotated[str, Doc("volume, in articles a day, or tone")]
    since: str
    until: str
    value: float
    usual: float
    evidence: list[Headline]


class Briefing(TypedDict):
    events: Annotated[list[Event], Doc("The most reported")]
    clusters: list[Cluster]
    quotes: list[Quote]
    changes: list[Change]
    counted_since: Annotated[str | None, Doc("With `counted_until`, the days of the changes and the share of voice")]
    counted_until: str | None
    share_of_voice: list[Voice]


class Digest(Briefing):
    name: str
    since: str
    until: str | None
    arrived_after: str | None
    undated: bool  # whether articles without a date count
    watched: int
    entities: list[DigestSection]
    cited: Annotated[dict[str, Headline], Doc("The articles that its evidence comes from, by id")]


class Topic(TopicCount):
    parent: str | None
    depth: NotRequired[Annotated[int, Doc("In the list of all topics")]]


class ScoredHeadline(Headline):
    score: float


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


class TopicPage(Topic):
    subtopics: list[IdCount]
    latest: list[ScoredHeadline]
    entities: list[IdCount]
    back_to: BackTo
    authors: list[Leader]


class Account(TypedDict):
    network: str
    handle: str
    bio: str | None


class InterestReason(TypedDict):
    source: str
    network: str | None
    weight: float
    text: str


class Interest(ArticleTopic):
    reasons: list[InterestReason]


class Author(IdCount):
    accounts: list[Account]
    topics: Annotated[list[Interest], Doc("Their interests, with reasons, as `newsgraph authors` last found them")]
    entities: list[IdCount]
    latest: list[Headline]
    total: Annotated[int, Doc("Of the articles that `latest` is a page of")]


class SimilarAuthor(Identified):
    score: float
    shared: list[str]  # the names of some topics and entities


class FittingArticle(ScoredHeadline):
    shared: list[str]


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


class AspectCount(TypedDict):
    aspect: str
    positive: int
    neutral: int
    negative: int
    seeds: list[str]


class SimilarWord(TypedDict):
    model: str
    near: str
    word: str
    similarity: float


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
