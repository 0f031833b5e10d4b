"""Lists that come a page at a time, or as a spreadsheet."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from fastapi import Request, Response
from pydantic import BaseModel, ConfigDict, Field, model_validator

from newsgraph.api.common import Offset, json_response, next_cursor
from newsgraph.api.executors import Executors
from newsgraph.core.errors import BadInput
from newsgraph.core.records import Json
from newsgraph.graph.export.formula_escape import no_formula
from newsgraph.library import Graph

PAGE, MAX_PAGE, MAX_ROWS = 20, 100, 10_000  # items of a page, by default and at most, and of a CSV file
LIMIT = Field(None, ge=1, le=MAX_ROWS, description=f"Default {PAGE}, at most {MAX_PAGE}. For CSV, {MAX_ROWS:,}")
CSV: dict[int | str, Json] = {200: {"content": {"text/csv": {}}}}
_TRACKING = re.compile(
    r"(utm|mc|mkt|pk|mtm|_hs|hsa|vero)_?\w+|\w+cl(id|kid)|[gw]braid|igshid|_ga|_gl|ref"
)  # added to shared links

Lister = Callable[..., list[Any]]  # a method of `Graph` that takes an entity, filters, a `limit` and an `offset`


class Sheet(NamedTuple):
    name: str  # of the list, and of its file
    columns: Sequence[str]
    row: Callable[[Any], Mapping[str, object]] = dict


class Params(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a misspelt filter must not find everything

    @model_validator(mode="before")
    @classmethod
    def _without_tracking(cls, given: Json) -> Json:
        """And without `saved`, with which an editor comes back to a page."""
        return {name: value for name, value in given.items() if name != "saved" and not _TRACKING.fullmatch(name)}


class ListParams(Params):
    entity: str = Field("", description="An id or a name", examples=["Q355"])
    since: str = Field("", description="A year, month, day or time", examples=["2012-04"])
    until: str = Field("", description="It is included")
    cursor: Offset = "0"
    limit: int | None = LIMIT
    format: Literal["json", "csv"] = "json"

    def filters(self) -> Json:
        return self.model_dump(exclude={"cursor", "limit", "format"})


def page_of(graph: Graph, lister: Lister, wanted: ListParams, limit: int) -> tuple[list[Any], str | None]:
    """The items, and the cursor of the next page."""
    filters, offset = wanted.filters() | {"entity": wanted.entity.strip() or None}, int(wanted.cursor)
    found = lister(graph, **filters, limit=limit + 1, offset=offset)
    return found[:limit], next_cursor(wanted.cursor, limit, offset + len(found))


def page_size(limit: int, items: str) -> int:
    if limit > MAX_PAGE:
        raise BadInput(f"limit: a page has at most {MAX_PAGE} {items}. Follow its cursor, or ask for format=csv")
    return limit


async def list_reply(
    request: Request, executors: Executors, lister: Lister, wanted: ListParams, sheet: Sheet
) -> Response:
    if wanted.format == "csv":
        return csv_reply(request, sheet, *await executors.run("bulk", _spreadsheet, lister, wanted, sheet))
    limit = page_size(wanted.limit or PAGE, sheet.name)
    found, following = await executors.run("search", page_of, lister, wanted, limit)
    return json_response({sheet.name: found, "next": following})


def _spreadsheet(graph: Graph, lister: Lister, wanted: ListParams, sheet: Sheet) -> tuple[bytes, str | None]:
    found, following = page_of(graph, lister, wanted, wanted.limit or MAX_ROWS)
    return csv_file(sheet, found), following


def csv_file(sheet: Sheet, items: Iterable[object]) -> bytes:
    writer = csv.writer(table := io.StringIO())
    for cells in [sheet.columns, *(map(sheet.row(item).get, sheet.columns) for item in items)]:
        writer.writerow(no_formula(cell) if isinstance(cell, str) else cell for cell in cells)
    return table.getvalue().encode("utf-8-sig")  # by the mark, Excel knows that it is UTF-8


def csv_reply(request: Request, sheet: Sheet, file: bytes, following: str | None) -> Response:
    headers = {"content-disposition": f'attachment; filename="{sheet.name}.csv"'}
    if following:
        headers["link"] = f'<{request.url.include_query_params(cursor=following)}>; rel="next"'
    return Response(file, headers=headers, media_type="text/csv")
