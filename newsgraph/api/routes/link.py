"""Link a text, or many."""

from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Query, Request, Response

from newsgraph.api.common import EFFORT_HELP, JSON, AppExecutors, body_of, decoded, fields, max_texts, takes
from newsgraph.core.errors import BadInput
from newsgraph.core.record_types import Record
from newsgraph.core.records import DEFAULT_EFFORT, Effort, Json
from newsgraph.library import Graph
from newsgraph.stages.records import with_stages

router = APIRouter(tags=["linking"])

LINES = "application/x-ndjson"
MAX_BATCH = 50_000  # articles
MAX_EXPLAINED = 200_000  # bytes: an explanation is a hundred times as long as its text
_FIELDS = ("text", "title", "id", "url", "published", "author", "source", "language")
_ARTICLE = fields("text", **dict.fromkeys(_FIELDS, "string"))
ARTICLES = {"anyOf": [_ARTICLE, {"type": "array", "items": {"anyOf": [_ARTICLE, {"type": "string"}]}}]}
_RECORD: Any = with_stages(Record)
_EXAMPLE = {"text": "Facebook bought Instagram."}


@router.post("/api/link", response_model=_RECORD | list[_RECORD], openapi_extra=takes(ARTICLES, _EXAMPLE))
async def link(
    request: Request,
    executors: AppExecutors,
    only: Annotated[str, Query(description="Stages, joined by commas", examples=["links,relevance"])] = "",
    explain: bool = False,
    effort: Annotated[Effort, Query(description=EFFORT_HELP)] = DEFAULT_EFFORT,
) -> Response:
    """The record of an article. A list gives a list, and JSON Lines (`application/x-ndjson`) give the same.

    Nothing is stored.
    """
    body = await body_of(request, MAX_EXPLAINED if explain else max_texts(effort))
    stages, media_type = only.split(",") if only else None, request.headers.get("content-type", "")
    reply = await executors.linking(len(body), effort, _records, body, media_type, stages, explain, effort)
    return Response(reply, media_type=LINES if _is_lines(media_type) else JSON)


def articles_in(body: bytes, media_type: str) -> tuple[list[Any], bool]:
    """With whether they came as a batch."""
    if _is_lines(media_type):
        lines = enumerate(body.split(b"\n", MAX_BATCH + 1), 1)
        given = [decoded(line, Json | str, f"JSON Lines (see line {at:,})") for at, line in lines if line.strip()]
    else:
        given = decoded(body, Json | list[Json | str], "a JSON object, or a list of objects or texts,")
    if isinstance(given, dict):
        if not isinstance(given.get("articles"), list) or "text" in given:
            return [given], False
        given = given["articles"]
    if len(given) > MAX_BATCH:
        raise BadInput(f"a batch has at most {MAX_BATCH:,} articles")
    return given, True


def _is_lines(media_type: str) -> bool:
    return "ndjson" in media_type or "jsonl" in media_type


def _records(
    graph: Graph, body: bytes, media_type: str, only: list[str] | None, explain: bool, effort: Effort
) -> bytes:
    articles, is_batch = articles_in(body, media_type)
    if not is_batch:
        return msgspec.json.encode(graph.annotate(articles[0], only=only, explain=explain, effort=effort))
    records = map(msgspec.json.encode, graph.annotate_many(articles, only=only, explain=explain, effort=effort))
    return b"\n".join([*records, b""]) if _is_lines(media_type) else b"[%s]" % b",".join(records)
