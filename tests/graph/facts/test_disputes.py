"""One story is not enough against a loaded fact, or against one that several stories state."""

import random
from contextlib import suppress

import pytest

from newsgraph.core.errors import NewsgraphError
from newsgraph.graph.facts.contradictions import OWNERSHIP, SINGLE

MORE = "id,name\nbo,Bo\noslo,Oslo\nlund,Lund\nviken,Viken\nnorway,Norway\n"


@pytest.fixture
def load(news, file):
    news.graph.load(file("more.csv", MORE))

    def edges(*lines):
        rows = "".join(",".join([*line.split(), "current"][:4]) + "\n" for line in lines)
        news.graph.load(file("loaded.csv", f"source,type,target,status\n{rows}"))

    return edges


def state(news, line, stories=1, **options):
    head, relation, tail, *status = line.split()
    for _ in range(stories):
        news.say(f"{head.title()} and {tail.title()}, {news.count}.", relation, *status, **options)


def shown(news):
    assert [each for each in news.graph.check(dry_run=True) if each.faults] == []
    return {" ".join(edge[:3]) for edge in news.edges() if edge[3] == "extracted"}


@pytest.mark.parametrize(
    ("loaded", "claim"),
    [
        ("ann BORN_IN oslo", "ann BORN_IN lund"),
        ("acme HEADQUARTERED_IN oslo", "acme HEADQUARTERED_IN lund"),
        ("acme SUBSIDIARY_OF bolt", "acme SUBSIDIARY_OF cork"),
        ("acme SUBSIDIARY_OF bolt", "bolt SUBSIDIARY_OF acme"),
        ("acme SUBSIDIARY_OF bolt", "acme ACQUIRED bolt"),
        ("bolt ACQUIRED acme", "acme ACQUIRED bolt"),
        ("zinc PRODUCT_OF bolt", "zinc PRODUCT_OF cork"),
        ("acme FOUNDED_BY ann", "acme FOUNDED_BY bo"),
        ("ann EDUCATED_AT acme", "ann EDUCATED_AT bolt"),
        ("ann CEO_OF acme", "bo CEO_OF acme"),
        ("zinc SPOUSE_OF bo", "ann SPOUSE_OF bo"),
    ],
)
@pytest.mark.parametrize("loaded_first", [True, False])
def test_against_a_loaded_fact_it_takes_two_stories(news, load, loaded, claim, loaded_first):
    for step in [lambda: load(loaded), lambda: state(news, claim)][:: 1 if loaded_first else -1]:
        step()
    assert shown(news) == set()
    state(news, claim, id="second")
    assert shown(news) == {claim}
    news.graph.remove(article="second")
    assert shown(news) == set()
    news.graph.remove(origin="loaded.csv")
    assert shown(news) == {claim}


@pytest.mark.parametrize(
    ("loaded", "claim"),
    [
        (["ann BORN_IN oslo", "ann BORN_IN lund"], "ann BORN_IN oslo"),
        (["ann BORN_IN oslo", "oslo LOCATED_IN viken", "viken LOCATED_IN norway"], "ann BORN_IN norway"),
        (["ann BORN_IN viken", "oslo LOCATED_IN viken"], "ann BORN_IN oslo"),
        (["ann BORN_IN nowhere"], "ann BORN_IN oslo"),
        (["acme SUBSIDIARY_OF bolt", "bolt SUBSIDIARY_OF cork"], "acme SUBSIDIARY_OF cork"),
        (["acme SUBSIDIARY_OF bolt"], "cork ACQUIRED acme"),
        (["ann CEO_OF acme past"], "bo CEO_OF acme"),
        (["ann CEO_OF acme"], "bo CEO_OF acme announced"),
        (["ann CEO_OF acme"], "bo CEO_OF acme past"),
        (["ann CEO_OF acme"], "ann CEO_OF bolt"),
        (["ann WORKS_FOR acme"], "ann WORKS_FOR bolt"),
    ],
)
def test_what_contradicts_nothing_takes_one(news, load, loaded, claim):
    state(news, claim)
    load(*loaded)
    assert shown(news) == {" ".join(claim.split()[:3])}


def test_a_place_between_them_settles_it_while_it_is_in_the_graph(news, load):
    load("ann BORN_IN oslo", "oslo LOCATED_IN viken", "viken LOCATED_IN lund")
    state(news, "ann BORN_IN norway")
    assert shown(news) == set()
    load("lund LOCATED_IN norway")
    assert shown(news) == {"ann BORN_IN norway"}
    news.graph.remove(entity="viken")
    assert shown(news) == set()


def test_a_successor_needs_no_second_story_if_the_news_has_the_other_as_past(news, load):
    load("ann CEO_OF acme")
    state(news, "bo CEO_OF acme")
    state(news, "ann CEO_OF acme past")
    assert shown(news) == {"bo CEO_OF acme", "ann CEO_OF acme"}


def test_among_stories_the_better_attested_wins_and_equals_both_stand(news, load):
    state(news, "ann BORN_IN oslo")
    state(news, "ann BORN_IN lund")
    assert shown(news) == {"ann BORN_IN oslo", "ann BORN_IN lund"}
    state(news, "ann BORN_IN lund")
    assert shown(news) == {"ann BORN_IN lund"}
    news.graph.decide_edge("ann", "BORN_IN", "lund", False)
    assert shown(news) == {"ann BORN_IN oslo"}


def test_founders_in_the_news_do_not_rule_each_other_out(news, load):
    state(news, "acme FOUNDED_BY ann", 3)
    state(news, "acme FOUNDED_BY bo")
    assert len(shown(news)) == 2


def test_a_repeated_sentence_is_no_second_story(news, load):
    load("ann BORN_IN oslo")
    for id in ("first", "copy"):
        news.say("Ann was born in Lund.", "BORN_IN", id=id)
    assert shown(news) == set()


def test_a_person_is_asked_and_may_accept_it(news, load):
    load("ann BORN_IN oslo")
    state(news, "ann BORN_IN lund")
    assert [fact["tail"]["id"] for fact in news.graph.doubtful_edges()] == ["lund"]
    news.graph.decide_edge("ann", "BORN_IN", "lund", True)
    assert shown(news) == {"ann BORN_IN lund"}


def test_an_edge_of_format_1_stays_until_its_article_is_read_again(news, load):
    article = news.read("Ann was born in Lund.", "BORN_IN")
    news.writer().write([article], "wire")
    news.graph.store.db.execute("UPDATE articles SET effort = NULL")
    load("ann BORN_IN oslo")
    assert shown(news) == {"ann BORN_IN lund"}
    news.writer().rewrite([article])
    assert shown(news) == set()


@pytest.mark.parametrize("seed", range(2))
def test_any_history_ends_as_a_rebuild_would(news, load, seed):
    chance, graph, disputed = random.Random(seed), news.graph, 0
    relations = [*chance.sample(sorted(SINGLE), 2), *OWNERSHIP]

    def line(*others):
        head, tail = chance.sample(["acme", "acme2", "bolt", "cork", "zinc"], 2)
        return f"{head} {chance.choice([*relations, *others])} {tail} {chance.choice(['current'] * 3 + ['past'])}"

    for step in range(200):
        id, undo = f"a{chance.randrange(60)}", chance.random() < 0.6
        happenings = [
            *[lambda id=id: state(news, line(), id=id)] * 10,
            lambda: load(line("LOCATED_IN")),
            lambda undo=undo: graph.decide_edge(*line().split()[:3], undo),
            lambda undo=undo: graph.merge("acme", "acme2", undo=undo),
            lambda undo=undo: graph.remove(entity="cork", undo=undo),
            lambda id=id, undo=undo: graph.remove(article=id, undo=undo),
            lambda undo=undo: graph.remove(origin=chance.choice(["loaded.csv", "review"]), undo=undo),
        ]
        with suppress(NewsgraphError):  # there is nothing to undo, or the like
            chance.choice(happenings)()
        if step % 10 == 9:
            shown(news)
            disputed += graph.store.value("SELECT count(withheld) FROM extracted")
    assert disputed > 10
