import json
from itertools import permutations

import pytest

import newsgraph
from newsgraph.core.errors import BadInput, NotFound

LEI = "5493001KJTIIGC8Y1R12"
ARTICLE = {"id": "a", "text": "Shares of Zyntrel rose after the company sold more widgets."}


def item(id, name, **claims):
    def snak(value):
        return {"datavalue": {"value": {"entity-type": "item", "id": value} if value[0] == "Q" else value}}

    claims = {predicate: [{"mainsnak": snak(value)}] for predicate, value in claims.items()}
    return {"id": id, "labels": {"en": {"value": name}}, "claims": claims}


def ids(graph):
    return sorted(row["id"] for row in graph.store.rows("SELECT id FROM entities"))


@pytest.fixture
def wikidata(file):
    claims = {"P2088": "zyntrel", "P1278": LEI, "P112": "Q2", "P249": "ZYN", "P856": "https://www.zyntrel.example/"}
    return file("wd.json", [item("Q1", "Zyntrel", **claims), item("Q2", "Ada Quill")])


def test_shared_identifiers_merge_in_any_order(file, wikidata):
    files = [
        wikidata,
        file("cb.csv", "permalink,name,funding_total_usd\n/organization/zyntrel,Zyntrel AS,5\n"),
        file("mine.csv", f"id,name,lei\nw1,Zyn,{LEI}\n"),
        file(
            "x.nt",
            "<https://example.org/Zyntrel> <http://www.w3.org/2002/07/owl#sameAs> <http://www.wikidata.org/entity/Q1> .\n",
        ),
    ]
    for number, order in enumerate(list(permutations(files))[::4]):
        with newsgraph.open(f"db{number}") as graph:
            graph.load(order)
            assert ids(graph) == ["Q2", "w1"]
            page = graph.entity("crunchbase:organization/zyntrel")
            assert (page["id"], page["name"], len(page["origins"])) == ("w1", "Zyn", 4)
            assert [edge["entity"]["id"] for edge in graph.entity("Q2")["relations"]] == ["w1"]


def test_a_watch_list_keeps_its_articles_and_a_merge_can_be_undone(graph, file, wikidata):
    graph.load(file("mine.csv", "id,name,type,qid\nw1,Zyntrel,company,Q1\n"))
    graph.link([ARTICLE])
    graph.load(wikidata)
    assert graph.annotate(ARTICLE)["mentions"][0]["entity"] == "w1"
    assert graph.entity("Q1")["article_count"] == 1
    graph.merge("w1", "Q1", undo=True)
    graph.load("mine.csv", wikidata)
    assert [(page["article_count"], len(page["relations"])) for page in map(graph.entity, ["w1", "Q1"])] == [
        (1, 0),
        (0, 1),
    ]


def test_a_merge_logs_every_key_that_it_affects(graph, file, wikidata):
    graph.load(wikidata)
    graph.link([ARTICLE])
    graph.load(file("mine.csv", "id,name\nw1,Zyn\n"))
    revision = graph.store.revision
    assert graph.merge("Q1", "w1") == "w1"
    changes = graph.store.changes_since(revision)
    changed = {graph.store.value("SELECT id FROM ids WHERE key = ?", key) for key in changes.entities}
    assert (changed >= {"w1", "Q1", "Q2"}, len(changes.articles)) == (True, 1)
    assert graph.query("MATCH (:Article)-[:MENTIONS]->(e) RETURN e.id AS id") == [{"id": "w1"}]


def test_two_ids_of_one_authority_do_not_merge(graph, file):
    graph.load(
        file("wd.json", [item(id, id, P1278=LEI) for id in ("Q1", "Q2")]),
        file("mine.csv", f"id,name,lei\nw1,Zyn,{LEI}\n"),
    )
    assert ids(graph) == ["Q1", "Q2", "w1"]
    with pytest.raises(BadInput, match="cannot be one entity"):
        graph.merge("Q1", "Q2")


def test_a_corrected_identifier_parts_them(graph, file, wikidata):
    graph.load(wikidata, file("mine.csv", "id,name,qid\nw1,Zyn,Q2\n"))
    graph.load(file("mine.csv", "id,name,qid\nw1,Zyn,Q1\n"))
    assert (ids(graph), graph.entity("Q1")["id"]) == (["Q2", "w1"], "w1")


def test_removal_and_merges(graph, file, wikidata):
    graph.load(wikidata, file("mine.csv", "id,name,qid\nw1,Zyn,Q1\n"))
    graph.link([ARTICLE])
    before = graph.entity("w1")
    graph.remove(origin="mine.csv")
    assert (ids(graph), graph.entity("Q1")["article_count"]) == (["Q1", "Q2"], 1)
    graph.remove(origin="mine.csv", undo=True)
    assert graph.entity("w1") == before
    graph.remove(entity="Q1")
    assert graph.load(wikidata, "mine.csv").removed == 2
    with pytest.raises(NotFound, match="was removed"):
        graph.entity("w1")
    graph.remove(entity="w1", undo=True)
    assert graph.entity("w1") == before


@pytest.mark.parametrize(
    ("row", "merged"),
    [
        ("Big Z,ZYN,", True),
        ("Zyntrel Inc.,,zyntrel.example", True),
        ("Orbix,,zyntrel.example", False),
        ("Orbix,ZYN,orbix.example", False),
    ],
)
def test_match_joins_by_ticker_or_by_domain_and_name(graph, file, wikidata, row, merged):
    graph.load(wikidata, file("mine.csv", f"id,name,ticker,website\nw1,{row}\n"))
    assert "Q1" in ids(graph)
    assert graph.load("mine.csv", match=True).merged == merged
    assert ("Q1" not in ids(graph), graph.proposed_merges()) == (merged, [])


@pytest.mark.parametrize("type", ["organization", "product", ""])
def test_a_watch_list_keeps_its_articles_from_a_duplicate_until_told_apart(sample, file, type):
    def linked():
        return sample.annotate("Satya Nadella said that Microsoft would hire in Seattle.")["entities"][1]["id"]

    sample.load(file("mine.csv", f"id,name,type\nw1,Microsoft Corp.,{type}\n"))
    assert linked() == "w1"
    sample.merge("w1", "Q2283", undo=True)
    assert linked() == "Q2283"


def test_a_name_alone_is_only_proposed(graph, file, wikidata, run):
    graph.load(file("mine.csv", "id,name\nw1,Zyntrel Ltd\n"))
    assert graph.load(wikidata).proposed == 1
    assert graph.load("mine.csv", match=True).merged == 0
    assert [twin["id"] for twin in graph.entity("w1")["twins"]] == ["Q1"]
    assert [(pair["id"], pair["twin"]) for pair in json.loads(run("merge", "--format", "json").stdout)] == [
        ("w1", "Q1")
    ]
    run("merge", "w1", "Q1")
    assert (ids(graph), graph.proposed_merges()) == (["Q2", "w1"], [])


def test_an_undone_merge_says_to_relink_which_parts_the_mentions(graph, file, run):
    graph.load(file("q.csv", "id,name,type\nQ7,Zyntrel,company\n"), file("w.csv", "id,name,type\nw,Orbix,company\n"))
    graph.merge("w", "Q7")
    graph.link([{"id": "a", "text": "Shares of Zyntrel rose after the company reported a profit."}], effort="fast")
    assert graph.entity("Q7")["article_count"] == 1
    assert "`newsgraph relink`" in run("merge", "w", "Q7", "--undo").stderr
    graph.relink()
    assert [graph.entity(id)["article_count"] for id in ("w", "Q7")] == [0, 1]
