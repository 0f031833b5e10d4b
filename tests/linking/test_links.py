import io
import json

import pytest

import newsgraph
from newsgraph.cli.commands.demo import SAMPLE

ARTICLES = [json.loads(line) for line in (SAMPLE / "articles.jsonl").read_text("utf-8").splitlines()]
WATCH_LIST = """id,name,type
zs,Zyntrel Systems Inc.,organization
mo,Maria Adaeze Okonkwo,person
nwi,Northern Widget Institute,organization
mw,Ministry of Widgets,organization
friday,Friday,organization
we,We,organization
august,August,organization
cook,Tim Cook,person
york,York,location
"""


@pytest.fixture
def watch_list(graph, file):
    graph.load(file("watch.csv", WATCH_LIST))
    return graph


def links(graph, text):
    return {mention["text"]: mention["entity"] for mention in graph.annotate(text)["mentions"]}


def records(graph, articles, **options):
    graph.link(articles, out=(out := io.BytesIO()), store=False, **options)
    return [json.loads(line) for line in out.getvalue().splitlines()]


@pytest.mark.parametrize(
    ("text", "written", "id"),
    [
        ("Shares of Zyntrel Systems rose after the company raised its forecast.", "Zyntrel Systems", "zs"),
        ("Zyntrel Systems Inc. makes pumps. Analysts expect Zyntrel to grow.", "Zyntrel", "zs"),
        ("Profits at Zyntrel Sytems Inc. rose last year.", "Zyntrel Sytems Inc.", "zs"),
        ("Investors liked Zyntrel Systems' results.", "Zyntrel Systems", "zs"),
        ("The prize went to Maria Okonkwo, an engineer.", "Maria Okonkwo", "mo"),
        ("Maria Adaeze Okonkwo spoke first. Later Okonkwo said that she agreed.", "Okonkwo", "mo"),
        ("A study by the Northern Widget Institute (NWI) is out. The NWI said more will follow.", "NWI", "nwi"),
    ],
)
def test_other_forms_of_a_name_reach_its_entity(watch_list, text, written, id):
    assert links(watch_list, text)[written] == id


@pytest.mark.parametrize(
    "text",
    [
        "We met on Friday, and again in August.",
        "Friday was wet. August will be drier, We hope.",
        "Harriet Cook won the race. Cook said that she was tired.",
        "She moved to New York last year.",
    ],
)
def test_ordinary_words_unknown_people_and_parts_of_names_are_not_linked(watch_list, text):
    assert watch_list.annotate(text)["entities"] == []


def test_the_graph_tells_namesakes_apart(graph, file):
    towns = {"a": "Oregon", "b": "Illinois"}
    entities = [{"id": id, "name": "Springfield", "type": "location"} for id in towns]
    entities += [{"id": state, "name": state, "type": "location"} for state in towns.values()]
    edges = [{"source": id, "type": "LOCATED_IN", "target": state} for id, state in towns.items()]
    graph.load(file("entities.jsonl", entities), file("edges.jsonl", edges))
    for id, state in towns.items():
        assert links(graph, f"A storm crossed {state} on Monday and cut the power in Springfield.")["Springfield"] == id


@pytest.mark.parametrize("before", ["👩‍👩‍👧 ", "Cafe\u0301 ", "One.\r\n\r\nTwo.\r\n", "\ufeff", "𝒜\t\x00 "])
def test_offsets_count_code_points_in_the_text_as_given(sample, before):
    text = f"{before}Yesterday Mark Zuckerberg visited Seattle."
    record = sample.annotate({"title": f"{before}A day with Microsoft", "text": text})
    found = {mention["text"]: mention for mention in record["mentions"]}
    assert found["Mark Zuckerberg"]["start"] == text.index("Mark")
    assert text[found["Seattle"]["start"] : found["Seattle"]["end"]] == "Seattle"
    assert (found["Microsoft"]["field"], found["Microsoft"]["start"]) == ("title", len(before) + 11)


@pytest.mark.parametrize("text", ["", " \n ", "..."])
def test_a_text_without_words_gives_an_empty_record(sample, text):
    record = sample.annotate({"id": "a", "text": text})
    assert (record["id"], record["language"], record["mentions"], record["entities"]) == ("a", None, [], [])


def test_a_very_long_article_is_linked_to_its_end(sample):
    text = "\n".join(article["text"] for article in ARTICLES) * 120
    record = sample.annotate(text)
    assert record["mentions"][-1]["end"] > len(text) - 600
    assert records(sample, [ARTICLES[0], {"text": text}])[1] == record


def test_an_article_past_the_limit_is_refused(sample):
    with pytest.raises(newsgraph.NewsgraphError, match="10 MB"):
        sample.annotate("word " * 2_000_001)


def test_a_record_does_not_depend_on_its_batch(sample):
    foreign = [{"id": "de", "text": "Die Firma Microsoft hat ihren Sitz in der Nähe von Seattle."}]
    articles = [*ARTICLES[:9], *foreign, {"id": "empty", "text": ""}, *ARTICLES[9:]]
    alone = [sample.annotate(article) for article in articles]
    assert records(sample, articles) == alone
    assert records(sample, articles[::-1]) == alone[::-1]


def test_a_record_does_not_depend_on_the_order_of_loading(sample, file):
    with newsgraph.open("reversed") as other:
        for name in ("edges.csv", "entities.csv"):
            header, *rows = (SAMPLE / name).read_text("utf-8").splitlines()
            other.load(file(name, "\n".join([header, *reversed(rows)])))
        assert records(other, ARTICLES) == records(sample, ARTICLES)


def test_an_article_is_about_its_subject_and_not_about_what_it_names_in_passing(sample):
    article = {"title": ARTICLES[0]["title"], "text": ARTICLES[0]["text"]}
    relevant = {entity["name"]: entity["relevant"] for entity in sample.annotate(article)["entities"]}
    assert relevant["Facebook"]
    assert relevant["Instagram"]
    assert not relevant["San Francisco"]


def test_a_company_does_not_lose_its_name_to_its_better_connected_subsidiary(graph, file):
    rows = ["id,name,type", "z,Zyntrel,organization", "zc,Zyntrel Capital,organization"]
    rows += [f"s{number},Start-up {number},organization" for number in range(200)]
    edges = ["source,type,target", *(f"zc,INVESTED_IN,s{number}" for number in range(200))]
    graph.load(file("entities.csv", "\n".join(rows)), file("edges.csv", "\n".join(edges)))
    assert links(graph, "Shares in Zyntrel rose on Monday.")["Zyntrel"] == "z"
