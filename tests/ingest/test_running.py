"""`load` and `link` as processes: pipes, --out, other writers and Ctrl-C."""

import gzip
import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest

from newsgraph.core.errors import BadInput
from newsgraph.ingest.articles import batches

ARTICLE = {"id": "a", "text": "Facebook bought Instagram."}


def test_a_packed_pipe_is_read(graph):
    line = [sys.executable, "-m", "newsgraph", "load", "-"]
    subprocess.run(line, input=gzip.compress(b"id,name\n1,Zyntrel\n"), check=True, capture_output=True)
    assert graph.entity("1")["origins"] == ["stdin"]


def test_a_reject_is_named_and_sets_the_exit_status(run, graph):
    assert "stdin, line 3: name is empty" in run("load", "-", stdin="id,name\n1,Zyntrel\n2,\n", status=1).stderr
    assert graph.stats()["entities"] == 1


@pytest.mark.parametrize("command", [("load", "missing.csv"), ("remove", "--entity", "1"), ("stats",)])
def test_a_mistake_creates_no_database(run, command):
    run(*command, "--db", "typo", status=1)
    assert not Path("typo").exists()


@pytest.mark.parametrize(
    "out", ["in/a.jsonl", "in/../in/a.jsonl", "soft.jsonl", "hard.jsonl", "newsgraph-data/store.sqlite"]
)
def test_out_never_overwrites_an_input(graph, file, out):
    path = file("in/a.jsonl", [ARTICLE])
    Path("soft.jsonl").symlink_to(path)
    Path("hard.jsonl").hardlink_to(path)
    with pytest.raises(BadInput, match="Choose another file"):
        graph.link("in", out=out)
    assert json.loads(path.read_text()) == ARTICLE


def test_a_run_that_reads_nothing_leaves_earlier_records(graph, file):
    out = file("out.jsonl", "earlier\n")
    assert graph.link(file("a.csv", "x,y\n1,2\n"), out=out).rejected == 1
    assert out.read_text() == "earlier\n"


def test_workers_give_the_records_that_one_process_gives(sample, monkeypatch):
    monkeypatch.setattr(batches, "BATCH", 1)
    given = [{"id": str(n), "text": f"Facebook bought Instagram {n} times."} for n in range(12)]
    for workers in (1, 2):
        sample.link(given, out=f"{workers}.jsonl", store=False, workers=workers)
    assert Path("1.jsonl").read_text() == Path("2.jsonl").read_text()
    assert Path("2.jsonl").read_text().count("Q355") == 48


def test_other_writers_get_their_turn_during_an_endless_link(sample, file, monkeypatch):
    monkeypatch.setattr(batches, "BATCH", 2000)
    started, done = threading.Event(), threading.Event()

    def endless():
        for number in range(10**9):
            if done.is_set():
                return
            if number == 100:
                started.set()
            yield {"text": f"Facebook bought Instagram {number} times."}

    linking = threading.Thread(target=lambda: sample.link(endless(), workers=1))
    linking.start()
    try:
        assert started.wait(120)
        assert sample.remove(entity="Q355") == {"entities": 1}
        assert sample.load(file("mine.csv", "id,name\n1,Zyntrel\n")).entities == 1
        assert linking.is_alive()
    finally:
        done.set()
        linking.join()


def test_ctrl_c_leaves_the_store_whole_and_no_worker_behind(sample):
    program = "from newsgraph.ingest.articles import batches; batches.BATCH = 1; from newsgraph.cli import main; main()"
    process = subprocess.Popen(
        [sys.executable, "-c", program, "link", "-", "--workers", "2"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        process.stdin.write("".join(json.dumps({"text": f"Facebook {n} " * 200}) + "\n" for n in range(60)).encode())
        process.stdin.flush()
        while sample.stats()["articles"] < 25 and process.poll() is None:
            time.sleep(0.1)
        os.killpg(process.pid, signal.SIGINT)
        process.wait(60)
        # Workers share this pipe, so it ends only when the last of them has.
        said = process.communicate(timeout=60)[1]
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    assert (process.returncode, b"Traceback" in said) == (130, False), said
    assert sample.store.value("PRAGMA integrity_check") == "ok"
    assert sample.store.value("SELECT count(*) FROM texts") == sample.stats()["articles"]


def test_nothing_else_is_printed_among_the_records(sample, capfd):
    def articles():
        yield {"id": "a", "text": "Facebook"}
        print("a library's notice")

    sample.link(articles(), out="-", store=False)
    out, err = capfd.readouterr()
    assert (json.loads(out)["id"], err) == ("a", "a library's notice\n")


def test_ctrl_c_within_a_function_that_sqlite_calls_is_no_error(sample):
    program = """if True:
        import signal
        from newsgraph.cli import main
        from newsgraph.graph.search import fulltext

        signal.signal(signal.SIGINT, signal.default_int_handler)
        fulltext.spaced = lambda text: signal.raise_signal(signal.SIGINT)
        main()"""
    done = subprocess.run([sys.executable, "-c", program, "link", "--text", "Facebook"], capture_output=True)
    assert (done.returncode, b"Error" in done.stderr, sample.stats()["articles"]) == (130, False, 20)
