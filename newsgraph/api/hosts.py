"""Answer only to names that the owner chose, so that no web page can reach the server by rebinding its own."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from newsgraph.api.common import json_response

_ADDRESS = re.compile(r"localhost|[\d.]+|\[[\da-f:.]+\]")  # which nobody else's DNS can lead here


@dataclass
class KnownHosts:
    app: ASGIApp
    names: Collection[str]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            host = re.sub(r":\d+$", "", Headers(scope=scope).get("host", "localhost").lower())
            if not _ADDRESS.fullmatch(host) and host not in map(str.lower, self.names):
                cause = f"this server does not go by the name {host!r}. Start it with --allow-host to add a name"
                return await json_response({"error": cause}, 400)(scope, receive, send)
        return await self.app(scope, receive, send)
