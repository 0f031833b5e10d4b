"""Kills, a full disk, a worker that dies, and a backup in the midst of writing."""

import os
import resource
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import newsgraph
from newsgraph.core.errors import BadInput, NewsgraphError
from newsgraph.graph.store import backups
from newsgraph.ingest.articles import batches

NEWS = [{"id": f"n{n}", "text": f"Facebook bought Instagram {n} times. " * 40} for n in range(60)]


def assert_whole(graph):
    assert [each for each in graph.check(dry_run=True) if each.faults] == []


def test_a_killed_command_is_finished_by_running_it_again():
    line = [
        sys.executable,
        "-m",
        "dev.kills",
        "--rounds",
        "4",
        "--size",
        "60",
        "--only",
        "load",
        "link",
        "relink",
        "index",
    ]
    result = subprocess.run(line, capture_output=True, text=True, cwd=Path(__file__).parents[3])
    assert "4 of 4 rounds" in result.stdout, result.stdout + result.stderr


@contextmanager
def files_of_at_most(size):
    """The system refuses a write beyond it, as it does on a full disk."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        with pytest.raises(NewsgraphError, match=r"no room to write in .* Free some space"):
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_full_disk_keeps_what_was_linked(sample, monkeypatch):
    monkeypatch.setattr(batches, "BATCH", 5000)
    sample.annotate("Facebook bought Instagram.")
    with files_of_at_most(1_500_000):
        sample.link(NEWS, workers=1)
    assert_whole(sample)
    report = sample.link(NEWS, workers=1)
    assert report.unchanged and report.new and report.unchanged + report.new == len(NEWS)


def test_a_full_disk_leaves_no_half_of_a_load(sample, file):
    many = file("many.csv", "id,name\n" + "".join(f"z{n},Zyntrel {n}\n" for n in range(5000)))
    before = sample.stats()
    with files_of_at_most(100_000):
        sample.load(many)
    assert sample.stats() == before


def test_a_full_disk_leaves_no_half_of_an_index_or_a_backup(sample):
    record = sample.annotate("Facebook bought Instagram.")
    for size in (1000, 100_000):
        with files_of_at_most(size):
            sample.backup("copy")
    shutil.rmtree(sample.folder / "derived")
    with newsgraph.open(sample.folder) as graph, files_of_at_most(2000):
        graph.annotate("Facebook bought Instagram.")
    assert not [*Path().glob("*copy*"), *sample.folder.glob("derived/*/*/*")]
    assert sample.annotate("Facebook bought Instagram.") == record


def test_a_worker_that_dies_is_reported_and_the_store_is_whole(sample, monkeypatch):
    monkeypatch.setattr(batches, "BATCH", 1)

    def workers():
        children = (id for task in Path("/proc/self/task").iterdir() for id in (task / "children").read_text().split())
        return {int(id) for id in children if b"LokyProcess" in Path(f"/proc/{id}/cmdline").read_bytes()}

    def news(others):
        yield from NEWS[:12]
        os.kill(min(workers() - others), signal.SIGKILL)
        yield from NEWS[12:]

    with pytest.raises(NewsgraphError, match="a worker died"):
        sample.link(news(workers()), workers=2)
    assert_whole(sample)
    assert sample.link(NEWS, workers=1).unchanged
    assert sample.stats()["articles"] == 20 + len(NEWS)


def test_a_backup_is_of_one_revision_while_a_writer_goes_on(sample, file, monkeypatch):
    monkeypatch.setattr(backups, "_PAGES", 20)
    file("newsgraph-data/vectors/kept", "trained")
    before, news = sample.stats(), iter(NEWS)
    sample.backup("copy", progress=lambda _: sample.link([next(news)]))
    assert sample.stats()["articles"] > before["articles"] + 2
    with newsgraph.open("copy", create=False) as copy:
        assert (copy.stats(), copy.store.value("PRAGMA journal_mode")) == (before, "wal")
        assert_whole(copy)
    assert Path("copy/vectors/kept").read_text() == "trained"


@pytest.mark.parametrize("target", ["newsgraph-data", "newsgraph-data/copy", "nowhere/copy", "."])
def test_a_backup_needs_a_new_folder_of_its_own(sample, target):
    with pytest.raises(BadInput):
        sample.backup(target)


@pytest.mark.parametrize(("option", "due"), [("stale", 12), ("all", 20)])
def test_a_stopped_relink_goes_on_from_where_it_was(sample, monkeypatch, option, due):
    def stop(progress):
        if progress.done == 5:
            raise KeyboardInterrupt

    monkeypatch.setattr(batches, "BATCH", 1)
    sample.store.db.execute("UPDATE articles SET model_version = 'older' WHERE key <= 12")
    sample.store.db.execute("UPDATE articles SET stages = 'links' WHERE key = 20")
    with pytest.raises(KeyboardInterrupt):
        sample.relink(**{option: True}, workers=1, progress=stop)
    assert sample.relink(**{option: True}, workers=1).read == due - 5
    assert sample.relink(stale=True).read == 0


def test_a_load_that_was_stopped_before_it_sought_duplicates_seeks_them_the_next_time(sample, file, monkeypatch):
    def stop(*_, **__):
        raise KeyboardInterrupt

    duplicates = file("duplicates.csv", "id,name,type\nfb,Facebook,organization\n")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("newsgraph.ingest.load.match_entities", stop)
        sample.load(duplicates)
    assert sample.load(duplicates).proposed == 1


def test_a_second_link_reads_only_what_the_first_did_not_store(sample, monkeypatch):
    monkeypatch.setattr(batches, "BATCH", 1)
    first = sample.link(NEWS[:4], workers=1)
    again = sample.link(NEWS[:6], workers=1)
    assert (again.unchanged, again.new, again.words, again.linked) == (4, 2, first.words / 2, first.linked * 1.5)


def test_a_file_of_only_skipped_records_is_no_error(graph, file):
    page = "<page><title>A</title><ns>0</ns><revision><text>{{stub}}</text></revision></page>"
    report = graph.link(file("wiki.xml", f"<mediawiki>{page}</mediawiki>"), out="records.jsonl")
    assert (report.articles, report.skipped, report.rejected) == (0, 1, 0)
