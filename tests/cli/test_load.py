from pathlib import Path

import pytest


@pytest.mark.parametrize("option", ["--dry-run", "--replace", "--match"])
def test_options_for_files_are_refused_before_any_connection(run, option):
    assert f"{option} applies to files" in run("load", "neo4j://127.0.0.1:1", option, status=2).stderr
    assert not Path("newsgraph-data").exists()


def test_options_for_neo4j_are_refused_for_files(run, file):
    assert "--label applies to Neo4j" in run("load", file("a.csv", "id,name\n"), "--label", "Firm", status=2).stderr
