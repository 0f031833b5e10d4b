"""An index that followed changes holds what a new one would."""

from contextlib import closing
from random import Random

import numpy as np
import pytest

from newsgraph.core.arrays import numbers_of
from newsgraph.core.records import Alias, Edge, Entity
from newsgraph.graph.entities.writer import EntityWriter
from newsgraph.graph.index import adjacency, files, name_filter, popularity, update
from newsgraph.graph.index.build import build_index
from newsgraph.graph.index.current import current_index
from newsgraph.graph.index.layout import Index, mapped
from newsgraph.graph.index.source import read_graph_arrays
from newsgraph.graph.index.typos import halves_of

WORDS = ["Arden", "Bexley", "Corvin", "Dalmore", "Elsing", "Fenwick", "Garrow", "Halden", "Inc", "Capital", "of"]


@pytest.fixture(autouse=True)
def updating(monkeypatch):
    """As a large graph does."""
    monkeypatch.setattr(update, "SMALL_GRAPH", 0)
    monkeypatch.setattr(update, "_MAX_CHANGED", 1000)


def present(graph):
    with closing(current_index(graph.store)) as generation:
        return mapped(Index, generation.path)


def contents(index):
    """All that linking can see, without the numbers of rows."""
    entities, names, typos = index.entities, index.names, index.typos
    keys = np.flatnonzero(entities.id.sizes(slice(None)))
    found = {"size": index.size.tolist(), "keys": keys.tolist()}
    for name, column in entities._asdict().items():
        lists = isinstance(column, tuple)
        found[name] = [column.take(key[None]).items.tolist() for key in keys] if lists else column[keys].tolist()
    found["neighbours"] = list(map(set, found["neighbours"]))
    live = names.lookup.numbers >= 0
    key_of = dict(zip(names.lookup.numbers[live].tolist(), names.lookup.table[live].tolist(), strict=True))
    for name, key in key_of.items():
        start, end = names.bounds[name : name + 2]
        postings = [column[start:end].tolist() for column in index.postings._replace(spellings=index.postings.flags)]
        found[key] = postings, names.weight[name], names.uses[name], max(names.whole[name] - start, -1)
    halves = numbers_of(typos.lookup, halves_of(typos.letters)[0])
    for row in np.flatnonzero(typos.name >= 0):
        assert all(row in typos.spellings.take(half[None]).items for half in halves[2 * row : 2 * row + 2])
        found["typo", key_of[typos.name[row]]] = typos.letters.take(row[None]).items.tolist()
    return found


def random_entity(random, id, ids):
    def name():
        return random.choice([str, str, str.lower])(" ".join(random.sample(WORDS, random.randint(1, 3))))

    return Entity(
        id,
        name(),
        type=random.choice(["person", "organization", "organization", "location", None]),
        description=random.choice([None, name()]),
        popularity=random.choice([None, random.randrange(9)]),
        aliases=[name() for _ in range(random.randrange(3))],
        edges=[Edge(random.choice(ids), "CEO_OF", id)]
        + [Edge(id, "ADVISES", other) for other in random.sample(ids, random.randrange(3))],
    )


def change(graph, random, ids):
    known = [id for (id,) in graph.store.db.execute("SELECT id FROM entities ORDER BY id")]
    removed = [id for (id,) in graph.store.db.execute("SELECT id FROM tombstones WHERE kind = 'entity'")]
    match random.randrange(8):
        case 0:
            graph.remove(entity=random.choice(known))
        case 1 if removed:
            graph.remove(entity=random.choice(removed), undo=True)
        case 2:
            EntityWriter(graph.store).write([Edge(random.choice(ids), "MEMBER_OF", random.choice(ids))], "edges")
        case 3:
            writer = EntityWriter(graph.store)
            writer.write([Alias(random.choice(ids), random.choice(WORDS), random.randrange(9))], "wikipedia")
            writer.finish()
        case 4:
            EntityWriter(graph.store).write([Entity(own := f"own-{random.random()}", random.choice(WORDS))], own)
            graph.merge(own, random.choice(known))
        case _:
            entities = [random_entity(random, id, ids) for id in random.sample(ids, random.randint(1, 4))]
            EntityWriter(graph.store).write(entities, random.choice(["wikidata", "other"]))


def started(graph, random):
    ids = [f"Q{number}" for number in range(1, 61)]
    EntityWriter(graph.store).write([random_entity(random, id, ids) for id in ids[:30]], "wikidata")
    present(graph)
    return ids


@pytest.mark.parametrize("seed", range(3))
def test_any_changes_end_as_a_new_index(graph, monkeypatch, seed):
    monkeypatch.setattr(update, "MAX_DRIFT", -1)
    monkeypatch.setattr(popularity, "_SMALL_ORIGIN", 20 * seed)
    monkeypatch.setattr(files, "_DELTA_PAGES", seed)
    ids = started(graph, random := Random(seed))
    for _ in range(25):
        change(graph, random, ids)
        assert contents(present(graph)) == contents(build_index(read_graph_arrays(graph.store)))


def test_between_rankings_only_the_percentiles_of_others_lag(graph, monkeypatch):
    monkeypatch.setattr(update, "MAX_DRIFT", 1000)
    monkeypatch.setattr(update, "_MAX_POSTINGS_GROWTH", 1000)
    ids = started(graph, random := Random(3))
    for _ in range(25):
        change(graph, random, ids)
        index, arrays = present(graph), read_graph_arrays(graph.store)
        with monkeypatch.context() as patch:
            patch.setattr(popularity, "degree_pct_of", lambda _, held=index.entities.degree_pct: held)
            assert contents(index) == contents(build_index(arrays))


def test_a_hub_that_loses_a_neighbour_takes_the_next_best(graph, monkeypatch):
    monkeypatch.setattr(adjacency, "MAX_NEIGHBOURS", 3)
    spokes = [Entity(f"Q{number}", "Spoke", edges=[Edge(f"Q{number}", "ADVISES", "Q1")]) for number in range(2, 9)]
    EntityWriter(graph.store).write([Entity("Q1", "Hub"), *spokes], "wikidata")
    entities = present(graph).entities
    graph.remove(entity=entities.id.texts(entities.neighbours.take(np.array([1])).items)[0])
    assert contents(present(graph))["neighbours"] == contents(build_index(read_graph_arrays(graph.store)))["neighbours"]
    assert present(graph).entities.neighbours.sizes(np.array([1])) == 3


def test_an_addition_shares_the_base_and_leaves_its_readers_alone(sample, file):
    text = "Shares in Zyntrel Systems rose, and then Zyntrel Sistems bought Instagram."
    with closing(current_index(sample.store)) as before:
        held = contents(mapped(Index, before.path))
        sample.load(file("more.csv", "id,name,type\nz,Zyntrel Systems,organization\n"))
        assert [mention["entity"] for mention in sample.annotate(text)["mentions"]][:2] == ["z", "z"]
        with closing(current_index(sample.store)) as after:
            assert (after.path / "names.lookup.table.npy").samefile(before.path / "names.lookup.table.npy")
        assert contents(mapped(Index, before.path)) == held


def test_twins_are_proposed_through_the_index_whichever_came_first(graph, file, monkeypatch):
    monkeypatch.setattr(name_filter, "SMALL_GRAPH", 0)
    graph.load(file("public.csv", "id,name\nQ1,The Arden Company\nQ2,Bexley\nQ4,Corvin\n"))
    graph.load(file("own.csv", 'id,name\na,"Arden, Inc."\nd,Dalmore Ltd\n'))
    graph.load(file("more.csv", "id,name\nQ3,DALMORE\n"))
    graph.load(file("many.csv", "id,name\nQ5,Arden\nQ6,Elsing\nQ7,Fenwick\n"))
    pairs = {(pair["id"], pair["twin"]) for pair in graph.proposed_merges()}
    assert pairs == {("a", "Q1"), ("d", "Q3"), ("a", "Q5")}
    assert len(name_filter.possible_entities(graph.store, ["bexley plc"])) == 1
