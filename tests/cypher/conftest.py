import pytest


@pytest.fixture
def changes(file):
    """One of each kind of change to the sample, in an order in which each alters the graph."""

    def load(name, rows):
        return lambda graph: graph.load(file(name, rows))

    def link(**article):
        return lambda graph: graph.link([{"id": "n1", "url": "https://example.org/n1", **article}])

    rounds = [{"source": "Q95", "type": "INVESTED_IN", "target": "z", "round": round} for round in "AB"]
    return [
        link(text="Jeff Bezos founded Amazon in Seattle.", author="A. Reporter", desk="business"),
        link(text="Bill Gates founded Microsoft.", author="B. Reporter", published="2024-03-07"),
        load("new.jsonl", [{"id": "z", "name": "Zyntrel", "type": "person", "staff": 12, "motto": "Onward"}]),
        load("edges.jsonl", [*rounds, {"source": "z", "type": "sponsors", "target": "z"}]),
        load("new.jsonl", [{"id": "z", "name": "Zyntrel Ltd", "type": "organization", "staff": 14}]),
        load("edges.jsonl", [rounds[0] | {"status": "past"}]),
        lambda graph: graph.remove(entity="Q355"),
        lambda graph: graph.remove(entity="Q355", undo=True),
        lambda graph: graph.remove(article="n1"),
        lambda graph: graph.remove(origin="edges.jsonl"),
    ]


@pytest.fixture(params=["embedded"])
def either(request, sample):
    """The sample on each back end."""
    return sample
