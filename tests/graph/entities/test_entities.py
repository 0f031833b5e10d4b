import pytest

from newsgraph.core.errors import NotFound
from newsgraph.ingest import load

ENTITIES = "id,name,type,aliases\n1,Zyntrel,company,Zyntrel Labs\n2,Ada Quill,person,\n"
EDGES = "source,type,target,status\n2,CEO_OF,1,current\n"


def related(graph, id):
    return [(edge["type"], edge["entity"]["id"], edge["status"]) for edge in graph.entity(id)["relations"]]


@pytest.mark.parametrize("batch", [1, 50_000])
def test_loading_twice_changes_nothing(graph, file, monkeypatch, batch):
    monkeypatch.setattr(load, "BATCH", batch)
    files = [
        file("entities.csv", ENTITIES),
        file("edges.csv", EDGES + "2,CEO_OF,1,past\n"),
        file("aliases.csv", "id,alias,count\n1,ZYN,2\n2,Quill,\n1,ZYN,3\n"),
    ]
    first = graph.load(files)
    assert (first.entities, first.edges, first.aliases) == (2, 2, 2)
    revision = graph.store.revision
    again = graph.load(files)
    assert (again.entities, again.edges, again.aliases, again.rejected) == (0, 0, 0, 0)
    assert graph.store.revision == revision
    assert graph.store.value("SELECT count FROM names WHERE text = 'ZYN'") == 5


def test_an_edge_may_arrive_before_its_ends(graph, file):
    graph.load(file("edges.csv", EDGES))
    assert (graph.stats()["edges"], graph.stats()["waiting_edges"]) == (0, 1)
    graph.load(file("entities.csv", ENTITIES))
    assert related(graph, "1") == [("CEO_OF", "2", "current")]


def test_a_later_load_changes_an_edges_status(graph, file):
    graph.load(file("entities.csv", ENTITIES), file("edges.csv", EDGES))
    assert graph.load(file("edges.csv", EDGES.replace("current", "past"))).edges == 1
    assert related(graph, "1") == [("CEO_OF", "2", "past")]


def test_the_same_origin_updates_an_entity_and_keeps_its_old_name(graph, file):
    graph.load(file("mine.csv", "id,name\n1,Zyntrel\n"))
    graph.load(file("mine.csv", "id,name\n1,Orbix\n"))
    assert (graph.entity("1")["name"], graph.entity("1")["aliases"]) == ("Orbix", ["Zyntrel"])


@pytest.mark.parametrize("id", ["Q7", "crunchbase:organization/z", "https://example.org/z"])
def test_any_origin_updates_an_authoritys_id(graph, file, id):
    graph.load(file("a.csv", f"id,name,type\n{id},Zyntrel,company\n"))
    assert graph.load(file("b.csv", f"id,name\n{id},Orbix\n")).rejected == 0
    page = graph.entity(id)
    assert (page["name"], page["aliases"], page["type"]) == ("Orbix", ["Zyntrel"], "organization")


def test_two_files_that_count_from_one_do_not_overwrite_each_other(graph, file):
    graph.load(file("a.csv", "id,name\n1,Zyntrel\n"))
    other = file("b.csv", "id,name\n1,Orbix\n")
    (cause,) = graph.load(other).causes
    assert "`id_prefix`" in cause and "update=True" in cause
    graph.load(other, id_prefix="b:")
    assert [graph.entity(id)["name"] for id in ("1", "b:1")] == ["Zyntrel", "Orbix"]
    graph.load(other, update=True)
    assert graph.entity("1")["name"] == "Orbix"


@pytest.mark.parametrize("batch", [1, 50_000])
def test_a_second_row_with_one_id_is_refused_on_every_load(graph, file, monkeypatch, batch):
    monkeypatch.setattr(load, "BATCH", batch)
    twice = file("a.csv", "id,name\n1,Zyntrel\n1,Orbix\n")
    for _ in range(2):
        assert "line 3: an earlier row" in graph.load(twice).causes[0]
        assert graph.entity("1")["name"] == "Zyntrel"


def test_a_removed_entity_stays_out_until_that_is_undone(graph, file):
    files = file("entities.csv", ENTITIES), file("edges.csv", EDGES)
    graph.load(files)
    graph.link([{"id": "a", "text": "Ada Quill runs Zyntrel, the company said."}])
    before = graph.entity("2")
    assert graph.remove(entity="2") == {"entities": 1}
    assert graph.load(files).removed == 1
    with pytest.raises(NotFound, match="was removed"):
        graph.entity("2")
    assert related(graph, "1") == []
    assert graph.entities("Ada Quill") == []
    graph.remove(entity="2", undo=True)
    assert graph.entity("2") == before


def test_removing_an_origin_leaves_the_others_and_can_be_undone(sample):
    before = sample.stats()
    sample.remove(origin="edges.csv")
    assert (sample.stats()["edges"], sample.stats()["entities"]) == (0, before["entities"])
    sample.remove(origin="articles.jsonl")
    assert sample.stats()["mentions"] == 0
    for origin in ("edges.csv", "articles.jsonl"):
        sample.remove(origin=origin, undo=True)
    assert sample.stats() == before


def test_an_entity_restored_while_its_origin_is_removed_comes_back_with_that(graph, file):
    graph.load(file("entities.csv", ENTITIES))
    graph.remove(entity="1")
    graph.remove(origin="entities.csv")
    assert graph.remove(entity="1", undo=True) == {}
    assert graph.remove(origin="entities.csv", undo=True) == {"entities": 2}


@pytest.mark.parametrize("kind", ["article", "entity", "origin"])
def test_removing_what_is_not_there_says_so_and_leaves_no_tombstone(graph, kind):
    with pytest.raises(NotFound, match=f"no {kind} 'x'"):
        graph.remove(**{kind: "x"})
    with pytest.raises(NotFound, match="nothing to undo"):
        graph.remove(**{kind: "x"}, undo=True)


def test_the_log_names_both_ends_of_a_changed_edge(graph, file):
    graph.load(file("entities.csv", ENTITIES + "3,Orbix,company,\n"))
    revision = graph.store.revision
    graph.load(file("edges.csv", EDGES))
    changed = graph.store.changes_since(revision).entities
    assert {graph.store.value("SELECT id FROM ids WHERE key = ?", key) for key in changed} == {"1", "2"}


def test_aliases_that_would_make_wrong_links_are_blocked(graph, file):
    sentence = "We make the best widgets in the whole world."
    graph.load(
        file(
            "companies.csv",
            "id,name,type,aliases,city\n"
            f"1,Zyntrel,company,Lisbon|Tartu|because|Money|{sentence}|ZYN|Zyn Labs,Tartu\n"
            "2,Lisbon Rovers,company,Lisbon,\n3,Target Corporation,company,Target,\n",
        )
    )
    graph.load(file("places.csv", "id,name,type\np,Lisbon,city\n"))
    assert graph.entity("1")["aliases"] == ["ZYN", "Zyn Labs"]
    assert [graph.entity(id)["aliases"] for id in "23"] == [["Lisbon"], ["Target"]]
    counts = {reason: aside["count"] for reason, aside in graph.stats()["set_aside"].items()}
    assert counts == {"place": 2, "common word": 2, "sentence": 1}
    assert "1" not in [entity["id"] for entity in graph.entities("Lisbon")]
