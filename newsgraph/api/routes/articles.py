"""Read a stored article, find those like it, and store more."""

from typing import Annotated, Any, get_type_hints

from fastapi import Depends, Query, Request
from typing_extensions import TypedDict

from newsgraph.api.common import EFFORT_HELP, Router, body_of, max_texts, takes
from newsgraph.api.routes.link import ARTICLES, articles_in
from newsgraph.core.errors import BadInput
from newsgraph.core.record_types import StoredArticle
from newsgraph.core.records import Effort, Json
from newsgraph.ingest.report import LinkReport
from newsgraph.library import Graph
from newsgraph.queries.types.articles import Listed
from newsgraph.stages.records import with_stages

router = Router(tags=["articles"])

# The part of a `LinkReport` that a reply has.
_REPORTED = (
    "articles",
    "new",
    "corrected",
    "teasers",
    "relinked",
    "unchanged",
    "removed",
    "rejected",
    "causes",
    "events",
    "quotes",
)
Stored: Any = TypedDict("Stored", {name: get_type_hints(LinkReport)[name] for name in _REPORTED})  # type: ignore[misc]
_BODY = takes(ARTICLES, [{"id": "a1", "text": "Facebook bought Instagram."}])


async def _upload(
    request: Request,
    effort: Annotated[
        Effort | None, Query(description=f"{EFFORT_HELP}. Default: normal, or a stored article's own")
    ] = None,
) -> tuple[bytes, str, Effort | None]:
    return await body_of(request, max_texts(effort)), request.headers.get("content-type", ""), effort


@router.queued("/api/similar", "search")
def similar(
    graph: Graph, article: Annotated[str, Query(examples=["demo-01"])], limit: Annotated[int, Query(ge=1, le=50)] = 10
) -> list[Listed]:
    """Other stories that are like a stored article."""
    return graph.similar_articles(article, limit)


@router.queued("/api/articles/{id:id}", "lookup", response_model=with_stages(StoredArticle))
def article(graph: Graph, id: str) -> StoredArticle:
    """A stored article, with all that was found in it. Its id may hold slashes."""
    return graph.article(id)


@router.queued("/api/articles", "write", "POST", response_model=Stored, openapi_extra=_BODY)
def store(
    graph: Graph,
    upload: Annotated[tuple[bytes, str, Effort | None], Depends(_upload)],
    origin: Annotated[str, Query(min_length=1)] = "api",
    update: bool = False,
) -> Json:
    """Link articles and store them: one, a list, or JSON Lines. One that is refused does not hold up the others."""
    body, media_type, effort = upload
    given, _ = articles_in(body, media_type)
    # Always mappings: `link` takes a bare string for the path of a file.
    articles = [each if isinstance(each, dict) else {"text": each} for each in given]
    report = graph.link(articles, origin=origin, update=update, effort=effort, workers=1)
    if report.rejected and report.rejected >= len(articles):
        raise BadInput("; ".join(report.causes))
    return {name: getattr(report, name) for name in _REPORTED}
