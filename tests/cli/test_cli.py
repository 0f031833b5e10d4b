import csv
import json
import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest


def test_help_loads_none_of_the_heavy_libraries():
    program = "import sys, newsgraph.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert {"numpy", "numba", "fastapi", "pyarrow"}.isdisjoint(loaded)


@pytest.mark.parametrize("command", [["stats"], ["show", "Q1"], ["serve"], ["evaluate", "gold.jsonl"]])
def test_a_mistyped_database_is_named_and_not_created(run, tmp_path, command):
    assert "typo" in run(*command, "--db", "typo", status=1).stderr
    assert not list(tmp_path.iterdir())


def test_link_on_an_empty_graph_finds_names_and_says_why_it_links_none(run):
    result = run("link", "--text", "Maria Okonkwo flew to Lisbon.", "--format", "json")
    assert [mention["text"] for mention in json.loads(result.stdout)["mentions"]] == ["Maria Okonkwo", "Lisbon"]
    assert "No entities are loaded" in result.stderr


def test_show_takes_a_name_and_lists_its_namesakes(run, sample):
    result = run("show", "Paris")
    assert "Q90" in result.stdout
    assert "Texas" in result.stderr


def test_a_name_is_neither_markup_nor_a_formula_nor_a_terminal_command(run, graph, file):
    name = "=1+1 [bold]x[/red] \x1b[2J"
    graph.load(file("odd.jsonl", [{"id": "odd", "name": name}]))
    shown = run("show", "odd").stdout
    assert "[bold]x[/red]" in shown
    assert "\x1b" not in shown
    assert next(csv.DictReader(run("show", "odd", "--format", "csv").stdout.splitlines()))["value"] == f"'{name}"


def test_an_error_from_the_library_names_flags(run, graph, file):
    assert "give either --entities or --origin" in run("digest", status=1).stderr
    assert "as in --column name=Company" in run("load", file("a.csv", "x,y\n1,2\n"), status=1).stderr


def test_no_repeated_option_drops_a_value(run, sample):
    text = "Facebook bought Instagram."
    record = run("link", "--text", text, "--no-store", "--only", "phrases", "--only", "summary", "--format", "json")
    assert json.loads(record.stdout).keys() & {"phrases", "summary", "topics"} == {"phrases", "summary"}
    assert "'--entity': it was given twice" in run("remove", "--entity", "Q355", "--entity", "Q90", status=2).stderr
    assert "'x' was given twice" in run("query", "RETURN $x", "--param", "x=1", "--param", "x=2", status=2).stderr
    run("stats", "--format", "json", "--format=json")


def on_a_terminal(*arguments):
    ours, theirs = pty.openpty()
    line, shown = [sys.executable, "-m", "newsgraph", *map(str, arguments)], b""
    with subprocess.Popen(line, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "xterm"}), suppress(OSError):
        os.close(theirs)
        while chunk := os.read(ours, 2**16):
            shown += chunk
    os.close(ours)
    return shown.decode()


def test_no_escape_code_reaches_a_terminal(graph, file):
    codes = "\x1b]0;TITLE\x07\x9b2J"
    graph.load(file("odd.jsonl", [{"id": "odd", "name": codes}]))
    articles = file(f"[red]{codes}.jsonl", [{"id": codes, "text": "Hello."}, {"text": 5, "date": codes}])
    shown = [on_a_terminal("show", "odd", "--format", format) for format in ("csv", "json")]
    assert json.loads(shown[1])["name"] == codes
    shown.append(on_a_terminal("link", articles, "--no-store", "--out", "-", "--only", "links", "--effort", "fast"))
    shown.append(on_a_terminal("backup", codes))
    for screen in shown:
        assert "TITLE" in screen and "\x1b]0" not in screen and "\x9b" not in screen


def test_output_is_utf8_in_any_locale(run, graph, file, monkeypatch):
    graph.load(file("people.csv", "id,name\nw,Lech Wałęsa\n"))
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert "Wałęsa" in run("show", "w").stdout
