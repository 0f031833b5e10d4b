import json

import pytest

from newsgraph import NotFound


def names(graph):
    return [name["name"] for name in graph.unknown(1000)]


def test_unknown_names_are_grouped_and_ranked(newcomer):
    first, person = newcomer.unknown(1)[0], newcomer.unknown(1, type="person")[0]
    assert (first["name"], first["type"], first["stories"], first["mentions"]) == ("Zyntrel", "organization", 3, 4)
    assert first["around"][0]["name"] == "Microsoft"
    assert all("«Zyntrel" in example["excerpt"] for example in first["examples"])
    assert (person["name"], person["mentions"]) == ("Harriet Voss", 4)
    assert "Voss" not in names(newcomer)


def test_copies_of_a_story_count_once(sample):
    text = "Regulators in Brussels have fined Quorvane for misleading its customers about prices."
    sample.link([{"id": str(number), "text": text} for number in range(3)])
    (name,) = (name for name in sample.unknown(1000) if name["name"] == "Quorvane")
    assert (name["stories"], name["articles"]) == (1, 3)


def test_accepting_links_earlier_and_later_mentions_and_can_be_undone(newcomer, stored):
    before = stored(newcomer)
    report = newcomer.accept("zyntrel", description="A start-up")
    assert (report.entities, report.changed) == (("new:zyntrel",), 3)
    page = newcomer.entity("new:zyntrel")
    assert (page["name"], page["description"], page["mention_count"]) == ("Zyntrel", "A start-up", 4)
    assert newcomer.annotate("Google sued Zyntrel.")["mentions"][1]["entity"] == "new:zyntrel"
    assert "Zyntrel" not in names(newcomer)
    assert newcomer.undo().decisions == 1
    assert stored(newcomer) == before
    with pytest.raises(NotFound):
        newcomer.entity("new:zyntrel")


def test_a_name_can_be_another_name_of_a_known_entity_and_undoing_restores_what_it_replaced(newcomer, stored):
    newcomer.accept("Zyntrel")
    newcomer.accept("Zyntrel", entity="LinkedIn")
    (linkedin,) = {id for text, id in stored(newcomer) if text.startswith("Zyntrel")}
    assert newcomer.entity(linkedin)["name"] == "LinkedIn"
    assert [each["status"] for each in newcomer.decisions()] == ["stands", "replaced"]
    newcomer.undo()
    assert newcomer.entity("new:zyntrel")["mention_count"] == 4
    assert "Zyntrel" not in newcomer.entity(linkedin)["aliases"]


def test_a_dismissed_name_leaves_the_list(newcomer):
    newcomer.dismiss("Zyntrel")
    assert "Zyntrel" not in names(newcomer)
    newcomer.undo(1)
    assert "Zyntrel" in names(newcomer)


def test_a_mistyped_name_accepts_nothing(newcomer):
    with pytest.raises(NotFound, match="'Zintrell'"):
        newcomer.accept("Zyntrel", "Zintrell")
    assert newcomer.decisions() == []


def test_a_namesake_of_a_known_entity_must_be_asked_for(newcomer, file):
    newcomer.load(file("more.csv", "id,name\nz,Zyntrel\n"))
    with pytest.raises(ValueError, match=r"has that name already: Zyntrel \[z\]"):
        newcomer.accept("Zyntrel")
    assert newcomer.accept("Zyntrel", entity="new").entities == ("new:zyntrel",)


def test_the_command_line(newcomer, run):
    assert run("review", "unknown").stdout.startswith("Zyntrel  (organization; 3 stories)")
    assert run("review", "accept", "Zyntrel").stdout == "new:zyntrel\n"
    assert json.loads(run("review", "list", "--format", "json").stdout)[0]["decision"] == "'Zyntrel' is new:zyntrel"
    assert "Read 0 of 23 articles" in run("relink").stderr
