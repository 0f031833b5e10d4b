import io
import json

import pytest

from newsgraph.ingest.articles import batches


def jaguars(mentions):
    return [id for text, id in mentions if text == "Jaguar"]


@pytest.fixture
def decide(cars, sheet_of):
    def answer(**answers):
        sheet = sheet_of(cars, f"{len(cars.decisions())}.csv")
        sheet.row("Jaguar", proposed="[car]").update({key.replace("_", " "): value for key, value in answers.items()})
        return sheet.apply()

    return answer


@pytest.mark.parametrize(
    ("answers", "links"),
    [
        ({"present": "yes"}, ["car"] * 3),
        ({"present": "no"}, [None] * 3),
        ({"right_entity": "cat"}, ["cat"] * 3),
        ({"present": "no", "right_entity": "land rover"}, ["007"] * 3),
        ({"right_entity": "Jaguar [cat]: Big cat of the Americas"}, ["cat"] * 3),
        ({"right_entity": "Not a name"}, []),
    ],
)
def test_a_decision_wins_over_the_model_until_it_is_undone(cars, decide, stored, answers, links):
    before = stored(cars)
    assert decide(**answers).decisions == 1
    assert jaguars(stored(cars)) == links
    cars.undo(sheet="0.csv")
    assert stored(cars) == before


def test_a_rating_moves_an_article_on_the_entitys_page(cars, decide):
    assert cars.entity("car")["articles"]
    decide(relevant="no")
    page = cars.entity("car")
    assert (page["articles"], page["named_in"][0]["relevance"]) == ([], 0)
    assert cars.query("MATCH ()-[m:MENTIONS]->(:Entity {id: 'car'}) RETURN m.relevant AS r") == [{"r": False}]


def test_a_decision_outlives_reloads_relinking_and_corrections(cars, decide, stored, recall, file):
    decide(right_entity="cat", relevant="yes")
    assert cars.link([recall]).unchanged == 1
    cars.remove(origin="entities.csv")
    cars.relink()
    cars.load("entities.csv", update=True)
    cars.relink(all=True)
    assert jaguars(stored(cars)) == ["cat"] * 3
    corrected, out = recall | {"text": f"This story was updated.\n\n{recall['text']}"}, io.BytesIO()
    assert cars.link([corrected], out=out).corrected == 1
    assert jaguars(stored(cars)) == ["cat"] * 3
    assert json.loads(out.getvalue()) == cars.annotate(corrected)
    assert ("cat", 1) in [(entity["id"], entity["relevance"]) for entity in cars.annotate(corrected)["entities"]]


def test_a_decision_follows_a_correction_that_only_its_url_identifies(cars, decide, stored, recall):
    cars.remove(article=recall.pop("id"))
    recall["url"] += "/2"
    cars.link([recall])
    decide(right_entity="cat")
    assert cars.link([recall | {"text": recall["text"] + " More follows."}]).corrected == 1
    cars.relink(all=True)
    assert jaguars(stored(cars)) == ["cat"] * 3


def test_a_decision_lapses_with_its_sentence(cars, decide, stored, recall):
    decide(right_entity="007")
    rewritten = recall | {"title": "Jaguar sells cars", "text": "Jaguar sold more cars in Britain than ever."}
    cars.link([rewritten], update=True)
    assert "007" not in jaguars(stored(cars))
    assert cars.decisions()[0]["status"] == "lapsed"


def test_workers_apply_decisions_stages_and_explanations(cars, decide, recall, monkeypatch):
    decide(right_entity="cat")
    monkeypatch.setattr(batches, "BATCH", 1)
    out = io.BytesIO()
    cars.link([recall] * 10, out=out, store=False, only=["links"], explain=True, workers=2)
    records = list(map(json.loads, out.getvalue().splitlines()))
    assert records == [cars.annotate(recall, only=["links"], explain=True)] * 10
    assert records[-1]["entities"][0] == {"id": "cat", "name": "Jaguar"}


def test_what_was_decided_is_not_asked_again(cars, decide, sheet_of):
    decide(present="yes")
    assert "Jaguar" not in [row["name"] for row in sheet_of(cars).rows]


def test_a_proposed_merge_is_decided_on_the_sheet(cars, file, sheet_of):
    cars.load(file("mine.csv", "id,name,type\nm1,Land Rover,organization\n"))
    sheet = sheet_of(cars, kinds=["merges"])
    sheet.row("Land Rover")["present"] = "yes"
    sheet.apply()
    assert cars.entity("m1") == cars.entity("007")
    cars.undo()
    assert len(cars.proposed_merges()) == 1
    sheet.row("Land Rover")["present"] = "no"
    sheet.apply()
    assert (cars.proposed_merges(), cars.entity("m1")["id"]) == ([], "m1")


def test_merges_that_contradict_each_other_apply_nothing(cars, file, sheet_of):
    cars.load(file("mine.csv", "id,name\nm1,Jaguar\n"))
    sheet = sheet_of(cars, kinds=["merges"])
    for row in sheet.rows:
        row["present"] = "yes"
    with pytest.raises(ValueError, match=r"row 3: .* cannot be one entity"):
        sheet.apply()
    assert (cars.decisions(), len(cars.proposed_merges())) == ([], 2)


def test_a_blocked_alias_that_a_person_keeps_outlives_a_reload(cars, file, sheet_of):
    row = "id,name,type,aliases,description\nb,Barclays,organization,Germany,"
    cars.load(file("banks.csv", row + "A bank\n"))
    sheet = sheet_of(cars, kinds=["aliases"])
    sheet.row("Germany")["present"] = "yes"
    sheet.apply()
    cars.load(file("banks.csv", row + "A British bank\n"))
    assert cars.entity("b")["aliases"] == ["Germany"]
    cars.undo()
    assert cars.entity("b")["aliases"] == []


def test_unknown_names_are_accepted_on_the_sheet_once(newcomer, sheet_of):
    sheet = sheet_of(newcomer, kinds=["names"])
    sheet.row("Zyntrel")["present"], sheet.row("Harriet Voss")["present"] = "yes", "no"
    assert sheet.apply().decisions == 2
    assert newcomer.entity("new:zyntrel")["article_count"] == 3
    again = sheet.apply()
    assert (again.decisions, again.unchanged) == (0, 2)
