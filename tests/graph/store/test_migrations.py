import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import newsgraph
from dev.formats import FIXTURES, contents, write_fixture
from newsgraph.core.errors import NewsgraphError
from newsgraph.graph.store import migrations
from newsgraph.graph.store.database import FORMAT, STORE_FILE

RELEASED = range(1, FORMAT + ("dev" not in newsgraph.__version__ or (FIXTURES / f"{FORMAT}.json").exists()))


def format_in(folder):
    with closing(sqlite3.connect(folder / STORE_FILE)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0], len(db.execute("SELECT * FROM origins").fetchone())


def assert_opens_whole(home, format):
    Path("old").mkdir()
    Path("old", STORE_FILE).write_bytes(gzip.decompress((home / f"{format}.sqlite.gz").read_bytes()))
    with newsgraph.open("old", create=False) as graph:
        assert contents(graph) == json.loads((home / f"{format}.json").read_text())
        assert [each for each in graph.check(dry_run=True) if each.faults] == []
        assert graph.remove(article="gone", undo=True) == {"articles": 1}
        assert graph.link([{"text": "Facebook bought Instagram."}]).new == 1


@pytest.mark.parametrize("format", [*RELEASED, "present"])
def test_a_store_of_each_format_opens_whole(format, tmp_path):
    """If a released one fails, the schema has changed without a step in `migrations.STEPS`."""
    if format == "present":
        write_fixture(tmp_path)
    assert_opens_whole(*((tmp_path, FORMAT) if format == "present" else (FIXTURES, format)))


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
