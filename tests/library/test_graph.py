import inspect
import pickle
import socket
import subprocess
import sys

import pytest

from newsgraph import NewsgraphError
from newsgraph.graph.neo4j import settings
from newsgraph.library import Graph
from newsgraph.queries import limits
from newsgraph.queries.limits import BadSearch


def test_a_method_shows_its_own_signature_and_docstring(graph):
    assert str(inspect.signature(graph.paths)).startswith("(source: str, target: str, limit: int = 5)")
    assert graph.paths.__doc__.startswith("The shortest ways")


def test_every_method_can_be_sent_to_another_process():
    methods = [method for _, method in inspect.getmembers(Graph, inspect.isfunction)]
    assert len(methods) > 60
    assert pickle.loads(pickle.dumps(methods)) == methods


def test_opening_and_reading_load_none_of_the_heavy_libraries(graph):
    program = "import sys, newsgraph; newsgraph.open('newsgraph-data').stats(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert {"numpy", "numba", "neo4j", "pyarrow"}.isdisjoint(loaded)


def test_the_pipeline_is_kept_until_the_models_change_even_by_half(sample):
    pipeline = sample.pipeline()
    sample.link([{"text": "Facebook bought Instagram."}])
    assert sample.pipeline() is pipeline
    with pytest.raises(KeyboardInterrupt), sample.session.changing("models"):
        raise KeyboardInterrupt
    assert sample.pipeline() is not pipeline


def test_a_change_within_a_change_syncs_once_and_a_dead_neo4j_only_warns(sample, caplog, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("NEWSGRAPH_NEO4J_URI", f"bolt://127.0.0.1:{unused.getsockname()[1]}")
        sample.neo4j = settings.from_environment()
        with sample.session.changing("articles"):
            sample.remove(entity="Q355")
            assert "Neo4j is behind" not in caplog.text
    assert caplog.text.count("Neo4j is behind") == 1


def test_a_page_of_facts_has_a_time_limit_and_the_whole_list_has_none(graph, wire, monkeypatch):
    wire("a", "Acme bought Cork.", states="ACQUIRED")
    monkeypatch.setattr(limits, "SECONDS", 0)
    monkeypatch.setattr(limits, "_STEPS", 20)
    with pytest.raises(BadSearch, match="took over"):
        graph.facts()
    assert len(graph.facts(limit=None)) == 1


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda graph: graph.digest(), "either `entities` or `origin`"),
        (lambda graph: graph.remove(), "one of `article`, `entity` and `origin`"),
        (lambda graph: graph.relink(all=True, stale=True), "either `all` or `stale`"),
        (lambda graph: graph.link(["x"], explain=True), "`explain` adds to the records, so it needs `out`"),
        (lambda graph: graph.link(["x"], workers=0), "`workers` must be 1 or more"),
        (lambda graph: graph.load("x", replace=True), "`replace` needs `origin`"),
        (lambda graph: graph.load("x", date_order="ymd"), "`date_order` must be"),
        (lambda graph: graph.accept("x", type="person", entity="Q1"), "`entity` names a known one"),
        (lambda graph: graph.facts(since="soon"), "`since` must be a date"),
    ],
)
def test_an_error_names_keyword_arguments(graph, call, cause):
    with pytest.raises(NewsgraphError, match=cause):
        call(graph)
