"""The page of a signed-in reader who has asked for recommendations."""

from urllib.parse import quote

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from newsgraph.api.common import AppExecutors, Router, form_of
from newsgraph.api.site.editing import keep_cookie, own_page, sign_in
from newsgraph.api.site.rendering import page
from newsgraph.api.site.viewer import VIEWER, reader_cookie
from newsgraph.core.errors import BadInput
from newsgraph.ingest.reading_logs import reader_named
from newsgraph.library import Graph

router = Router()

_LISTED = 20


@router.queued("/for-you", "search")
def for_you(graph: Graph) -> Response:
    if not VIEWER.get().is_editor:
        return sign_in("/for-you")
    if not (reader := VIEWER.get().reader):
        return page("for-you", {})
    return page("for-you", {"found": graph.recommend(reader, _LISTED), "reads": graph.reads(reader, limit=_LISTED)})


@router.post("/for-you")
async def choose(request: Request, executors: AppExecutors) -> Response:
    form, reader = await form_of(request, 10_000), VIEWER.get().reader
    if not VIEWER.get().is_editor:
        return sign_in("/for-you", "You were no longer signed in, so nothing was saved.", 401)
    reply = RedirectResponse(own_page(form.get("back", "/for-you")), 303)
    match form:
        case {"action": "start", "reader": name}:
            keep_cookie(request, reply, reader_cookie(request), quote(reader_named(name)))
        case {"action": "more" | "less" as action, "article": article} if reader:
            await executors.run("write", Graph.add_reads, {"reader": reader, "article": article, "action": action})
        case {"action": "stop" | "erase" as action}:
            if action == "erase" and reader:
                await executors.run("write", Graph.erase_reader, reader)
            reply.delete_cookie(reader_cookie(request))
        case _:
            raise BadInput("the form is not as a page of this server wrote it, or recommendations are off")
    return reply
