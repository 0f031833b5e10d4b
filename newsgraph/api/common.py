"""What every route needs: the graph, its executors, a bounded body, and a JSON reply."""

from typing import Annotated, Any
from urllib.parse import parse_qsl, quote

import msgspec
from fastapi import Depends, HTTPException, Query, Request, Response

from newsgraph.api.executors import Executors
from newsgraph.core.errors import BadInput
from newsgraph.core.records import MAX_ARTICLE_BYTES, Json
from newsgraph.library import Graph

MAX_BODY = 1_000_000
MAX_TEXTS = 3 * MAX_ARTICLE_BYTES  # a body with articles. JSON may spell a letter of two bytes with six
JSON = "application/json"


async def _graph(request: Request) -> Graph:
    graph: Graph = request.app.state.graph
    return graph


async def _executors(request: Request) -> Executors:
    executors: Executors = request.app.state.executors
    return executors


async def _writer(request: Request) -> None:
    if not request.app.state.access.admits(request):
        cause = "writing needs the server's token: send the header Authorization: Bearer TOKEN"
        raise HTTPException(401, cause, {"www-authenticate": "Bearer"})


OpenGraph = Annotated[Graph, Depends(_graph)]
AppExecutors = Annotated[Executors, Depends(_executors)]
WRITES = [Depends(_writer)]
Limit = Annotated[int, Query(ge=1, le=100)]
Offset = Annotated[str, Query(pattern=r"^[0-9]{1,9}$", description='The "next" of the page before')]


def json_response(content: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, media_type=JSON)


def next_cursor(cursor: str, limit: int, total: int) -> str | None:
    """For pages by `Offset`."""
    return str(end) if (end := int(cursor) + limit) < total else None


def in_path(id: str) -> str:
    """With its slashes escaped, so that no browser takes a part of it for a step up."""
    return quote(id, safe=":")


async def body_of(request: Request, limit: int = MAX_BODY) -> bytes:
    """Refused as soon as it is known to pass `limit` bytes."""
    too_large = HTTPException(413, f"the request is larger than the limit of {limit:,} bytes")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    return bytes(body)


def decoded(body: bytes | str, type: Any = Json, expected: str = "a JSON object") -> Any:
    try:
        return msgspec.json.decode(body.removeprefix(b"\xef\xbb\xbf") if isinstance(body, bytes) else body, type=type)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise BadInput(f"the body must be {expected} in UTF-8: {error}") from None


async def form_of(request: Request, limit: int = MAX_BODY) -> dict[str, str]:
    """The fields of the query string, and of a body as a browser encodes a form."""
    body = await body_of(request, limit)
    try:
        return dict(request.query_params) | dict(parse_qsl(body.decode(), errors="strict", max_num_fields=100))
    except ValueError as error:
        raise BadInput(f"the body must be a URL-encoded form in UTF-8: {error}") from None


def takes(schema: Json, example: object, *media_types: str, token: bool = False) -> Json:
    """OpenAPI's description of a body that the route reads itself."""
    content = {each: {"schema": schema, "example": example} for each in media_types or [JSON]}
    return {"requestBody": {"required": True, "content": content}} | ({"security": [{"token": []}]} if token else {})


def fields(required: str, **types: str) -> Json:
    properties = {name: {"type": type} for name, type in types.items()}
    return {"type": "object", "properties": properties, "required": [required]}


def to_text(value: object) -> str:
    """A value of any kind, as a cell shows it."""
    return value if isinstance(value, str) else msgspec.json.encode(value, enc_hook=str).decode()
