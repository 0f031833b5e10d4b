"""The application: its routes, its middleware and its one form of error."""

import sqlite3
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from pkgutil import iter_modules, resolve_name

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from newsgraph import __version__
from newsgraph.api import protocols, routes
from newsgraph.api.common import Error, error_response
from newsgraph.api.executors import Executors
from newsgraph.api.repeats import refuse_repeats
from newsgraph.api.routes.health import RequestTimer
from newsgraph.api.security import Access, AccessControl
from newsgraph.api.site import briefing, browse, editing, reading, searching, tools
from newsgraph.api.site.rendering import page
from newsgraph.api.site.viewer import note_viewer
from newsgraph.api.uploads import Uploads
from newsgraph.core.errors import BadInput, Conflict, NewsgraphError, NotFound, show_commands
from newsgraph.core.records import Json
from newsgraph.library import Graph
from newsgraph.queries.limits import BadSearch

_ERRORS: dict[int | str, Json] = {"4XX": {"model": Error, "description": "What is wrong"}}
_STATUSES = {BadSearch: 400, NotFound: 404, Conflict: 409, BadInput: 422, ClientDisconnect: 400}  # else the server's


def create_app(
    graph: Graph,
    hosts: Collection[str] = (),
    *,
    token: str | None = None,
    private: bool = False,
    origins: Collection[str] = (),
) -> FastAPI:
    """It answers at any address, and to "localhost" and the names in `hosts`.

    Writing takes the `token`, and so does reading if it is `private`. Pages from `origins` may call it.
    """
    if private and not token:
        raise BadInput("a private server needs a token")
    executors = Executors(graph)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        graph.session.tune_for_serving()
        graph.annotate("Ready in London.")  # which loads the encoder too
        graph.entities("London")
        show_commands(False)
        yield
        show_commands(True)
        executors.close()

    # FastAPI's own documentation pages load scripts from another host.
    app = FastAPI(title="newsgraph", version=__version__, lifespan=lifespan, docs_url=None, redoc_url=None)
    app.state.graph, app.state.executors, app.state.access = graph, executors, Access(hosts, origins, token, private)
    app.state.uploads, checks = Uploads(), [Depends(refuse_repeats)]
    for package in (routes, protocols):  # each of their modules has a `router`
        for module in iter_modules(package.__path__, f"{package.__name__}."):
            app.include_router(resolve_name(f"{module.name}:router"), responses=_ERRORS, dependencies=checks)
    for router in (browse.router, searching.router, tools.router, editing.router, briefing.router, reading.router):
        app.include_router(router, include_in_schema=False, dependencies=[Depends(note_viewer), *checks])
    app.mount("/static", StaticFiles(packages=[("newsgraph.api.site", "static")]))
    for error in (NewsgraphError, RequestValidationError, HTTPException, ClientDisconnect, sqlite3.OperationalError):
        app.add_exception_handler(error, _error)
    app.add_middleware(AccessControl, access=app.state.access)
    app.add_middleware(RequestTimer)
    return app


async def _error(request: Request, error: Exception) -> Response:
    cause, status = str(error), next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), 503)
    if isinstance(error, HTTPException):
        cause, status = error.detail, error.status_code
    elif isinstance(error, RequestValidationError):
        cause, status = "; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors()), 422
    cause = cause.encode(errors="replace").decode()
    if "text/html" in request.headers.get("accept", "") and not request.scope["path"].startswith(("/api/", "/rest/")):
        await note_viewer(request)
        return page("error", {"error": cause}, status)
    reply = error_response(cause, status)
    reply.headers.update(getattr(error, "headers", None) or {})
    return reply
