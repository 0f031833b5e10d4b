"""Load a large made-up graph beside the standard one, link on it, add an entity, and update a hundredth of it.

    python -m benchmarks.scale DATA FOLDER ENTITIES [STEP...]

Each step is a process of its own, and leaves in FOLDER what the next needs. 10M entities take 15 GB there.
"""

import argparse
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import newsgraph
from benchmarks import generated
from newsgraph.graph.index.current import current_index
from newsgraph.ingest.load import load
from newsgraph.io.rejects import Rejects
from newsgraph.io.sources import find_sources


@contextmanager
def timed(name: str) -> Iterator[None]:
    wall, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_SELF)
    yield
    after = resource.getrusage(resource.RUSAGE_SELF)
    user, system = after.ru_utime - before.ru_utime, after.ru_stime - before.ru_stime
    print(
        f"{name:<34}{user + system:9.2f} s of CPU ({system:.2f} in the system)"
        f"{time.perf_counter() - wall:9.2f} s in all{after.ru_maxrss // 1024:7,} MB at the peak",
        flush=True,
    )


def generate(data: Path, folder: Path, size: int) -> None:
    generated.write_dumps(data, size, folder / "dump.json.gz", folder / "update.json.gz")


def store(data: Path, folder: Path, _: int) -> None:
    with newsgraph.open(folder / "db") as graph, timed("load: the store"):
        report = load(graph.store, find_sources([data / "linking/kb", folder / "dump.json.gz"]), Rejects(folder))
    megabytes = (folder / "db/store.sqlite").stat().st_size // 2**20
    print(f"    {report.entities:,} entities and {report.edges:,} edges in {megabytes:,} MB")


def index(_: Path, folder: Path, __: int) -> None:
    with newsgraph.open(folder / "db") as graph, timed("load: the index"):
        path = current_index(graph.store).path
    print(f"    {sum(file.stat().st_blocks for file in path.iterdir()) // 2**11:,} MB")


def link(data: Path, folder: Path, _: int) -> None:
    with newsgraph.open(folder / "db") as graph:
        graph.annotate("This loads the kernels and the models in London.", effort="fast")
        with timed("link the news, links only"):
            report = graph.link(data / "news", store=False, out="/dev/null", only=["links"], workers=1, effort="fast")
        memory = dict(line.split(":") for line in Path("/proc/self/status").read_text().splitlines())
    own, shared = (int(memory[name].split()[0]) // 1024 for name in ("RssAnon", "RssFile"))
    print(f"    {report.words:,} words; {own:,} MB of the process's own, and {shared:,} MB that workers share")


def add(data: Path, folder: Path, _: int) -> None:
    """With a common surname, an edge to the largest hub, and as a location, which affects others' aliases."""
    with newsgraph.open(folder / "db") as graph:
        graph.annotate("This loads the kernels and the models in London.", effort="fast")
        for name, type in (("Zyntrel Systems", "organization"), ("Quorra Smith", "person"), ("Vexmoor", "location")):
            id = f"own-{time.time_ns()}"
            (folder / "own.csv").write_text(f"id,name,type,aliases,popularity\n{id},{name},{type},Qx{id[-4:]},5\n")
            (folder / "own-edges.csv").write_text(f"source,type,target\n{id},INSTANCE_OF,Q5\n")
            with timed(f"add and link one {type}"):
                graph.load(folder / "own.csv", folder / "own-edges.csv")
                record = graph.annotate(f"Officials spoke of {name} on Monday.", effort="fast")
            assert name in [entity["name"] for entity in record["entities"]], record


def update(_: Path, folder: Path, __: int) -> None:
    with newsgraph.open(folder / "db") as graph:
        graph.annotate("This loads the kernels and the models in London.", effort="fast")
        with timed("update 1%: store and index"):
            graph.load(folder / "update.json.gz")
            current_index(graph.store).close()


STEPS = {step.__name__: step for step in (generate, store, index, link, add, update)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("entities", type=int)
    parser.add_argument("steps", nargs="*", default=list(STEPS))
    data, folder, size, steps = vars(parser.parse_args()).values()
    folder.mkdir(exist_ok=True)
    if len(steps) == 1:
        STEPS[steps[0]](data, folder, size)
    else:
        for step in steps:
            subprocess.run([sys.executable, "-m", "benchmarks.scale", data, folder, str(size), step], check=True)


if __name__ == "__main__":
    main()
