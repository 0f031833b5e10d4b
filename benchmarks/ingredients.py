"""What each ingredient is worth: the models are trained again without it.

    python -m benchmarks.ingredients DATA DB

DB holds the standard graph. The teacher's labels come from the cache that `train --teacher` fills.
"""

import sys
from copy import copy
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import newsgraph
from benchmarks.accuracy import LINK_SETS as TEST_SETS
from benchmarks.accuracy import link_sets, on, scored, show, show_links
from newsgraph.core.records import quiet
from newsgraph.graph.index.source import read_material
from newsgraph.linking.coherence import HOP_FEATURES
from newsgraph.text.lexicon import Lexicon
from newsgraph.training.common.datasets import ENGLISH_SETS, LINK_SETS, Corpus, passage_of
from newsgraph.training.common.gold import read_gold
from newsgraph.training.linking import graph_augmentation
from newsgraph.training.linking.shipped import Document, train_linker
from newsgraph.training.ner.shipped import TaggerSchool
from newsgraph.training.ner.teacher_labels import model_labelled


def main(data: Path, db: Path) -> None:
    graph, corpus = newsgraph.open(db, create=False), Corpus(data)
    shipped, material = graph._pipeline(), read_material(graph.store)

    documents = [Document(gold, weight) for file, weight in LINK_SETS.items() for gold in corpus.links(file)]
    hopless = copy(shipped)
    hopless.linker, _ = train_linker(documents, material, shipped.lexicon, shipped.tagger("en"), quiet, HOP_FEATURES)
    show_links("without hops", hopless, data)

    labelled = corpus.passages(ENGLISH_SETS)
    taught = [passage_of(gold) for gold in model_labelled(corpus.for_the_teacher(), quiet)]
    unclustered = Lexicon(shipped.lexicon.arrays | {"cluster": np.zeros_like(shipped.lexicon.arrays["cluster"])})
    pipelines = {"an empty graph": on(shipped, graph_augmentation.only(material, np.zeros(len(material.id), np.bool_)))}
    for name, lexicon, passages in (("no clusters", unclustered, taught), ("no teacher", shipped.lexicon, [])):
        pipelines[name] = other = copy(shipped)
        tagger = TaggerSchool(material, shipped.index, lexicon, quiet).english(labelled, passages)
        other.lexicon, other._taggers = lexicon, {"en": tagger}
    for name, pipeline in pipelines.items():
        for file in ("worldwide", "uner-en_pud", "wnut17", "btc"):
            show(f"{name}: {file}", scored(pipeline, "names", read_gold(data / f"labelled/ner/{file}.test.jsonl.gz")))
        if pipeline.index.size[0]:
            sets = link_sets(data)
            show(
                f"{name}: links, pooled", [each for file in TEST_SETS for each in scored(pipeline, "links", sets[file])]
            )


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*map(Path, sys.argv[1:]))
