"""The briefing, series, comparisons and correlations."""

from typing import Annotated, NotRequired

from typing_extensions import TypedDict  # pydantic refuses typing's on Python 3.11

from newsgraph.core.record_types import Doc
from newsgraph.queries.types.articles import Cluster, Listed
from newsgraph.queries.types.common import Headline, MeanTone, Named
from newsgraph.queries.types.statements import Event, Fact, Quote

Share = Annotated[float | None, Doc("Its part of the articles of all the entities that were asked for")]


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
