"""For whoever runs the server: whether it is alive, and Prometheus metrics."""

import os
import time
from dataclasses import dataclass

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, Histogram, generate_latest, multiprocess
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from newsgraph.api.common import AppExecutors, OpenGraph
from newsgraph.library import Graph

router = APIRouter(tags=["health"])

SHARED = "PROMETHEUS_MULTIPROC_DIR"  # set where several processes serve
_METHODS = ("GET", "HEAD", "POST", "DELETE", "OPTIONS")
_REGISTRY = CollectorRegistry()
_SECONDS = Histogram(
    "newsgraph_request_seconds",
    "How long requests took.",
    ["method", "route", "status"],
    buckets=(0.002, 0.005, 0.02, 0.05, 0.2, 0.5, 2, 10, 60),
    registry=_REGISTRY,
)
_ARTICLES, _CHANGED = (
    Gauge(f"newsgraph_{name}", text, registry=_REGISTRY, multiprocess_mode="mostrecent")
    for name, text in (("articles", "Stored articles."), ("changed_timestamp_seconds", "The store's last change."))
)


@router.get("/healthz")
async def health(graph: OpenGraph) -> dict[str, str]:
    """It answers if the store can be read, and needs no token."""
    _CHANGED.set(graph.store.revision / 10**6)
    return {"status": "ok"}


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
async def metrics(executors: AppExecutors) -> Response:
    """In Prometheus's text format."""
    return Response(await executors.run("lookup", _exposition), media_type=CONTENT_TYPE_LATEST)


def _exposition(graph: Graph) -> bytes:
    _ARTICLES.set(graph.totals()["articles"])
    _CHANGED.set(graph.store.revision / 10**6)
    if SHARED not in os.environ:
        return generate_latest(_REGISTRY)
    multiprocess.MultiProcessCollector(everyone := CollectorRegistry())  # type: ignore[no-untyped-call]
    return generate_latest(everyone)


@dataclass
class RequestTimer:
    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        started, status = time.perf_counter(), 500

        async def sending(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            return await self.app(scope, receive, sending)
        finally:  # labels are of a fixed set, whatever is asked for
            method = scope["method"] if scope["method"] in _METHODS else "other"
            route = getattr(scope.get("route"), "path_format", "other")
            _SECONDS.labels(method, route, status).observe(time.perf_counter() - started)
