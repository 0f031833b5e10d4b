import csv
import json
import subprocess
import sys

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
