"""The briefing, and entities' coverage over time."""

from typing import Annotated, Literal

from fastapi import Query, Request, Response
from pydantic import Field

from newsgraph.api.common import AppExecutors, Router, body_of, json_response, takes
from newsgraph.api.lists import CSV, MAX_PAGE, Params, Sheet, csv_file, csv_reply
from newsgraph.core.records import Json
from newsgraph.display.tables import CORRELATION_COLUMNS, FORECAST_COLUMNS, SERIES_COLUMNS
from newsgraph.io.sources import Download
from newsgraph.library import Graph
from newsgraph.queries.types.briefing import Comparison, Correlation, Digest, SeriesRow

router = Router(tags=["briefing"])

MAX_TABLE = 2_000_000  # bytes
MAX_ENTITIES = 100
_PARQUET = "application/vnd.apache.parquet"
_TABLE = {"type": "string"}, "entity,date,sales\nQ355,2012-04-09,120\n", "text/csv"

Unit = Literal["day", "week", "month"]


class PeriodParams(Params):
    entity: list[str] = Field(max_length=MAX_ENTITIES, description="Ids or names", examples=[["Q355"]])
    since: str = Field("", description="A year, a month or a day", examples=["2012-04"])
    until: str = Field("", description="It is included")
    subsidiaries: bool = Field(False, description="Their brands and subsidiaries count as them")

    def options(self) -> Json:
        return {name: value for name, value in self.model_dump(exclude={"entity", "format"}).items() if value != ""}


class DayParams(Params):
    time_zone: str = Field("", examples=["America/New_York"])
    day_ends: str = Field("", description="Later news counts for the next day", examples=["16:00"])


class DigestParams(PeriodParams):
    since: str = Field(description="A year, a month, a day or a time", examples=["2012-04"])
    limit: int = Field(20, ge=1, le=MAX_PAGE, description="Stories for each entity")


class CompareParams(PeriodParams):
    unit: Literal["", Unit] = ""


class SeriesParams(PeriodParams, DayParams):
    unit: Unit = "day"
    forecast: bool = Field(False, description="Add the articles to expect, with 80% intervals")
    days: int = Field(7, description="The coming days of a forecast")
    format: Literal["json", "csv", "parquet"] = "json"


class CorrelateParams(DayParams):
    lags: int = Field(7, description="Rows by which the news may come earlier or later")
    unit: Literal["", Unit] = ""
    subsidiaries: bool = False
    date_order: Literal["dmy", "mdy"] | None = None
    format: Literal["json", "csv"] = "json"


@router.queued("/api/digest", "analysis")
def digest(graph: Graph, wanted: Annotated[DigestParams, Query()]) -> Digest:
    """A briefing on some entities in a period. It never counts as a digest that was written."""
    return graph.digest(list(map(graph.identify, wanted.entity)), **wanted.options(), dry_run=True)


@router.queued("/api/compare", "analysis")
def compare(graph: Graph, wanted: Annotated[CompareParams, Query()]) -> Comparison:
    """Entities side by side: each one's share of voice, tone and typical phrases, and their series."""
    return graph.compare(wanted.entity, **wanted.options())


@router.get("/api/series", response_model=list[SeriesRow], responses={200: {"content": {"text/csv": {}, _PARQUET: {}}}})
async def series(request: Request, executors: AppExecutors, wanted: Annotated[SeriesParams, Query()]) -> Response:
    """Entities' articles, stories, share of voice and tone in each period."""
    return await executors.run("analysis", _series, request, wanted)


def _series(graph: Graph, request: Request, wanted: SeriesParams) -> Response:
    rows = graph.series(wanted.entity, **wanted.options())
    sheet = Sheet("series", FORECAST_COLUMNS if wanted.forecast else SERIES_COLUMNS)
    if wanted.format == "parquet":
        from newsgraph.display.parquet import series_file

        return Response(series_file(rows, sheet.columns), media_type=_PARQUET)
    return csv_reply(request, sheet, csv_file(sheet, rows), None) if wanted.format == "csv" else json_response(rows)


@router.post("/api/correlate", response_model=list[Correlation], responses=CSV, openapi_extra=takes(*_TABLE))
async def correlate(request: Request, executors: AppExecutors, wanted: Annotated[CorrelateParams, Query()]) -> Response:
    """Set the news beside a table with entity, date and any numbers, as CSV, JSON, Parquet or Excel."""
    options = wanted.model_dump(exclude={"format"})
    rows = await executors.run("bulk", correlations, await body_of(request, MAX_TABLE), options)
    sheet = Sheet("correlations", CORRELATION_COLUMNS)
    return csv_reply(request, sheet, csv_file(sheet, rows), None) if wanted.format == "csv" else json_response(rows)


def correlations(graph: Graph, table: bytes, options: Json) -> list[Correlation]:
    return graph.correlate(Download("the table", table, "utf-8"), **options)
