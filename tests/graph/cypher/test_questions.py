"""The questions of docs/cypher.md."""

import re
from pathlib import Path

import pytest

from newsgraph.graph.projection.kinds import EDGES, KINDS

PAGE = (Path(__file__).parents[3] / "docs" / "cypher.md").read_text(encoding="utf-8")
QUESTIONS = dict(re.findall(r"### (.*)\n\n```cypher\n([^`]*)```", PAGE))


def answers(graph):
    return {question: graph.query(cypher) for question, cypher in QUESTIONS.items()}


@pytest.fixture(autouse=True)
def bylines(sample):
    """The sample has none."""
    sample.link(
        [{"text": "Microsoft's quarterly profit rose, and so did its shares.", "author": "Ada Quill and Bo Marsh"}]
    )
    sample.assign_authors()


def test_each_has_an_answer_on_the_sample(sample):
    answered = answers(sample)
    assert len(answered) == 19
    assert [question for question, rows in answered.items() if not rows] == []
    assert {"week": "2016-12-05", "articles": 1} in answered["How does its coverage run, week by week?"]


def test_both_back_ends_agree(followed):
    on_neo4j = answers(followed)
    followed.neo4j = None
    assert answers(followed) == on_neo4j


def test_the_whole_schema_is_documented():
    schema = PAGE.partition("## Schema")[2].partition("\n## ")[0]
    names = {name for kind in KINDS for name in kind.properties} | {type for kind in EDGES for type in kind.types}
    assert names <= set(re.findall(r"\w+", schema))
