import socket
import subprocess
import sys
import time

import httpx


def test_a_request_is_not_told_of_the_command_lines_flags(run, sample):
    assert "--since must be a date" in run("facts", "--since", "soon", status=1).stderr
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server, reply = subprocess.Popen([sys.executable, "-m", "newsgraph", "serve", "--port", str(port)]), None
    try:
        while reply is None and server.poll() is None:
            try:
                reply = httpx.get(f"http://127.0.0.1:{port}/api/facts?since=soon", timeout=60)
            except httpx.ConnectError:
                time.sleep(0.1)
    finally:
        server.terminate()
        server.wait(60)
    assert reply.json()["error"].startswith("`since` must be a date")
