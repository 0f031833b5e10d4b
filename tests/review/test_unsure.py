import pyarrow.parquet as pq
import pytest
from fastapi.testclient import TestClient

from newsgraph.api.app import create_app
from newsgraph.cli.commands.link import link
from newsgraph.cli.commands.review import review_unknown
from newsgraph.linking import linker

ARTICLE = {"id": "a", "text": "Jaguar will recall its cars, the spokeswoman Harriet Voss said on Monday."}
ENTITIES = """id,name,type,aliases,popularity
car,Jaguar Cars,organization,Jaguar,90
band,Jaguar Records,organization,Jaguar,80
rover,Land Rover,organization,,50
"""


@pytest.fixture
def unsure(graph, file, monkeypatch):
    """Whatever the models think of the two Jaguars, it is too little for a link and too much to rule one out."""
    monkeypatch.setattr(linker, "THRESHOLD", 2)
    monkeypatch.setattr(linker, "SHORTLISTED", 0)
    monkeypatch.setattr(linker, "_POSSIBLE", 0)
    header, *rows = ENTITIES.splitlines()  # each of its own origin, so that they can be merged
    graph.load(*(file(f"{number}.csv", f"{header}\n{row}\n") for number, row in enumerate(rows)))
    graph.link([ARTICLE], effort="fast")
    return graph


def maybes(graph):
    """Of the stored article, by name, once the store is known to be sound."""
    assert not any(each.faults for each in graph.check(dry_run=True))
    return {each["text"]: sorted(each["maybe"]) for each in graph.article("a")["mentions"] if "maybe" in each}


def test_an_unsure_name_lists_what_it_may_mean_and_an_unknown_one_does_not(unsure):
    live = unsure.annotate(ARTICLE, effort="fast", explain=True)
    jaguar, voss = live["mentions"]
    assert (jaguar["entity"], voss["entity"], "maybe" in voss, live["entities"]) == (None, None, False, [])
    assert jaguar["maybe"] == [each["entity"] for each in jaguar["candidates"]]
    assert maybes(unsure) == {"Jaguar": ["band", "car"]}
    assert unsure.article("a")["mentions"] == unsure.annotate(ARTICLE, effort="fast")["mentions"]
    unsure.link([ARTICLE], out="out.parquet")
    (row,) = pq.read_table("out.parquet").to_pylist()
    assert [each["maybe"] for each in row["mentions"]] == [jaguar["maybe"], None]


def test_unsure_names_are_counted(unsure):
    again, other = (unsure.link([ARTICLE | {"id": id}], effort="fast") for id in "ab")
    assert (again.unchanged, again.unsure, other.new, other.unsure) == (1, 1, 1, 1)
    assert unsure.stats()["unsure_mentions"] == 2


def test_they_follow_merges(unsure):
    merged = unsure.merge("car", "band")
    assert maybes(unsure) == {"Jaguar": [merged]}
    unsure.merge("car", "band", undo=True)
    assert maybes(unsure) == {"Jaguar": ["band", "car"]}


def test_they_follow_removals_and_purges(unsure):
    unsure.remove(entity="car")
    assert maybes(unsure) == {"Jaguar": ["band"]}
    unsure.purge(entity="band")
    assert (maybes(unsure), unsure.stats()["unsure_mentions"]) == ({}, 0)
    unsure.remove(entity="car", undo=True)
    unsure.remove(article="a")
    merged = unsure.merge("car", "rover")
    unsure.remove(article="a", undo=True)
    assert maybes(unsure) == {"Jaguar": [merged]}
    unsure.purge(article="a")
    assert not unsure.store.value("SELECT 1 FROM maybes UNION SELECT 1 FROM removed_maybes")


@pytest.mark.parametrize(("present", "left"), [("yes", 0), ("no", 1)])
def test_a_decision_settles_it_or_rules_one_out(unsure, monkeypatch, present, left):
    monkeypatch.setattr("newsgraph.review.questions._NEAR_MISS", 0)
    first, *others = unsure.article("a")["mentions"][0]["maybe"]
    (doubt,) = unsure.doubts(kinds="links")
    assert f"[{first}]" in doubt["proposed"]
    unsure.answer([{"ref": doubt["ref"], "present": present}])
    assert maybes(unsure) == ({"Jaguar": others} if left else {})
    assert unsure.article("a")["mentions"][0]["entity"] == (None if left else first)
    unsure.undo()
    assert maybes(unsure) == {"Jaguar": ["band", "car"]}


def test_review_marks_an_unsure_name_and_accepting_it_settles_it(unsure, capsys):
    listed = {each["name"]: sorted(entity["id"] for entity in each["maybe"]) for each in unsure.unknown()}
    assert listed == {"Jaguar": ["band", "car"], "Harriet Voss": []}
    review_unknown()
    assert capsys.readouterr().out.count("unsure: it may be in the graph") == 1
    unsure.accept("Jaguar", entity="car")
    assert (maybes(unsure), unsure.article("a")["mentions"][0]["entity"]) == ({}, "car")


def test_the_command_line_says_which_is_which(unsure, capsys):
    link(text=ARTICLE["text"], effort="fast", store=False)
    shown = capsys.readouterr()
    _, jaguar, voss = [line for line in shown.out.splitlines() if line.startswith(("text", "Jaguar", "Harriet"))]
    assert "(unsure: maybe Jaguar " in jaguar
    assert "(not in the graph)" in voss
    assert "Of the other names, 1 unsure and 1 not in the graph." in shown.err


def test_the_pages_say_which_is_which(unsure):
    with TestClient(create_app(unsure), base_url="http://127.0.0.1") as api:
        for page in (api.get("/articles/a"), api.post("/link", data={"text": ARTICLE["text"], "effort": "fast"})):
            assert 'Jaguar <span class="verb">may be</span>' in page.text
            assert '<a href="/entities/band">Jaguar Records</a>' in page.text
            assert page.text.count("unsure: maybe Jaguar ") >= 1
            assert 'Harriet Voss <span class="verb">may be' not in page.text
        assert "maybe" in api.get("/openapi.json").json()["components"]["schemas"]["Mention"]["properties"]
