import shutil

import pytest

from newsgraph.models import SHIPPED


@pytest.mark.parametrize(
    ("entity", "read"),
    [
        ("Zyntrel,organization", 3),
        ("Zyntrel Holdings Ltd,organization", 3),
        ("Zyntrel Labs,organization", 3),
        ("Zyntrell,organization", 2),
        ("Harriet Maria Voss,person", 2),
        ("Royal Bank of Zyntrel,organization", 2),
        ("Nobody Knows,person", 0),
    ],
)
def test_only_articles_that_can_change_are_read_and_none_is_missed(newcomer, file, entity, read):
    newcomer.load(file("more.csv", f"id,name,type\nz,{entity}\n"))
    assert read <= newcomer.relink().read <= (read and 3)
    assert newcomer.relink().read == 0
    everything = newcomer.relink(all=True)
    assert (everything.read, everything.changed) == (23, 0)


def test_a_new_entity_gets_its_earlier_mentions_and_a_removed_one_gives_them_up(newcomer, file, stored):
    before = stored(newcomer)
    assert newcomer.load(file("more.csv", "id,name,type\nv,Harriet Voss,person\n")).behind
    assert newcomer.relink().changed == 2
    assert ("Harriet Voss", "v") in stored(newcomer, "z0")
    newcomer.remove(entity="v")
    assert newcomer.relink().read == 2
    assert stored(newcomer) == before


@pytest.mark.parametrize(
    ("entity", "text"),
    [
        ("Q159433,Minnesota Mining,", "Shares of 3M fell on Monday, a spokesman for 3M Co said."),
        ("z,Quorvane Labs,$ZYNT", "A spokesman for ZYNT said on Monday that ZYNT would hire."),
    ],
)
def test_a_usual_name_or_a_bare_ticker_leads_to_a_new_entity(graph, file, entity, text):
    graph.link([{"text": text}, {"text": "Harriet Voss spoke on Monday."}], effort="fast")
    graph.load(file("more.csv", f"id,name,aliases\n{entity}\n"))
    assert graph.relink().read == 1


def test_an_entity_that_waiting_edges_lead_to_changes_its_neighbours(sample, file):
    sample.load(file("edges.csv", "source,type,target\nQ355,ACQUIRED,late\n"))
    sample.relink()
    sample.load(file("late.csv", "id,name\nlate,Quorvane\n"))
    assert sample.relink().read == sample.entity("Q355")["article_count"]


def test_accepting_a_name_leaves_other_changes_for_relink(newcomer, file, stored):
    newcomer.link([{"id": "q", "text": "Regulators have fined Oliver Quorvane, the banker said."}])
    newcomer.load(file("more.csv", "id,name,type\nq,Oliver Quorvane,person\n"))
    newcomer.accept("Zyntrel")
    assert newcomer.relink().read == 1
    assert stored(newcomer, "q") == [("Oliver Quorvane", "q")]


def test_a_new_model_or_a_missing_stage_needs_a_new_reading(sample):
    sample.link([{"text": "Facebook bought Instagram."}], only=["links"])
    assert sample.relink().read == 1
    (sample.folder / "models").mkdir()
    shutil.copy(SHIPPED / "names-xx.npz", sample.folder / "models" / "names-en.npz")
    assert sample.relink().read == 21


def test_a_load_too_large_to_log_reads_everything(sample):
    with sample.store.write() as transaction:
        transaction.changes.rebuild = True
    assert (sample.relink().read, sample.relink().read) == (20, 0)
