"""Tags for pictures."""

from typing import Annotated

from fastapi import Query, Request, Response

from newsgraph.api.common import NEEDS_TOKEN, AppExecutors, Router, body_of, json_response, takes
from newsgraph.core.errors import BadInput
from newsgraph.core.records import MAX_PICTURE_BYTES
from newsgraph.library import Graph
from newsgraph.queries.types.articles import TaggedPicture

router = Router(tags=["articles"])

_BODY = takes({"type": "string", "format": "binary"}, "", "application/octet-stream")


@router.post("/api/pictures", response_model=TaggedPicture, dependencies=NEEDS_TOKEN, openapi_extra=_BODY)
async def tag_picture(
    request: Request,
    executors: AppExecutors,
    tag: Annotated[list[str], Query(default_factory=list, max_length=100, description="Instead of the tags for news")],
    article: Annotated[str | None, Query(description="The id of the article to store the tags with")] = None,
) -> Response:
    """What the picture in the body shows. The server needs the `images` extra."""
    return json_response(await executors.run("write", _tagged, await body_of(request, MAX_PICTURE_BYTES), tag, article))


def _tagged(graph: Graph, picture: bytes, tags: list[str], article: str | None) -> TaggedPicture:
    (tagged,) = graph.tag_pictures(picture, tags=tags or None, article=article)
    if tagged["error"]:
        raise BadInput(tagged["error"])
    return tagged
