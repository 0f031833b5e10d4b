import csv
import json

import pytest

from newsgraph import NewsgraphError, NotFound
from newsgraph.display.rendering import templates
from newsgraph.queries import events as queries

ROUND = {"roles": ["lead_investor"], "amount": 42e6, "currency": "USD", "details": {"series": "B"}}


@pytest.fixture
def news(graph, wire):
    graph.set_provisional(False)
    wire("a", "Acme raised $42 million, led by Zed.", "2024-01-05", event="funding", **ROUND)
    wire("b", "Acme has closed a round with Zed.", "2024-01-06", event="funding", **ROUND)
    wire("c", "Bolt may buy Acme.", "2024-03-01T09:30:00Z", event="acquisition", roles=["target"], status="rumoured")
    wire("d", "Cork was sued by Ann in 2023.", "2024-04-01", event="lawsuit", roles=["plaintiff"], date="2023")
    wire("e", "Cork cut jobs, unlike Acme.", event="layoffs")
    return graph


def types(graph, *entity, **filters):
    return [event["type"] for event in graph.events(*entity, **filters)]


def test_an_event_has_its_line_its_parties_and_its_evidence(news):
    (event,) = news.events(type="funding")
    assert event["summary"] == "Acme raised $42M, Series B, led by Zed"
    assert event["subject"] == {"id": "acme", "name": "Acme", "type": "organization"}
    assert event["parties"] == [{"role": "lead_investor", "id": None, "name": "Zed", "type": None}]
    assert [event[key] for key in ("status", "date", "stories", "amount")] == ["current", "2024-01-05", 2, 42e6]
    assert sorted(each["article"] for each in event["evidence"]) == ["a", "b"]
    assert [each["article"] for each in news.event(event["id"])["evidence"]] == ["b", "a"]
    (last,) = news.event(event["id"], limit=1, offset=1)["evidence"]
    assert (last["sentence"], last["details"]) == ("Acme raised $42 million, led by Zed.", {"series": "B"})


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ({}, "acquisition funding lawsuit layoffs"),
        ({"entity": "acme"}, "acquisition funding"),
        ({"entity": "Ann"}, "lawsuit"),
        ({"entity": "oslo"}, ""),
        ({"type": "Funding"}, "funding"),
        ({"entity": "cork", "type": ["layoffs", "lawsuit", "ipo"]}, "lawsuit layoffs"),
        ({"status": "rumoured"}, "acquisition"),
        ({"entity": "acme", "status": "current"}, "funding"),
        ({"since": "2024"}, "acquisition funding"),
        ({"since": "2024-03-01T18:00"}, "acquisition"),
        ({"until": "2024-01"}, "funding lawsuit"),
        ({"entity": "cork", "since": "2023-06", "until": "2023-06-30"}, "lawsuit"),
        ({"limit": 2, "offset": 1}, "funding lawsuit"),
    ],
    ids=str,
)
def test_filters(news, filters, found):
    assert types(news, **filters) == found.split()


def test_bad_filters_are_refused_with_their_cause(news):
    for filters, cause in [
        ({"type": "merger"}, "no type of event 'merger'. They are: acquisition"),
        ({"status": "past"}, "rumoured, announced"),
        ({"until": "soon"}, "must be a date"),
        ({"since": "2025", "until": "2024"}, "later than"),
        ({"limit": -1}, "0 or more"),
        ({"entity": "Nobody"}, "no entity"),
    ]:
        with pytest.raises(NewsgraphError, match=cause):
            news.events(**filters)
    with pytest.raises(NotFound, match="no event 'x'"):
        news.event("x")


def test_an_event_goes_with_its_subject(news):
    (event,) = news.events(type="acquisition")
    news.remove(entity="bolt")
    assert types(news, "acme") == ["funding"]
    with pytest.raises(NotFound):
        news.event(event["id"])


def test_a_rejected_event_is_in_no_list_but_can_be_opened(news, run):
    (event,) = news.events(type="funding")
    assert "The event is rejected." in run("review", "event", event["id"], "--reject").stderr
    assert types(news, "acme") == [each["type"] for each in news.entity("acme")["event_counts"]] == ["acquisition"]
    assert (news.event(event["id"])["review"], news.stats()["events"]) == ("rejected", 3)
    news.decide_event(event["id"], True)
    assert news.events(type="funding") == [event | {"review": "accepted"}]


def test_an_entitys_page_counts_its_events_and_says_when_it_stopped(news, monkeypatch):
    page = news.entity("acme")
    assert page["reported_events"] == news.events("acme")
    assert page["event_counts"] == [{"type": it, "count": 1, "counted_all": True} for it in ("acquisition", "funding")]
    monkeypatch.setattr(queries, "MAX_COUNTED", 1)
    assert news.entity("acme")["event_counts"] == [{"type": "acquisition", "count": 1, "counted_all": False}]


def test_a_search_finds_the_articles_that_its_breakdown_counts(news):
    def found(**filters):
        return "".join(article["id"] for article in news.search(**filters)["articles"])

    assert (found(event="layoffs"), found(event="funding", entity="acme")) == ("e", "ba")
    assert found(event="layoffs", entity="acme") == ""  # it is only named there
    counts = news.breakdown(entity="acme")["events"]
    assert counts == [{"name": "funding", "articles": 2}, {"name": "acquisition", "articles": 1}]
    assert len(news.breakdown()["events"]) == news.stats()["events"] == 4
    with pytest.raises(NewsgraphError, match="no type of event"):
        news.search(event="x0 OR")


def test_a_digest_tells_an_event_once(news, wire):
    digest = news.digest(["cork"], name="mine")
    assert [event["type"] for event in digest["entities"][0]["events"]] == ["layoffs"]  # the lawsuit is old
    for name in ("digest.md", "digest.html"):
        text = templates("newsgraph.display").get_template(name).render(digest=digest)
        assert text.replace("**", "<").count("Cork cut jobs<") == 1
    for id, told in (("f", ["ipo"]), ("g", [])):
        wire(id, f"Cork went public, says {id}.", "2024-04-02", event="ipo")
        assert [event["type"] for event in news.digest(["cork"], name="mine")["entities"][0]["events"]] == told


def test_the_command_line_gives_the_same(news, wire, run):
    wire("f", "=1+1 \x1b[2J Bolt named Ann.", "2020", event="appointment", details={"job_title": "chair\x1b[2J"})
    assert json.loads(run("events", "--format", "json").stdout) == news.events()
    rows = list(csv.DictReader(run("events", "--type", "funding,appointment", "--format", "csv").stdout.splitlines()))
    cells = [rows[0][column] for column in ("subject", "parties", "party_names", "party_roles", "amount", "series")]
    assert cells == ["acme", "", "Zed", "lead_investor", "42000000.0", "B"]
    assert rows[1]["sentence"].startswith("'=1+1")
    shown = run("events", "--limit", "4")
    assert "Acme raised $42M, Series B, led by Zed  (current; reported 2024-01-05; 2 stories" in shown.stdout
    assert "Cork was taken to court by Ann  (current; 2023; 1 story" in shown.stdout
    assert "\x1b" not in shown.stdout
    assert "4 events. --limit lists more" in shown.stderr
    assert "lead investor: Zed [not linked]" in run("event", rows[0]["id"]).stdout
    assert "Bolt may acquire Acme (rumoured, 1 story)" in run("show", "acme").stdout
