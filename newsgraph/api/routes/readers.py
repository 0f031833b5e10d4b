"""What readers read, and what they may like next. Each route needs the token."""

from typing import Annotated

import msgspec
from fastapi import Query
from typing_extensions import TypedDict

from newsgraph.api.common import NEEDS_TOKEN, Limit, Offset, RawBody, Router, decoded, next_cursor, takes
from newsgraph.library import Graph
from newsgraph.queries.types.articles import ListedRead, Recommendation

router = Router(tags=["readers"])

Reader = Annotated[str, Query(examples=["ada"])]


class _Read(msgspec.Struct, forbid_unknown_fields=True):
    reader: str | int
    article: str | int
    time: str | int | None = None
    action: str = "view"


class Reads(TypedDict):
    reads: list[ListedRead]
    next: str | None


class Counted(TypedDict):
    reads: int


_BODY = {"type": "array", "items": msgspec.json.schema_components([_Read])[1]["_Read"]}
_EXAMPLE = [{"reader": "ada", "article": "demo-01", "action": "more"}]


@router.queued("/api/recommendations", "search", dependencies=NEEDS_TOKEN)
def recommend(graph: Graph, reader: Reader, limit: Limit = 10, at: str | None = None) -> list[Recommendation]:
    """Fresh stories that a reader has not read, each with a reason."""
    return graph.recommend(reader, limit, at=at)


@router.queued("/api/reads", "search", dependencies=NEEDS_TOKEN)
def reads(graph: Graph, reader: Reader, limit: Limit = 100, cursor: Offset = "0") -> Reads:
    """All that is stored of a reader, the latest first."""
    found = graph.reads(reader, limit=limit + 1, offset=int(cursor))
    return {"reads": found[:limit], "next": next_cursor(cursor, limit, int(cursor) + len(found))}


@router.queued("/api/reads", "write", "POST", openapi_extra=takes(_BODY, _EXAMPLE))
def add_reads(graph: Graph, body: RawBody) -> Counted:
    """Store reads, and opinions such as "more" and "less": all, or none if one is bad. The default time is now."""
    return {"reads": graph.add_reads(msgspec.to_builtins(decoded(body, _Read | list[_Read], "a JSON list of reads")))}


@router.queued("/api/reads", "write", "DELETE")
def erase_reader(graph: Graph, reader: Reader) -> Counted:
    """Delete a reader's reads for good. The store is written anew, which takes as long as a copy of it."""
    return {"reads": graph.erase_reader(reader)}
