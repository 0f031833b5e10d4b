import csv
from pathlib import Path

import pytest

from newsgraph.core.errors import BadInput, NotFound

BOUGHT = [("acme", "ACQUIRED", "bolt", "extracted")]


def trusted(desk):
    return desk.graph.store.value("SELECT count(*) FROM trusted_relations")


def test_a_rejected_edge_stays_rejected_until_that_is_undone(desk):
    desk.say("Acme bought Bolt.", id="x")
    entity_revision = desk.graph.store.entity_revision
    desk.graph.decide_edge("acme", "ACQUIRED", "bolt", False)
    desk.graph.remove(article="x")
    desk.say("Acme took Bolt over.")
    assert desk.edges() == desk.graph.doubtful_edges() == []
    assert desk.graph.store.entity_revision == entity_revision
    assert desk.graph.decisions()[0]["decision"] == "acme ACQUIRED bolt is wrong"
    desk.graph.undo()
    assert desk.edges() == BOUGHT


def test_an_accepted_edge_feeds_linking_shows_once_and_outlives_its_evidence(desk):
    desk.say("Acme will buy Bolt.", status="announced", id="x")
    entity_revision = desk.graph.store.entity_revision
    assert desk.graph.decide_edge("acme", "ACQUIRED", "bolt", True).decisions == 1
    assert (desk.edges(), trusted(desk), desk.fact["review"]) == (BOUGHT, 1, "accepted")
    assert desk.graph.store.entity_revision > entity_revision
    assert desk.graph.facts(new=True) == [desk.fact]
    desk.graph.remove(article="x")
    assert desk.edges() == [("acme", "ACQUIRED", "bolt", "review")]
    assert desk.graph.entity("acme")["relations"][0]["status"] == "announced"
    desk.graph.undo()
    assert (desk.edges(), trusted(desk)) == ([], 0)


def test_of_the_verdicts_on_two_facts_that_merge_the_later_stands(desk):
    desk.say("Acme bought Bolt.")
    desk.say("Acme2 took Bolt over.")
    desk.graph.decide_edge("acme", "ACQUIRED", "bolt", True)
    desk.graph.decide_edge("acme2", "ACQUIRED", "bolt", False)
    desk.graph.merge("acme", "acme2")
    assert (desk.edges(), trusted(desk)) == ([], 0)
    assert desk.graph.decide_edge("acme", "ACQUIRED", "bolt", True).decisions == 1
    assert (desk.edges(), trusted(desk)) == (BOUGHT, 1)
    desk.graph.undo()
    assert (desk.edges(), trusted(desk)) == ([], 0)
    desk.graph.merge("acme", "acme2", undo=True)
    assert (desk.edges(), trusted(desk)) == (BOUGHT, 1)


def test_only_an_edge_that_articles_state_can_be_decided(desk):
    desk.say("Acme bought Bolt.")
    with pytest.raises(NotFound, match="no article says that bolt ACQUIRED acme"):
        desk.graph.decide_edge("bolt", "ACQUIRED", "acme", True)
    with pytest.raises(BadInput, match="no type 'BOUGHT'"):
        desk.graph.decide_edge("acme", "BOUGHT", "bolt", True)


def test_a_sheet_asks_about_the_least_sure_edges_that_no_source_has(desk, file):
    desk.graph.load(file("edges.csv", "source,type,target\nann,CEO_OF,acme\n"))
    desk.say("Ann leads Acme.", "CEO_OF", score=0.82)
    desk.say("Acme bought Bolt.", score=0.9)
    desk.say("Cork will buy Zinc.", status="announced", score=0.85)
    assert desk.graph.export_review("edges-sheet.csv", kinds="edges") == {"edge": 2}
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
        return desk.graph.import_review("edges-sheet.csv")

    with pytest.raises(BadInput, match=r"it should show \[cork\] ACQUIRED \[zinc\]"):
        answered({"present": "yes", "proposed": "Zinc [zinc] ACQUIRED Cork [cork]"}, {})
    assert answered({"present": "no"}, {"present": "yes"}).decisions == 2
    assert {fact["head"]["id"]: fact["review"] for fact in desk.graph.facts()} == {"acme": "accepted", "ann": None}
