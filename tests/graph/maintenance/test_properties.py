"""What holds for any input, tried on seeded random ones."""

import io
import random
import subprocess
import sys
from pathlib import Path

import pytest

import newsgraph
from dev import fuzz
from newsgraph.core.records import RELATIONS, STATUSES, TYPES
from newsgraph.graph.projection import items
from newsgraph.graph.projection.kinds import ENTITY, RELATION
from newsgraph.ingest.articles import batches


def records(graph, given, **options):
    graph.link(given, out=(out := io.BytesIO()), store=False, **options)
    return sorted(out.getvalue().splitlines())


def test_every_span_holds_its_text(sample):
    for seed in range(60):
        fuzz.fuzz_texts(sample, random.Random(seed))


def test_records_are_the_same_for_any_order_batch_size_and_number_of_workers(sample, monkeypatch):
    chance = random.Random(1)
    given = [article for article in fuzz.random_articles(chance, 80) if article["text"].strip()]
    expected = records(sample, given, workers=1)
    assert len(expected) == len(given)
    for size, workers in [(1, 1), (5000, 1), (1500, 2)]:
        monkeypatch.setattr(batches, "BATCH", size)
        assert records(sample, chance.sample(given, len(given)), workers=workers) == expected


def random_graph(chance):
    """Namesakes, odd characters, and edges that are stated twice or lead nowhere."""

    def name():
        return " ".join(fuzz.random_text(chance).replace("\0", "").split()[:2])[:40].strip() or "Acme"

    ids = [f"{chance.choice(['e', 'a b/ü', 'urn:x:', '00'])}{number}" for number in range(40)]
    entities = [
        {"id": id, "name": name(), "type": chance.choice(TYPES), "aliases": [name()], "popularity": chance.randrange(9)}
        for id in ids
    ]
    edges = [
        {
            "source": chance.choice(ids),
            "type": chance.choice([*RELATIONS[:-1], "likes"]),
            "target": chance.choice([*ids, "gone"]),
        }
        for _ in range(90)
    ]
    return entities, [edge | {"status": STATUSES[len(str(edge)) % 3]} for edge in edges + edges[:5]]


def content(graph):
    """But for where each fact came from."""
    arcs = [
        (*arc[:3], arc.properties["status"], arc.properties.get("label", ""))
        for arc in items.arcs(graph.store, RELATION)
    ]
    return {node.id: node.properties for node in items.nodes(graph.store, ENTITY)}, sorted(arcs)


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_rows_files_and_loads_changes_nothing(graph, file, seed):
    chance = random.Random(seed)
    entities, edges = random_graph(chance)
    assert not graph.load(file("entities.jsonl", entities), file("edges.jsonl", edges), origin="mine").rejected
    parts = [chance.sample(rows[at::3], len(rows[at::3])) for rows in (entities, edges) for at in range(3)]
    news = [{"text": " met ".join(each["name"] for each in chance.sample(entities, 6))} for _ in range(20)]
    with newsgraph.open("other") as other:
        for part in chance.sample(parts, len(parts)):
            other.load(file("part.jsonl", part), origin="mine")
        assert content(other) == content(graph)
        assert records(other, news) == records(graph, news)


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("format", ["parquet", "turtle", "json-ld"])
def test_an_export_loads_back_as_the_same_graph(graph, file, seed, format):
    entities, edges = random_graph(random.Random(seed))
    graph.load(file("entities.jsonl", entities), file("edges.jsonl", edges))
    files = [path for path in graph.export("out", format) if path.stem in ("out", "entities", "relations")]
    with newsgraph.open("copy") as copy:
        assert copy.load(files).causes == []
        assert content(copy) == content(graph)


def test_a_damaged_file_is_read_or_refused_in_our_own_words(sample):
    for seed in range(60):
        fuzz.fuzz_files(sample, random.Random(seed))
    assert [each for each in sample.check(dry_run=True) if each.faults] == []


def test_the_tokeniser_stays_within_its_arrays():
    line = [sys.executable, "-m", "dev.fuzz", "tokens", "--rounds", "1000"]
    result = subprocess.run(line, capture_output=True, text=True, cwd=Path(__file__).parents[3])
    assert result.stdout == "tokens: 1,000 rounds, 0 faults\n", result.stdout + result.stderr
