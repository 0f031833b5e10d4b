"""The pages and forms by which a signed-in editor corrects the graph. Only the queue needs JavaScript."""

import re
from typing import Literal

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from newsgraph.api.common import AppExecutors, Offset, Router, form_of, next_cursor
from newsgraph.api.routes.review import Kind
from newsgraph.api.site.rendering import page
from newsgraph.api.site.viewer import VIEWER, reader_cookie
from newsgraph.core.errors import BadInput, Conflict, NotFound
from newsgraph.library import Graph
from newsgraph.library.review import ReviewReport
from newsgraph.queries.articles import mention_at
from newsgraph.queries.listing import excerpt
from newsgraph.review.unknown import MARKED

router = Router()

_LISTED, _CANDIDATES, _AROUND = 25, 6, 200
_OWN_PAGE = re.compile(r"/(?![/\\])[!-~]*")
_MONTH = 30 * 24 * 3600


@router.get("/review")
async def review(executors: AppExecutors, kind: Kind | None = None) -> Response:
    if not VIEWER.get().is_editor:
        return sign_in(VIEWER.get().here)
    doubts = await executors.run("bulk", Graph.doubts, _LISTED, kinds=kind and [kind])
    return page("review", {"doubts": doubts, "kind": kind})


@router.queued("/correct", "names")
def correct(graph: Graph, article: str, start: int, field: Literal["title", "text"] = "text") -> Response:
    if not VIEWER.get().is_editor:
        return sign_in(VIEWER.get().here)
    stored = graph.article(article)
    at, mention = mention_at(stored, field, start)
    provisional = next((each["id"] for each in stored["provisional"] if at in each["mentions"]), None)
    ids = dict.fromkeys([mention["entity"], *mention.get("maybe", ())])
    found = [each for id in filter(None, ids) for each in graph.entities(id, 1, complete=False)]
    found += graph.entities(mention["text"][:100], _CANDIDATES, provisional=False)
    shown = {
        "article": stored,
        "mention": mention,
        "provisional": provisional,
        "context": excerpt(stored[field] or "", mention["start"], mention["end"], MARKED, _AROUND),
        "candidates": list({each["id"]: each for each in found}.values()),
    }
    return page("correct", shown)


@router.queued("/decisions", "search")
def decisions(graph: Graph, cursor: Offset = "0") -> Response:
    found = graph.decisions(limit=_LISTED + 1, offset=int(cursor))
    following = next_cursor(cursor, _LISTED, int(cursor) + len(found))
    return page("decisions", {"decisions": found[:_LISTED], "next": following})


@router.post("/decisions")
async def decide(request: Request, executors: AppExecutors) -> Response:
    form = await form_of(request, 100_000)
    back = own_page(form.get("back", ""))
    if not VIEWER.get().is_editor:
        return sign_in(back, "You were no longer signed in, so nothing was saved.", 401)
    try:
        report = await executors.run("write", _decided, form)
    except (BadInput, NotFound) as error:
        return page("unsaved", {"error": str(error), "back": back}, 409 if isinstance(error, Conflict) else 422)
    saved = "" if form["action"] == "undo" else ",".join(map(str, report.numbers))
    return RedirectResponse(back + f"{'&' if '?' in back else '?'}saved={saved}" * bool(saved), 303)


def _decided(graph: Graph, form: dict[str, str]) -> ReviewReport:
    seen = _number(form.get("seen", ""))
    match form:
        case {"action": "link", "article": article, "field": field, "start": start, "right": right}:
            return graph.correct_link(article, _number(start), right, field=field, seen=seen)
        case {"action": "edge", "head": head, "type": type, "tail": tail, "holds": holds}:
            return graph.decide_edge(head, type, tail, holds == "true", seen=seen)
        case {"action": "event", "id": id, "holds": holds}:
            return graph.decide_event(id, holds == "true", seen=seen)
        case {"action": "add", "name": name}:
            return graph.accept(name, type=form.get("type"), description=form.get("description"), entity="new")
        case {"action": "dismiss", "id": id}:
            return graph.dismiss(id)
        case {"action": "split", "id": id, "article": article}:
            return graph.split(id, articles=[article])
        case {"action": "merge", "id": id, "other": other}:
            return graph.decide_merge(id, other, seen=seen)
        case {"action": "undo", "numbers": numbers}:
            return graph.undo(*map(_number, numbers.split(",")))
    raise BadInput("the form is not as a page of this server wrote it")


def _number(written: str) -> int:
    if not re.fullmatch("[0-9]{1,14}", written):
        raise BadInput(f"the form has {written[:20]!r} where a number belongs")
    return int(written)


@router.api_route("/login", methods=["GET", "POST"])
async def login(request: Request) -> Response:
    form, access = await form_of(request, 10_000), request.app.state.access
    back = own_page(form.get("next", ""))
    if request.method == "GET":
        return sign_in(back)
    if not access.is_token(form.get("token", "").strip()):
        return sign_in(back, "That is not this server's token.", 403)
    reply = RedirectResponse(back, 303)
    keep_cookie(request, reply, *access.cookie)
    return reply


@router.post("/logout")
async def logout(request: Request) -> Response:
    reply = RedirectResponse("/", 303)
    reply.delete_cookie(request.app.state.access.cookie[0])
    reply.delete_cookie(reader_cookie(request))
    return reply


def keep_cookie(request: Request, reply: Response, name: str, value: str) -> None:
    reply.set_cookie(name, value, _MONTH, httponly=True, samesite="lax", secure=request.url.scheme == "https")


def sign_in(back: str, error: str | None = None, status: int = 200) -> Response:
    return page("login", {"next": back, "error": error}, status)


def own_page(address: str) -> str:
    return address if _OWN_PAGE.fullmatch(address) else "/"
