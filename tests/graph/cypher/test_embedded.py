"""The embedded database follows the store, and runs queries within their limits."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from newsgraph.core.errors import BadInput

EVERYTHING = "MATCH (a)-[r]->(b) RETURN a.id AS head, type(r) AS type, b.id AS tail, r"


def contents(graph):
    rows = graph.query(EVERYTHING) + graph.query("MATCH (n) RETURN n")
    return sorted(json.dumps(row, sort_keys=True) for row in rows)


def test_an_empty_graph_answers(graph):
    assert graph.query("MATCH (e:Entity) RETURN count(e) AS n") == [{"n": 0}]
    assert graph.query("MATCH (a)-[:ACQUIRED]->(b) RETURN a.name").columns == ["a.name"]
    assert graph.query("MATCH ()-[r:ACQUIRED {origin: 'extracted'}]->() RETURN r.score, r.evidence") == []


def test_it_holds_what_the_store_holds(sample):
    (counts,) = sample.query("MATCH (:Entity)-[r]->(:Entity) RETURN count(r) AS edges")
    counts |= sample.query("MATCH (e:Entity) RETURN count(e) AS entities")[0]
    counts |= sample.query("MATCH (a:Article) RETURN count(a) AS articles")[0]
    counts |= sample.query("MATCH ()-[m:MENTIONS]->() RETURN sum(m.count) AS linked_mentions")[0]
    assert counts.items() <= sample.stats().items()


def test_catching_up_ends_equal_to_a_rebuild(sample, changes):
    seen = [contents(sample)]
    for change in changes:
        change(sample)
        seen.append(contents(sample))
        assert seen[-1] != seen[-2]
    sample.close()
    shutil.rmtree(sample.folder / "derived")
    assert seen[-1] == contents(sample)


def test_a_topic_goes_with_its_last_article_and_author(graph):
    graph.link([{"id": "n1", "text": "The striker scored twice to win the cup.", "author": "Cy Doe"}])
    graph.assign_authors()
    before = contents(graph)
    assert graph.query("MATCH (:Author)-[:INTERESTED_IN]->(t:Topic {name: 'sport'})<-[:ABOUT]-(a) RETURN a.id")
    graph.remove(article="n1")
    assert contents(graph) == graph.topics() == []
    graph.remove(article="n1", undo=True)
    assert contents(graph) == before


def test_a_small_change_is_not_a_rebuild(sample):
    sample.query("RETURN 1")
    sample.link([{"text": "Jeff Bezos founded Amazon."}])
    done = []
    sample.query("RETURN 1", progress=lambda progress: done.append(progress.done))
    assert 0 < max(done) < 30  # a rebuild writes hundreds of rows


def test_a_further_column_that_changes_its_type_keeps_every_value(graph, file):
    graph.load(file("a.jsonl", [{"id": "1", "name": "Zyntrel", "staff": 12}]))
    assert graph.query("MATCH (e:Entity) WHERE e.staff > 9 RETURN e.staff AS n") == [{"n": 12}]
    graph.load(file("b.jsonl", [{"id": "2", "name": "Orvane", "staff": 2.5}]))
    assert graph.query("MATCH (e:Entity) RETURN sum(e.staff) AS n") == [{"n": 14.5}]
    graph.load(file("c.jsonl", [{"id": "3", "name": "Quillon", "staff": "many"}]))
    assert {row["n"] for row in graph.query("MATCH (e:Entity) RETURN e.staff AS n")} == {"12", "2.5", "many"}


def test_a_damaged_file_names_the_remedy_and_is_replaced_after_a_change(sample):
    sample.query("RETURN 1")
    sample.close()
    next(sample.folder.glob("derived/cypher-*/*/graph.lbug")).write_bytes(b"damaged" * 1000)
    with pytest.raises(BadInput, match="Delete its folder"):
        sample.query("RETURN 1")
    sample.remove(article="demo-01")
    assert sample.query("MATCH (a:Article) RETURN count(a) AS n") == [{"n": 19}]


def test_threads_share_a_graph(sample):
    with ThreadPoolExecutor(3) as pool:
        answers = pool.map(lambda n: sample.query("RETURN $n AS n", {"n": n}), range(9))
    assert list(answers) == [[{"n": n}] for n in range(9)]


@pytest.mark.parametrize(
    ("query", "hint"),
    [
        ("MATCH (p:Person) RETURN p", "{type: 'person'}"),
        ("MATCH ()-[:BOUGHT]->() RETURN 1", "ACQUIRED"),
        ("MATCH p = shortestPath((a:Entity)-[*]-(b:Entity)) RETURN p", "SHORTEST 1..6"),
        ("RETURN datetime()", "a.week"),
        ("RETURN [x IN [1] | x + 1]", "list_transform"),
        ("CALL { RETURN 1 AS x } RETURN x", "Chain the parts with WITH"),
        ("MATCH (e:Entity) RETURN e {.name}", "{name: e.name}"),
        ("WITH 1 AS i RETURN [1, 2][i]", "list_extract"),
        ("RETURN toInteger('1')", "CAST"),
    ],
)
def test_where_the_dialect_differs_the_error_says_how_to_write_it(graph, query, hint):
    with pytest.raises(BadInput) as error:
        graph.query(query)
    assert hint in str(error.value)


def test_the_command_prints_each_format(sample, run):
    query = "MATCH (a {id: $id})-[:ACQUIRED]->(b) RETURN b.name ORDER BY b.name LIMIT $n"
    arguments = "query", query, "--param", "id=Q355", "--param", "n=1"
    assert json.loads(run(*arguments, "--format", "json").stdout) == [{"b.name": "Instagram"}]
    assert run(*arguments, "--format", "csv").stdout == "b.name\nInstagram\n"
    assert "Instagram" in run(*arguments).stdout


def test_the_command_says_when_it_cut(sample, run):
    result = run("query", "-", "--max-rows", 2, "--format", "json", stdin="MATCH (e:Entity) RETURN e.id")
    assert len(json.loads(result.stdout)) == 2
    assert "cut at 2 rows" in result.stderr


def test_the_command_names_what_is_wrong(graph, run, tmp_path):
    assert "only read" in run("query", "CREATE (:Entity {id: 'x'})", status=1).stderr
    assert "NAME=VALUE" in run("query", "RETURN $x", "--param", "x", status=2).stderr
    assert "no newsgraph database" in run("query", "RETURN 1", "--db", "typo", status=1).stderr
    assert not (tmp_path / "typo").exists()
