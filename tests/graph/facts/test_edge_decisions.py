import csv
from pathlib import Path

import pytest

from newsgraph.core.errors import BadInput, NotFound

BOUGHT = [("acme", "ACQUIRED", "bolt", "extracted")]


def trusted(news):
    return news.graph.store.value("SELECT count(*) FROM trusted_relations")


def test_a_rejected_edge_stays_rejected_until_that_is_undone(news):
    news.say("Acme bought Bolt.", id="x")
    entity_revision = news.graph.store.entity_revision
    news.graph.decide_edge("acme", "ACQUIRED", "bolt", False)
    news.graph.remove(article="x")
    news.say("Acme took Bolt over.")
    assert news.edges() == news.graph.doubtful_edges() == []
    assert news.graph.store.entity_revision == entity_revision
    assert news.graph.decisions()[0]["decision"] == "acme ACQUIRED bolt is wrong"
    news.graph.undo()
    assert news.edges() == BOUGHT


def test_an_accepted_edge_feeds_linking_shows_once_and_outlives_its_evidence(news):
    news.say("Acme will buy Bolt.", status="announced", id="x")
    entity_revision = news.graph.store.entity_revision
    assert news.graph.decide_edge("acme", "ACQUIRED", "bolt", True).decisions == 1
    assert (news.edges(), trusted(news), news.fact["review"]) == (BOUGHT, 1, "accepted")
    assert news.graph.store.entity_revision > entity_revision
    assert news.graph.facts(new=True) == [news.fact]
    news.graph.remove(article="x")
    assert news.edges() == [("acme", "ACQUIRED", "bolt", "review")]
    assert news.graph.entity("acme")["relations"][0]["status"] == "announced"
    news.graph.undo()
    assert (news.edges(), trusted(news)) == ([], 0)


def test_of_the_decisions_on_two_facts_that_merge_the_later_stands(news):
    news.say("Acme bought Bolt.")
    news.say("Acme2 took Bolt over.")
    news.graph.decide_edge("acme", "ACQUIRED", "bolt", True)
    news.graph.decide_edge("acme2", "ACQUIRED", "bolt", False)
    news.graph.merge("acme", "acme2")
    assert (news.edges(), trusted(news)) == ([], 0)
    assert news.graph.decide_edge("acme", "ACQUIRED", "bolt", True).decisions == 1
    assert (news.edges(), trusted(news)) == (BOUGHT, 1)
    news.graph.undo()
    assert (news.edges(), trusted(news)) == ([], 0)
    news.graph.merge("acme", "acme2", undo=True)
    assert (news.edges(), trusted(news)) == (BOUGHT, 1)


def test_only_an_edge_that_articles_state_can_be_decided(news):
    news.say("Acme bought Bolt.")
    with pytest.raises(NotFound, match="no article says that bolt ACQUIRED acme"):
        news.graph.decide_edge("bolt", "ACQUIRED", "acme", True)
    with pytest.raises(BadInput, match="no type 'BOUGHT'"):
        news.graph.decide_edge("acme", "BOUGHT", "bolt", True)


def test_the_doubtful_edges_are_the_undecided_ones_by_uncertainty_times_sentences(news, file):
    def heads(*arguments, **options):
        return [fact["head"]["id"] for fact in news.graph.doubtful_edges(*arguments, **options)]

    news.say("Acme bought Bolt.", score=0.975)
    news.say("Cork bought Zinc.", score=0.97)
    news.say("Ann leads Acme.", "CEO_OF", score=0.96)
    assert (heads(), heads(1, offset=1)) == (["ann", "cork", "acme"], ["cork"])
    assert news.graph.doubtful_edges(1) == news.graph.facts("ann")
    news.say("Acme bought Bolt.", score=0.975)  # a repeat leaves the score as it is
    assert heads() == ["acme", "ann", "cork"]
    news.graph.decide_edge("acme", "ACQUIRED", "bolt", True)
    news.graph.load(file("edges.csv", "source,type,target\nann,CEO_OF,acme\n"))
    assert heads() == ["cork"]


def test_a_sheet_asks_about_the_least_sure_edges_that_no_source_has(news, file):
    news.graph.load(file("edges.csv", "source,type,target\nann,CEO_OF,acme\n"))
    news.say("Ann leads Acme.", "CEO_OF", score=0.96)
    news.say("Acme bought Bolt.", score=0.975)
    news.say("Cork will buy Zinc.", status="announced", score=0.97)
    assert news.graph.export_review("edges-sheet.csv", kinds="edges") == {"edge": 2}
    rows = list(csv.DictReader(Path("edges-sheet.csv").read_text("utf-8-sig").splitlines()))
    assert (rows[0]["proposed"], rows[0]["context"]) == (
        "Cork [cork] ACQUIRED Zinc [zinc] (announced)",
        "Cork will buy Zinc.",
    )

    def answered(*answers):
        with Path("edges-sheet.csv").open("w", newline="") as sheet:
            writer = csv.DictWriter(sheet, list(rows[0]))
            writer.writeheader()
            writer.writerows(row | answer for row, answer in zip(rows, answers, strict=True))
        return news.graph.import_review("edges-sheet.csv")

    with pytest.raises(BadInput, match=r"it should show \[cork\] ACQUIRED \[zinc\]"):
        answered({"present": "yes", "proposed": "Zinc [zinc] ACQUIRED Cork [cork]"}, {})
    assert answered({"present": "no"}, {"present": "yes"}).decisions == 2
    assert {fact["head"]["id"]: fact["review"] for fact in news.graph.facts()} == {"acme": "accepted", "ann": None}
