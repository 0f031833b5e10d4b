"""Events depend on what the store holds, and neither on how it got there nor on how much."""

import random
from contextlib import suppress
from datetime import date, timedelta

import pytest

import newsgraph
from newsgraph.core.errors import NewsgraphError
from newsgraph.core.records import EVENT_STATUSES
from newsgraph.graph.events.windows import CONTEXT, REACH, parted

NAMES = ["Acme", "Acme2", "Bolt", "Zinc", "Stranger"]
PAIRS = [("acme", "acme2"), ("bolt", "zinc"), ("acme", "zinc")]


def day(number):
    return (date(2024, 1, 1) + timedelta(number)).isoformat()


def drawn(wire, chance, id, types=("acquisition", "partnership", "fine", "guidance", "contract"), names=NAMES, days=60):
    def sentence():
        text = f"{' and '.join(chance.sample(names, chance.choice([1, 2, 2])))} did {chance.randrange(9)}."
        terms = {"amount": chance.choice([None, 1.0, 2.0]), "date": chance.choice([*[None] * 8, "2023", "2024-01"])}
        return wire.sentence(text, chance.choice(types), chance.choice(EVENT_STATUSES), **terms)

    on = day(chance.randrange(days)) if chance.random() < 0.9 else chance.choice([None, "2024"])
    return wire.article(*(sentence() for _ in range(chance.choice([1, 1, 2]))), id=id, on=on)


def happen(wire, chance, file):
    graph, id, undo = wire.graph, f"a{chance.randrange(40)}", chance.random() < 0.5
    origin = chance.choice(["wire", "deals.csv", "duplicates.csv", "extracted"])

    def decide_event():
        for event in chance.sample(ids := graph.store.column("SELECT id FROM events ORDER BY id"), min(len(ids), 1)):
            wire.decide(event, undo)

    def decide_edge():
        for edge in chance.sample(edges := sorted(wire.edges), min(len(edges), 1)):
            graph.decide_edge(*edge, undo)

    head, tail = (name.lower() for name in chance.sample(NAMES, 2))
    happenings = [
        *[lambda: wire.write(drawn(wire, chance, id))] * 14,
        decide_event,
        decide_edge,
        graph.undo,
        lambda: graph.merge(*chance.choice(PAIRS), undo=undo),
        lambda: graph.load(file("duplicates.csv", f"id,name\nzinc,{chance.choice(NAMES)}\n")),
        lambda: graph.load(file("deals.csv", f"source,type,target\n{head},ACQUIRED,{tail}\n")),
        lambda: graph.remove(article=id, undo=undo),
        lambda: graph.remove(entity=head, undo=undo or chance.random() < 0.5),
        lambda: chance.random() < 0.2 and graph.purge(**chance.choice([{"article": id}, {"entity": "zinc"}])),
        lambda: graph.remove(origin=origin),
        *[lambda: graph.remove(origin=origin, undo=True)] * 3,
    ]
    with suppress(NewsgraphError):  # there is nothing to undo, or the like
        chance.choice(happenings)()


@pytest.mark.parametrize("seed", range(2))
def test_any_history_ends_as_a_rebuild_would(wire, file, seed, assert_cypher_is_current):
    chance, seen = random.Random(seed), 0
    for step in range(150):
        happen(wire, chance, file)
        if step % 10 == 9:
            seen += len(wire.events)
        if step % 30 == 29:
            assert_cypher_is_current(wire.graph)
    assert seen > 20


@pytest.mark.parametrize("types", [("guidance",), ("contract",), ("fine", "acquisition")])
def test_the_order_of_storing_plays_no_part(wire, wire_of, types):
    with newsgraph.open("other") as graph:
        other, chance = wire_of(graph), random.Random(0)
        articles = [drawn(wire, chance, f"a{n}", types, ["Acme", "Bolt", "Stranger"], 700) for n in range(400)]
        wire.write(*articles)
        chance.shuffle(articles)
        for at in range(0, len(articles), 2):
            other.write(*articles[at : at + 2])
        assert other.events == wire.events
        assert len(set(wire.each("id"))) == len(wire.events) > 20


def test_a_day_bears_only_on_the_events_near_it():
    chance, window = random.Random(0), 10
    for _ in range(300):
        days = sorted({*chance.sample(range(400), chance.choice([60, 200, 380]))} - {200})
        before, after = ({tuple(part) for part in parted(each, window)} for each in (days, sorted([*days, 200])))
        near = {part for part in after if part[-1] >= 200 - REACH * window and part[0] <= 200 + REACH * window}
        assert after - before <= near
        context = sorted(each for each in [*days, 200] if abs(each - 200) <= CONTEXT * window)
        assert near <= {tuple(part) for part in parted(context, window)}


@pytest.mark.parametrize(("type", "text"), [("acquisition", "Acme bought Bolt"), ("earnings", "Acme earned")])
def test_one_more_report_costs_the_same_however_many_there_are(wire, type, text):
    def steps_after(count):
        sentences = (wire.sentence(f"{text}, {wire.count}.", type, amount=1.0, date="2024") for _ in range(count))
        wire.write(*(wire.article(each, on=day(wire.count % 9)) for each in sentences))
        steps = []
        wire.graph.store.db.set_progress_handler(lambda: steps.append(1), 10)
        wire.say(text, type, on=day(count // 100 + 9))
        wire.graph.store.db.set_progress_handler(None, 0)
        return len(steps)

    few = steps_after(100)
    assert steps_after(2000) < 1.3 * few
