"""Time linking beside spaCy's small NER, and the start of the command line.

    python -m benchmarks.linking DATA DB SPACY_PYTHON [bulk] [both_cores] [single]

DB holds the standard graph. SPACY_PYTHON is a Python that has spaCy and en_core_web_sm. Words are counted at spaces.
Rates on one core are by CPU time. Those on two are by the clock, and need a quiet machine.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from fastapi.testclient import TestClient

import newsgraph
from newsgraph.api.app import create_app
from newsgraph.core.records import EFFORTS
from newsgraph.training.common.gold import read_gold

# Loading the model is left out of spaCy's time, and its speed is even, so a sample will do.
SPACY = """
import json, sys, time, spacy
texts = json.load(sys.stdin)
nlp = spacy.load("en_core_web_sm", enable=["ner"])
list(nlp.pipe(texts[:5]))
started = time.process_time()
sum(len(doc.ents) for doc in nlp.pipe(texts, batch_size=64))
print(time.process_time() - started)
"""
BATCHES = """
import sys, newsgraph, msgspec
with newsgraph.open(sys.argv[1]) as graph, open(sys.argv[2], "rb") as lines:
    articles = map(msgspec.json.decode, lines)
    graph.link(articles, out=sys.argv[3], store=False, only=["links"], workers=1, effort="fast")
"""


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: int


def one_core() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def words(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)


def spacy_rate(python: str, texts: list[str]) -> float:
    output = subprocess.check_output([python, "-c", SPACY], input=json.dumps(texts).encode(), preexec_fn=one_core)
    return words(texts) / float(output)


def python(*arguments: object, pinned: bool = True) -> Cost:
    """Of a whole process, by GNU time."""
    line = ["/usr/bin/time", "-f", "%e %U %S %M", sys.executable, *map(str, arguments)]
    done = subprocess.run(line, capture_output=True, check=True, preexec_fn=one_core if pinned else None)
    seconds, user, system, kilobytes = map(float, done.stderr.split()[-4:])
    return Cost(seconds, user + system, int(kilobytes) // 1024)


def command(*arguments: object, pinned: bool = True) -> Cost:
    return python("-m", "newsgraph", *arguments, pinned=pinned)


def show(name: str, total: int, peer: float, cost: Cost) -> None:
    rate = total / cost.cpu
    print(f"{name:<44}{cost.cpu:6.1f} s {rate:>11,.0f} words/s {rate / peer:6.1f} x spaCy {cost.megabytes:5} MB")


def articles_file(path: Path, texts: list[str]) -> Path:
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return path


def two_cores(name: str, db: Path, scratch: Path, news: list[str], *options: object) -> None:
    """Start-up aside: the time of a tenth of the articles is taken from that of all."""

    def seconds(texts: list[str], workers: int) -> float:
        with tempfile.TemporaryDirectory(dir=scratch) as folder:
            arguments = articles_file(Path(folder, "in.jsonl"), texts), "--db", shutil.copytree(db, f"{folder}/db")
            return command("link", *arguments, *options, "--workers", workers, pinned=workers == 1).seconds

    one, two = (seconds(news, workers) - seconds(news[::10], workers) for workers in (1, 2))
    print(f"{f'two cores over one, {name}':<44}{one / two:6.2f} times")


def bulk(data: Path, db: Path, spacy: str, scratch: Path, news: list[str]) -> None:
    peer, out = spacy_rate(spacy, news[::50]), scratch / "out.jsonl"
    print(f"news: {words(news):,} words; spaCy reads {peer:,.0f} a second; load {os.getloadavg()[0]:.1f}")
    unstored = "--no-store", "--out", out
    links = *unstored, "--only", "links"

    def time_link(name: str, effort: str, texts: list[str], *options: object, database: Path = db) -> None:
        given = articles_file(scratch / "given.jsonl", texts)
        cost = command("link", given, "--db", database, "--effort", effort, "--workers", 1, *options)
        show(f"{effort}: {name}", words(texts), peer, cost)

    for effort, texts in (("fast", news), ("normal", news), ("full", news[::8])):
        time_link("links only", effort, texts, *links)
    for effort in ("fast", "normal"):
        time_link("every stage, stored", effort, news, database=shutil.copytree(db, scratch / effort))
    time_link("every stage", "fast", news, *unstored)
    given = articles_file(scratch / "news.jsonl", news)
    show("fast: links from Python's objects", words(news), peer, python("-c", BATCHES, db, given, out))

    # Twenty copies, since the set alone would measure little but the start. No batch is long enough to repeat one.
    posts = [gold.text for gold in read_gold(data / "labelled/sentiment/doc-tweeteval.test.jsonl.gz")]
    peer = spacy_rate(spacy, posts[::3])
    print(f"posts: spaCy reads {peer:,.0f} words a second")
    for effort, texts in (("fast", posts * 20), ("normal", posts)):
        time_link("links only", effort, texts, *links)


def both_cores(data: Path, db: Path, spacy: str, scratch: Path, news: list[str]) -> None:
    links = "--no-store", "--out", scratch / "out.jsonl", "--only", "links"
    two_cores("links only", db, scratch, news * 2, "--effort", "fast", *links)
    two_cores("every stage, stored", db, scratch, news, "--effort", "fast")


def milliseconds(work, inputs: list[str]) -> float:
    times = []
    for each in inputs:
        started = time.perf_counter()
        work(each)
        times.append(1000 * (time.perf_counter() - started))
    return median(times)


def single(data: Path, db: Path, spacy: str, scratch: Path, news: list[str]) -> None:
    """One text at a time, through each interface."""
    print(f"{'--help':<44}{median(command('--help', pinned=False)[0] for _ in range(5)):6.2f} s")
    with newsgraph.open(db) as graph, TestClient(create_app(graph), base_url="http://127.0.0.1") as api:
        for effort in EFFORTS:
            line = "link", "--db", db, "--no-store", "--effort", effort, "--text", "Facebook bought Instagram."
            print(f"{f'{effort}: link --text':<44}{median(command(*line, pinned=False)[0] for _ in range(3)):6.2f} s")
            timed = {
                "annotate, links only": partial(graph.annotate, only=["links"], effort=effort),
                "annotate": partial(graph.annotate, effort=effort),
                "POST /api/link": lambda text, effort=effort: api.post(
                    f"/api/link?effort={effort}", json={"text": text}
                ),
            }
            for offset, (name, work) in enumerate(timed.items()):  # other articles, whose entities are not yet encoded
                print(f"{f'{effort}: {name}':<44}{milliseconds(work, news[offset::100]):6.1f} ms")
            text = " ".join("\n".join(news[:250]).split(" ")[:100_000])
            print(f"{f'{effort}: annotate, 100,000 words':<44}{milliseconds(timed['annotate'], [text]):6.0f} ms")


def main() -> None:
    parts, parser = (
        {each.__name__: each for each in (bulk, both_cores, single)},
        argparse.ArgumentParser(description=__doc__),
    )
    for name in ("data", "db", "spacy_python"):
        parser.add_argument(name, type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    data, db, spacy, asked = vars(parser.parse_args()).values()
    command("link", "--db", db, "--no-store", "--text", "This compiles the kernels and builds the index in London.")
    news = [f"{gold.title or ''}\n{gold.text}" for gold in read_gold(data / "news")]
    with tempfile.TemporaryDirectory() as scratch:
        for part in asked:
            parts[part](data, db, spacy, Path(scratch), news)


if __name__ == "__main__":
    main()
