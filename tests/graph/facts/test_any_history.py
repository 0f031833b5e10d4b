"""Whatever happens to the articles, the entities and the decisions, what follows from them equals a rebuild."""

import random
from collections import Counter
from contextlib import suppress

import pytest

from newsgraph.core.errors import NewsgraphError
from newsgraph.core.records import STATUSES
from newsgraph.graph.cypher.embedded import build
from newsgraph.graph.store.triples import SYMMETRIC

NAMES = ["Acme", "Acme2", "Bolt", "Zinc", "Stranger"]
PAIRS = [("acme", "acme2"), ("bolt", "zinc"), ("acme", "zinc")]


def in_cypher(news):
    rows = news.graph.query("MATCH (a:Entity)-[r]->(b:Entity) RETURN a.id, type(r), b.id, r.origin")
    return sorted(tuple(row.values()) for row in rows)


def happen(news, chance, file):
    graph, (head, tail), undo = news.graph, chance.sample(NAMES, 2), chance.random() < 0.5
    relation, id = chance.choice(["ACQUIRED", "PARTNERS_WITH", "sued"]), f"a{chance.randrange(12)}"

    def say():
        day, amount = chance.choice([None, "2023", "2024-01-01", "2024-01-02"]), chance.choice([None, 1.0, 2.0])
        text = f"{head} did {chance.randrange(2)} to {tail}."
        news.say(text, relation, chance.choice(STATUSES), chance.random(), id=id, on=day, amount=amount)

    def decide():
        for fact in chance.sample(facts := graph.facts(), min(len(facts), 1)):
            graph.decide_edge(fact["head"]["id"], fact["relation"], fact["tail"]["id"], undo)

    claim = f"id,name,same_as\nacme2,Acme2,{'' if undo else 'acme'}\n"
    events = [
        *[say] * 6,
        decide,
        decide,
        graph.undo,
        lambda: graph.merge(*chance.choice(PAIRS), undo=undo),
        lambda: graph.load(file("duplicates.csv", claim)),
        lambda: graph.remove(article=id, undo=undo),
        lambda: graph.remove(entity=head.lower(), undo=undo),
        lambda: chance.random() < 0.3 and graph.purge(**chance.choice([{"article": id}, {"entity": head.lower()}])),
        lambda: graph.remove(origin=chance.choice(["wire", "duplicates.csv", "entities.csv", "review"]), undo=undo),
    ]
    with suppress(NewsgraphError):  # there is nothing to undo, or the like
        chance.choice(events)()


@pytest.mark.parametrize("seed", range(3))
def test_any_history_ends_as_a_rebuild_would(news, file, seed):
    chance = random.Random(seed)
    for step in range(120):
        happen(news, chance, file)
        if step % 10 == 9:
            assert [each for each in news.graph.check(dry_run=True) if each.faults] == []
            assert in_cypher(news) == sorted(news.edges())
            edges = news.graph.store.rows("SELECT head, type, tail FROM relations")
            assert news.graph.stats()["edges"] == len(edges)
            facts = Counter(
                (it["type"], *(sorted if it["type"] in SYMMETRIC else list)([it["head"], it["tail"]])) for it in edges
            )
            assert max(facts.values(), default=1) == 1


def test_cypher_follows_the_edges_of_a_hub_without_a_rebuild(news, file, monkeypatch):
    spokes = range(50)
    news.graph.load(
        file("spokes.csv", "id,name\n" + "".join(f"s{n},Spoke {n}\n" for n in spokes)),
        file(
            "e.csv", "source,type,target\n" + "".join(f"s{n},ADVISES,{it}\n" for n in spokes for it in ("acme", "bolt"))
        ),
        file("more.csv", "source,type,target\nbolt,ADVISES,acme\n"),
    )
    assert len(in_cypher(news)) == 101
    monkeypatch.delattr(build._Draft, "build")
    for step in (
        lambda: news.say("Acme bought Bolt.", id="deal", amount=5.0, currency="EUR"),
        lambda: news.say("Acme joined Cork.", "PARTNERS_WITH"),
        lambda: news.graph.remove(article="deal"),
        lambda: news.graph.remove(article="deal", undo=True),
    ):
        step()
        assert in_cypher(news) == sorted(news.edges())


@pytest.mark.parametrize(
    "fault",
    [
        "DELETE FROM first_reports",
        "UPDATE extracted SET score = 0, stories = 9",
        "DELETE FROM extracted",
        "DELETE FROM edge_decisions",
    ],
)
def test_check_rebuilds_extracted_edges(news, fault):
    news.say("Acme bought Bolt.")
    news.graph.decide_edge("acme", "ACQUIRED", "bolt", True)
    fact = news.fact
    news.graph.store.db.execute(fault)
    assert [each.state for each in news.graph.check() if each.faults] == ["rebuilt"]
    assert news.fact == fact
