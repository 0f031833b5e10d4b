import csv
import shutil

import pytest

from newsgraph.queries.clusters import blocks
from tests.conftest import REPORTS

GROUPS = [["f1", "f2", "f3"], ["r1", "r2"]]


def groups(graph, **options):
    return [cluster["articles"] for cluster in graph.clusters(**options)]


def test_the_reports_of_one_happening_are_a_cluster_and_the_rest_stand_alone(graph, report):
    report()
    fire, _ = graph.clusters()
    assert groups(graph) == GROUPS
    assert fire["title"] == fire["lead"]["title"] and fire["summary"].startswith(fire["title"])
    assert (fire["id"], fire["stories"], fire["sources"]) == ("f1", 3, ["Paper 1", "Paper 2", "Paper 3"])
    assert {entity["id"] for entity in fire["entities"]} == {"acme", "oslo"}
    assert graph.cluster("f3")["articles"] == GROUPS[0]
    assert groups(graph, since="2024-03-12") == GROUPS[:1]
    assert sorted(id for each in groups(graph, min_stories=1) for id in each) == sorted(REPORTS)


def test_any_order_and_any_history_give_what_a_rebuild_gives(graph, report, wire):
    for id in reversed(REPORTS):
        report(id)
        graph.clusters()  # which keeps what it has worked out
    assert groups(graph) == GROUPS
    wire("early copy", graph.article("r2")["text"], "2024-03-10T23:00")
    graph.remove(article="f1")
    kept = graph.clusters(min_stories=1)
    assert ["early copy", "r1", "r2"] in groups(graph) and graph.cluster("f2")["id"] == "f2"
    for file in (folder := graph.folder / "derived" / blocks.FOLDER).iterdir():
        file.write_text("[1, ")
    assert graph.clusters(min_stories=1) == kept
    shutil.rmtree(folder)
    assert graph.clusters(min_stories=1) == kept


def test_a_busy_day_is_cut_into_blocks_that_join_up(graph, report, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK", 3)
    report()
    assert groups(graph) == GROUPS


def test_a_running_subject_is_no_single_happening(graph, wire):
    for day in range(1, 10):
        wire(f"d{day}", f"The strike at the Acme anvil factory in Oslo went on for day {day}.", f"2024-03-0{day}")
    assert groups(graph) == [["d1", "d2", "d3", "d4"]]


def test_two_firms_results_stay_apart(graph, wire):
    lines = (
        "{} beats quarterly earnings estimates",
        "Quarterly earnings at {} top estimates",
        "{} earnings beat forecasts",
    )
    for firm in ("Acme", "Bolt"):
        for number, line in enumerate(lines):
            wire(f"{firm}{number}", line.format(firm), "2024-03-11")
    assert sorted(groups(graph)) == [["Acme0", "Acme1", "Acme2"], ["Bolt0", "Bolt1", "Bolt2"]]


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        (
            "de",
            [
                "Das Hochwasser hat die Altstadt von Passau überflutet.",
                "In Passau ist die Altstadt vom Hochwasser überflutet.",
                "Die Regierung hat die Steuern von der Mehrheit senken lassen.",
            ],
        ),
        (
            "zh",
            [
                "昨天深夜四川发生强烈地震，多座房屋倒塌。",
                "四川发生强烈地震，房屋倒塌严重。",
                "央行今天宣布下调存款利率，股市发生上涨。",
            ],
        ),
    ],
)
def test_other_languages_without_dates(graph, wire, language, texts):
    for number, text in enumerate([*texts, "…", "!"]):
        wire(str(number), text, language=language)
    assert groups(graph) == [["0", "1"]]


@pytest.mark.parametrize("order", ["newest", "relevance"])
def test_a_search_lists_each_cluster_once_over_its_pages(graph, report, order):
    report()
    listed, cursor = [], None
    while cursor or not listed:
        page = graph.search(entity="acme", clusters=True, order=order, limit=1, cursor=cursor)
        listed, cursor = listed + page["articles"], page["next"]
    assert sorted((each["cluster"]["id"], each["cluster"]["stories"]) for each in listed) == [
        ("c1", 1),
        ("f1", 3),
        ("l1", 1),
    ]
    assert len(graph.entity("acme", clusters=True)["articles"]) == 3


def test_the_command(graph, report, run):
    report()
    rows = csv.DictReader(run("clusters", "--limit", 1, "--format", "csv").stdout.splitlines())
    assert [(row["id"], row["articles"]) for row in rows] == [("f1", "f1|f2|f3")]


def test_dates_at_the_ends_of_the_calendar(graph, wire):
    for year in ("0001-01-01", "9999-12-31"):
        wire(f"{year} a", f"A fire destroyed the Acme anvil factory in {year}.", year)
        wire(f"{year} b", f"Blaze: Acme anvil factory destroyed by fire in {year}.", year)
    assert [len(each) for each in groups(graph)] == [2, 2]
    assert graph.digest(["acme"], since="0001")["watched"] == 1
