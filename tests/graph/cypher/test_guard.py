"""One guard, and one set of limits, for both back ends and the API."""

from datetime import date

import pytest
from fastapi.testclient import TestClient

from newsgraph.api.app import create_app
from newsgraph.core.errors import BadInput
from newsgraph.graph.cypher.guard import guarded


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("CREATE (:Entity {id: 'x'})", "only read"),
        ("MATCH (e) sEt e.name = 'x'", "only read"),
        ("MATCH (e) DETACH DELETE e", "only read"),
        ("MATCH (e) /* ' */ REMOVE e.name // '", "only read"),
        ("MATCH (e) // a comment\rDELETE e", "only read"),
        ("WITH 1 AS as MERGE (e:Entity {id: 'x'})", "only read"),
        ("MATCH (e) WHERE e.popularity > 1. DELETE e", "only read"),
        ("CALL { CREATE (e:Entity) } RETURN 1", "only read"),
        ("EXPORT DATABASE 'out'", "starts with MATCH"),
        ("CYPHER 25 GRANT ROLE admin TO ada", "starts with MATCH"),
        ("RETURN 1; COMMIT", "one statement"),
        ("LOAD FROM 'mine.csv' RETURN *", "files or URLs"),
        ("WITH 1 AS x LOAD CSV FROM 'file:///mine.csv' AS row RETURN row", "files or URLs"),
        ("COPY (RETURN 1) TO 'out.csv'", "files or URLs"),
        ("CALL timeout=0", "procedures"),
        ("WITH 1 AS x CALL db.labels() YIELD label RETURN label", "procedures"),
        ("RETURN apoc.cypher.runFirstColumnSingle('RETURN 1', {})", "plugins"),
        ("RETURN `apoc`.`version`()", "plugins"),
        ("RETURN `apoc.version` ()", "plugins"),
        ("CALL { USE system RETURN 1 AS x } RETURN x", "only this graph"),
        (r"WITH 'a\u0027 AS x CREATE (e) //' AS y RETURN y", "backslash"),
        (r"WITH 1 AS x \u0043REATE (e)", "not Cypher"),
        ("WITH 1 AS x WHERE x = 1CREATE (e)", "not Cypher"),
        ("RETURN 'open", "not closed"),
        ("RETURN 1 /* open", "not closed"),
        (" // nothing", "empty"),
        ("RETURN $name", r"\$name has no value"),
        ("RETURN " + "(" * 99 + "1" + ")" * 99, "nested"),
        ("RETURN '\ud800'", "cannot be used"),
    ],
)
def test_refused(query, cause):
    with pytest.raises(BadInput, match=cause):
        guarded(query, {})


@pytest.mark.parametrize(
    "query",
    [
        "CYPHER 25 RETURN coll.sort([2, 1])",
        "LET x = 1 FILTER x > 0 RETURN x NEXT RETURN x",
        "WHEN true THEN RETURN 1 AS x ELSE RETURN 2 AS x",
        "{ RETURN 1 AS x UNION RETURN 2 AS x } UNION ALL RETURN 3 AS x",
    ],
)
def test_cypher_25_is_let_through_where_it_only_reads(query):
    assert guarded(query, {}).text == query
    with pytest.raises(BadInput, match="only read"):
        guarded(f"{query} NEXT CREATE (e)", {})


@pytest.mark.parametrize("value", [2**70, object(), "\ud800"])
def test_a_parameter_that_no_back_end_can_hold_is_refused(value):
    with pytest.raises(BadInput, match=r"\$x cannot be used"):
        guarded("RETURN $x", {"x": value})


def test_keywords_are_harmless_in_strings_names_and_comments(shared):
    query = """/* DELETE */ WITH {`set`: "CREATE; it's \\"fine\\""} AS m // LOAD CSV
        RETURN m.`set` AS `call`, $create AS p;"""
    assert shared.query(query, {"create": "') DELETE e //"}) == [
        {"call": 'CREATE; it\'s "fine"', "p": "') DELETE e //"}
    ]


def test_parameters_keep_their_types(shared):
    given = {"text": "[1]", "whole": 2**40, "part": 0.5, "flag": True, "nothing": None, "texts": ["é", "😀"]}
    assert shared.query(f"RETURN {', '.join(f'${name} AS {name}' for name in given)}", given) == [given]
    query = "MATCH (a:Article) WHERE a.published = $day OR a.id IN $none RETURN a.id"
    assert shared.query(query, {"day": date(2012, 4, 9), "none": []}) == [{"a.id": "demo-01"}]


def test_the_row_cap_says_when_it_cut(shared):
    cut, whole = (shared.query("MATCH (a:Article) RETURN a.id", max_rows=cap) for cap in (19, 20))
    assert (len(cut), cut.truncated, len(whole), whole.truncated) == (19, True, 20, False)


def test_an_endless_query_is_stopped_and_the_next_one_runs(shared):
    endless = """MATCH (a:Entity), (b:Entity), (c:Entity), (d:Entity), (e:Entity)
        WHERE a.name + b.name + c.name = d.name + e.name RETURN count(*)"""
    with pytest.raises(BadInput, match="time limit of 1 s"):
        shared.query(endless, timeout=1)
    assert shared.query("RETURN 1 AS x") == [{"x": 1}]


def test_a_greedy_query_is_stopped_and_the_next_one_runs(shared):
    greedy = """MATCH (a:Entity), (b:Entity), (c:Entity), (d:Entity)
        RETURN size(collect(a.name + b.name + c.name + d.name))"""
    with pytest.raises(BadInput, match="memory limit of 100 MB"):
        shared.query(greedy, max_memory=100, timeout=120)
    assert shared.query("RETURN 1 AS x") == [{"x": 1}]


def test_the_api_answers_and_refuses(either):
    client = TestClient(create_app(either), base_url="http://127.0.0.1")
    asked = {"query": "MATCH (e:Entity {id: $id}) RETURN e.type", "parameters": {"id": "Q355"}}
    answer = {"columns": ["e.type"], "rows": [{"e.type": "organization"}], "truncated": False}
    assert client.post("/api/cypher", json=asked).json() == answer
    many = client.post("/api/cypher", json={"query": "UNWIND range(1, 10001) AS n RETURN n"}).json()
    assert (len(many["rows"]), many["truncated"]) == (10_000, True)
    for body in ({"query": "MATCH (e) DELETE e"}, {"query": "MATCH ("}, {"query": 1}, asked | {"parameters": []}):
        reply = client.post("/api/cypher", json=body)
        assert (reply.status_code, list(reply.json())) == (422, ["error"])
