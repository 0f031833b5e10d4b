"""People find what they type, and what is shown first deserves it."""

import pytest

from newsgraph.graph.authors import bylines
from newsgraph.graph.authors.bylines import people_in
from newsgraph.graph.store.false_authors import drop_false_authors
from newsgraph.linking.reasons import ABOUT
from newsgraph.queries.search.inflections import forms_of


def found(graph, q=None, **filters):
    return "".join(sorted(article["id"] for article in graph.search(q, **filters)["articles"]))


@pytest.mark.parametrize(
    ("word", "has", "lacks"),
    [
        ("tariff", "tariffs", "tarif"),
        ("companies", "company", "companion"),
        ("planned", "plan", "plane"),
        ("hiring", "hires", "hir"),
        ("news", "news", "new"),
        ("caring", "care", "car"),
        ("boeing", "boeing", "boe"),
    ],
)
def test_the_forms_of_a_word(word, has, lacks):
    assert has in forms_of(word)
    assert lacks not in forms_of(word)


def test_words_are_stemmed_and_names_are_phrases(graph, wire):
    wire("a", "Acme pays a tariff to Best Buy and to Marsh & Marsh.", source="BBC News", author="Jo Berg")
    wire("b", "Tariffs are the best, says Bolt. Buy tariffs, says Marsh.", source="www.cnn.com", language="fr")
    wire("c", "Cork, Bolt and Marsh and Marsh met Mr Gates.", source="BBC")
    wire("d", "The gate was shut.")
    expected = {"tariff": "ab", "Tariffs": "ab", '"tariff"': "a", "Best Buy": "a", "Best AND Buy": "ab", "Gates": "c"}
    expected |= {"marsh & marsh": "ac", "acme or cork": "ac", "Cork Bolt": "c", "Jo Berg": "a", "gates": "cd"}
    assert {q: found(graph, q) for q in expected} == expected
    assert [found(graph, source=name) for name in ("CNN", "BBC", "news", "NN")] == ["b", "c", "a", ""]
    assert [found(graph, language=name) for name in ("English", "french")] == ["acd", "b"]
    assert found(graph, entity=["acme", "cork"], either=True) == "ac"
    offered = [graph.suggestions(q)["correction"] for q in ("tarrifs", "Acem OR gtae", "tariffs", "zzzzz")]
    assert offered == ["tariffs", "Acme OR gate", None, None]


def test_entities_are_ranked_by_what_the_news_means_and_found_through_a_typo(graph, wire, file):
    others = "".join(f"x{n},Micr{chr(97 + n % 26)}{chr(97 + n // 26)}tech,organization,1\n" for n in range(300))
    graph.load(
        file("more.csv", f"id,name,type,popularity\nm,Microsoft,organization,9\ntown,Cork,location,999\n{others}")
    )
    assert graph.identify("Cork") == "town"
    graph.link([{"id": "a", "text": "Cork said so."}], effort="fast")
    graph.correct_link("a", 0, "cork")
    assert [each["id"] for each in graph.entities("Cork", 2)] == ["cork", "town"]
    assert {graph.entities(typed, 1)[0]["id"] for typed in ("Microsft", "Microsotf", "Miccrosoft")} == {"m"}


def test_a_period_has_no_undated_fact_and_no_trend_that_is_only_named(graph, wire):
    wire("old", "Acme bought Cork.", states="ACQUIRED")
    assert len(graph.facts(since="2020")) == 1  # while no article has a date
    wire("new", "Bolt bought Acme.", "2024-03-05", states="ACQUIRED")
    assert [fact["head"]["id"] for fact in graph.facts()] == ["bolt", "acme"]
    assert [len(graph.facts(since=since, until="2024-03")) for since in ("2020", "2024-03-06")] == [1, 0]
    for day in range(1, 4):
        wire(f"o{day}", f"It rained for {day} days in Oslo.", f"2024-03-0{day}", relevance=0.1)
        wire(f"c{day}", f"Cork hired {day} people.", f"2024-03-0{day}")
    assert [(each["id"], each["articles"]) for each in graph.trends()["entities"]] == [("cork", 3)]


def test_main_stories_span_an_entitys_time(graph, wire):
    for number in range(80):
        wire(f"n{number}", f"Acme had day {number}.", f"{1940 + number}", relevance=0.95 if number % 20 == 7 else 0.6)
    wire("undated", "Acme had a day.", relevance=0.99)
    assert [each["id"] for each in graph.entity("acme", limit=4)["articles"]] == ["n67", "n47", "n27", "n7"]


def test_attributes_make_no_path_and_no_likeness(graph, file):
    kinds = {"person": "ada bo cy di", "organization": "jet air party", "location": "land", "other": "male maker"}
    graph.load(file("e.csv", "id,name,type\n" + "".join(f"{id},{id},{t}\n" for t in kinds for id in kinds[t].split())))
    edges = "ada,sex,male bo,sex,male ada,works_for,jet bo,works_for,air jet,partners_with,air jet,instance_of,maker"
    edges += " air,instance_of,maker jet,located_in,land party,located_in,land ada,spouse_of,cy ada,spouse_of,di"
    graph.load(file("r.csv", "source,type,target\n" + edges.replace(" ", "\n")))
    assert [[each["id"] for each in it["entities"]] for it in graph.paths("ada", "bo")] == [["ada", "jet", "air", "bo"]]
    assert [each["id"] for each in graph.entity("jet")["similar"]] == ["air"]
    assert {it["entity"]["id"] for it in graph.entity("ada")["relations"] if "perhaps_past" in it} == {"cy", "di"}


def test_the_command_line_lists_what_a_page_cuts(graph, file, run):
    graph.load(file("e.csv", "id,name\n" + "".join(f"t{n},Town {n}\n" for n in range(41))))
    ties = "".join(f"t40,{'twin of' if n < 30 else 'borders'},t{n}\n" for n in range(40))
    graph.load(file("r.csv", f"source,type,target\n{ties}"))
    assert "and 5 more" in run("show", "t40").stdout
    assert run("relations", "t40", "--type", "borders", "--format", "csv").stdout.count("Town") == 10


def test_what_a_scraper_left_in_a_byline_is_no_author():
    assert people_in("Jo Berg, Al Roy, Hours Ago") == ("Jo Berg", "Al Roy")
    assert people_in("3 hours ago") == people_in("Story Count, Comment Count, Popular Tags") == ()


def test_the_migration_drops_such_authors_as_a_rebuild_would(graph, wire, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(bylines, "is_false_author", lambda _: False)
        wire("a", "Acme grew.", author="Di Ng, Days Ago", topic="trade")
        wire("b", "Bolt grew.", author="the-count")
    people_in.cache_clear()
    with graph.store.write() as transaction:
        drop_false_authors(transaction.db)
    assert sorted(each["name"] for each in graph.leading_authors()) == ["Di Ng", "the-count"]
    assert [part for part in graph.check(dry_run=True) if part.faults] == []


def test_a_nul_after_an_id_is_no_part_of_it(graph, wire, file):
    graph.load(file("more.csv", "source,type,target\nann\0,works_for,cork\n"))
    assert [each["entity"]["id"] for each in graph.relations("cork")["relations"]] == ["ann"]


def test_every_feature_has_its_plain_words():
    from newsgraph.linking import features
    from newsgraph.linking.features.registry import Features

    modules = [vars(each) for each in vars(features).values() if hasattr(each, "__file__")]
    lists = [each for names in [vars(features), *modules] for each in names.values() if isinstance(each, Features)]
    assert {name for each in lists for name in each.functions} == set(ABOUT)


@pytest.mark.parametrize("word", ["x0", "eacquisition", "eacq*", "m1"])
def test_no_word_finds_the_tags_of_the_index(graph, wire, word):
    wire("a", "Acme bought Cork.", event="acquisition", roles=["target"])
    assert graph.search(event="acquisition")["total"] == graph.search("bought")["total"] == 1
    assert graph.search(word)["total"] == 0
