"""A query means the same on both back ends."""

import pytest

FACEBOOK = "(f:Entity {id: 'Q355'})"


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("xs[0]", 1),
        ("xs[-1]", 4),
        ("xs[1..3]", [2, 3]),
        ("xs[..2]", [1, 2]),
        ("xs[..0]", []),
        ("xs[..9]", [1, 2, 3, 4]),
        ("xs[-2..]", [3, 4]),
        ("xs[..-1]", [1, 2, 3]),
        ("2 IN [2, 3]", True),
        ("substring('abcdef', 1, 2)", "bc"),
        ("substring('abcdef', 4)", "ef"),
        ("split('a b', ' ')[1]", "b"),
        ("round(1.26, 1) + round(2.4)", 3.3),
        ("log(1.0) + round(log(100.0))", 5.0),
        ("toString(7 / 2)", "3"),
        ("date('2024-03-07')", "2024-03-07"),
    ],
)
def test_expressions(shared, expression, value):
    assert shared.query(f"WITH [1, 2, 3, 4] AS xs RETURN {expression}") == [{expression: value}]


@pytest.mark.parametrize(
    "pattern",
    [
        "-[:ACQUIRED]->()<-[:ACQUIRED]-(b) WHERE b.name STARTS WITH 'F' OR b.id = 'Q355'",
        "-[r:ACQUIRED]->(:Entity {id: 'Q1049511'})--(b) WHERE b.id = f.id",
        "-[:ACQUIRED]->(x), (b)-[:ACQUIRED|CEO_OF]->(x) WHERE b.id = 'Q355'",
        "-[:ACQUIRED*2..2]-(b)",
    ],
)
def test_a_pattern_never_walks_one_edge_twice(shared, pattern):
    assert shared.query(f"MATCH {FACEBOOK}{pattern} RETURN b.id") == []


def test_return_star_shows_only_the_querys_own_variables(shared):
    rows = shared.query(f"MATCH {FACEBOOK}<-[:MENTIONS]-()-[:MENTIONS]->(b) RETURN *")
    assert rows.columns in (["b", "f"], ["f", "b"])
    assert rows and all(row["b"]["id"] != "Q355" for row in rows)


def test_nodes_edges_and_paths_come_as_their_properties(shared):
    path = f"{FACEBOOK}-[r:ACQUIRED]->(b {{name: 'Instagram'}})"
    (row,) = shared.query(f"MATCH p = {path} RETURN f, r, b, p, type(r), 'Entity' IN labels(b)")
    assert row["r"] == {"origin": "edges.csv", "status": "current", "date": "2012"}
    assert row["f"].keys() == {"id", "name", "type", "description", "popularity", "aliases"}
    assert row["p"] == [row["f"], row["r"], row["b"]]
    assert (row["type(r)"], row["'Entity' IN labels(b)"]) == ("ACQUIRED", True)


def test_names_from_users_files_stay_text(either, file):
    code = "x`}) DETACH DELETE n //"
    odd = {code: 1, "x\\u0060 y": 2, "from": 3, "Order": 4, "order": 5, "newsgraph_id": "Q95", "deep": {"a": [1]}}
    either.load(file("odd.jsonl", [{"id": code, "name": code, "type": code, **odd}]))
    either.load(file("odd-edges.jsonl", [{"source": code, "type": code, "target": "Q95", "origin": "me", **odd}]))
    (row,) = either.query("MATCH (a:Entity {id: $id})-[r:RELATED_TO]->() RETURN a, r", {"id": code})
    kept = {"Order": 4, "stated_newsgraph_id": "Q95", "deep": '{"a":[1]}'}
    assert row["a"].items() >= (kept | {"name": code, "stated_type": code}).items()
    assert row["r"].items() >= (kept | {"predicate": code, "origin": "odd-edges.jsonl", "stated_origin": "me"}).items()
    assert either.query("MATCH (e:Entity) RETURN count(e) AS n") == [{"n": either.stats()["entities"]}]
