"""Cypher over HTTP."""

from functools import partial

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, HTTPException, Request, Response

from newsgraph.api.common import OpenGraph, body_schema, json_body, json_response
from newsgraph.errors import BadInput, NewsgraphError

router = APIRouter()

_MAX_BODY = 1_000_000
_AT_ONCE = 4  # queries, each with its own memory limit. More wait, and take no thread from the other routes
_BODY = {"query": {"type": "string"}, "parameters": {"type": "object"}}


@router.post("/cypher", openapi_extra=body_schema(_BODY, required=["query"]))
async def cypher(graph: OpenGraph, request: Request) -> Response:
    """The answer to a query that only reads, within 30 seconds, 1 GB and 10,000 rows."""
    body = await json_body(request, _MAX_BODY)
    query, parameters = body.get("query"), body.get("parameters")
    if not isinstance(query, str) or not isinstance(parameters, dict | None):
        raise BadInput('the body must have a "query" string, and may have a "parameters" object')
    if not hasattr(request.app.state, "queries"):
        request.app.state.queries = CapacityLimiter(_AT_ONCE)
    try:
        rows = await to_thread.run_sync(partial(graph.query, query, parameters), limiter=request.app.state.queries)
    except BadInput:
        raise
    except NewsgraphError as error:  # the back end's fault, not the query's
        raise HTTPException(503, str(error)) from None
    return json_response({"columns": rows.columns, "rows": list(rows), "truncated": rows.truncated})
