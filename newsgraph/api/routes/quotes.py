"""Who said what."""

from typing import Annotated

from fastapi import Query, Request, Response
from pydantic import Field
from typing_extensions import TypedDict

from newsgraph.api.common import AppExecutors, Router
from newsgraph.api.lists import CSV, ListParams, Sheet, list_reply
from newsgraph.display.tables import QUOTE_COLUMNS, quote_row
from newsgraph.library import Graph
from newsgraph.queries.types.statements import Quote

router = Router(tags=["events"])


class QuoteParams(ListParams):
    words: str = Field("", description="The quote has these, written as for a search", examples=["tariff*"])
    copies: bool = Field(False, description="List a quote again for each article that has it")


class Quotes(TypedDict):
    quotes: list[Quote]
    next: str | None


@router.get("/api/quotes", response_model=Quotes, responses=CSV)
async def quotes(request: Request, executors: AppExecutors, wanted: Annotated[QuoteParams, Query()]) -> Response:
    """The direct quotations of one speaker, or of all, the latest first: as JSON or CSV."""
    return await list_reply(request, executors, Graph.quotes, wanted, Sheet("quotes", QUOTE_COLUMNS, quote_row))
