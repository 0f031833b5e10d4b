"""The files that 0.1.0 read into a store, with some of their entities and articles removed or purged, come again."""

import gzip
import html
import json
import re
import shutil
from pathlib import Path

import pytest

import newsgraph
from dev.formats import FIXTURES
from newsgraph.graph.store.database import STORE_FILE


def cleaned(text):
    text = html.unescape(re.sub("</?b>", "", text)).replace(".The", ". The")
    return text.replace(" Sign up for our newsletter.", "").strip()


def clean(folder):
    """As a later reader might."""
    for path in folder.glob("news/notes/*"):
        path.write_text(cleaned(path.read_text()))
    rows = list(map(json.loads, (wire := folder / "news/wire.jsonl").read_text().splitlines()))
    for row in rows:
        row |= {"text": cleaned(row["text"]), "title": row["title"].removesuffix(" | The Daily")}
        row["published"] += "T09:30:00Z"
    wire.write_text("".join(json.dumps(row) + "\n" for row in rows))
    for path in folder.glob("tables/*"):
        text = re.sub(r"(\d\d)/(\d\d)/(\d{4})", r"\3-\2-\1", path.read_text()).replace("250.000", "250000")
        path.write_text(re.sub(r"\.0\b", "", text).replace('"9,500"', "9500").replace("Mills,1990", "MILLS.,1990"))


def ids(graph):
    queries = ("SELECT id FROM entities", "SELECT key FROM edges", "SELECT id FROM articles")
    return [sorted(graph.store.column(query)) for query in queries]


@pytest.mark.parametrize("cleaning", [False, True])
def test_nothing_is_doubled_revived_or_given_another_id(cleaning):
    Path("old").mkdir()
    Path("old", STORE_FILE).write_bytes(gzip.decompress((FIXTURES / "1-of-inputs.sqlite.gz").read_bytes()))
    inputs = shutil.copytree(FIXTURES / "1-inputs", Path("inputs"))
    if cleaning:
        clean(inputs)
    with newsgraph.open("old") as graph:
        before = ids(graph)
        assert list(map(len, before)) == [6, 3, 5]
        for again in (False, True):
            loaded, linked = graph.load(inputs / "tables"), graph.link(inputs / "news", only=["links"], effort="fast")
            assert ids(graph) == before
            assert (loaded.removed, loaded.rejected) == (5, 0)
            # Without a URL, nothing is left to be sure of what 0.1.0 purged.
            assert (linked.removed, linked.rejected) == ((4, 3) if cleaning else (7, 0))
            assert linked.corrected == (5 if cleaning and not again else 0)
            assert not (again and loaded.replaced)
        assert [each for each in graph.check(dry_run=True) if each.faults] == []
