"""What a load does differently in a large store, tried on a small one."""

import threading
import time

import pytest

from newsgraph.core.records import Edge, Entity
from newsgraph.graph.entities.wikidata_classes import settle_types
from newsgraph.graph.entities.writer import EntityWriter
from newsgraph.graph.store import bulk


@pytest.fixture
def large(sample, monkeypatch):
    monkeypatch.setattr(bulk, "_KEYS_A_BATCH", 1)
    return sample.store


def has(store, id):
    return bool(store.value("SELECT 1 FROM entities WHERE id = ?", id))


def test_batches_share_a_transaction_and_outlive_a_stop_between_them(large):
    with pytest.raises(KeyboardInterrupt), bulk.in_bulk(large) as store:
        EntityWriter(store).write([Entity("a", "Arden")], "own")
        assert not has(large, "a")
        raise KeyboardInterrupt
    assert has(large, "a")


def test_half_a_batch_is_never_kept(large):
    with pytest.raises(ZeroDivisionError), bulk.in_bulk(large) as store:
        EntityWriter(store).write([Entity("a", "Arden")], "own", lambda _: 1 / 0)
    assert not has(large, "a")


def test_a_writer_that_waits_goes_after_the_next_batch(large):
    other = threading.Thread(target=lambda: EntityWriter(large).write([Entity("b", "Bexley")], "other"))
    with bulk.in_bulk(large) as store:
        writer = EntityWriter(store)
        writer.write([Entity("a", "Arden")], "own")
        other.start()
        while not store._is_awaited():
            time.sleep(0.01)
        writer.write([Entity("c", "Corvin")], "own")
        other.join(30)
        assert has(large, "b")


def test_a_restated_record_keeps_the_edges_that_it_still_states(graph):
    kept = [Edge("Q1", "ADVISES", "Q2"), Edge("Q3", "CEO_OF", "Q1", properties={"start": "2020"})]
    EntityWriter(graph.store).write([Entity("Q1", "Arden", edges=[*kept, Edge("Q1", "ADVISES", "Q4")])], "wikidata")
    revision = graph.store.revision
    EntityWriter(graph.store).write([Entity("Q1", "Arden", edges=[*kept, Edge("Q1", "ADVISES", "Q5")])], "wikidata")
    assert [key for (key,) in graph.store.db.execute("SELECT key FROM edges ORDER BY key")] == [1, 2, 4]
    changed = graph.store.changes_since(revision).entities
    assert {graph.store.value("SELECT id FROM ids WHERE key = ?", key) for key in changed} == {"Q1", "Q4", "Q5"}


def test_an_unchanged_item_follows_its_class_when_that_moves(graph):
    def state(id, type, tail):
        EntityWriter(graph.store).write([Entity(id, "Arden", edges=[Edge(id, type, tail)])], "wikidata")
        settle_types(graph.store)
        return graph.store.value("SELECT type FROM entities WHERE id = 'Q901'")

    assert state("Q901", "INSTANCE_OF", "Q902") is None
    assert state("Q902", "SUBCLASS_OF", "Q903") is None
    assert state("Q903", "SUBCLASS_OF", "Q43229") == "organization"
    assert state("Q903", "SUBCLASS_OF", "Q515") == "location"
