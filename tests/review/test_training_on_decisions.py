from itertools import product
from random import Random

import pytest

STEMS = [start + end for start, end in product(["Zyn", "Quor", "Vel", "Brax", "Tol"], ["trel", "van", "dix", "mor"])]


def article(stem, number):
    return {
        "id": f"{stem}{number}",
        "title": f"{stem} Systems hires in Port {stem}ia",
        "text": f"The company {stem} Systems has hired {number} engineers in Port {stem}ia.",
    }


@pytest.fixture
def answer(graph, file, sheet_of):
    """Forty articles name a firm and a town each. An editor confirms the firms, and says this of the towns."""
    firms = [{"id": f"firm {stem}", "name": f"{stem} Systems", "type": "organization"} for stem in STEMS]
    towns = [{"id": f"town {stem}", "name": f"Port {stem}ia", "type": "location"} for stem in STEMS]
    graph.load(file("entities.jsonl", firms + towns))
    graph.link([article(stem, number) for stem in STEMS for number in (20, 30)])

    def on_towns(column, answers):
        sheet = sheet_of(graph, kinds=["links"])
        for row in sheet.rows:
            row[column] = answers() if "[town" in row["proposed"] else "yes"
        sheet.apply()
        return graph.train_decisions()

    return on_towns


def unseen(graph):
    return {
        entity["id"].split()[0]: entity["relevant"] for entity in graph.annotate(article("Zyntrel", 99))["entities"]
    }


def test_a_model_that_wins_on_held_out_decisions_is_adopted(graph, answer):
    town = unseen(graph)["town"]
    linker, relevance, _ = answer("relevant", lambda: "no" if town else "yes")
    assert (linker.adopted, relevance.adopted, relevance.before, relevance.after) == (False, True, 50, 100)
    assert unseen(graph) == {"firm": True, "town": not town}
    assert [path.name for path in (graph.folder / "models").iterdir()] == ["relevance.npz"]
    assert graph.relink().read == 40


def test_the_linker_learns_too(graph, answer):
    linker, relevance, of_encoder = answer("present", lambda: "no")
    assert (linker.adopted, relevance.examples, relevance.after) == (True, 0, None)
    assert (of_encoder.model, of_encoder.adopted) == ("linker-encoder", True)
    assert list(unseen(graph)) == ["firm"]
    assert len(graph.annotate(article("Zyntrel", 99), effort="fast")["entities"]) == 1


def test_answers_that_agree_with_the_model_but_for_slips_change_nothing(graph, answer):
    random = Random(0)
    trials = answer("present", lambda: "no" if random.random() < 0.2 else "yes")
    assert [trial.adopted for trial in trials] == [False, False, False]
    assert not (graph.folder / "models").exists()


def test_there_must_be_decisions(sample):
    with pytest.raises(ValueError, match="no decisions on links"):
        sample.train_decisions()
