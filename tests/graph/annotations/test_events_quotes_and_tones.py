"""What the stages find is read back as it was written, whatever happens to the article or its entities."""

import pytest

from newsgraph.core.findings import Event, Party, Quote, SentimentResult, Tones
from newsgraph.core.records import Article
from newsgraph.graph.annotations.reader import read_annotated
from newsgraph.graph.annotations.writer import AnnotatedArticle
from newsgraph.graph.articles.writer import ArticleWriter, RunStamp
from newsgraph.graph.search.fulltext import Tag
from newsgraph.graph.store.ids import key_of

TEXT = 'Acme backs Lumora Labs. Lumora raised $42 million, led by Acme. "It is a \0 start," Ann said.'
ARTICLE = Article(TEXT, "a", "Lumora is funded", published="2024-03-05")
NAMES = [(0, 0, 6, None), (1, 0, 4, "acme"), (1, 11, 22, None), (1, 24, 30, None), (1, 58, 62, "acme")]
NAMES += [(1, 83, 86, "ann")]
LEAD = Party("lead_investor", 4)
FINDINGS = {
    "events": [
        Event("funding", "current", 3, (LEAD,), 0.96, 1, 24, 63, 42e6, "USD", "2024-03", {"series": "B"}),
        Event("funding", "rumoured", 0, (), 0.5, 0, 0, 16, None, None, None, {}),
    ],
    "quotes": [Quote(1, 64, 82, 5, 0.9)],
    "sentiment": SentimentResult(
        1, [1, 0, 1, 1, 0, 0], [1, 0, 1, 1, 0, 0], [], Tones(0.41, [0.7, 0.1, 0.6, 0.8, -0.2, 0.0], [0.7, -0.05] * 3)
    ),
}


@pytest.fixture
def write(graph, file):
    graph.load(file("a.csv", "id,name\nacme,Acme\nann,Ann\n"), file("b.csv", "id,name\na,Ann Lee\n"))

    def article(findings=FINDINGS, article=ARTICLE):
        mentions = [(*span, 1, key_of(graph.store, id), 0.9, 0, 1.0) for *span, id in NAMES]
        writer = ArticleWriter(graph.store, RunStamp(str(findings), 0, ("links", *findings)))
        writer.write([AnnotatedArticle(article, mentions, findings, "en", 0)], "wire")

    return article


def read(graph):
    assert [each for each in graph.check(dry_run=True) if each.faults] == []
    return read_annotated(graph.store, 1, ARTICLE).findings


def tagged(graph, tag):
    return graph.store.value("SELECT count(*) FROM search WHERE search MATCH ?", f"tags: {tag}")


def test_they_are_read_back_after_a_removal_and_its_undoing(graph, write):
    write()
    assert read(graph) == FINDINGS
    graph.remove(article="a")
    assert graph.store.column("SELECT article FROM quotes UNION SELECT article FROM reports") == []
    graph.remove(article="a", undo=True)
    assert read(graph) == FINDINGS


@pytest.mark.parametrize("found", [[], None])
def test_a_later_reading_replaces_them(graph, write, found):
    write()
    write(later := {"events": found, "quotes": found, "sentiment": FINDINGS["sentiment"]._replace(tones=None)})
    assert read(graph) == later
    assert graph.store.value("SELECT max(toned) FROM rollups") == 0


def test_a_purge_leaves_no_word_of_them(graph, write):
    write()
    graph.purge(article="a")
    held = (graph.folder / "store.sqlite").read_bytes()
    assert b"Lumora" not in held and b"It is a " not in held


@pytest.mark.parametrize("removed", [False, True])
def test_a_quote_follows_its_speaker_through_a_merge(graph, write, removed):
    write()
    for undo, speaker in [(False, "a"), (True, "ann")]:
        if removed:
            graph.remove(article="a")
        graph.merge("ann", "a", undo=undo)
        if removed:
            graph.remove(article="a", undo=True)
        assert graph.store.column("SELECT id FROM quotes JOIN ids ON key = entity") == [speaker]
        assert read(graph) == FINDINGS


def test_a_party_without_an_entity_has_its_fullest_name(graph, write):
    write()
    assert graph.store.column("SELECT name FROM report_parties WHERE number = 0") == ["Lumora Labs", "Acme"]


def test_the_search_index_knows_events_and_speakers(graph, write):
    write()
    acme, ann = key_of(graph.store, "acme"), key_of(graph.store, "ann")
    held = [f"{Tag.event}funding", f"{Tag.event}funding{acme}", f"{Tag.quoted}{ann}"]
    absent = [f"{Tag.event}ipo", f"{Tag.event}funding{ann}", f"{Tag.quoted}{acme}"]
    assert [tagged(graph, tag) for tag in held + absent] == [1, 1, 1, 0, 0, 0]


def test_the_rollups_add_up_tones(graph, write):
    write()
    write(article=Article(TEXT, "b", ARTICLE.title, published="2024-03-05"))
    query = "SELECT toned, tone_sum FROM rollups WHERE entity = ?"
    assert graph.store.db.execute(query, [0]).fetchall() == [(2, 820)]
    assert graph.store.db.execute(query, [key_of(graph.store, "ann")]).fetchall() == [(2, -100)]
