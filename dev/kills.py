"""Kill each command that writes at a random moment, run it again, and compare with an unbroken run.

    python -m dev.kills --rounds 50 [--neo4j]    # with --neo4j also `sync`, on the jars of `make neo4j`

Each command runs in a fork of this process, which has imported everything, so the kills fall on its work.
"""

import argparse
import csv
import json
import multiprocessing
import random
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import newsgraph
from dev.neo4j.local import LocalNeo4j
from newsgraph.cli.commands.demo import SAMPLE
from newsgraph.graph.neo4j import sync
from newsgraph.graph.projection import items
from newsgraph.graph.projection.kinds import EDGES, NODES
from newsgraph.graph.store.database import Store
from newsgraph.ingest import load
from newsgraph.ingest.articles import batches
from newsgraph.library import Graph

FORK = multiprocessing.get_context("fork")
QUESTION = "MATCH (a:Article)-[:MENTIONS]->(e) RETURN e.id AS id, count(a) AS articles ORDER BY id"


class Command(NamedTuple):
    after: str  # the command whose result it starts from
    run: Callable[[Graph], object]
    written: Callable[[object], int] | None = None  # from its report


def commands(data: Path) -> dict[str, Command]:
    known = [SAMPLE / "entities.csv", data / "entities.csv", data / "edges.csv", data / "dump.json"]
    more = [SAMPLE / "edges.csv", data / "more.csv", data / "duplicates.csv"]
    return {
        "load": Command("", lambda graph: graph.load(known), lambda report: report.entities + report.edges),
        "link": Command("load", lambda graph: graph.link(data / "news.jsonl", workers=1), lambda report: report.new),
        "load more": Command("link", lambda graph: graph.load(more)),
        "relink": Command("load more", lambda graph: graph.relink(workers=1), lambda report: report.read),
        "relink --all": Command("link", lambda graph: graph.relink(all=True, workers=1), lambda report: report.read),
        "index": Command("link", lambda graph: graph.annotate("Facebook bought Instagram.")),
        "cypher": Command("link", lambda graph: graph.query(QUESTION)),
        "purge": Command("link", lambda graph: graph.purge(article="n1")),
        "sync": Command("link", lambda graph: graph.sync(), lambda report: report.counts.total()),
    }


def write_data(data: Path, size: int, chance: random.Random) -> None:
    def table(name: str, header: str, rows: list[tuple[object, ...]]) -> None:
        with (data / name).open("w", newline="") as file:
            csv.writer(file).writerows([header.split(), *rows])

    syllables = ["zan", "tor", "vel", "mir", "dox", "qua", "lin", "bre", "sol", "kip", "nu", "fen"]
    names = sorted({"".join(chance.choices(syllables, k=4)).title() for _ in range(5 * size)})
    firms = [(f"f{number}", name, "organization") for number, name in enumerate(names)]
    table("entities.csv", "id name type", firms[20:])
    table("more.csv", "id name type", firms[:20])
    table("duplicates.csv", "id name type", [(f"other-{id}", *rest) for id, *rest in firms[20:40]])
    table("edges.csv", "source type target", [(id, "ACQUIRED", chance.choice(firms)[0]) for id, *_ in firms])
    with (data / "dump.json").open("w") as file:  # of Wikidata, whose load keeps a bookmark
        for number in range(10**9, 10**9 + 3 * size):
            company = {"mainsnak": {"snaktype": "value", "datavalue": {"value": {"id": "Q4830453"}}}, "rank": "normal"}
            labels = {"en": {"language": "en", "value": f"Works {number}"}}
            item = {"type": "item", "id": f"Q{number}", "labels": labels, "claims": {"P31": [company]}}
            print(json.dumps(item), file=file)
    texts = [json.loads(line)["text"] for line in (SAMPLE / "articles.jsonl").read_text().splitlines()]
    with (data / "news.jsonl").open("w") as file:
        for number in range(size):
            text = "{} has bought {}, the company said. ".format(*chance.sample(names[:60], 2)) + chance.choice(texts)
            article = {"id": f"n{number}", "text": text, "published": f"2024-03-{chance.randint(1, 28):02}"}
            print(json.dumps(article | {"author": f"Ann {chance.choice(names[:5])}"}), file=file)


def apart(task: Callable[[], object], kill_after: float | None = None) -> object:
    """Its result, or None if it was killed first."""
    ours, theirs = FORK.Pipe()
    process = FORK.Process(target=lambda: theirs.send(task()))
    process.start()
    theirs.close()
    result = ours.recv() if ours.poll(kill_after) else None
    process.kill()
    process.join()
    return result


class Trial:
    def __init__(self, scratch: Path, size: int, seed: int, neo4j: LocalNeo4j | None) -> None:
        self.scratch, self.chance, self.neo4j = scratch, random.Random(seed), neo4j
        write_data(scratch, size, self.chance)
        self.commands, self.unbroken = commands(scratch), dict[str, tuple[float, int, dict[str, object]]]()
        load.BATCH, sync.CHUNK = size, size  # so that small data takes many transactions
        batches.BATCH = 50 * size
        with newsgraph.open(scratch / "warm") as graph:
            graph.load(SAMPLE / "entities.csv")
            graph.link(SAMPLE / "articles.jsonl")

    def round(self, name: str) -> list[str]:
        """What differs from an unbroken run."""
        seconds, whole, expected = self._unbroken(name)
        folder, moment = self.scratch / "killed", seconds
        while True:  # a command that ends before its kill has shown nothing
            moment *= self.chance.random()
            self._prepare(name, folder)
            if apart(lambda: self._run(name, folder), moment) is None:
                break
        if Store.exists(folder):
            with closing(Store(folder)) as store:
                assert store.value("PRAGMA integrity_check") == "ok"
        _, again = apart(lambda: self._run(name, folder))
        found = apart(lambda: self._state(name, folder))
        differing = [part for part in expected if found[part] != expected[part]] + found["faults"]
        redone = f"wrote {again:,} of {whole:,} again" if whole else ""
        killed = f"killed at {moment:5.2f} of {seconds:5.2f} s"
        print(f"{name:<13} {killed}  {redone:<30} {differing or 'equal'}", flush=True)
        return differing

    def _unbroken(self, name: str) -> tuple[float, int, dict[str, object]]:
        if name not in self.unbroken:
            self._prepare(name, folder := self.scratch / name)
            self.unbroken[name] = *apart(lambda: self._run(name, folder)), apart(lambda: self._state(name, folder))
        return self.unbroken[name]

    def _prepare(self, name: str, folder: Path) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        if after := self.commands[name].after:
            self._unbroken(after)
            shutil.copytree(self.scratch / after, folder, ignore=lambda *_: ["derived"] if name == "index" else [])
        if name == "sync":
            self.neo4j.wipe()

    def _run(self, name: str, folder: Path) -> tuple[float, int]:
        started, command = time.perf_counter(), self.commands[name]
        with self._opened(name, folder) as graph:
            report = command.run(graph)
        return time.perf_counter() - started, command.written(report) if command.written else 0

    def _state(self, name: str, folder: Path) -> dict[str, object]:
        with self._opened(name, folder) as graph:
            store = graph.store
            return {
                "faults": [fault for result in graph.check(dry_run=True) for fault in result.faults],
                **{kind.name: sorted(map(repr, items.nodes(store, kind))) for kind in NODES},
                **{kind.name: sorted(map(repr, items.arcs(store, kind))) for kind in EDGES},
                "stats": graph.stats(),
                "proposed merges": graph.proposed_merges(),
                "bookmarks": store.rows("SELECT * FROM bookmarks"),
                "record": graph.annotate("Mark Zuckerberg of Facebook bought Instagram."),
            }

    def _opened(self, name: str, folder: Path) -> Graph:
        graph = newsgraph.open(folder)
        graph.neo4j = self.neo4j.settings if name == "sync" else None
        return graph


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--size", type=int, default=400, help="articles")
    parser.add_argument("--only", nargs="+", help="these commands")
    parser.add_argument("--neo4j", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        neo4j = LocalNeo4j(Path(scratch, "neo4j")) if options.neo4j else None
        trial = Trial(Path(scratch), options.size, options.seed, neo4j)
        names = options.only or [name for name in trial.commands if neo4j or name != "sync"]
        try:
            if neo4j:
                neo4j.start()
            failed = sum(bool(trial.round(names[number % len(names)])) for number in range(options.rounds))
        finally:
            if neo4j:
                neo4j.kill()
    print(f"{options.rounds - failed} of {options.rounds} rounds ended equal to an unbroken run.")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
