"""Search the articles, and count what a search finds."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from newsgraph.api import schemas
from newsgraph.api.common import AppExecutors, json_response
from newsgraph.api.feeds import ATOM, atom, spreadsheet
from newsgraph.core.errors import BadInput
from newsgraph.core.records import Json
from newsgraph.library import Graph

router = APIRouter(tags=["articles"])

MAX_PAGE, MAX_ROWS = 100, 10_000  # articles of a page, and of a CSV file


class Filters(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a misspelt filter must not find everything

    q: str = Field("", description="Words, with AND, OR, NOT, brackets, * and title:", examples=['"social network"'])
    entity: list[str] = Field([], description="Ids of entities that it names", examples=[["Q355"]])
    about: bool = Field(False, description="It must be about them")
    topic: str = Field("", description="An id or a name")
    sentiment: Literal["", "negative", "neutral", "positive"] = Field("", description="Towards any `entity`")
    source: str = ""
    author: str = ""
    language: str = ""
    since: str = Field("", description="A year, month, day or time", examples=["2012-04"])
    until: str = Field("", description="It is included")

    def filters(self) -> Json:
        return {name: getattr(self, name) for name in Filters.model_fields}


class PageParams(Filters):
    order: Literal["newest", "relevance"] = Field("newest", description="Relevance ranks the newest 1,000 hits")
    copies: bool = Field(False, description="List every copy of a story")
    cursor: str = Field("", description='The "next" of the page before')

    def options(self) -> Json:
        return {name: getattr(self, name) for name in PageParams.model_fields}


class SearchParams(PageParams):
    limit: int | None = Field(None, ge=1, le=MAX_ROWS, description="Default 20, at most 100. For CSV, 10,000")
    format: Literal["json", "csv", "atom"] = "json"


class TimelineParams(Filters):
    unit: Literal["day", "week", "month", "year"] | None = None


class BreakdownParams(Filters):
    limit: int = Field(10, ge=1, le=MAX_PAGE)


@router.get("/api/articles", response_model=schemas.Results, responses={200: {"content": {"text/csv": {}, ATOM: {}}}})
async def search(request: Request, executors: AppExecutors, wanted: Annotated[SearchParams, Query()]) -> Response:
    """Articles by their words and what was found in them, each story once: as JSON, CSV or an Atom feed."""
    if wanted.format == "csv":
        table, following = await executors.run("bulk", spreadsheet, wanted.limit or MAX_ROWS, wanted.options())
        headers = {"content-disposition": 'attachment; filename="articles.csv"'}
        if following:
            headers["link"] = f'<{request.url.include_query_params(cursor=following)}>; rel="next"'
        return Response(table, headers=headers, media_type="text/csv")
    if (limit := wanted.limit or (MAX_PAGE if wanted.format == "atom" else 20)) > MAX_PAGE:
        raise BadInput(f"limit: a page has at most {MAX_PAGE} articles. Follow its cursor, or ask for format=csv")
    found = await executors.run("search", Graph.search, limit=limit, **wanted.options())
    return atom(request, found, wanted.filters()) if wanted.format == "atom" else json_response(found)


@router.get("/api/timeline", response_model=schemas.Timeline)
async def timeline(executors: AppExecutors, wanted: Annotated[TimelineParams, Query()]) -> Response:
    """A search's articles over time, with their sentiment."""
    return json_response(await executors.run("search", Graph.timeline, unit=wanted.unit, **wanted.filters()))


@router.get("/api/breakdown", response_model=schemas.Breakdown)
async def breakdown(executors: AppExecutors, wanted: Annotated[BreakdownParams, Query()]) -> Response:
    """The commonest entities, topics, sources, authors and languages of a search's newest 1,000 articles."""
    return json_response(await executors.run("search", Graph.breakdown, limit=wanted.limit, **wanted.filters()))
