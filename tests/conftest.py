import json
import re
import shutil
import subprocess
import sys

import pytest

import newsgraph
from newsgraph.cli.commands.demo import SAMPLE
from newsgraph.core.findings import Event, Findings, Party, Quote, SentimentResult, Statement, Tones, Topic
from newsgraph.core.records import Article
from newsgraph.graph.annotations.writer import AnnotatedArticle
from newsgraph.graph.articles.writer import ArticleWriter, RunStamp
from newsgraph.graph.store.ids import key_of
from newsgraph.models import Models
from newsgraph.stages.registry import BUILT_IN_NAMES

ENTITIES = """id,name,type,description
acme,Acme,organization,maker of anvils
bolt,Bolt,organization,maker of nuts
cork,Cork,organization,
ann,Ann,person,
oslo,Oslo,location,
"""
EDGES = "source,type,target\nacme,HEADQUARTERED_IN,oslo\nbolt,HEADQUARTERED_IN,oslo\nann,CEO_OF,acme\n"


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Each test runs in its own folder, and none reaches a database that the developer's shell names."""
    monkeypatch.chdir(tmp_path)
    for name in ("NEWSGRAPH_DB", "NEWSGRAPH_NEO4J_URI"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session", autouse=True)
def shipped_models_unpacked_once():
    """Nearly every test opens a graph, and to unpack them again took a quarter of the tests' time."""
    read, unpacked = Models.read, {}

    def copies(models, name):
        if models.is_users(name):
            return read(models, name)
        if (key := (models.paths[name], models.text_version)) not in unpacked:
            unpacked[key] = read(models, name)
        return {part: array.copy(order="K") for part, array in unpacked[key].items()}

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Models, "read", copies)
        yield


@pytest.fixture(scope="session")
def sample_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample") / "db"
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("NEWSGRAPH_NEO4J_URI", raising=False)
        with newsgraph.open(folder) as graph:
            graph.load(SAMPLE / "entities.csv", SAMPLE / "edges.csv")
            graph.link(SAMPLE / "articles.jsonl", only=[stage for stage in BUILT_IN_NAMES if stage != "relations"])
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


def reported(text, given):
    """Takes an event's options out of those given. The names after its subject have the `roles`."""
    parties = tuple(Party(role, at) for at, role in enumerate(given.pop("roles", ()), 1))
    terms = [given.pop(name, None) for name in ("amount", "currency", "date")] + [given.pop("details", {})]
    return Event(given.pop("event"), given.pop("status", "current"), 0, parties, 0.96, 1, 0, len(text), *terms)


@pytest.fixture
def wire(graph, file):
    """Stores an article in a graph of five entities, with findings that the test chooses, through the real writer.

    Its first name is the subject of its `event`, and says all that stands in “ and ”. Zed is a name without an entity.
    """
    graph.load(file("firms.csv", ENTITIES), file("edges.csv", EDGES))

    def store(id, text, published=None, *, tone=0, relevance=0.9, topic=None, states=None, language="en", **fields):
        events = [reported(text, fields)] if "event" in fields else []
        names = re.finditer(r"\b(Acme|Bolt|Cork|Ann|Oslo|Zed)\b", text)
        mentions = [(1, *name.span(), 1, key_of(graph.store, name[0].lower()), 0.9, 0, relevance) for name in names]
        signs, tones = [tone] * len(mentions), [0.6 * tone] * len(mentions)
        findings = Findings(
            relations=[Statement(states, 0, 1, "current", 0.96, 1, 0, len(text))] if states else [],
            events=events,
            quotes=[Quote(1, *quote.span(1), 0, 0.9) for quote in re.finditer("“(.+?)”", text)],
            sentiment=SentimentResult(tone, signs, signs, [], Tones(0.6 * tone, tones, tones)),
            topics=[Topic(f"t:{topic}", topic, 0.9, topic, None)] if topic else [],
        )
        read = AnnotatedArticle(Article(text, id, published=published, **fields), mentions, findings, language, 0)
        stamp = RunStamp("test", graph.store.entity_revision, ("links", *findings))
        ArticleWriter(graph.store, stamp).write([read], "wire")

    return store


REPORTS = {  # the first letter is the happening
    "f1": (
        "2024-03-11T09:00",
        "Fire destroys Acme's anvil factory in Oslo",
        "Acme said that nobody was hurt in the blaze.",
    ),
    "f2": ("2024-03-11T15:00", "Blaze at Acme anvil factory", "A fire destroyed the Acme factory in Oslo on Monday."),
    "f3": (
        "2024-03-12T01:00",
        "Acme counts the cost of factory fire",
        "The blaze in Oslo destroyed its anvil factory.",
    ),
    "r1": (
        "2024-03-11T10:00",
        "Bolt recalls rusty nuts",
        "Bolt said: “We are sorry that two million of our nuts have begun to rust.”",
    ),
    "r2": ("2024-03-11T11:00", "Two million nuts recalled by Bolt", "Rust has forced Bolt to recall its nuts."),
    "c1": ("2024-03-11T12:00", "Acme names a new finance chief", "Ann joins the board of Acme from a bank next month."),
    "w1": (
        "2024-03-12T12:00",
        "Cork harvest is late",
        "Rain has delayed the harvest of bark, and Cork expects higher prices.",
    ),
    "l1": ("2024-04-20T09:00", "Fire destroys Acme's other anvil factory in Oslo", "A second blaze has struck Acme."),
}


@pytest.fixture
def report(wire):
    """Stores some of REPORTS, or all."""

    def store(*ids):
        for id in ids or REPORTS:
            published, title, text = REPORTS[id]
            wire(
                id, f"{title}. {text}", published, title=title, source=f"Paper {id[1]}", url=f"https://example.org/{id}"
            )

    return store
