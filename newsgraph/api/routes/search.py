"""Search the articles, and count what a search finds."""

from typing import Annotated, Any, Literal

from fastapi import Query, Request, Response
from pydantic import Field, create_model

from newsgraph.api.common import AppExecutors, Router, json_response
from newsgraph.api.feeds import ATOM, atom
from newsgraph.api.lists import LIMIT, MAX_PAGE, MAX_ROWS, PAGE, Params, Sheet, csv_file, csv_reply, page_size
from newsgraph.core.record_types import Sentiment
from newsgraph.core.records import EventType, Json
from newsgraph.display.tables import ARTICLE_COLUMNS
from newsgraph.library import Graph
from newsgraph.queries.types.articles import Breakdown, Filters, Results, Suggestions, Timeline, Unit

router = Router(tags=["articles"])

_SHEET = Sheet("articles", ARTICLE_COLUMNS)
# The type and default of each filter that is not a plain string in a URL.
_IN_URL = {
    **dict.fromkeys(("entity", "naming", "topic"), (list[str], [])),
    **dict.fromkeys(("either", "about", "subsidiaries"), (bool, False)),
    "sentiment": (Literal["", Sentiment], ""),
    "event": (Literal["", EventType], ""),
}


def _parameter(name: str) -> Any:
    type, default = _IN_URL.get(name, (str, ""))
    return type, Field(default, **Filters.__annotations__[name].__metadata__[0].keywords())


FilterParams: Any = create_model(
    "Filters",
    __base__=Params,
    q=(str, Field("", description="Words, with AND, OR, NOT, brackets, * and title:", examples=['"social network"'])),
    **{name: _parameter(name) for name in Filters.__annotations__},
)


class PageParams(FilterParams):  # type: ignore[misc]
    order: Literal["newest", "relevance"] = Field("newest", description="Relevance ranks 1,000 hits at a time")
    copies: bool = Field(False, description="List every copy of a story")
    clusters: bool = Field(False, description="List one article of each cluster")
    cursor: str = Field("", description='The "next" of the page before')

    def filters(self) -> Json:
        return {name: getattr(self, name) for name in FilterParams.model_fields}

    def options(self) -> Json:
        return {name: getattr(self, name) for name in PageParams.model_fields}


class SearchParams(PageParams):
    limit: int | None = LIMIT
    format: Literal["json", "csv", "atom"] = "json"


class TimelineParams(FilterParams):  # type: ignore[misc]
    unit: Unit | None = None


class BreakdownParams(FilterParams):  # type: ignore[misc]
    limit: int = Field(10, ge=1, le=MAX_PAGE)


@router.get("/api/articles", response_model=Results, responses={200: {"content": {"text/csv": {}, ATOM: {}}}})
async def search(request: Request, executors: AppExecutors, wanted: Annotated[SearchParams, Query()]) -> Response:
    """Articles by their words and what was found in them, each story once: as JSON, CSV or an Atom feed."""
    if wanted.format == "csv":
        file, following = await executors.run("bulk", _spreadsheet, wanted.limit or MAX_ROWS, wanted.options())
        return csv_reply(request, _SHEET, file, following)
    limit = page_size(wanted.limit or (MAX_PAGE if wanted.format == "atom" else PAGE), _SHEET.name)
    found = await executors.run("search", Graph.search, limit=limit, **wanted.options())
    return atom(request, found, wanted.filters()) if wanted.format == "atom" else json_response(found)


def _spreadsheet(graph: Graph, limit: int, options: Json) -> tuple[bytes, str | None]:
    found = graph.search(limit=limit, **options)
    return csv_file(_SHEET, found["articles"]), found["next"]


@router.queued("/api/suggestions", "search")
def suggestions(graph: Graph, q: Annotated[str, Query(examples=["tarrifs"])]) -> Suggestions:
    """A search with its typos mended, and related words."""
    return graph.suggestions(q)


@router.queued("/api/timeline", "search")
def timeline(graph: Graph, wanted: Annotated[TimelineParams, Query()]) -> Timeline:
    """A search's articles over time, with their sentiment and tone."""
    return graph.timeline(**wanted.model_dump())


@router.queued("/api/breakdown", "search")
def breakdown(graph: Graph, wanted: Annotated[BreakdownParams, Query()]) -> Breakdown:
    """The commonest entities, topics, events, sources, authors and languages of a search's newest 1,000 articles."""
    return graph.breakdown(**wanted.model_dump())
