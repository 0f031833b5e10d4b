"""The recommender on reading logs.

    python -m benchmarks.recommender STANDARD_GRAPH DATA [dev|test]

deskdrop: at each reader's first contact with an article that someone has read, is it among the ten that were
recommended a second earlier? mind: how the clicked article ranks among ten, given only that reader's history.
"""

import sys
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

from benchmarks.common import copy_of, read
from benchmarks.signals import table
from newsgraph.library import Graph


def report(title: str, values: list[float]) -> None:
    print(f"{title}: {100 * np.mean(values):.1f} ± {196 * np.std(values) / len(values) ** 0.5:.1f}, of {len(values):,}")


def deskdrop(graph: Graph, folder: Path, split: str) -> None:
    articles = read(folder / "deskdrop.articles.jsonl.gz")
    graph.link({"id": row["id"], "title": row["title"], "text": "", "date": row["first_seen"]} for row in articles)
    logs = {part: folder / f"deskdrop.events.{part}.csv.gz" for part in ("train", "dev", "test")}
    graph.load(*logs.values())
    pairs, readers, touched, hits = set(), set(), set(), []
    for part, log in logs.items():
        for row in table(log):
            pair = reader, article = row["reader"], row["article"]
            if part == split and pair not in pairs and reader in readers and article in touched:
                found = graph.recommend(reader, at=datetime.fromisoformat(row["time"]) - timedelta(seconds=1))
                hits.append(article in [each["id"] for each in found])
            pairs.add(pair), readers.add(reader), touched.add(article)
    report("deskdrop, hit@10", hits)


def mind(graph: Graph, folder: Path, split: str) -> None:
    graph.link({name: row[name] for name in ("id", "title", "text")} for row in read(folder / "mind.articles.jsonl.gz"))
    areas = []
    for number, shown in enumerate(read(folder / f"mind.impressions.{split}.jsonl.gz")):
        now, reader = datetime(2000 + number, 6, 1), str(number)  # years apart, so that no other's reads count
        history = enumerate(reversed(shown["history"]))
        graph.add_reads({"reader": reader, "article": id, "time": now - timedelta(minutes=at)} for at, id in history)
        scores = {each["id"]: each["score"] for each in graph.recommend(reader, at=now, among=shown["candidates"])}
        clicked = scores.get(shown["clicked"], 0)
        others = np.array([scores.get(id, 0) for id in shown["candidates"] if id != shown["clicked"]])
        areas.append(np.mean(others < clicked) + np.mean(others == clicked) / 2)
    report("mind, AUC", areas)


def main(standard: str, data: str, split: str = "test") -> None:
    for measure in (mind, deskdrop):
        with copy_of(Path(standard)) as graph:
            measure(graph, Path(data, "recommender"), split)


if __name__ == "__main__":
    main(*sys.argv[1:])
