import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from newsgraph.core.errors import NewsgraphError, NotFound
from newsgraph.graph.maintenance import purge
from newsgraph.graph.store.database import STORE_FILE

WIRE = (
    "The deal is the largest that the social network has made in its short life. "
    "Analysts called the price high for a firm that has no revenue at all. "
    "Regulators in several countries are expected to look at the purchase closely."
)
SECRET = {
    "id": "s",
    "title": "Xqtitle is named",
    "text": f"Facebook has bought Microsoft, said Harriet Xqname of the xqword scandal. {WIRE}",
    "url": "https://example.org/xqslug",
    "author": "Ann Xqauthor",
    "desk": "xqdesk",
}
WORDS = [b"xqtitle", b"xqname", b"xqword", b"xqslug", b"xqauthor", b"xqdesk", b"xqdraft", b"xqalias", b"xqabout"]


def traces(graph):
    files = [file for file in graph.folder.rglob("*") if file.is_file() and not file.name.endswith("-shm")]
    return {(file.name, word) for file in files for word in WORDS if word in file.read_bytes().lower()}


@pytest.fixture
def leaked(sample):
    """The article has an earlier version and a copy."""
    sample.link([SECRET | {"text": f"Google met Bob Xqdraft. {WIRE}"}], origin="leak")
    sample.link([SECRET], origin="leak")
    sample.link([{"id": "copy", "text": WIRE}])
    assert "xqword" in sample.fact("Q355", "ACQUIRED", "Q2283")["evidence"][0]["sentence"]
    return sample


@pytest.mark.parametrize("before", [None, {"article": "s"}, {"origin": "leak"}])
@pytest.mark.parametrize("purged", [{"article": "s"}, {"origin": "leak"}])
def test_no_word_stays_in_any_file_and_the_copies_are_listed(leaked, before, purged):
    if before:
        leaked.remove(**before)
    assert [copy["id"] for copy in leaked.purge(**purged).copies] == ["copy"]
    assert not traces(leaked)
    for removed in filter(None, [before, purged] if before != purged else [purged]):
        assert leaked.remove(**removed, undo=True) == {}
    assert {finding.state for finding in leaked.check(dry_run=True)} == {"sound"}
    assert leaked.stats()["articles"] == 21


def test_no_word_stays_in_the_embedded_database_or_in_a_dry_run_that_was_killed(leaked):
    titles = "MATCH (a:Article) WHERE a.id = 's' RETURN a.title"
    assert leaked.query(titles)
    leaked.backup("copy")
    Path("copy").rename(leaked.folder / ".rehearsal")
    (compressed,) = leaked.folder.rglob("graph.kgl")
    leaked.purge(article="s")
    assert not compressed.exists()
    assert not leaked.query(titles) and not traces(leaked)


def test_a_purged_article_stays_out_even_as_a_correction(sample, run):
    article = {"url": SECRET["url"], "text": SECRET["text"]}
    sample.link([article])
    shown = run("remove", "--article", sample.annotate(article)["id"], "--purge", "--format", "json")
    assert (json.loads(shown.stdout), shown.stderr) == ([], "Purged 1 article.\n")
    assert sample.link([article, article | {"text": "Corrected."}]).removed == 2
    assert not traces(sample)


@pytest.mark.parametrize("purged", [{"entity": "z"}, {"origin": "mine.csv"}])
def test_an_entity_is_purged_from_the_index_too(sample, file, purged):
    sample.load(file("mine.csv", "id,name,aliases,description\nz,Xqname,Xqalias,xqabout\n"))
    sample.annotate("Anything.")
    assert any(name.endswith(".npy") for name, _ in traces(sample))
    assert sample.purge(**purged).removed == {"entities": 1}
    assert not traces(sample)


def test_earlier_versions_of_an_entity_and_its_edges_are_purged_with_it(sample, file):
    for note in ("xqdraft", "xqabout"):
        edges = file("edges.csv", f"source,type,target,note\nQ355,ACQUIRED,z,{note}\n")
        sample.load(file("mine.csv", f"id,name,note\nz,Xqname,{note}\n"), edges)
    assert [each["kind"] for each in sample.versions(entity="z")] == ["edge", "entity"]
    sample.purge(entity="z")
    assert not traces(sample)


def test_a_dismissed_name_goes_with_its_last_article(leaked):
    leaked.link([{"id": "t", "text": "Regulators have questioned Harriet Xqname, a spokesman said."}])
    leaked.dismiss("Harriet Xqname")
    leaked.purge(article="t")
    assert len(leaked.decisions()) == 1
    leaked.purge(article="s")
    assert not traces(leaked)


def test_accounts_are_removed_restored_and_purged_with_their_origin(sample, file):
    sample.load(file("accounts.csv", "network,handle,name,bio\ntwitter,xqalias,Ann Xqname,xqabout\n"))
    assert sample.remove(origin="accounts.csv") == {"accounts": 1}
    assert not sample.store.value("SELECT 1 FROM authors WHERE name = 'Ann Xqname'")
    sample.remove(origin="accounts.csv", undo=True)
    assert sample.store.value("SELECT 1 FROM authors WHERE name = 'Ann Xqname'")
    sample.purge(origin="accounts.csv")
    assert not traces(sample)


def test_a_reader_that_keeps_the_text_on_disk_is_named_and_the_next_purge_finishes(leaked, monkeypatch):
    monkeypatch.setattr(purge, "PATIENCE", 0)
    with closing(sqlite3.connect(leaked.folder / STORE_FILE)) as reader:
        reader.executescript("BEGIN; SELECT count(*) FROM texts")
        with pytest.raises(NewsgraphError, match="still reads an earlier revision"):
            leaked.purge(article="s")
    leaked.purge(article="s")
    assert not traces(leaked)


def test_what_was_never_there_cannot_be_purged(sample):
    with pytest.raises(NotFound):
        sample.purge(article="typo")
    assert sample.stats()["removed"] == 0
