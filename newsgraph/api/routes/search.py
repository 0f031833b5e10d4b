"""Search the articles, and count what a search finds."""

from typing import Annotated, Any, Literal

from fastapi import Query, Request, Response
from pydantic import ConfigDict, Field, create_model

from newsgraph.api.common import AppExecutors, Router, json_response
from newsgraph.api.feeds import ATOM, atom, spreadsheet
from newsgraph.core.errors import BadInput
from newsgraph.core.record_types import Sentiment
from newsgraph.core.records import Json
from newsgraph.library import Graph
from newsgraph.queries.types import Breakdown, Filters, Results, Timeline, Unit

router = Router(tags=["articles"])

MAX_PAGE, MAX_ROWS = 100, 10_000  # articles of a page, and of a CSV file
# The type and default of each filter that is not a plain string in a URL.
_IN_URL = {"entity": (list[str], []), "about": (bool, False), "sentiment": (Literal["", Sentiment], "")}


def _parameter(name: str) -> Any:
    type, default = _IN_URL.get(name, (str, ""))
    return type, Field(default, **Filters.__annotations__[name].__metadata__[0].keywords())


FilterParams: Any = create_model(
    "Filters",
    __config__=ConfigDict(extra="forbid"),  # a misspelt filter must not find everything
    q=(str, Field("", description="Words, with AND, OR, NOT, brackets, * and title:", examples=['"social network"'])),
    **{name: _parameter(name) for name in Filters.__annotations__},
)


class PageParams(FilterParams):  # type: ignore[misc]
    order: Literal["newest", "relevance"] = Field("newest", description="Relevance ranks the newest 1,000 hits")
    copies: bool = Field(False, description="List every copy of a story")
    cursor: str = Field("", description='The "next" of the page before')

    def filters(self) -> Json:
        return {name: getattr(self, name) for name in FilterParams.model_fields}

    def options(self) -> Json:
        return {name: getattr(self, name) for name in PageParams.model_fields}


class SearchParams(PageParams):
    limit: int | None = Field(None, ge=1, le=MAX_ROWS, description="Default 20, at most 100. For CSV, 10,000")
    format: Literal["json", "csv", "atom"] = "json"


class TimelineParams(FilterParams):  # type: ignore[misc]
    unit: Unit | None = None


class BreakdownParams(FilterParams):  # type: ignore[misc]
    limit: int = Field(10, ge=1, le=MAX_PAGE)


@router.get("/api/articles", response_model=Results, responses={200: {"content": {"text/csv": {}, ATOM: {}}}})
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


@router.queued("/api/timeline", "search")
def timeline(graph: Graph, wanted: Annotated[TimelineParams, Query()]) -> Timeline:
    """A search's articles over time, with their sentiment."""
    return graph.timeline(**wanted.model_dump())


@router.queued("/api/breakdown", "search")
def breakdown(graph: Graph, wanted: Annotated[BreakdownParams, Query()]) -> Breakdown:
    """The commonest entities, topics, sources, authors and languages of a search's newest 1,000 articles."""
    return graph.breakdown(**wanted.model_dump())
