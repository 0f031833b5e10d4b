"""Cypher over HTTP."""

from typing_extensions import TypedDict

from newsgraph.api.common import RawBody, Router, decoded, fields, takes
from newsgraph.core.errors import BadInput
from newsgraph.core.records import Json
from newsgraph.library import Graph

router = Router(tags=["cypher"])

_BODY = fields("query", query="string", parameters="object")
_EXAMPLE = {"query": "MATCH (e:Entity {id: $id}) RETURN e.name", "parameters": {"id": "Q355"}}


class Answer(TypedDict):
    columns: list[str]
    rows: list[Json]
    truncated: bool


@router.queued("/api/cypher", "cypher", "POST", openapi_extra=takes(_BODY, _EXAMPLE))
def cypher(graph: Graph, body: RawBody) -> Answer:
    """The answer to a query that only reads, within 30 seconds, 1 GB and 10,000 rows."""
    query, parameters = map(decoded(body).get, ("query", "parameters"))
    if not isinstance(query, str) or not isinstance(parameters, dict | None):
        raise BadInput('the body must have a "query" string, and may have a "parameters" object')
    rows = graph.query(query, parameters)
    return {"columns": rows.columns, "rows": list(rows), "truncated": rows.truncated}
