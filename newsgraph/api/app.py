"""The application: its routes, its limits and its one shape of error."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from newsgraph import __version__
from newsgraph.api import cypher, entities, link
from newsgraph.api.common import json_response
from newsgraph.api.hosts import KnownHosts
from newsgraph.errors import NewsgraphError, NotFound
from newsgraph.library import Graph


def create_app(graph: Graph, hosts: Collection[str] = ()) -> FastAPI:
    """It answers at any address, and to "localhost" and the names in `hosts`."""

    @asynccontextmanager
    async def warm(_: FastAPI) -> AsyncIterator[None]:
        graph.annotate("")
        graph.entities("")
        yield

    # FastAPI's own documentation pages load scripts from another host.
    app = FastAPI(title="newsgraph", version=__version__, lifespan=warm, docs_url=None, redoc_url=None)
    app.state.graph = graph
    for router in (entities.router, link.router, cypher.router):
        app.include_router(router, prefix="/api")
    for error in (NewsgraphError, RequestValidationError, HTTPException):
        app.add_exception_handler(error, _error)
    app.add_middleware(KnownHosts, names=hosts)

    @app.get("/", include_in_schema=False)
    async def routes() -> Response:
        paths = app.openapi()["paths"]
        return json_response([f"{method.upper()} {path}" for path, methods in paths.items() for method in methods])

    return app


async def _error(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return json_response({"error": error.detail}, error.status_code)
    if isinstance(error, RequestValidationError):
        return json_response({"error": "; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors())}, 422)
    return json_response({"error": str(error)}, 404 if isinstance(error, NotFound) else 422)
