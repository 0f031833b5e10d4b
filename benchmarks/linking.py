"""Time linking beside spaCy's small NER, and the start of the command line.

    python -m benchmarks.linking DATA DB SPACY_PYTHON

DB holds the standard graph. SPACY_PYTHON is a Python that has spaCy and en_core_web_sm. Words are counted at spaces.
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

from fastapi.testclient import TestClient

import newsgraph
from newsgraph.api.app import create_app
from newsgraph.training.gold import read_gold

# Loading the model is left out of spaCy's time, and its speed is even, so a sample will do.
SPACY = """
import json, sys, time, spacy
texts = json.load(sys.stdin)
nlp = spacy.load("en_core_web_sm", enable=["ner"])
list(nlp.pipe(texts[:5]))
started = time.perf_counter()
sum(len(doc.ents) for doc in nlp.pipe(texts, batch_size=64))
print(time.perf_counter() - started)
"""


def one_core() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def words(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)


def spacy_rate(python: str, texts: list[str]) -> float:
    output = subprocess.check_output([python, "-c", SPACY], input=json.dumps(texts).encode(), preexec_fn=one_core)
    return words(texts) / float(output)


def command(*arguments: object, pinned: bool = True) -> tuple[float, int]:
    """The seconds and the peak megabytes of a whole process, by GNU time."""
    line = ["/usr/bin/time", "-f", "%e %M", sys.executable, "-m", "newsgraph", *map(str, arguments)]
    done = subprocess.run(line, capture_output=True, check=True, preexec_fn=one_core if pinned else None)
    seconds, kilobytes = done.stderr.split()[-2:]
    return float(seconds), int(kilobytes) // 1024


def bulk(name: str, total: int, peer: float, *arguments: object, pinned: bool = True) -> None:
    seconds, megabytes = command("link", *arguments, pinned=pinned)
    rate = total / seconds
    print(f"{name:<44}{seconds:6.1f} s {rate:>11,.0f} words/s {rate / peer:6.1f} x spaCy {megabytes:5} MB", flush=True)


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
    data, db, python = vars(parser.parse_args()).values()
    command("link", "--db", db, "--no-store", "--text", "This compiles the kernels and builds the index in London.")
    news = [f"{gold.title or ''}\n{gold.text}" for gold in read_gold(data / "news")]
    posts = [gold.text for gold in read_gold(data / "labelled/sentiment/doc-tweeteval.test.jsonl.gz")]
    with tempfile.TemporaryDirectory() as scratch:
        peer, out = spacy_rate(python, news[::50]), ("--out", f"{scratch}/out.jsonl")
        print(f"news: {words(news):,} words; spaCy reads {peer:,.0f} a second; load {os.getloadavg()[0]:.1f}")
        unstored = (data / "news", "--db", db, "--no-store", *out)
        bulk("links only, one core", words(news), peer, *unstored, "--only", "links", "--workers", 1)
        bulk("links only, every core", words(news), peer, *unstored, "--only", "links", pinned=False)
        stored = (data / "news", "--db", shutil.copytree(db, f"{scratch}/db"))
        bulk("every stage, stored, every core", words(news), peer, *stored, pinned=False)

        # Twenty copies, since the set alone would measure little but the start. No batch is long enough to repeat one.
        peer, many = spacy_rate(python, posts[::3]), posts * 20
        Path(scratch, "posts.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in many))
        print(f"posts: {words(many):,} words; spaCy reads {peer:,.0f} a second")
        arguments = (f"{scratch}/posts.jsonl", "--db", db, "--no-store", *out, "--only", "links", "--workers", 1)
        bulk("links only, one core", words(many), peer, *arguments)

    for arguments in (["--help"], ["link", "--db", db, "--no-store", "--text", "Facebook bought Instagram."]):
        print(f"{arguments[0]:<44}{median(command(*arguments, pinned=False)[0] for _ in range(5)):6.2f} s")
    with newsgraph.open(db) as graph, TestClient(create_app(graph), base_url="http://127.0.0.1") as api:
        print(f"{'annotate, one article':<44}{milliseconds(graph.annotate, news[::50]):6.1f} ms")
        post = milliseconds(lambda text: api.post("/api/link", json={"text": text}), news[::50])
        print(f"{'POST /api/link, one article':<44}{post:6.1f} ms")
        for count in (10_000, 100_000, 1_000_000):
            text = " ".join("\n".join(news[: count // 400]).split(" ")[:count])
            print(f"{f'annotate, {count:,} words':<44}{milliseconds(graph.annotate, [text] * 3):6.0f} ms")


if __name__ == "__main__":
    main()
