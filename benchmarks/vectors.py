"""Measure word vectors on misspellings and word similarity, and byte2vec against the index of typos.

python -m benchmarks.vectors DATA --db DIR [--graph DIR]
"""

import argparse
import json
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr
from threadpoolctl import threadpool_limits
from xopen import xopen

import newsgraph
from newsgraph.core.arrays import offsets, unit
from newsgraph.graph.index.current import current_index
from newsgraph.graph.index.layout import Index, mapped
from newsgraph.graph.index.typos import MIN_LETTERS, near_names
from newsgraph.text.alphabet import characters
from newsgraph.training.common.datasets import DataFolder
from newsgraph.training.vectors.typos import Typist
from newsgraph.vectors.corpus import plain
from newsgraph.vectors.word_vectors import KINDS

NEIGHBOURS = 10
NAMES_TRIED = 500


def labelled(data, name):
    with xopen(data / "labelled" / "misc" / f"{name}.all.jsonl.gz") as lines:
        return list(map(json.loads, lines))


def train(graph, data):
    """On the news without the BBC's."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "news.jsonl")
        path.write_text("".join(json.dumps({"text": gold.text}) + "\n" for gold in DataFolder(data).news))
        started = time.process_time()
        report = graph.train_vectors(path)
    print(f"{report.articles:,} articles, {report.words:,} words: {time.process_time() - started:.0f} s of CPU")


def misspellings(vectors, rows):
    def is_found(row):
        near = vectors.neighbours(row["wrong"], "byte2vec", NEIGHBOURS)
        return plain(row["right"]) in (neighbour.word for neighbour in near)

    # `similar` refuses what is not one word, so such a row is a miss.
    found = np.array([len(row["wrong"].split()) == 1 and is_found(row) for row in rows])
    known = np.array([plain(row["right"]) in vectors.rows for row in rows])
    low, high = np.quantile(np.random.default_rng(0).choice(found, (1000, len(found))).mean(axis=1), [0.025, 0.975])
    print(f"misspellings: {found.mean():.1%} of {len(rows):,} ({low:.1%} to {high:.1%})")
    print(f"  the vocabulary has the right word for {known.mean():.1%}; found for {found[known].mean():.1%} of those")


def word_similarity(vectors, rows):
    def spearman(pairs, kind):
        cosines = [vectors.vector(a, kind)[1] @ vectors.vector(b, kind)[1] for a, b, _ in pairs]
        return f"{kind} {100 * spearmanr(cosines, [score for *_, score in pairs]).statistic:.1f}"

    sets = defaultdict(list)
    for row in rows:
        sets[row["set"]].append((plain(row["a"]), plain(row["b"]), row["score"]))
    for name, pairs in sets.items():
        known = [pair for pair in pairs if pair[0] in vectors.rows and pair[1] in vectors.rows]
        print(f"{name}: {len(known)} of {len(pairs)} pairs known:", *(spearman(known, kind) for kind in KINDS))


def misspelt_names(network, typos):
    """Both ways search the same names: the index's, in small letters and without spaces."""
    typos = typos._replace(name=np.arange(len(typos.name), dtype=np.int32))  # so that both answer with rows
    letters, bounds = "".join(map(chr, typos.letters.items.tolist())), typos.letters.bounds.tolist()
    names = [letters[start:end] for start, end in pairwise(bounds)]
    started = time.process_time()
    table = unit(network(names))
    print(f"{len(names):,} names: vectors take {time.process_time() - started:.0f} s and {table.nbytes / 1e6:.0f} MB")
    long_enough = [row for row, name in enumerate(names) if len(name) >= MIN_LETTERS]
    right = np.random.default_rng(0).choice(long_enough, NAMES_TRIED, replace=False)
    queries = [names[row] for row in right]
    typist = Typist(queries)

    def by_index(queries):
        starts = offsets([len(query) + 1 for query in queries]).astype(np.int32)
        near = near_names(typos, characters("\n".join([*queries, ""])), starts[:-1], starts[1:] - 1)
        return [near.name[near.query == at] for at in range(len(queries))]

    def by_byte2vec(queries):
        blocks = np.array_split(unit(network(queries)), 10)
        return [np.argpartition(-row, NEIGHBOURS)[:NEIGHBOURS].copy() for block in blocks for row in block @ table.T]

    by_index(queries)  # loads its kernels
    for count in (1, 2):
        queries = list(map(typist.typo, queries))
        for search in (by_index, by_byte2vec):
            started = time.process_time()
            offered = search(queries)
            each = 1000 * (time.process_time() - started) / len(queries)
            found = np.mean([row in rows for row, rows in zip(right, offered, strict=True)])
            size = np.mean(list(map(len, offered)))
            print(f"  typos {count}, {search.__name__}: {found:.1%} among {size:.1f} names, {each:.3f} ms each")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--db", required=True, help="a database with vectors; without any, they are trained into it")
    parser.add_argument("--graph", help="a database of entities, to look for misspelt names in")
    given = parser.parse_args()
    with newsgraph.open(given.db) as graph:
        if not (graph.folder / "vectors").exists():
            train(graph, given.data)
        vectors = graph.word_vectors()
    print(f"{len(vectors.words):,} words in the vocabulary")
    misspellings(vectors, labelled(given.data, "misspellings-toefl"))
    word_similarity(vectors, labelled(given.data, "wordsim-en"))
    if given.graph:
        with newsgraph.open(given.graph, create=False) as graph, closing(current_index(graph.store)) as index:
            misspelt_names(vectors.network, mapped(Index, index.path).typos)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
