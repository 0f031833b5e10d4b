"""Topics of articles: the default, a user's own taxonomy, and learning from labels."""

import json
import random
import shutil

import pytest

import newsgraph
from dev.formats import FIXTURES
from newsgraph.core.errors import BadInput, NotFound

NEWS = {
    "sport": "The striker scored twice as the champions won the cup final after extra time.",
    "economy, business and finance": "Quarterly profit fell short of forecasts, and the company's shares slid.",
    "health": "Doctors say the new vaccine protects patients against the virus.",
    "politics and government": "Voters go to the polls on Sunday to elect a new parliament.",
    "disaster, accident and emergency incident": "Rescuers searched the rubble after a strong earthquake.",
}
SHORT = {
    "sport": [
        "Swiatek beat Anisimova 6-0, 6-0 to win the women's singles at Wimbledon.",
        "Wimbledon: Norrie out of the men's draw in straight sets",
        "Sri Lanka bowl out Pakistan for 120",
        "what a goal!!! 2-1 in the 90th minute #AFCON",
    ],
    "politics and government": [
        "Kenyan MPs vote to impeach deputy president",
        "Dutch coalition falls, snap election due",
    ],
    "economy, business and finance": ["Rupee slips as RBI holds rates", "$AAPL down 5% premarket after weak guidance"],
    "arts, culture, entertainment and media": ["Nollywood drama takes top prize at film festival"],
    "science and technology": ["New laptop chip doubles battery life"],
    "crime, law and justice": ["Two jailed for Durban bank robbery"],
    "health": ["Dengue cases rise in Dhaka hospitals"],
    "conflict, war and peace": ["Rebels shell army base in eastern Congo"],
}
ABROAD = {
    "politics and government": """Ghana's opposition has chosen a former finance minister to lead it into December's
        poll. Delegates in Kumasi gave him two thirds of their votes. He promised to cut the number of
        ministers.""",
    "sport": """Fiji came from ten points down to beat Samoa in Suva on Saturday. The winger crossed twice after the
        break, and the captain said that the side was ready for the World Cup. Samoa play Tonga next week.""",
    "economy, business and finance": """Indonesia's largest cement maker said that sales fell by a tenth last year.
        It blamed cheap imports and a weak rupiah, and cut its dividend. Its shares closed 4% lower in Jakarta.""",
    "disaster, accident and emergency incident": """At least 30 people died when a ferry capsized on Lake Victoria
        on Sunday. Fishermen pulled survivors from the water, and divers are still searching for the missing.""",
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


@pytest.mark.parametrize("effort", ["fast", "normal"])
def test_headlines_and_posts(graph, effort):
    expected = {text: [root] for root, texts in SHORT.items() for text in texts}
    found = {text: [each["name"] for each in graph.annotate(text, effort=effort)["topics"][:1]] for text in expected}
    assert found == expected


def test_news_from_outside_the_us(graph):
    assert [names(graph, text)[0] for text in ABROAD.values()] == list(ABROAD)


def test_too_little_evidence_gives_none_and_another_language_null(graph):
    assert [names(graph, text) for text in ("", "Thanks, see you tomorrow!", "He said that it was so.")] == [[]] * 3
    assert graph.annotate({"text": NEWS["sport"], "language": "de"})["topics"] is None


def test_an_entitys_position_in_the_graph_counts(graph, file):
    text = "Zyntrel Orvane had a good night."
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


def test_a_model_trained_with_format_1_gives_the_answers_that_it_gave(graph):
    """Release 0.1.0 made both files."""
    expected = json.loads((FIXTURES / "1.topics.json").read_text())
    (graph.folder / "models").mkdir(exist_ok=True)
    shutil.copy(FIXTURES / "1.topics.npz", graph.folder / "models" / "topics.npz")
    with newsgraph.open(graph.folder) as reopened:
        assert {text: reopened.annotate(text)["topics"] for text in expected} == expected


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
