import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from pydantic import TypeAdapter
from typing_extensions import TypedDict

import newsgraph
from newsgraph.core.record_types import StoredArticle
from newsgraph.graph.articles.writer import LACKS_A_STAGE, RunStamp
from newsgraph.ingest.articles import batches
from newsgraph.stages import registry
from newsgraph.stages.records import with_stages
from newsgraph.training.summary.finetune import train_summary

PAGE = (Path(__file__).parents[2] / "docs" / "development.md").read_text(encoding="utf-8")
STAGE, READER, COMMAND = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
CLASS = STAGE.partition("with newsgraph.open")[0]


class Word(TypedDict):
    text: str


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    monkeypatch.setattr(registry, "_added", {})


@pytest.fixture
def quoting(sample):
    """The page's stage, as a script would define it: no worker can import it."""
    exec(CLASS, {"__name__": "__main__"})
    return sample


def saying(words, id="q", **fields):
    return {"id": id, "url": f"https://example.org/{id}", "text": f'"{words}," said Mark Zuckerberg.', **fields}


def said(words):
    return [{"text": words, "speaker": "Q36215"}]


def python(program, *arguments):
    line = [sys.executable, "-c", program, *arguments]
    return subprocess.run(line, stdout=subprocess.PIPE, text=True, check=True).stdout.strip()


def test_the_pages_examples_run_and_a_process_without_the_stage_reads_its_results(sample):
    assert python(STAGE) == str(said("We will hire"))
    assert sample.article("q")["quotations"] == said("We will hire")
    assert not any(each.faults for each in sample.check(dry_run=True))
    assert python(READER) == "1"
    assert python(COMMAND, "demo-01") == sample.article("demo-01")["title"]


def test_workers_run_it_into_lines_parquet_and_the_store(quoting, monkeypatch):
    monkeypatch.setattr(batches, "BATCH", 1)
    articles = [saying(f"Plan {n}", f"q{n}", language="en") for n in range(12)] + [saying("Ja", "de", language="de")]
    due, lines = [*(said(f"Plan {n}") for n in range(12)), None], io.BytesIO()
    quoting.link(articles, out=lines, workers=2, only=["quotations"])
    quoting.link(articles, out="out.parquet", workers=1, store=False)
    assert [json.loads(line)["quotations"] for line in lines.getvalue().splitlines()] == due
    assert pq.read_table("out.parquet")["quotations"].to_pylist() == due
    assert [quoting.article(each["id"])["quotations"] for each in articles] == due


def test_it_runs_unless_only_leaves_it_out_and_sees_the_records_mentions(sample):
    assert "seen" not in sample.annotate("Ready.")

    @newsgraph.register_stage
    class Seen(newsgraph.Stage):
        name, result = "seen", str

        def predict(self, batch):
            return list(map(json.dumps, self.mentions(batch)))

    article = {"title": "Google grows", "text": "Facebook bought Zyntrel Systems."}
    assert json.loads(sample.annotate(article)["seen"]) == sample.annotate(article, only=["links"])["mentions"]
    assert "seen" not in sample.annotate(article, only=["topics"])


def test_its_results_follow_their_article(quoting):
    def rows():
        return quoting.store.column(
            "SELECT result FROM stage_results UNION ALL SELECT result FROM removed_stage_results"
        )

    quoting.link([saying("We will hire")])
    assert quoting.link([saying("We will shrink")]).corrected == 1
    assert list(map(json.loads, rows())) == [said("We will shrink")]

    quoting.remove(article="q")
    quoting.remove(article="q", undo=True)
    quoting.backup("copy")
    with newsgraph.open("copy") as copy:
        assert copy.article("q")["quotations"] == said("We will shrink")

    quoting.purge(article="q")
    assert rows() == []
    assert b"We will shrink" not in (quoting.folder / "store.sqlite").read_bytes()

    assert "quotations" not in quoting.article("demo-01")
    quoting.relink(workers=1)
    assert "quotations" in quoting.article("demo-01")


@pytest.mark.parametrize(("stages", "lacking"), [(("links",), 0), (("links", "quotations"), 0), (("links", "quo"), 1)])
def test_an_article_is_not_outdated_for_having_more_stages(quoting, stages, lacking):
    quoting.link([saying("Yes")])
    query = f"SELECT {LACKS_A_STAGE} FROM articles WHERE id = 'q'"
    assert quoting.store.value(query, *RunStamp("", 0, stages).as_columns()) == lacking


def test_check_finds_results_that_are_broken_or_have_no_article(graph):
    graph.store.db.execute("INSERT INTO stage_results VALUES (7, 'quotations', '[')")
    faults = ["1 rows of `stage_results` belong to no article", "1 results of stages are not JSON"]
    assert graph.check(dry_run=True)[0].faults == faults


def test_it_is_scored_and_described(quoting, file):
    gold = file("gold.jsonl", [saying("Yes", quotations=said("Yes")), saying("No", quotations=said("No") + said("So"))])
    scores = quoting.evaluate(gold, "quotations")
    assert (scores["precision"], scores["recall"]) == (100, 66.7)
    schema = TypeAdapter(with_stages(StoredArticle)).json_schema()
    assert schema["properties"]["quotations"]["anyOf"][0]["items"] == {"$ref": "#/$defs/Saying"}
    assert set(schema["required"]) == StoredArticle.__required_keys__


def test_the_command_line_runs_an_installed_stage(sample, file, run, monkeypatch):
    file("site/mine-1.dist-info/METADATA", "Name: mine\nVersion: 1\n")
    file("site/mine-1.dist-info/entry_points.txt", "[newsgraph.stages]\nquotations = mine:Quotations\n")
    monkeypatch.setenv("PYTHONPATH", str(Path("site").resolve()), prepend=os.pathsep)
    command = "link", "--no-store", "--only", "quotations", "--text", saying("Yes")["text"]
    assert "mine:Quotations cannot be loaded" in run(*command, status=1).stderr
    file("site/mine.py", CLASS.replace("@newsgraph.register_stage", ""))
    assert f"quotations {json.dumps(said('Yes'))}" in run(*command).stdout


@pytest.mark.parametrize(
    ("name", "result", "found", "message"),
    [
        ("topics", str, [], "a `name` of its own"),
        ("title", str, [], "a `name` of its own"),
        ("a,b", str, [], "a `name` of its own"),
        ("word", None, [], "needs a `result`"),
        ("word", Word, [{"text": 1}], "should be a valid string"),
        ("word", Word, [object()], "does not fit its `result`"),
        ("word", Word, [{"text": "a", "more": 1}], "no other keys"),
        ("word", Word, [], "one `result` for each article"),
        ("word", dict[str, int], [{}], "Parquet has no column"),
    ],
)
def test_a_faulty_stage_is_refused(sample, name, result, found, message):
    stage = type("Faulty", (newsgraph.Stage,), {"name": name, "result": result, "predict": lambda *_: found})
    with pytest.raises(newsgraph.NewsgraphError, match=message):
        newsgraph.register_stage(stage)
        sample.link([{"text": "It rained."}], out="out.parquet")


def test_the_built_in_stages_have_their_names_and_trainers():
    assert [stage.name for stage in registry.stage_classes().values()] == list(registry.BUILT_IN)
    assert registry.trainer_of("summary") is train_summary
    with pytest.raises(newsgraph.NewsgraphError, match="There is one for: phrases, summary"):
        registry.trainer_of("links")
