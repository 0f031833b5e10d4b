"""For whoever runs the server: whether it is alive, and Prometheus metrics."""

import os
import time
from dataclasses import dataclass

from fastapi import Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, Histogram, generate_latest, multiprocess
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from newsgraph.api.common import AppExecutors, Router
from newsgraph.library import Graph

router = Router(tags=["health"])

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
async def health(executors: AppExecutors) -> dict[str, str]:
    """It answers if the store can be read, and needs no token."""
    _CHANGED.set(executors.graph.store.revision / 10**6)
    return {"status": "ok"}


@router.queued("/metrics", "lookup", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def metrics(graph: Graph) -> Response:
    """In Prometheus's text format."""
    _ARTICLES.set(graph.totals()["articles"])
    _CHANGED.set(graph.store.revision / 10**6)
    registry = _REGISTRY
    if SHARED in os.environ:
        multiprocess.MultiProcessCollector(registry := CollectorRegistry())  # type: ignore[no-untyped-call]
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)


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
