"""The search index and the rollups follow every change to the articles."""

import pytest

from newsgraph.graph.search import hooks as newsdesk

HIRES = "Zyntrel said on Monday that it had hired Quorvane Labs to build a {}. Zyntrel has long admired Quorvane Labs."


def faults(graph):
    with graph.store.write() as transaction:
        return newsdesk.verify(transaction)


def found(graph, words):
    query = "SELECT id FROM search JOIN articles ON key = search.rowid & 0xffffffff WHERE search MATCH ? ORDER BY id"
    return [id for (id,) in graph.store.db.execute(query, [words])]


def counted(graph, id):
    query = "SELECT sum(articles), sum(mentions) FROM tallies JOIN ids ON key = entity WHERE id = ?"
    return graph.store.db.execute(query, [id]).fetchone()


@pytest.fixture
def desk(graph, file):
    graph.load(file("one.csv", "id,name,type\nz,Zyntrel,organization\n"))
    graph.load(file("two.csv", "id,name,type\nq,Quorvane Labs,organization\n"))
    graph.link(
        [
            {"id": "a", "text": HIRES.format("gondola"), "published": "2020-03-01T10:30:00Z"},
            {"id": "b", "text": "Quorvane Labs makes marmalade.", "published": "2019"},
            {"id": "c", "text": "Nobody knows when Zyntrel began."},
        ]
    )
    return graph


def test_a_correction_replaces_words_and_moves_the_counts(desk):
    desk.link([{"id": "a", "text": HIRES.format("funicular"), "published": "2021-01-01"}])
    assert (found(desk, "gondola"), found(desk, "funicular"), counted(desk, "z")) == ([], ["a"], (2, 3))
    assert faults(desk) == []


def test_an_article_corrected_within_its_batch_is_entered_once(desk):
    desk.link([{"id": "d", "text": HIRES.format(thing)} for thing in ("kayak", "canoe")])
    assert (found(desk, "kayak"), found(desk, "canoe"), faults(desk)) == ([], ["d"], [])


@pytest.mark.parametrize("what", [{"article": "a"}, {"origin": "direct"}])
def test_a_removal_and_its_undoing(desk, what):
    desk.remove(**what)
    assert (found(desk, "gondola"), faults(desk)) == ([], [])
    desk.remove(**what, undo=True)
    assert (found(desk, "gondola"), counted(desk, "q"), faults(desk)) == (["a"], (2, 3), [])


def test_a_merge_counts_an_article_that_names_both_once(desk):
    lead = desk.merge("z", "q")
    assert (counted(desk, lead), faults(desk)) == ((3, 6), [])
    desk.merge("z", "q", undo=True)
    assert (counted(desk, "z"), counted(desk, "q"), faults(desk)) == ((2, 3), (2, 3), [])


@pytest.mark.parametrize("origin", ["one", "two"])
def test_links_pass_to_the_rest_of_a_merge_when_a_source_goes(desk, origin):
    desk.merge("z", "q")
    desk.relink(all=True)
    desk.remove(origin=next(name for name in desk.stats()["origins"] if name.startswith(origin)))
    assert faults(desk) == []


def test_faults_are_found_and_mended(desk):
    with desk.store.write() as transaction:
        transaction.db.execute("UPDATE tallies SET articles = 7 WHERE day = 0")
        transaction.db.execute("UPDATE cards SET members = '' WHERE article = 1")
    assert len(faults(desk)) == 3
    with desk.store.write() as transaction:
        newsdesk.rebuild(transaction)
    assert (found(desk, "gondola"), faults(desk)) == (["a"], [])


def test_erasing_leaves_no_word_in_the_index(desk):
    def holds(word):
        return any(word in block for (block,) in desk.store.db.execute("SELECT block FROM search_data"))

    desk.remove(article="b")
    assert holds(b"malade")
    with desk.store.write() as transaction:
        newsdesk.erase(transaction)
    assert not holds(b"malade")
    assert (found(desk, "gondola"), faults(desk)) == (["a"], [])
