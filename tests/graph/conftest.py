import json
import os
import shutil

import pytest

import newsgraph
from dev.neo4j.local import LocalNeo4j


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests of Neo4j run when asked for with -m neo4j. They never skip: without a server they fail."""
    for item in items:
        if "server" in item.fixturenames:
            item.add_marker("neo4j")


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    os.environ.setdefault("NEO4J_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")  # starts sooner
    server = LocalNeo4j(tmp_path_factory.mktemp("neo4j"))
    yield server
    server.kill()


@pytest.fixture
def neo4j(server, monkeypatch):
    """An empty database. Commands use it, and so does a graph that is opened later."""
    server.start()
    server.wipe(keep_schema=True)
    monkeypatch.delenv("NEWSGRAPH_NEO4J_USER", raising=False)
    monkeypatch.delenv("NEWSGRAPH_NEO4J_DATABASE", raising=False)
    for name, value in server.environment.items():
        monkeypatch.setenv(name, value)
    return server


@pytest.fixture
def followed(sample, neo4j):
    """The sample, with a Neo4j that has not been written to yet."""
    sample.neo4j = neo4j.settings
    return sample


@pytest.fixture(params=["sample", pytest.param("followed", marks=pytest.mark.neo4j)], ids=["embedded", "neo4j"])
def either(request):
    """The sample on each back end."""
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module", params=["embedded", pytest.param("neo4j", marks=pytest.mark.neo4j)])
def shared(request, sample_folder, tmp_path_factory):
    """As `either`, for tests that only read: to fill a back end takes far longer than to ask it."""
    with newsgraph.open(shutil.copytree(sample_folder, tmp_path_factory.mktemp("shared") / "db")) as graph:
        graph.neo4j = None
        if request.param == "neo4j":
            server = request.getfixturevalue("server")
            server.start()
            server.wipe(keep_schema=True)
            graph.neo4j = server.settings
        yield graph


@pytest.fixture
def dump(neo4j):
    """All that the database holds, but for the note of its last sync, read without newsgraph's own comparison."""

    def read():
        nodes = neo4j.run("MATCH (n) WHERE NOT n:NewsgraphState RETURN labels(n), properties(n)")
        edges = neo4j.run("MATCH (a)-[r]->(b) RETURN a.id, type(r), b.id, properties(r)")
        rows = [(sorted(labels), properties) for labels, properties in nodes] + edges
        return sorted(json.dumps(row, sort_keys=True) for row in rows)

    return read


@pytest.fixture
def changes(file):
    """One of each kind of change to the sample, in an order in which each alters the graph."""

    def load(name, rows):
        return lambda graph: graph.load(file(name, rows))

    def link(**article):
        return lambda graph: graph.link([{"id": "n1", "url": "https://example.org/n1", **article}])

    def retag(graph):
        graph.train_topics(taxonomy=file("mine.csv", "id,name\nmedtop:15000000,cooking\n"))
        graph.link([{"id": "n3", "text": "Cooking at home: recipes for baking, roasting and frying."}])

    rounds = [{"source": "Q95", "type": "INVESTED_IN", "target": "z", "round": round} for round in "AB"]
    return [
        link(text="Jeff Bezos founded Amazon in Seattle.", author="A. Reporter", desk="business"),
        link(text="Bill Gates founded Microsoft.", author="B. Reporter", published="2024-03-07"),
        link(id="n2", url=None, text="The striker scored twice to win the cup.", author="B. Reporter and Cy Doe"),
        load("follows.jsonl", [{"follower": "lurker", "followed": "Cy Doe"}]),
        lambda graph: graph.assign_authors(),
        load("accounts.jsonl", [{"author": "cy", "handle": "Cy Doe", "name": "Cyrus Doe"}]),
        lambda graph: graph.remove(origin="follows.jsonl"),
        retag,
        load("new.jsonl", [{"id": "z", "name": "Zyntrel", "type": "person", "staff": 12, "motto": "Onward"}]),
        load("edges.jsonl", [*rounds, {"source": "z", "type": "sponsors", "target": "z"}]),
        load("new.jsonl", [{"id": "z", "name": "Zyntrel Ltd", "type": "organization", "staff": 14}]),
        load("edges.jsonl", [rounds[0] | {"status": "past"}]),
        lambda graph: graph.remove(entity="Q355"),
        lambda graph: graph.remove(entity="Q355", undo=True),
        lambda graph: graph.remove(article="n1"),
        lambda graph: graph.remove(origin="edges.jsonl"),
    ]
