import re
import select
import socket
from pathlib import Path

SAMPLE_LINKS = Path(__file__).parents[1] / "data" / "sample-links.jsonl"


def test_demo_links_the_sample_and_can_run_twice(run):
    first, second = run("demo"), run("demo")
    assert "Q355" in first.stdout
    assert "Facebook to acquire Instagram for $1B" in first.stdout
    assert "Mark Zuckerberg [Q36215]" in first.stdout.partition("The latest quotes")[2]
    assert "20 unchanged" in second.stderr
    found = r"Found \d+ reports of events and 3 quotes"
    assert re.search(found, first.stderr)[0] == re.search(found, second.stderr)[0]


def test_demo_leaves_a_users_neo4j_alone(run, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        monkeypatch.setenv("NEWSGRAPH_NEO4J_URI", f"bolt://127.0.0.1:{listener.getsockname()[1]}")
        assert "Instagram" in run("demo").stdout.partition("LIMIT 5")[2]
        assert not select.select([listener], [], [], 0)[0]


def test_demo_stays_out_of_a_users_graph(run, graph, file):
    graph.load(file("mine.csv", "id,name\n1,Zyntrel\n"))
    assert "data of your own" in run("demo", "--db", graph.folder, status=1).stderr
    assert graph.stats()["entities"] == 1


def test_the_shipped_models_link_a_graph_that_they_never_saw(sample):
    score = sample.evaluate(SAMPLE_LINKS)
    assert score["precision"] >= 90
    assert score["recall"] >= 85
