"""Each reader is a process of its own, which root starts without its right to ignore permissions."""

import gzip
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import newsgraph
from dev.formats import FIXTURES

UNPRIVILEGED = ["setpriv", "--bounding-set", "-dac_override,-fowner"] if os.geteuid() == 0 else []


def chmod(mode, folder):
    subprocess.run(["chmod", "-R", mode, folder], check=True)


def files_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.fixture
def reader(tmp_path):
    """Starts a program that has the read-only folder `db` open as `graph`."""
    (tmp_path / "temporary").mkdir()

    def start(program):
        chmod("a-w", "db")
        line = [
            *UNPRIVILEGED,
            sys.executable,
            "-uc",
            f"import json, newsgraph\ngraph = newsgraph.open('db')\n{program}",
        ]
        environment, pipe = os.environ | {"TMPDIR": str(tmp_path / "temporary")}, subprocess.PIPE
        return subprocess.Popen(line, stdin=pipe, stdout=pipe, stderr=pipe, text=True, env=environment)

    yield start
    chmod("u+w", "db")
    assert not list((tmp_path / "temporary").iterdir())


@pytest.fixture
def acme(graph, file):
    graph.load(file("e.csv", "id,name,type\nacme,Acme Robotics,organization\n"))
    return graph


def test_a_backup_answers_and_refuses_changes(acme, reader):
    acme.backup("db")
    before = files_in("db")
    program = """print(json.dumps([
        graph.entities("Acme Rob")[0]["id"], graph.query("MATCH (e:Entity) RETURN e.id AS id")[0]["id"],
        len(graph.export("out", "csv")), {part.state for part in graph.check()} == {"sound"}, graph.backup("copy"),
        newsgraph.open("copy").remove(entity="acme")["entities"],
    ]))
graph.remove(entity="acme")"""
    said, errors = reader(program).communicate()
    assert "is read-only. To change it" in errors
    assert json.loads(said) == ["acme", "acme", 13, True, None, 1]
    assert files_in("db") == before


def test_a_copy_that_has_its_changes_in_the_log_is_read_whole(acme, reader):
    shutil.copytree(acme.folder, "db", ignore=shutil.ignore_patterns("*-shm"))
    assert Path("db/store.sqlite-wal").stat().st_size
    assert reader('print(graph.entities("Acme Rob")[0]["id"])').communicate() == ("acme\n", "")


def test_a_reader_sees_what_the_owner_writes_later(acme, reader, file):
    acme.backup("db")
    process = reader('for _ in range(2): print(graph.stats()["entities"]); input()')
    assert process.stdout.readline() == "1\n"
    chmod("u+w", "db")
    with newsgraph.open("db") as owner:
        owner.load(file("more.csv", "id,name\nbolt,Bolt\n"))
    chmod("a-w", "db")
    assert process.communicate("\n\n") == ("2\n", "")


def test_an_older_format_is_read_and_stays_as_it_is(file, reader):
    file("db/store.sqlite", gzip.decompress((FIXTURES / "1.sqlite.gz").read_bytes()))
    before = files_in("db")
    said, errors = reader('print(graph.stats()["entities"])').communicate()
    assert (files_in("db"), errors) == (before, "")
    with newsgraph.open(file("own/store.sqlite", before[Path("db/store.sqlite")]).parent) as own:
        assert int(said) == own.stats()["entities"] > 0
