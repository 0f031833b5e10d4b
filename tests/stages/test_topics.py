"""Topics of articles: the default, a user's own taxonomy, and learning from labels."""

import json
import random

import pytest

from newsgraph.core.errors import BadInput, NotFound

NEWS = {
    "sport": "The striker scored twice as the champions won the cup final after extra time.",
    "economy, business and finance": "Quarterly profit fell short of forecasts, and the company's shares slid.",
    "health": "Doctors say the new vaccine protects patients against the virus.",
    "politics and government": "Voters go to the polls on Sunday to elect a new parliament.",
    "disaster, accident and emergency incident": "Rescuers searched the rubble after a strong earthquake.",
}
MINE = """name,parent,keywords
Food,,
Baking,Food,"bread, sourdough, pastry"
Cars,,
Our products,,Zyntrelix
"""


def names(graph, text):
    return [topic["name"] for topic in graph.annotate(text)["topics"]]


@pytest.mark.parametrize("root", NEWS)
def test_the_default_is_iptc_with_each_topic_after_its_parent(graph, root):
    topics = graph.annotate(NEWS[root])["topics"]
    assert (topics[0]["name"], topics[0]["root"], topics[0]["id"][:7]) == (root, root, "medtop:")
    assert len(topics) > 1
    for at, topic in enumerate(topics):
        assert topic["parent"] in [None, *(earlier["id"] for earlier in topics[:at])]


def test_too_little_evidence_gives_none_and_another_language_null(graph):
    assert [names(graph, text) for text in ("", "Thanks, see you tomorrow!", "He said that it was so.")] == [[]] * 3
    assert graph.annotate({"text": NEWS["sport"], "language": "de"})["topics"] is None


def test_an_entitys_position_in_the_graph_counts(graph, file):
    text = "On Monday the Zyntrel Orvane said that it was ready."
    graph.load(file("e.csv", "id,name,type\nz,Zyntrel Orvane,organization\nc,professional basketball team,other\n"))
    assert names(graph, text) == []
    graph.load(file("edges.csv", "source,type,target\nz,INSTANCE_OF,c\n"))
    assert names(graph, text)[0] == "sport"


def test_a_record_does_not_depend_on_its_batch(sample, tmp_path):
    sample.link([{"text": text} for text in NEWS.values()], out=tmp_path / "out.jsonl", store=False)
    together = [json.loads(line)["topics"] for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert together == [sample.annotate(text)["topics"] for text in NEWS.values()]


def test_a_users_taxonomy_needs_no_labels(graph, file):
    graph.train_topics(taxonomy=file("mine.csv", MINE))
    assert names(graph, "Knead the dough, let the loaf rise, and bake it in a hot oven.") == ["Food", "Baking"]
    assert names(graph, "The sedan has a turbocharged engine and new brakes.") == ["Cars"]
    assert names(graph, "They say zyntrelix is here.") == ["Our products"]
    assert names(graph, NEWS["politics and government"]) == []
    graph.train_topics(taxonomy="iptc")
    assert names(graph, NEWS["sport"])[0] == "sport"
    assert not list(graph.folder.glob("models/*"))


def test_another_taxonomy_with_the_same_ids_leaves_stored_articles_their_subject(graph, file):
    graph.train_topics(taxonomy=file("a.csv", "id,name\n1,football\n"))
    graph.link([{"id": "old", "text": NEWS["sport"]}])
    graph.train_topics(taxonomy=file("b.csv", "id,name\n1,medicine\n"))
    graph.link([{"id": "new", "text": NEWS["health"]}])
    assert [[each["id"] for each in graph.topic(name)["latest"]] for name in ("football", "1")] == [["old"], ["new"]]


def test_the_counts_follow_the_articles(graph):
    graph.link([{"id": str(n), "text": NEWS["sport"] + " again" * n, "published": f"202{n}"} for n in range(3)])
    assert [each["id"] for each in graph.topic("Sport")["latest"]] == ["2", "1", "0"]
    graph.remove(article="1")
    assert graph.topics()[0].items() >= {"name": "sport", "articles": 2, "depth": 0}.items()
    with pytest.raises(NotFound, match="Did you mean 'sport'"):
        graph.topic("spor")


def desks(count):
    """Labels whose names say nothing of their subjects."""
    chooser = random.Random(count)
    for number in range(count):
        label, root = [("north", "sport"), ("south", "health")][number % 2]
        yield {"text": " ".join(chooser.sample(NEWS[root].split(), 8)), "label": label}


def test_labels_teach_topics_that_their_names_do_not_give_away(graph, file, run):
    assert "2 topics, made of your labels" in run("train", "topics", file("l.jsonl", list(desks(80)))).stderr
    assert names(graph, "The goalkeeper saved a penalty in the match.") == ["north"]
    assert graph.evaluate(file("test.jsonl", list(desks(20))), "topics")["accuracy"] == 100


def test_bad_labels_are_named_and_change_nothing(graph, file):
    with pytest.raises(BadInput, match=r"l.jsonl, line 1: 'north' is neither"):
        graph.train_topics(file("l.jsonl", list(desks(40))), taxonomy=file("mine.csv", MINE))
    with pytest.raises(BadInput, match="too few"):
        graph.train_topics(file("l.jsonl", list(desks(4))))
    with pytest.raises(BadInput, match="no labelled articles"):
        graph.train_topics(file("plain.csv", "text\nHello\n"))
    assert not list(graph.folder.glob("models/*"))


def test_a_section_is_scored_as_the_topic_that_its_name_falls_under(graph, file):
    rows = [(NEWS["sport"], "sport"), (NEWS["economy, business and finance"], "business"), (NEWS["health"], "sport")]
    score = graph.evaluate(file("t.jsonl", [{"text": text, "labels": [it]} for text, it in rows]), "topics")
    assert (score["accuracy"], score["read_as"]) == (66.7, {"business": "economy, business and finance"})
