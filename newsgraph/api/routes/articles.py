"""Read a stored article, find those like it, and store more."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from newsgraph.api import schemas
from newsgraph.api.common import MAX_TEXTS, WRITES, AppExecutors, body_of, json_response, takes
from newsgraph.api.routes.link import ARTICLES, articles_in
from newsgraph.core.errors import BadInput
from newsgraph.core.records import Json
from newsgraph.library import Graph

router = APIRouter(tags=["articles"])


@router.get("/api/similar", response_model=list[schemas.Listed])
async def similar(
    executors: AppExecutors,
    article: Annotated[str, Query(examples=["demo-01"])],
    limit: Annotated[int, Query(ge=1, le=50)] = 10,
) -> Response:
    """Other stories that are like a stored article."""
    return json_response(await executors.run("search", Graph.similar_articles, article, limit))


@router.get("/api/articles/{id:path}", response_model=schemas.StoredArticle)
async def article(executors: AppExecutors, id: str) -> Response:
    """A stored article, with all that was found in it. Its id may hold slashes."""
    return json_response(await executors.run("lookup", Graph.article, id))


@router.post(
    "/api/articles",
    response_model=schemas.Stored,
    dependencies=WRITES,
    openapi_extra=takes(ARTICLES, [{"id": "a1", "text": "Facebook bought Instagram."}], token=True),
)
async def store(
    request: Request, executors: AppExecutors, origin: Annotated[str, Query(min_length=1)] = "api", update: bool = False
) -> Response:
    """Link articles and store them: one, a list, or JSON Lines. One that is refused does not hold up the others."""
    body, media_type = await body_of(request, MAX_TEXTS), request.headers.get("content-type", "")
    return json_response(await executors.run("write", _store, body, media_type, origin, update))


def _store(graph: Graph, body: bytes, media_type: str, origin: str, update: bool) -> Json:
    given, _ = articles_in(body, media_type)
    # Always mappings: `link` takes a bare string for the path of a file.
    articles = [each if isinstance(each, dict) else {"text": each} for each in given]
    report = graph.link(articles, origin=origin, update=update, workers=1)
    if report.rejected and report.rejected >= len(articles):
        raise BadInput("; ".join(report.causes))
    return {name: getattr(report, name) for name in schemas.Stored.model_fields}
