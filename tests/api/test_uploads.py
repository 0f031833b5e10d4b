import socket
import threading
import time
from contextlib import suppress

import pytest
import uvicorn
from fastapi import FastAPI, Request

from newsgraph.api import uploads


@pytest.fixture
def server(monkeypatch):
    """Counts the bytes of a body."""
    for name, value in {"MAX_HELD": 1_000_000, "MAX_HEAD": 500_000}.items():
        monkeypatch.setattr(uploads, name, value)
    app, port = FastAPI(), socket.create_server(("127.0.0.1", 0))
    app.uploads = uploads.Uploads()

    @app.post("/")
    async def count(request: Request):
        return len(await app.uploads.read(request, 900_000))

    def send(size=None, sent=0):
        connection = socket.create_connection(port.getsockname(), 30)
        head = f"Content-Length: {size}\r\n\r\n" if size else "Long: "
        with suppress(OSError):
            connection.sendall(f"POST / HTTP/1.1\r\nHost: localhost\r\n{head}".encode() + b"x" * sent)
        return connection

    running = uvicorn.Server(uvicorn.Config(app, http=uploads.Protocol, log_level="error"))
    (thread := threading.Thread(target=running.run, args=[[port]])).start()
    app.send = send
    yield app
    running.should_exit = True
    thread.join()


def status(connection):
    """None if the server has hung up."""
    with connection, suppress(ConnectionError):
        return int(reply.split()[1]) if (reply := connection.recv(1000)) else None


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_unfinished_bodies_share_a_limit_that_small_ones_pass(server):
    with server.send(900_000, 800_000), server.send(900_000, 200_000):
        wait_until(lambda: server.uploads.held == 1_000_000)
        assert status(server.send(100_000, 100_000)) == 429
        assert status(server.send(1000, 1000)) == 200
    wait_until(lambda: server.uploads.held == 0)
    assert status(server.send(900_000, 900_000)) == 200


def test_a_request_that_stalls_is_ended(server, monkeypatch):
    monkeypatch.setattr(uploads, "PAUSE", 1)
    body, head = server.send(1000, 10), server.send()
    assert (status(body), status(head)) == (408, None)


def test_a_body_has_a_time_limit_however_it_trickles(server, monkeypatch):
    monkeypatch.setattr(uploads, "WHOLE", 0.2)
    assert status(server.send(1000, 10)) is None
    wait_until(lambda: server.uploads.held == 0)


def test_headers_have_a_size_limit(server):
    assert status(server.send(sent=500_001)) == 400
