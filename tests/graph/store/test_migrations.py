import gzip
import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import newsgraph
from dev.formats import FIXTURES, contents, write_fixture
from newsgraph.core.errors import NewsgraphError
from newsgraph.graph.store import migrations
from newsgraph.graph.store.database import FORMAT, STORE_FILE
from newsgraph.graph.store.schema import blank_store

ADDED = [  # what format 1 lacks
    *["stage_results", "maybes", "quotes", "reports", "report_parties", "article_topics.rank", "articles.effort"],
    *["article_analysis.tone", "mentions.tone", "mentions.entity_tone", "rollups.toned", "rollups.tone_sum"],
    *["events", "event_parties", "event_evidence", "event_decisions", "party_counts", "report_days"],
    *["consulted", "extracted.withheld", "versions", "fingerprints", "loaded_files", "purged_hashes"],
    *["digest_starts", "digest_items", "property_names", "profiles.exported", "lookups"],
    *["article_names", "unknown_names", "name_forms", "name_links", "reads", "picture_tags"],
]
RELEASED = range(1, FORMAT + ("dev" not in newsgraph.__version__ or (FIXTURES / f"{FORMAT}.json").exists()))


def format_in(folder):
    with closing(sqlite3.connect(folder / STORE_FILE)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0], len(db.execute("SELECT * FROM origins").fetchone())


def unpacked(format, home=FIXTURES):
    Path("old").mkdir()
    Path("old", STORE_FILE).write_bytes(gzip.decompress((home / f"{format}.sqlite.gz").read_bytes()))
    return Path("old")


def definitions(db):
    """The SQL of each table, index, view and trigger, without its comments, quotes and spacing."""
    rows = db.execute("SELECT name, coalesce(sql, '') FROM main.sqlite_schema")
    return {name: re.findall(r"\w+|[^\w\s\"]", re.sub("--.*", "", sql)) for name, sql in rows}


def rows_of(db, added=()):
    """Those of every table but `meta`, under no name, and without some tables and columns."""

    def kept(table):
        columns = [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", [table])]
        return ", ".join(name for name in columns if f"{table.removeprefix('removed_')}.{name}" not in added)

    listed = db.execute("SELECT name FROM main.sqlite_schema WHERE type = 'table' AND name NOT IN ('meta', 'search')")
    tables = [name for (name,) in listed if name.removeprefix("removed_") not in added]
    return sorted(repr(db.execute(f"SELECT {kept(table)} FROM {table}").fetchall()) for table in tables)


def faults(graph):
    return [each for each in graph.check(dry_run=True) if each.faults]


def assert_opens_whole(home, format):
    with newsgraph.open(unpacked(format, home), create=False) as graph, blank_store() as blank:
        assert definitions(graph.store.db) == definitions(blank)
        assert contents(graph) == json.loads((home / f"{format}.json").read_text())
        assert faults(graph) == []
        assert graph.remove(article="gone", undo=True) == {"articles": 1}
        assert graph.link([{"text": "Facebook bought Instagram."}]).new == 1
        assert faults(graph) == []


@pytest.mark.parametrize("format", [*RELEASED, "present"])
def test_a_store_of_each_format_opens_whole(format, tmp_path):
    """If a released one fails, the schema has changed without a step in `migrations.STEPS`."""
    if format == "present":
        write_fixture(tmp_path)
    assert_opens_whole(*((tmp_path, FORMAT) if format == "present" else (FIXTURES, format)))


def test_format_1_keeps_every_row_and_the_revisions_that_derived_copies_record():
    with closing(sqlite3.connect(unpacked(1) / STORE_FILE)) as db:
        rows, meta = rows_of(db), dict(db.execute("SELECT * FROM meta"))
    with newsgraph.open("old") as graph:
        store = graph.store
        assert rows_of(store.db, ADDED) == rows
        assert (store.id, store.revision, store.entity_revision) == (
            meta["id"],
            meta["revision"],
            meta["facts_revision"],
        )
        assert store.meta("aliases_filtered") == meta["tidied"]


def test_format_1_gets_provisional_entities_only_when_asked():
    with newsgraph.open(unpacked(1)) as graph:
        graph.link([{"text": "Korvane Inc. bought Quordane Systems."}])
        records = graph.article("demo-01")["mentions"]
        assert graph.provisional() == []
        graph.set_provisional(True)
        assert "Korvane Inc." in [each["name"] for each in graph.provisional()]
        assert (graph.article("demo-01")["mentions"], faults(graph)) == (records, [])


def test_what_was_removed_merged_or_decided_in_format_1_can_be_undone():
    with newsgraph.open(unpacked(1)) as graph:
        graph.remove(article="gone", undo=True)
        assert [each["id"] for each in graph.search("Zyntrel")["articles"]] == ["gone"]
        assert "Q2283" in [each["entity"] for each in graph.article("gone")["mentions"]]

        assert graph.facts(limit=1)[0]["review"] == "accepted"
        graph.undo()
        assert graph.facts(limit=1)[0]["review"] is None

        assert "Zyntrel" not in [each["name"] for each in graph.unknown(100)]
        graph.undo()
        assert "Zyntrel" in [each["name"] for each in graph.unknown(100)]

        graph.merge("fb", "Q355", undo=True)
        assert (graph.entity("Q355")["id"], graph.decisions(), faults(graph)) == ("Q355", [], [])


def test_a_stage_that_had_no_model_in_format_1_has_null():
    with closing(sqlite3.connect(unpacked(1) / STORE_FILE)) as db, db:
        db.execute("UPDATE articles SET language = iif(id = 'demo-02', 'de', 'en-GB')")
        db.execute("UPDATE removed_articles SET language = 'de'")
    with newsgraph.open("old") as graph:
        graph.remove(article="gone", undo=True)
        assert [graph.article(id)["phrases"] is None for id in ("demo-01", "demo-02", "gone")] == [False, True, True]
        assert graph.article("gone")["relations"]  # as a user's own model may have found
        assert graph.article("demo-01")["topics"]


def test_a_link_decided_in_format_1_is_still_read():
    """The fixture has none, and a sheet that was exported then holds the same JSON."""
    body = '{"kind":"link","article":"demo-01","anchor":[1,7,0,"Acme"],"entity":"Q95","holds":true}'
    with closing(sqlite3.connect(unpacked(1) / STORE_FILE)) as db, db:
        db.execute("INSERT INTO decisions VALUES (NULL, 'link', '[]', 'demo-01', ?, 0, 'old.csv')", [body])
    with newsgraph.open("old") as graph:
        assert graph.decisions()[0]["decision"] == "'Acme' in demo-01 is Q95"


def test_a_relink_that_was_stopped_in_format_1_keeps_its_bookmark():
    with closing(sqlite3.connect(unpacked(1) / STORE_FILE)) as db, db:
        db.execute("INSERT INTO bookmarks SELECT 'relink --all ' || models || ' ' || facts, 5 FROM articles LIMIT 1")
        stamp = db.execute("SELECT models, facts FROM articles").fetchone()
    with newsgraph.open("old") as graph:
        assert graph.store.rows("SELECT * FROM bookmarks") == [{"file": "relink all {} {}".format(*stamp), "row": 5}]


def test_a_cypher_database_of_format_1_gives_way_to_a_new_one():
    with closing(sqlite3.connect(unpacked(1) / STORE_FILE)) as db:
        (revision,) = db.execute("SELECT value FROM meta WHERE name = 'revision'").fetchone()
    (stale := Path("old/derived/cypher-1.efd5552f", str(revision))).mkdir(parents=True)
    with newsgraph.open("old") as graph:
        assert graph.query("MATCH (a:Article) RETURN count(a) AS n") == [{"n": 20}]
        assert (stale.exists(), faults(graph)) == (False, [])


@pytest.fixture
def release(monkeypatch):
    """Makes this a later release, with these steps more."""

    def later(*statements):
        steps = [*migrations.STEPS, *(lambda db, sql=sql: db.execute(sql) for sql in statements)]
        monkeypatch.setattr(migrations, "STEPS", steps)
        monkeypatch.setattr(migrations, "FORMAT", 1 + len(steps))

    return later


def test_an_older_store_migrates_once_after_a_backup(sample, release):
    before = contents(sample)
    release("ALTER TABLE origins ADD one", "ALTER TABLE origins ADD two")
    for _ in range(2):
        with newsgraph.open(sample.folder) as graph:
            assert contents(graph) == before
    (backup,) = (sample.folder / "backups").iterdir()
    assert (format_in(backup), format_in(sample.folder)) == ((FORMAT, 2), (FORMAT + 2, 4))


def test_a_migration_that_fails_changes_nothing(sample, release):
    release("ALTER TABLE origins ADD one", "ALTER TABLE nowhere ADD two")
    with pytest.raises(NewsgraphError, match="stays as it was"):
        newsgraph.open(sample.folder)
    assert format_in(sample.folder) == (FORMAT, 2)


def test_a_newer_store_is_refused_even_by_a_writer_that_had_it_open(sample):
    with closing(sqlite3.connect(sample.folder / STORE_FILE)) as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")
    for attempt in (lambda: newsgraph.open(sample.folder), lambda: sample.remove(entity="Q355")):
        with pytest.raises(NewsgraphError, match=f"has format {FORMAT + 1} .* Upgrade it"):
            attempt()
