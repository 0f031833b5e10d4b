"""Requests that are still arriving are bounded in memory and time, since anyone may send one and never finish it."""

import asyncio

from fastapi import HTTPException, Request
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_HELD = 200_000_000  # bytes of all unfinished bodies together
MAX_HEAD = 1_000_000  # bytes of a request's address and headers
PAUSE = 20  # seconds: for the headers, and between two pieces of a body
WHOLE = 300  # seconds for a body
_SMALL = 2**16  # bytes that a connection buffers anyway, and that get through when large bodies fill the rest


class Uploads:
    def __init__(self) -> None:
        self.held = 0

    async def read(self, request: Request, limit: int) -> bytes:
        """Refused as soon as it is known to pass `limit` bytes."""
        cause = f"the request is larger than the limit of {limit:,} bytes"
        if int(request.headers.get("content-length", 0)) > limit:
            raise HTTPException(413, cause)
        body = bytearray()
        try:
            async with asyncio.timeout(PAUSE) as timeout:
                async for chunk in request.stream():
                    timeout.reschedule(asyncio.get_running_loop().time() + PAUSE)
                    body += chunk
                    self.held += len(chunk)
                    if len(body) > limit:
                        raise HTTPException(413, cause)
                    if self.held > MAX_HELD and len(body) > _SMALL:
                        raise HTTPException(429, "too many uploads are under way. Try again soon", {"retry-after": "1"})
            return bytes(body)
        except TimeoutError:
            raise HTTPException(408, f"no more of the body came for {PAUSE} s", {"connection": "close"}) from None
        finally:
            self.held -= len(body)
            body.clear()  # an error's traceback would keep it


class Protocol(HttpToolsProtocol):
    """uvicorn's own waits for ever, also for the rest of a body that was refused, and takes headers of any size."""

    _alarm: asyncio.TimerHandle | None = None
    _head: int | None = 0  # the bytes so far. None while the body comes

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._hang_up_in(PAUSE)

    def data_received(self, data: bytes) -> None:
        if self._head is not None:
            self._head += len(data)
        super().data_received(data)
        if (self._head or 0) > MAX_HEAD and not self.transport.is_closing():
            self.send_400_response(f"The headers have more than {MAX_HEAD:,} bytes.")

    def on_message_begin(self) -> None:
        self._hang_up_in(PAUSE)
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._head = None
        self._hang_up_in(WHOLE)
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head = 0
        self._hang_up_in(None)
        super().on_message_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._hang_up_in(None)
        super().connection_lost(exc)

    def _hang_up_in(self, seconds: float | None) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm = self.loop.call_later(seconds, self.transport.close) if seconds else None
