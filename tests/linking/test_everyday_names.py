"""The names that every reader sees: short forms, household names, strangers, and lists as people type them."""

import numpy as np
import pytest

from newsgraph.core.records import EFFORTS

every_effort = pytest.mark.parametrize("effort", EFFORTS)
with_the_encoder = pytest.mark.parametrize("effort", ["normal", "full"])

ENTITIES = """id,name,type,description,aliases,popularity
Q1124,Bill Clinton,person,42nd president of the United States,Clinton,900
Q6294,Hillary Clinton,person,American politician,,500
Q61,"Washington, D.C.",location,capital city of the United States,,700
Q1223,Washington,location,state of the United States of America,,800
Q53536,Federal Reserve System,organization,central banking system of the United States,,90
Q40469,Associated Press,organization,American news agency,,80
Q380,Meta Platforms,organization,American technology company,,60
Q238629,Meta,location,department of Colombia,,70
Q4028,Paul Simon,person,"American musician, songwriter and producer",,40
Q22686,Donald Trump,person,45th president of the United States,,990
Q3713655,Donald Trump Jr.,person,American businessman,,20
Q1,Ada,,female given name,,400
"""
OBSCURE = "".join(f"x{number},Hamlet {number},location,,,1\n" for number in range(300))
FILLER = "The committee met for several hours and reached no decision on any of the matters before it. " * 40


@pytest.fixture
def known(graph, file):
    graph.load(file("known.csv", ENTITIES + OBSCURE))
    return graph


def mentions(graph, text, effort):
    return [(each["text"], each["entity"]) for each in graph.annotate(text, only=["links"], effort=effort)["mentions"]]


def entities_of(name, graph, text, effort):
    return [entity for written, entity in mentions(graph, text, effort) if written == name]


@every_effort
@pytest.mark.parametrize(("full_name", "id"), [("Hillary Clinton", "Q6294"), ("Dorothea Clinton", None)])
def test_a_surname_is_the_person_who_was_named_in_full(known, effort, full_name, id):
    text = f"Clinton speaks out\n\n{full_name} spoke on Monday. {FILLER} Clinton said that the plan would fail."
    assert entities_of("Clinton", known, text, effort) == [id, id]


@every_effort
@pytest.mark.parametrize(
    ("text", "name", "id"),
    [
        ("The Fed raised interest rates on Wednesday.", "Fed", "Q53536"),
        ("Officials told the AP that talks had stalled.", "AP", "Q40469"),
        ("Lawmakers in Washington failed to agree on a budget.", "Washington", "Q61"),
        ("Meta will invest $14 billion in data centres.", "Meta", "Q380"),
        ("Donald Trump Jr. spoke at the rally on Monday.", "Donald Trump Jr.", "Q3713655"),
    ],
)
def test_a_well_known_name_has_its_usual_meaning(known, effort, text, name, id):
    assert entities_of(name, known, text, effort) == [id]


def test_the_table_of_usual_meanings_is_for_wikidata_ids_alone(graph, file):
    graph.load(file("own.csv", "id,name,type\nbank,Federal Reserve System,organization\n"))
    assert entities_of("Fed", graph, "The Fed raised interest rates on Wednesday.", "normal") == [None]


@every_effort
def test_a_name_means_one_thing_throughout_its_article(known, effort):
    text = f"Talks in Washington broke down. {FILLER} He left Washington. Washington has not replied. {FILLER}"
    assert entities_of("Washington", known, text, effort) == ["Q61"] * 3


@every_effort
def test_a_given_name_is_no_candidate(known, effort):
    (mention,) = known.annotate("Then Ada left the room.", effort=effort, explain=True)["mentions"]
    assert (mention["text"], mention["candidates"]) == ("Ada", [])


@with_the_encoder
def test_the_context_tells_a_stranger_from_his_famous_namesake(known, effort):
    singer = "Paul Simon sang three songs from his new album at the concert."
    stranger = "Paul Simon, a county health official, said that infections were rising."
    assert [entities_of("Paul Simon", known, text, effort) for text in (singer, stranger)] == [["Q4028"], [None]]


@every_effort
def test_a_namesake_is_not_linked_where_the_name_seldom_means_him(known, file, effort):
    known.load(file("more.csv", "id,name,type,aliases\nQ428216,John Gatenby Bolton,person,John Bolton\n"))
    assert entities_of("John Bolton", known, "John Bolton resigned on Tuesday.", effort) == [None]


@pytest.fixture
def places(known, file):
    entities = """id,name,type,description,popularity
        colorado,Colorado,location,state of the United States,600
        state,Durango,location,state of Mexico,200
        town,Durango,location,city in the United States,5
        redmond,Redmond,location,city in the United States,30
        orleans,New Orleans,location,largest city in Louisiana,500
        denver,Denver,location,capital city of Colorado,500
        saints,New Orleans Saints,organization,American football team of the National Football League,100
        broncos,Denver Broncos,organization,American football team of the National Football League,100"""
    edges = "town,LOCATED_IN,colorado redmond,LOCATED_IN,Q1223 denver,LOCATED_IN,colorado saints,RELATED_TO,broncos"
    known.load(file("places.csv", entities.replace("\n        ", "\n")))
    known.load(file("edges.csv", "source,type,target\n" + edges.replace(" ", "\n")))
    return known


@every_effort
@pytest.mark.parametrize(
    ("text", "name", "id"),
    [
        ("A retired teacher from Durango, Colorado, asked the first question.", "Durango", "town"),
        ("The company is based in Redmond, Washington, and has 200 staff.", "Washington", "Q1223"),
    ],
)
def test_a_town_and_its_state_settle_each_other(places, effort, text, name, id):
    assert entities_of(name, places, text, effort) == [id]


@with_the_encoder
def test_a_town_stands_for_its_team(places, effort):
    game = "The quarterback threw three touchdown passes as New Orleans beat Denver 31-17 for its fourth straight win."
    storm = "Heavy rain flooded streets in New Orleans on Sunday."
    assert [entities_of("New Orleans", places, text, effort) for text in (game, storm)] == [["saints"], ["orleans"]]


def test_the_club_that_english_calls_roma_does_not_overrule_the_town_in_other_languages(known, file):
    rows = "Q220,Rome,location,Roma,900\nQ2739,A.S. Roma,organization,,100\nQ495,Turin,location,Torino,500\n"
    known.load(file("rome.csv", "id,name,type,aliases,popularity\n" + rows))
    article = {"text": "Ministeren bor i Torino og arbejder i Roma.", "language": "da"}
    town, club = known.annotate(article, explain=True)["mentions"][-1]["candidates"]
    assert (town["name"], club["name"], club["score"] < 0.2) == ("Rome", "A.S. Roma", True)


@every_effort
def test_doubt_over_a_leading_the_does_not_cost_the_link(known, file, effort):
    known.load(file("paper.csv", "id,name,type\nQ9684,The New York Times,organization\n"))
    record = known.annotate("She wrote about it in an opinion piece for The New York Times.", effort=effort)
    assert [(each["entity"], each["score"] > 0.8) for each in record["mentions"]] == [("Q9684", True)]


@every_effort
@pytest.mark.parametrize(
    ("text", "name", "id"),
    [
        ("Shares of Hasbro (HAS) rose on Monday after the toy maker beat forecasts.", "HAS", "hasbro"),
        ("Shares of Hasbro (NASDAQ:HAS) rose on Monday.", "HAS", "hasbro"),
        ("Hong Kong (AFP) - Shares rose on Monday.", "AFP", None),
        ("ATLANTA (AP) - Shares rose on Monday.", "AP", None),
    ],
)
def test_a_bracket_after_a_name_defines_its_short_form_but_not_in_a_dateline(graph, file, effort, text, name, id):
    entities = "id,name,type\nhasbro,Hasbro,organization\nhk,Hong Kong,location\natlanta,Atlanta,location\n"
    graph.load(file("own.csv", entities))
    assert entities_of(name, graph, text, effort) == [id]


@every_effort
@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("The bill was written by Rep. Ted Lieu last year.", ["Ted Lieu"]),
        ("The round was led by Accel and Index Ventures.", ["Accel", "Index Ventures"]),
        ("Shares of Lumora Health, Inc. rose on Monday.", ["Lumora Health, Inc."]),
        ("The court may overturn Roe v. Wade this year.", ["Roe v. Wade"]),
        ("Shares of Microsoft <MSFT.O> rose on Monday.", ["Microsoft", "MSFT.O"]),
    ],
)
def test_a_name_ends_where_a_reader_ends_it(graph, effort, text, names):
    assert [written for written, _ in mentions(graph, text, effort)] == names


@every_effort
@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Microsoft shares fell 5%.", "Microsoft"),
        ("Disney said that it would cut 7,000 jobs.", "Disney"),
        ("Analysts expect MSFT to beat its forecast.", "MSFT"),
        ("Shares of Ford fell 5% on Monday.", "Ford"),
    ],
)
def test_a_sheet_of_legal_names_with_no_types_links_the_short_ones(graph, file, effort, text, name):
    sheet = "Microsoft Corporation,MSFT\nThe Walt Disney Company,DIS\nFord Motor Company,F\n"
    graph.load(file("portfolio.csv", sheet))
    (entity,) = graph.annotate(text, effort=effort)["entities"]
    assert name in entity["name"] or (name, entity["name"]) == ("MSFT", "Microsoft Corporation")


@with_the_encoder
def test_a_company_may_recall_as_a_person_does(graph, file, effort):
    graph.load(file("watch.csv", "id,name\nford,Ford Motor Company\n"))
    assert entities_of("Ford", graph, "Ford recalled 40,000 pickup trucks on Monday.", effort) == ["ford"]


@with_the_encoder
def test_a_person_is_not_the_company_on_a_watch_list(graph, file, effort):
    graph.load(file("watch.csv", "id,name,type\nford,Ford,organization\ngm,General Motors,organization\n"))
    assert entities_of("Ford", graph, "Kavanaugh denies Ford's allegations.", effort) == [None]


def test_a_ticker_that_is_a_word_is_not_linked_as_that_word(graph, file):
    graph.load(file("portfolio.csv", "Company,Ticker\nAllstate,ALL\nServiceNow,NOW\nAT&T,T\n"))
    assert graph.annotate("All of it is needed now. Now is the time for a T-shirt.")["entities"] == []


def test_a_users_own_linker_has_the_last_word_at_every_effort(known):
    arrays = known.pipeline().linking.fast_linker.to_arrays() | {"text_version": 1}
    arrays["second_leaf"] = np.full_like(arrays["second_leaf"], -1)  # it links nothing
    (known.folder / "models").mkdir()
    np.savez(known.folder / "models" / "linker.npz", **arrays)
    with type(known)(known.folder) as reopened:
        for effort in EFFORTS:
            assert mentions(reopened, "Hillary Clinton spoke on Monday.", effort) == [("Hillary Clinton", None)]
