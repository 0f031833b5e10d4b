"""The pages to work in: linking a text, Cypher, the review queue, and giving the token."""

import re

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from newsgraph.api.common import AppExecutors, decoded, form_of
from newsgraph.api.routes.link import MAX_EXPLAINED
from newsgraph.api.routes.review import Kind
from newsgraph.api.site.rendering import address, html, page
from newsgraph.core.errors import BadInput
from newsgraph.core.records import COST, DEFAULT_EFFORT, EFFORTS, Effort, Json, effort_named
from newsgraph.library import Graph
from newsgraph.queries.labels import maybe_names

router = APIRouter()

_ROWS_SHOWN = 500
_QUESTIONS = 25
_EXPLAINING = 10  # what an explanation adds to the cost of a text
_OWN_PAGE = re.compile(r"/(?![/\\])[!-~]*")
_MONTH = 30 * 24 * 3600


@router.api_route("/link", methods=["GET", "POST"])
async def link(request: Request, executors: AppExecutors) -> Response:
    form = await form_of(request, MAX_EXPLAINED)
    text, effort = form.get("text", "").replace("\r\n", "\n"), effort_named(form.get("effort", DEFAULT_EFFORT))
    size = len(text) + len(text) * _EXPLAINING // COST[effort]
    return HTMLResponse(await executors.linking(size, effort, _linked, text, effort))


def _linked(graph: Graph, text: str, effort: Effort) -> str:
    record = graph.annotate(text, explain=True, effort=effort) if text.strip() else None
    names = maybe_names(graph.store, record) if record else {}
    return html("link", {"text": text, "effort": effort, "efforts": EFFORTS, "record": record, "maybe_names": names})


@router.api_route("/cypher", methods=["GET", "POST"])
async def cypher(request: Request, executors: AppExecutors) -> Response:
    """A link only fills the form in, so that following one runs nothing."""
    form = await form_of(request)
    query, written = form.get("query", ""), form.get("parameters", "")
    shown: Json = {"query": query, "parameters": written, "rows": None, "error": None}
    if request.method == "POST":
        try:
            parameters = decoded(written.strip() or "{}", expected="a form whose parameters are a JSON object")
            shown["rows"] = await executors.run("cypher", Graph.query, query, parameters, max_rows=_ROWS_SHOWN)
        except BadInput as error:
            return page("cypher", shown | {"error": str(error)}, 422)
    return page("cypher", shown)


@router.get("/review")
async def review(request: Request, executors: AppExecutors, kind: Kind | None = None) -> Response:
    if not request.app.state.access.admits(request):
        return page("login", {"next": address("/review", kind=kind), "error": None})
    doubts = await executors.run("bulk", Graph.doubts, _QUESTIONS, kinds=kind and [kind])
    return page("review", {"doubts": doubts, "kind": kind})


@router.api_route("/login", methods=["GET", "POST"])
async def login(request: Request) -> Response:
    form, access = await form_of(request, 10_000), request.app.state.access
    back = form["next"] if _OWN_PAGE.fullmatch(form.get("next", "")) else "/"
    if request.method == "GET":
        return page("login", {"next": back, "error": None})
    if not access.is_token(form.get("token", "").strip()):
        return page("login", {"next": back, "error": "That is not this server's token."}, 403)
    reply = RedirectResponse(back, 303)
    name, value = access.cookie
    reply.set_cookie(name, value, _MONTH, httponly=True, samesite="lax", secure=request.url.scheme == "https")
    return reply
