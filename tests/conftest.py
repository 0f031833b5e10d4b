import json
import shutil
import subprocess
import sys

import pytest

import newsgraph
from newsgraph.cli.commands.demo import SAMPLE
from newsgraph.pipeline.pipeline import STAGES


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Each test runs in its own folder, and none reaches a database that the developer's shell names."""
    monkeypatch.chdir(tmp_path)
    for name in ("NEWSGRAPH_DB", "NEWSGRAPH_NEO4J_URI"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def sample_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample") / "db"
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("NEWSGRAPH_NEO4J_URI", raising=False)
        with newsgraph.open(folder) as graph:
            graph.load(SAMPLE / "entities.csv", SAMPLE / "edges.csv")
            graph.link(SAMPLE / "articles.jsonl", only=[stage for stage in STAGES if stage != "relations"])
    return folder


@pytest.fixture
def sample(sample_folder, tmp_path):
    """The demo's graph with its articles linked, in the default folder. Its edges are only the loaded ones."""
    with newsgraph.open(shutil.copytree(sample_folder, tmp_path / "newsgraph-data")) as graph:
        yield graph


@pytest.fixture
def graph(tmp_path):
    """An empty graph in the default folder."""
    with newsgraph.open(tmp_path / "newsgraph-data") as graph:
        yield graph


@pytest.fixture
def file(tmp_path):
    """Writes text, bytes, or a list of objects as JSON Lines, and returns the path."""

    def write(name, content):
        if isinstance(content, list):
            content = "".join(json.dumps(row) + "\n" for row in content)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def run():
    """Runs the real command line, and checks its exit status and that it showed no traceback."""

    def command(*arguments, status=0, stdin=""):
        line = [sys.executable, "-m", "newsgraph", *map(str, arguments)]
        result = subprocess.run(line, input=stdin, capture_output=True, encoding="utf-8", timeout=300)
        assert "Traceback" not in result.stderr, result.stderr
        assert result.returncode == status, result.stderr
        return result

    return command
