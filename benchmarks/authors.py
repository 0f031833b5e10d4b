"""Authors' topics: on BlogCatalog, on real bylines, and on a million generated authors.

python -m benchmarks.authors blogcatalog DATA
python -m benchmarks.authors bylines DB        a database with linked, dated articles
python -m benchmarks.authors leaders
python -m benchmarks.authors scale FOLDER [AUTHORS]
"""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import newsgraph
from newsgraph.authors.bags import bags_of
from newsgraph.authors.inputs import UNDATED
from newsgraph.authors.interests import examples_of, model_of, written_since
from newsgraph.authors.matrices import filled
from newsgraph.authors.read_store import read_authors
from newsgraph.graph.authors.authorship import key_of
from newsgraph.models import SHIPPED, Models
from newsgraph.stages.topics.stage import TopicStage
from newsgraph.text.alphabet import TEXT_VERSION


def authors_of(graph):
    return read_authors(graph.store, TopicStage(Models(SHIPPED, TEXT_VERSION)))


def scores_of(inputs, authors, name=None):
    """By one source alone, or by all. A pair that no bag holds ranks last, by the topic's share among all authors."""

    def wanted(bag):
        return name in (None, bag.source.name)

    model, bags = model_of(inputs, examples_of(inputs), wanted), list(filter(wanted, bags_of(inputs)))
    scores = model.scores([bag.shares(authors) for bag in bags], model.weights(bags, authors)).toarray()
    return scores + 1e-6 * model.prior


def f1(found, gold):
    right = 2 * (found & gold)
    macro = np.mean(right.sum(0) / (found.sum(0) + gold.sum(0)))
    return f"macro-F1 {macro:.3f}, micro-F1 {right.sum() / (found.sum() + gold.sum()):.3f}"


def blogcatalog(data, *seeds):
    """As node2vec is scored: half the authors are labelled, and each of the rest gets as many topics as they have."""
    with gzip.open(Path(data, "labelled/topics/authors-blogcatalog.all.jsonl.gz")) as file:
        people = [json.loads(line) for line in file]
    for seed in seeds or "123":
        known, unknown = np.array_split(np.random.default_rng(int(seed)).permutation(people), 2)
        with tempfile.TemporaryDirectory() as folder, newsgraph.open(Path(folder, "db")) as graph:
            follows, labels = Path(folder, "follows.csv"), Path(folder, "labels.csv")
            rows = (f"{person['id']},{other}\n" for person in people for other in person["follows"])
            follows.write_text("follower,followed\n" + "".join(rows))
            labels.write_text("author,topics\n" + "".join(f"{p['id']},{'|'.join(p['labels'])}\n" for p in known))
            graph.load(follows, labels)
            graph.assign_authors()
            stored, shown = authors_of(graph), [graph.author(p["id"])["topics"] for p in unknown]
        ids = [topic.id for topic in stored.topics]
        gold = np.array([np.isin(ids, p["labels"]) for p in unknown])
        authors = np.searchsorted(stored.authors, [key_of(p["id"]) for p in unknown])
        for name in (None, "followed", "circle"):
            rank = np.argsort(np.argsort(-scores_of(stored.data, authors, name)))
            print(f"split {seed}, {name or 'combined'}: {f1(rank < gold.sum(1, keepdims=True), gold)}")
        stored = np.array([np.isin(ids, [topic["id"] for topic in topics]) for topics in shown])
        print(f"split {seed}, as stored, not told how many: {f1(stored, gold)}")


def bylines(db):
    """The latest quarter of the articles is predicted from the rest, for the authors who have some of both."""
    with newsgraph.open(db, create=False) as graph:
        inputs = authors_of(graph).data
    day = int(np.quantile(inputs.wrote.day[inputs.wrote.day != UNDATED], 0.75))
    earlier, later = inputs.before(day), written_since(inputs, day)
    dated = earlier.wrote.author[earlier.wrote.day != UNDATED]
    authors = np.intersect1d(np.flatnonzero(filled(later)), dated)
    gains, discount = later[authors].toarray(), 1 / np.log2(np.arange(2, 12))
    ideal, results = -np.sort(-gains)[:, :10] @ discount, {}
    for name in [None, *dict.fromkeys(bag.source.name for bag in bags_of(earlier))]:
        best = np.argsort(-scores_of(earlier, authors, name))[:, :10]
        results[name] = np.take_along_axis(gains, best, 1) @ discount / ideal
    samples = np.random.default_rng(0).integers(len(authors), size=(1000, len(authors)))
    print(f"{len(authors)} authors. nDCG at 10, and the combined sources' lead with its 95% interval")
    for name, each in results.items():
        low, high = np.quantile((results[None] - each)[samples].mean(axis=1), [0.025, 0.975])
        print(f"{name or 'combined':22}{each.mean():.3f}   {low:+.3f} to {high:+.3f}")


def leaders(count="1000000"):
    """On an entity with so many mentions, each in an article by one of a tenth as many authors."""
    with tempfile.TemporaryDirectory() as folder, newsgraph.open(Path(folder, "db")) as graph:
        Path(folder, "entities.csv").write_text("id,name\nz,Zyntrel\n")
        graph.load(Path(folder, "entities.csv"))
        articles = np.bincount((int(count) // 10 * np.random.default_rng(0).random(int(count)) ** 2).astype(int))
        # Only the counts that storing those articles would leave, which are all that the view reads.
        with graph.store.write() as transaction:
            authors = [(n, f"a{n}") for n in range(len(articles))]
            transaction.insert_rows("authors", "key, id", authors, name="", handle="")
            transaction.insert_rows("beats", "author, articles", list(enumerate(articles.tolist())), subject=1)
        started = time.process_time()
        print(graph.leading_authors(entity="z")[0], f"{1000 * (time.process_time() - started):.1f} ms")


def scale(folder, count="1000000"):
    """Twenty follows an author, two thirds of them within their own topic. A fifth have a profile."""
    folder, count, random = Path(folder), int(count), np.random.default_rng(0)
    folder.mkdir(parents=True)
    names = TopicStage(Models(SHIPPED, TEXT_VERSION)).model.names[17:117]
    with (folder / "accounts.csv").open("w") as file:
        file.write("author,network,handle,bio\n")
        file.writelines(f'a{n},twitter,user{n},"{names[n % 100] * (n < count // 5)}"\n' for n in range(count))
    with (folder / "follows.csv").open("w") as file:
        file.write("follower,followed,network\n")
        for some in np.array_split(np.arange(count), 100):
            follower = np.repeat(some, 20)
            followed = (count * random.random(len(follower)) ** 2).astype(int)
            alike = np.minimum(followed // 100 * 100 + follower % 100, count - 1)
            followed = np.where(random.random(len(follower)) < 2 / 3, alike, followed)
            file.writelines(map("user{},user{},twitter\n".format, follower.tolist(), followed.tolist()))
    for command in (["load", folder / "accounts.csv", folder / "follows.csv"], ["authors"]):
        started = time.perf_counter()
        process = subprocess.Popen([sys.executable, "-m", "newsgraph", *command, "--db", folder / "db"])
        usage = os.wait4(process.pid, 0)[2]
        cpu, wall = usage.ru_utime + usage.ru_stime, time.perf_counter() - started
        print(f"{command[0]}: {cpu:.0f} s of CPU, {wall:.0f} s in all, {usage.ru_maxrss / 2**20:.2f} GB", flush=True)
    with newsgraph.open(folder / "db") as graph:
        silent = range(count - 1000, count)
        right = sum(names[n % 100] in [topic["name"] for topic in graph.author(f"a{n}")["topics"]] for n in silent)
        print(f"{right / 10:.0f}% of those with only follows have their group's topic")
        for view in (graph.author, graph.similar_authors, lambda _: graph.leading_authors(topic=names[0])):
            started = time.process_time()
            view("a7")
            print(f"{view.__name__}: {1000 * (time.process_time() - started):.1f} ms")


if __name__ == "__main__":
    {"blogcatalog": blogcatalog, "bylines": bylines, "leaders": leaders, "scale": scale}[sys.argv[1]](*sys.argv[2:])
