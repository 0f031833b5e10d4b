"""Whatever befalls the server, the store gets everything, and the next sync ends equal to an unbroken run."""

import pytest

from newsgraph.core.errors import NewsgraphError
from newsgraph.graph.neo4j import sync

NEWS = [{"id": "n2", "text": "Jeff Bezos founded Amazon."}]


@pytest.fixture
def assert_mended(followed, neo4j, dump):
    def check():
        followed.sync()
        mended = dump()
        neo4j.wipe(keep_schema=True)
        followed.sync()
        assert mended == dump()

    return check


@pytest.fixture
def sync_until(followed, monkeypatch):
    """A first sync in many transactions, during which a fault strikes among the edges."""
    monkeypatch.setattr(sync, "CHUNK", 40)

    def run(fault):
        # By the second report of edges, their first transaction has been committed.
        pending, nodes = [fault, lambda: None], len(followed.to_networkx())
        followed.sync(progress=lambda progress: progress.done > nodes and pending and pending.pop()())

    return run


def test_killed_in_mid_write_and_then_down(followed, neo4j, sync_until, assert_mended, run, file):
    with pytest.raises(NewsgraphError, match="does not answer"):
        sync_until(neo4j.kill)
    assert "Neo4j is behind" in run("link", file("news.jsonl", NEWS)).stderr
    assert followed.stats()["articles"] == 21
    error = run("query", "RETURN 1", status=1).stderr
    assert f"127.0.0.1:{neo4j.port} does not answer" in error
    assert neo4j.settings.password not in error
    neo4j.start()
    assert 0 < neo4j.run("MATCH ()-[r]->() RETURN count(r)")[0][0] < followed.stats()["edges"]
    assert_mended()


def test_wiped_in_mid_write(neo4j, sync_until, assert_mended):
    with pytest.raises(NewsgraphError, match="was wiped"):
        sync_until(lambda: neo4j.run("MATCH (s:NewsgraphState) SET s.written = 0 WITH s MATCH (n) DETACH DELETE n"))
    assert_mended()


def test_interrupted(sync_until, assert_mended):
    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sync_until(interrupt)
    assert_mended()


@pytest.mark.parametrize("lost", ["", ":Article", ":NewsgraphState"])
def test_wiped_between_writes(followed, neo4j, assert_mended, lost):
    followed.sync()
    neo4j.run(f"MATCH (n{lost}) DETACH DELETE n")
    followed.link(NEWS)
    assert neo4j.run("MATCH (a:Article) RETURN count(a)") == [(21,)]
    assert_mended()


def test_a_wrong_password(followed, assert_mended, run, file, monkeypatch):
    followed.sync()
    monkeypatch.setenv("NEWSGRAPH_NEO4J_PASSWORD", "not-the-s3cret")
    for error in (run("link", file("news.jsonl", NEWS)).stderr, run("sync", status=1).stderr):
        assert "refused the password of 'neo4j'" in error
        assert "s3cret" not in error
    assert followed.stats()["articles"] == 21
    assert_mended()


def test_a_database_that_is_not_there(followed, run, monkeypatch):
    monkeypatch.setenv("NEWSGRAPH_NEO4J_DATABASE", "typo")
    assert "typo" in run("sync", status=1).stderr
