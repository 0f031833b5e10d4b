"""Run the application in uvicorn, in one process or several."""

import os
import sys
import tempfile
from contextlib import ExitStack
from ipaddress import ip_address
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from newsgraph.core.errors import show_flags

if TYPE_CHECKING:
    from fastapi import FastAPI

_SETTINGS = "NEWSGRAPH_SERVING"  # how they reach uvicorn's workers
_SWITCH = 0.0002  # seconds for which a busy thread may keep the others waiting, each time that they call SQLite


class Serving(msgspec.Struct):
    folder: str
    hosts: list[str]
    origins: list[str]
    token: str
    private: bool


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def run(serving: Serving, host: str, port: int, workers: int) -> None:
    import uvicorn

    os.environ[_SETTINGS] = msgspec.json.encode(serving).decode()
    with ExitStack() as stack:
        if workers > 1:  # before prometheus_client is imported
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = stack.enter_context(tempfile.TemporaryDirectory())
        uvicorn.run(
            f"{__name__}:application",
            factory=True,
            host=host,
            port=port,
            workers=workers,
            access_log=False,
            log_level="warning",
            server_header=False,
            http="newsgraph.api.uploads:Protocol",
            ws="none",
        )


def application() -> "FastAPI":
    from newsgraph.api.app import create_app
    from newsgraph.library import Graph

    show_flags(False)  # whoever reads its errors wrote a request, not a command line
    sys.setswitchinterval(_SWITCH)
    serving = msgspec.json.decode(os.environ[_SETTINGS], type=Serving)
    graph = Graph(Path(serving.folder), create=False)
    return create_app(graph, serving.hosts, token=serving.token, private=serving.private, origins=serving.origins)
