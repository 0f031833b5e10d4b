import select
import socket
from pathlib import Path

SAMPLE_LINKS = Path(__file__).parents[1] / "data" / "sample-links.jsonl"


def test_demo_links_the_sample_and_can_run_twice(run):
    assert "Q355" in run("demo").stdout
    assert "20 unchanged" in run("demo").stderr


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
