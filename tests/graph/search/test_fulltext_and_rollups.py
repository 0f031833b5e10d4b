"""The search index and the rollups follow every change to the articles."""

import pytest

from newsgraph.graph.search import fulltext, rollups

HIRES = "Zyntrel said on Monday that it had hired Quorvane Labs to build a {}. Zyntrel has long admired Quorvane Labs."


def faults(graph):
    with graph.store.write() as transaction:
        return fulltext.verify(transaction) + rollups.verify(transaction)


def found(graph, words):
    query = "SELECT id FROM search JOIN articles ON key = search.rowid & 0xffffffff WHERE search MATCH ? ORDER BY id"
    return [id for (id,) in graph.store.db.execute(query, [words])]


def counted(graph, id):
    query = "SELECT sum(articles), sum(mentions) FROM rollups JOIN ids ON key = entity WHERE id = ?"
    return graph.store.db.execute(query, [id]).fetchone()


@pytest.fixture
def news(graph, file):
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


def test_a_correction_replaces_words_and_moves_the_counts(news):
    news.link([{"id": "a", "text": HIRES.format("funicular"), "published": "2021-01-01"}])
    assert (found(news, "gondola"), found(news, "funicular"), counted(news, "z")) == ([], ["a"], (2, 3))
    assert faults(news) == []


def test_an_article_corrected_within_its_batch_is_indexed_once(news):
    news.link([{"id": "d", "text": HIRES.format(thing)} for thing in ("kayak", "canoe")])
    assert (found(news, "kayak"), found(news, "canoe"), faults(news)) == ([], ["d"], [])


@pytest.mark.parametrize("what", [{"article": "a"}, {"origin": "direct"}])
def test_a_removal_and_its_undoing(news, what):
    news.remove(**what)
    assert (found(news, "gondola"), faults(news)) == ([], [])
    news.remove(**what, undo=True)
    assert (found(news, "gondola"), counted(news, "q"), faults(news)) == (["a"], (2, 3), [])


def test_a_merge_counts_an_article_that_names_both_once(news):
    canonical = news.merge("z", "q")
    assert (counted(news, canonical), faults(news)) == ((3, 6), [])
    news.merge("z", "q", undo=True)
    assert (counted(news, "z"), counted(news, "q"), faults(news)) == ((2, 3), (2, 3), [])


@pytest.mark.parametrize("origin", ["one", "two"])
def test_links_pass_to_the_rest_of_a_merge_when_a_source_goes(news, origin):
    news.merge("z", "q")
    news.relink(all=True)
    news.remove(origin=next(name for name in news.stats()["origins"] if name.startswith(origin)))
    assert faults(news) == []


def test_faults_are_found_and_mended(news):
    with news.store.write() as transaction:
        transaction.db.execute("UPDATE rollups SET articles = 7 WHERE day = 0")
        transaction.db.execute("UPDATE search_docs SET entity_tags = '' WHERE article = 1")
    assert len(faults(news)) == 3
    with news.store.write() as transaction:
        fulltext.rebuild(transaction)
        rollups.rebuild(transaction)
    assert (found(news, "gondola"), faults(news)) == (["a"], [])


def test_erasing_leaves_no_word_in_the_index(news):
    def holds(word):
        return any(word in block for (block,) in news.store.db.execute("SELECT block FROM search_data"))

    news.remove(article="b")
    assert holds(b"malade")
    with news.store.write() as transaction:
        fulltext.erase(transaction)
    assert not holds(b"malade")
    assert (found(news, "gondola"), faults(news)) == (["a"], [])
