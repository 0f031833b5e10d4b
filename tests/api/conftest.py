import socket
import threading
import time

import pytest
import uvicorn
from fastapi.testclient import TestClient

import newsgraph
from newsgraph.api.app import create_app

TOKEN = "a-token-for-tests"


@pytest.fixture
def api(sample):
    with TestClient(create_app(sample, token=TOKEN), base_url="http://127.0.0.1") as client:
        yield client


@pytest.fixture
def writer():
    return {"authorization": f"Bearer {TOKEN}"}


@pytest.fixture
def serve():
    """Serves a graph's folder on a port of this machine, and returns the address."""
    running = []

    def start(folder, **options):
        graph, port = newsgraph.open(folder), socket.create_server(("127.0.0.1", 0))
        server = uvicorn.Server(uvicorn.Config(create_app(graph, token=TOKEN, **options), log_level="warning"))
        thread = threading.Thread(target=server.run, args=[[port]])
        thread.start()
        running.append((server, thread, graph))
        while thread.is_alive() and not server.started:
            time.sleep(0.02)
        return f"http://127.0.0.1:{port.getsockname()[1]}"

    yield start
    for server, thread, graph in running:
        server.should_exit = True
        thread.join()
        graph.close()
