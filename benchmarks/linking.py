"""Time linking beside spaCy's small NER, and the start of the command line.

    python -m benchmarks.linking DATA DB SPACY_PYTHON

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
from pathlib import Path
from statistics import median
from typing import NamedTuple

from fastapi.testclient import TestClient

import newsgraph
from newsgraph.api.app import create_app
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
    graph.link(map(msgspec.json.decode, lines), out=sys.argv[3], store=False, only=["links"], workers=1)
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
    links = "--no-store", "--out", out, "--only", "links"
    show("links only, one core", words(news), peer, command("link", data / "news", "--db", db, *links, "--workers", 1))
    unstored = "link", data / "news", "--db", db, "--no-store", "--out", out, "--workers", 1
    show("with relations", words(news), peer, command(*unstored, "--only", "relations"))
    show("every stage", words(news), peer, command(*unstored))
    given = articles_file(scratch / "news.jsonl", news)
    show("the same from Python's objects", words(news), peer, python("-c", BATCHES, db, given, out))
    stored = command("link", data / "news", "--db", shutil.copytree(db, scratch / "db"), "--workers", 1)
    show("every stage, stored, one core", words(news), peer, stored)
    two_cores("links only", db, scratch, news * 2, *links)
    two_cores("every stage, stored", db, scratch, news)

    # Twenty copies, since the set alone would measure little but the start. No batch is long enough to repeat one.
    posts = [gold.text for gold in read_gold(data / "labelled/sentiment/doc-tweeteval.test.jsonl.gz")]
    peer, given = spacy_rate(spacy, posts[::3]), articles_file(scratch / "posts.jsonl", posts * 20)
    print(f"posts: {20 * words(posts):,} words; spaCy reads {peer:,.0f} a second")
    show("links only, one core", 20 * words(posts), peer, command("link", given, "--db", db, *links, "--workers", 1))


def milliseconds(work, inputs: list[str]) -> float:
    times = []
    for each in inputs:
        started = time.perf_counter()
        work(each)
        times.append(1000 * (time.perf_counter() - started))
    return median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "db", "spacy_python"):
        parser.add_argument(name, type=Path)
    data, db, spacy = vars(parser.parse_args()).values()
    command("link", "--db", db, "--no-store", "--text", "This compiles the kernels and builds the index in London.")
    news = [f"{gold.title or ''}\n{gold.text}" for gold in read_gold(data / "news")]
    with tempfile.TemporaryDirectory() as scratch:
        bulk(data, db, spacy, Path(scratch), news)

    for arguments in (["--help"], ["link", "--db", db, "--no-store", "--text", "Facebook bought Instagram."]):
        print(f"{arguments[0]:<44}{median(command(*arguments, pinned=False)[0] for _ in range(5)):6.2f} s")
    with newsgraph.open(db) as graph, TestClient(create_app(graph), base_url="http://127.0.0.1") as api:
        links = milliseconds(lambda text: graph.annotate(text, only=["links"]), news[::50])
        print(f"{'annotate, one article, links only':<44}{links:6.1f} ms")
        print(f"{'annotate, one article':<44}{milliseconds(graph.annotate, news[::50]):6.1f} ms")
        post = milliseconds(lambda text: api.post("/api/link", json={"text": text}), news[::50])
        print(f"{'POST /api/link, one article':<44}{post:6.1f} ms")
        for count in (10_000, 100_000, 1_000_000):
            text = " ".join("\n".join(news[: count // 400]).split(" ")[:count])
            print(f"{f'annotate, {count:,} words':<44}{milliseconds(graph.annotate, [text] * 3):6.0f} ms")


if __name__ == "__main__":
    main()
