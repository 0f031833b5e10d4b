import re
import socket
import threading
import time

import pytest
import uvicorn
from fastapi.testclient import TestClient

import newsgraph
from newsgraph.api.app import create_app
from newsgraph.core.findings import Findings, SentimentResult, Statement, Topic
from newsgraph.core.records import Article
from newsgraph.graph.annotations.writer import AnnotatedArticle
from newsgraph.graph.articles.writer import ArticleWriter, RunStamp
from newsgraph.graph.store.ids import key_of

TOKEN = "a-token-for-tests"
ENTITIES = """id,name,type,description
acme,Acme,organization,maker of anvils
bolt,Bolt,organization,maker of nuts
cork,Cork,organization,
ann,Ann,person,
oslo,Oslo,location,
"""
EDGES = "source,type,target\nacme,HEADQUARTERED_IN,oslo\nbolt,HEADQUARTERED_IN,oslo\nann,CEO_OF,acme\n"


@pytest.fixture
def api(sample):
    with TestClient(create_app(sample, token=TOKEN), base_url="http://127.0.0.1") as client:
        yield client


@pytest.fixture
def writer():
    return {"authorization": f"Bearer {TOKEN}"}


@pytest.fixture
def wire(graph, file):
    """Stores an article in a graph of five entities, with findings that the test chooses, through the real writer."""
    graph.load(file("firms.csv", ENTITIES), file("edges.csv", EDGES))

    def store(id, text, published=None, *, tone=0, relevance=0.9, topic=None, states=None, language="en", **fields):
        names = re.finditer(r"\b(Acme|Bolt|Cork|Ann|Oslo)\b", text)
        mentions = [(1, *name.span(), 1, key_of(graph.store, name[0].lower()), 0.9, 0, relevance) for name in names]
        findings = Findings(
            relations=[Statement(states, 0, 1, "current", 0.9, 1, 0, len(text))] if states else [],
            sentiment=SentimentResult(tone, [tone] * len(mentions), [tone] * len(mentions), []),
            topics=[Topic(f"t:{topic}", topic, 0.9, topic, None)] if topic else [],
        )
        read = AnnotatedArticle(Article(text, id, published=published, **fields), mentions, findings, language, 0)
        ArticleWriter(graph.store, RunStamp("test", graph.store.entity_revision, ("links",))).write([read], "wire")

    return store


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
