"""Who is looking at a page. Templates need it everywhere, and the library that fills them never does."""

from contextvars import ContextVar
from typing import NamedTuple
from urllib.parse import unquote

from fastapi import Request

from newsgraph.library.review import last_decision


class Viewer(NamedTuple):
    is_editor: bool = False
    here: str = "/"  # the page, to come back to
    seen: int = 0  # the latest decision that the page can show
    saved: tuple[int, ...] = ()  # the decisions that were made on the way to it
    reader: str | None = None  # the name under which a signed-in reader has asked for their reads to be kept


VIEWER = ContextVar("viewer", default=Viewer())  # noqa: B039 (it is immutable)


def reader_cookie(request: Request) -> str:
    return f"{request.app.state.access.cookie[0]}-reader"


async def note_viewer(request: Request) -> None:
    state, url = request.app.state, request.url.remove_query_params("saved")
    here = request.scope["raw_path"].decode("latin-1") + f"?{url.query}" * bool(url.query)
    if not state.access.admits(request):
        VIEWER.set(Viewer(here=here))
        return
    saved = request.query_params.get("saved", "").split(",")
    reader = unquote(request.cookies.get(reader_cookie(request), "")) or None
    numbers = tuple(int(each) for each in saved if each.isascii() and each.isdigit() and len(each) < 15)
    VIEWER.set(Viewer(True, here, last_decision(state.graph.session), numbers, reader))
