"""The embedded database gives the right answer to a valid query, or none."""

import json
from collections import Counter

import pytest

from dev import tck
from dev.random_queries import RandomQueries
from newsgraph.core.errors import BadInput

QUERIES = 200
# As docs/cypher.md lists them. No node of newsgraph's is without a label, as those of Graph3 [5] are.
KNOWN_DIFFERENCES = {"Graph3 [5]", "Temporal2 [6]", "Temporal3 [9]", "Temporal3 [10]", "Temporal8 [1]", "Temporal8 [7]"}


@pytest.mark.neo4j  # for the TCK, which is fetched with the server
def test_the_tck():
    counts, wrong = Counter(), set()
    for scenario, verdict, _ in tck.outcomes():
        counts[scenario.group, verdict] += 1
        if verdict == "wrong" and not scenario.must_fail and "0.0 / 0.0" not in scenario.query:
            wrong.add(" ".join(scenario.name.split()[:2]))
    assert wrong == KNOWN_DIFFERENCES
    assert counts["no graph", "right"] >= 1175 and counts["a graph", "right"] >= 543


def comparable(value):
    """1 is neither 1.0 nor true, and floats may differ in their last digits."""
    if isinstance(value, dict):
        each = sorted((key, comparable(item)) for key, item in value.items())
        return {key: sorted(item, key=str) if key.startswith("bag") else item for key, item in each}
    if isinstance(value, list):
        return list(map(comparable, value))
    return f"{value + 0.0:.10e}" if isinstance(value, float) else json.dumps(value)


def test_random_queries_have_neo4js_answers(followed):
    followed.link([{"text": "Microsoft bought Nokia. “It is a bold step,” Bill Gates said.", "author": "Ada Quill"}])
    followed.assign_authors()
    settings, followed.neo4j = followed.neo4j, None
    generator, answered = RandomQueries(followed, seed=1), {}
    for query in (generator.query() for _ in range(QUERIES)):
        try:
            answered[query] = followed.query(query)
        except BadInput:
            continue
    assert len(answered) > 0.9 * QUERIES and sum(map(bool, answered.values())) > QUERIES / 2
    followed.neo4j = settings
    for query, rows in answered.items():
        if not rows.truncated:
            arranged = list if "ORDER BY" in query.rpartition("RETURN")[2] else sorted
            ours, theirs = (arranged(map(str, comparable(each))) for each in (rows, followed.query(query)))
            assert ours == theirs, query
