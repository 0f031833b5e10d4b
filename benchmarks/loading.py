"""How fast `load` is, each figure beside its baseline: python -m benchmarks.loading DATA [NAME...]

Times are CPU seconds, the best of --repeat turns, with the baseline and newsgraph taking turns in one process.
"""

import argparse
import csv
import gzip
import json
import logging
import resource
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import rdflib

import newsgraph
from benchmarks import inputs
from newsgraph.ingest.load import load
from newsgraph.io.rejects import Rejects
from newsgraph.io.sources import find_sources


def into_store(path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, newsgraph.open(folder) as graph:
        rejects = Rejects(Path(folder))
        load(graph.store, find_sources([path]), rejects)
        assert not rejects.count, rejects.first_causes


def with_index(path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, newsgraph.open(folder) as graph:
        assert not graph.load(path).rejected


def json_loop(path: Path) -> None:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as lines:
        for line in lines:
            if len(line) > 3:
                json.loads(line.rstrip(b",\n"))


def csv_loop(folder: Path) -> None:
    for path in folder.iterdir():
        with path.open(newline="", encoding="utf-8") as file:
            for _ in csv.DictReader(file):
                pass


def rdflib_parse(path: Path) -> None:
    rdflib.Graph().parse(path, format="nt")


def seconds(work: Callable[[Path], None], path: Path) -> float:
    started = time.process_time()
    work(path)
    return time.process_time() - started


# The input, the baseline, our work, and the most that ours may take as a multiple of the baseline.
CASES = {
    "wikidata": (lambda data, out: inputs.wikidata(data, out, 3000), json_loop, into_store, 1 / 2),
    "dbpedia": (lambda data, out: inputs.dbpedia(data, out, 8), rdflib_parse, into_store, 1 / 5),
    "truthy": (lambda data, out: inputs.truthy(data, out, 12), rdflib_parse, into_store, 1 / 5),
    "crunchbase": (lambda data, out: inputs.crunchbase(data, out, 300), csv_loop, into_store, 6),
    "slice": (lambda data, _: data / "linking/kb/wikidata-slice.json.gz", json_loop, with_index, 5),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", default=list(CASES))
    parser.add_argument("--repeat", type=int, default=3)
    arguments = parser.parse_args()
    logging.getLogger("rdflib").setLevel(logging.ERROR)  # it complains of every date before the year 1
    with_index(arguments.data / "formats/wikidata/dumps/wikibase-dump-filter-entities.json.gz")  # warms the kernels
    for name in arguments.names:
        make, baseline, ours, target = CASES[name]
        with tempfile.TemporaryDirectory() as scratch:
            path = make(arguments.data, Path(scratch) / name)
            turns = [(seconds(baseline, path), seconds(ours, path)) for _ in range(arguments.repeat)]
        base, own = map(min, zip(*turns, strict=True))
        print(f"{name}: {own:.2f} s, {baseline.__name__} {base:.2f} s: {own / base:.2f} times (target: {target:g})")
        if name == "slice":
            print(f"slice: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10:,.0f} MB at the peak")


if __name__ == "__main__":
    main()
