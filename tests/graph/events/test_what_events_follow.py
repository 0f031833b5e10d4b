import pytest

from newsgraph.core.errors import NotFound

DEAL = [("acme", "ACQUIRED", "bolt")]
STATUSES = {"r": "rumoured", "a": "announced", "c": "current", "x": "cancelled"}


def report(wire, letters):
    """One story a day, stored from the last to the first."""
    for day, letter in reversed(list(enumerate(letters, 1))):
        wire.say("Acme and Bolt", "acquisition", STATUSES[letter], on=f"2024-01-{day:02}", id=f"day{day}")


@pytest.mark.parametrize(
    ("reports", "status", "edge"),
    [
        ("r", "r", False),
        ("rar", "a", True),
        ("acar", "c", True),
        ("aaax", "x", False),
        ("cx", "x", False),
        ("ccx", "c", True),
        ("ccxx", "x", False),
        ("axa", "a", True),
        ("axxc", "x", False),
        ("axxac", "c", True),
    ],
)
def test_the_status_moves_with_the_reports_and_the_edge_agrees(wire, reports, status, edge):
    report(wire, reports)
    assert (wire.event["status"], wire.edges) == (STATUSES[status], DEAL * edge)


def test_to_recall_an_agreement_revives_nothing(wire):
    report(wire, "ax")
    wire.say("Acme had agreed to buy Bolt", "acquisition", "announced", on="2024-06-01", date="2023-12")
    assert (wire.event["status"], wire.event["date"], wire.edges) == ("cancelled", "2024-01-02", [])


@pytest.mark.parametrize(("dated", "status"), [("a", "cancelled"), ("ac", "current")])
def test_an_undated_cancellation_ends_a_deal_unless_that_was_closed(wire, dated, status):
    wire.say("Acme drops Bolt", "acquisition", "cancelled")
    report(wire, dated)
    assert wire.event["status"] == status


def test_the_edge_returns_when_its_cancellation_goes_or_a_person_accepts_it(wire):
    report(wire, "ax")
    wire.graph.remove(article="day2")
    assert wire.edges == DEAL
    wire.graph.remove(article="day2", undo=True)
    assert wire.edges == []
    wire.graph.decide_edge(*DEAL[0], True)
    assert (wire.edges, wire.event["status"]) == (DEAL, "cancelled")


def test_a_correction(wire):
    wire.say("Acme bought Bolt.", id="a", amount=5.0)
    wire.say("Acme bought Cork.", id="a")
    assert (wire.event["parties"], wire.event["amount"]) == (["subject acme", "target cork"], None)


def test_an_article_that_is_read_again_leaves_its_event_as_it_was(wire):
    article = wire.article(wire.sentence("Acme cut jobs.", "layoffs"), on="2024-01-01")
    wire.write(article)
    before = wire.graph.store.rows("SELECT * FROM events")
    wire.writer().rewrite([article])
    assert wire.graph.store.rows("SELECT * FROM events") == before != []


def test_a_merge_and_its_undoing(wire):
    wire.say("Acme bought Bolt")
    wire.say("Acme2 bought Zinc")
    apart = wire.events
    wire.graph.merge("acme", "acme2")
    wire.graph.merge("bolt", "zinc")
    assert (wire.event["parties"], wire.event["stories"]) == (["subject acme", "target bolt"], 2)
    wire.graph.merge("acme", "acme2", undo=True)
    wire.graph.merge("bolt", "zinc", undo=True)
    assert wire.events == apart


def test_a_removed_party_shows_by_its_name_and_a_removed_subject_hides_the_event(wire):
    wire.say("Acme bought Bolt")
    whole = wire.event
    wire.graph.remove(entity="bolt")
    assert wire.event["parties"] == ["subject acme", 'target "Bolt"']
    wire.graph.remove(entity="acme")
    assert wire.events == []
    for id in ("acme", "bolt"):
        wire.graph.remove(entity=id, undo=True)
    assert wire.event == whole


def test_a_party_that_gets_another_name_keeps_its_event(wire, file):
    wire.say("Acme bought Bolt")
    wire.graph.load(file("entities.csv", "id,name\nbolt,Nuts\n"))
    wire.say("Acme bought Bolt")
    wire.say("Acme bought Nuts")
    assert (wire.event["parties"], wire.event["stories"]) == (["subject acme", "target bolt"], 3)


def test_removing_the_origin_extracted_hides_them(wire):
    wire.say("Acme cut jobs", "layoffs")
    assert (wire.graph.remove(origin="extracted"), wire.events) == ({"events": 1}, [])
    wire.graph.remove(origin="extracted", undo=True)
    assert len(wire.events) == 1


def test_a_rejected_event_stays_out_whatever_comes_until_that_is_undone(wire):
    wire.say("Acme cut jobs", "layoffs", on="2024-03-02")
    wire.decide(wire.event["id"], False)
    assert wire.graph.decisions()[0]["decision"] == "the layoffs of acme (2024-03-02) is wrong"
    wire.say("Acme cut jobs", "layoffs", on="2024-02-25")
    wire.say("Acme cut jobs", "layoffs", on="2024-09-01")
    assert wire.each("date") == ["2024-09-01"]
    wire.graph.undo()
    assert wire.each("date") == ["2024-02-25", "2024-09-01"]


def test_a_decision_follows_the_merges_of_its_parties(wire):
    wire.say("Zinc joins Cork", "partnership")
    wire.decide(wire.event["id"], False)
    wire.graph.merge("bolt", "zinc")
    wire.say("Bolt joins Cork", "partnership")
    assert (wire.events, wire.edges) == ([], [])
    wire.graph.merge("bolt", "zinc", undo=True)
    assert wire.event["parties"] == ["subject bolt", "partner cork"]


def test_the_later_of_two_decisions_stands(wire):
    wire.say("Acme cut jobs", "layoffs", on="2024-03-02")
    id = wire.event["id"]
    wire.decide(id, True)
    wire.say("Acme cut jobs", "layoffs", on="2024-03-03", id="later")
    wire.decide(id, False)
    assert wire.events == []
    wire.graph.remove(article="later")
    wire.decide(id, True)
    assert wire.event["accepted"] == 1


def test_a_decision_on_no_event_is_refused(wire):
    with pytest.raises(NotFound, match="there is no event 'ipo-1'"):
        wire.decide("ipo-1", False)


def test_a_deal_shares_the_fate_of_its_edge(wire, file):
    wire.say("Acme bought Bolt")
    wire.graph.decide_edge(*DEAL[0], False)
    assert wire.events == []
    wire.graph.undo()
    wire.graph.load(file("deals.csv", "source,type,target\nbolt,ACQUIRED,acme\n"))
    assert (wire.events, wire.edges) == ([], [])
    wire.say("Acme bought Bolt")
    assert (wire.event["stories"], wire.edges) == (2, DEAL)


def test_a_purge_leaves_no_name_of_a_party(wire):
    wire.say("Acme bought Korvane", id="a")
    wire.graph.purge(article="a")
    assert b"korvane" not in (wire.graph.folder / "store.sqlite").read_bytes().lower()


@pytest.mark.parametrize(
    "fault",
    [
        "DELETE FROM events",
        "UPDATE events SET status = 'rumoured', stories = 9",
        "DELETE FROM event_parties",
        "DELETE FROM event_evidence",
        "DELETE FROM party_counts",
        "UPDATE report_days SET day = 5",
        "DELETE FROM event_decisions",
    ],
)
def test_check_rebuilds_them(wire, fault):
    wire.say("Acme was sued by Bolt", "lawsuit", on="2024-01-01")
    wire.decide(wire.event["id"], True)
    event = wire.event
    wire.graph.store.db.execute(fault)
    assert [(each.part, each.state) for each in wire.graph.check() if each.faults] == [("events", "rebuilt")]
    assert wire.event == event
