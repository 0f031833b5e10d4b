"""Cypher over HTTP."""

from fastapi import APIRouter, Request, Response

from newsgraph.api import schemas
from newsgraph.api.common import AppExecutors, body_of, decoded, fields, json_response, takes
from newsgraph.core.errors import BadInput
from newsgraph.library import Graph

router = APIRouter(tags=["cypher"])

_BODY = fields("query", query="string", parameters="object")
_EXAMPLE = {"query": "MATCH (e:Entity {id: $id}) RETURN e.name", "parameters": {"id": "Q355"}}


@router.post("/api/cypher", response_model=schemas.Answer, openapi_extra=takes(_BODY, _EXAMPLE))
async def cypher(request: Request, executors: AppExecutors) -> Response:
    """The answer to a query that only reads, within 30 seconds, 1 GB and 10,000 rows."""
    body = decoded(await body_of(request))
    query, parameters = body.get("query"), body.get("parameters")
    if not isinstance(query, str) or not isinstance(parameters, dict | None):
        raise BadInput('the body must have a "query" string, and may have a "parameters" object')
    rows = await executors.run("cypher", Graph.query, query, parameters)
    return json_response({"columns": rows.columns, "rows": list(rows), "truncated": rows.truncated})
