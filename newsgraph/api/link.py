"""Link a text."""

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from newsgraph.api.common import OpenGraph, body_schema, json_body, json_response
from newsgraph.records import MAX_ARTICLE_BYTES

router = APIRouter()

_MAX_BODY = 3 * MAX_ARTICLE_BYTES  # JSON may spell a letter of two bytes with six
_ARTICLE = {field: {"type": "string"} for field in ("text", "title", "id", "language")}


@router.post("/link", openapi_extra=body_schema(_ARTICLE, required=["text"]))
async def link(graph: OpenGraph, request: Request) -> Response:
    """The record of one article. Nothing is stored."""
    return json_response(await run_in_threadpool(graph.annotate, await json_body(request, _MAX_BODY)))
