"""What every route needs: the graph, a bounded JSON body, and a JSON reply."""

from typing import Annotated

import msgspec
from fastapi import Depends, HTTPException, Request, Response

from newsgraph.errors import BadInput
from newsgraph.library import Graph
from newsgraph.records import Json


async def _graph(request: Request) -> Graph:
    graph: Graph = request.app.state.graph
    return graph


OpenGraph = Annotated[Graph, Depends(_graph)]


def json_response(content: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, media_type="application/json")


async def json_body(request: Request, limit: int) -> Json:
    """Refused as soon as it is known to pass `limit` bytes."""
    too_large = HTTPException(413, f"the request is larger than the limit of {limit:,} bytes")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    try:
        return msgspec.json.decode(body, type=Json)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BadInput(f"the body must be a JSON object in UTF-8: {error}") from None


def body_schema(properties: Json, required: list[str]) -> Json:
    """OpenAPI's description of a body that `json_body` reads."""
    schema = {"type": "object", "properties": properties, "required": required}
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}
