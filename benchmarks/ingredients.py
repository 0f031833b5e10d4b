"""What each ingredient is worth: the models are trained again without it.

    python -m benchmarks.ingredients DATA DB

DB holds the standard graph. The teacher's labels come from the cache that `train --teacher` fills.
"""

from itertools import chain
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.accuracy import link_sets, on, run, scored, show, show_links, with_models
from newsgraph.core.records import quiet
from newsgraph.graph.index.source import read_material
from newsgraph.library import Graph
from newsgraph.linking.coherence import HOP_FEATURES
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.text.lexicon import Lexicon
from newsgraph.training.common.datasets import ENGLISH_SETS, DataFolder
from newsgraph.training.common.gold import read_gold
from newsgraph.training.linking import graph_augmentation
from newsgraph.training.linking.evaluate import count_links
from newsgraph.training.linking.shipped import link_documents, train_linker
from newsgraph.training.ner.datasets import passage_of, passages_of
from newsgraph.training.ner.evaluate import count_names
from newsgraph.training.ner.teacher_labels import model_labelled
from newsgraph.training.ner.trainer import TaggerTrainer


def linker(graph: Graph, data: Path) -> None:
    shipped, entities, documents = graph.pipeline(), read_material(graph.store), link_documents(DataFolder(data))
    trained, _ = train_linker(documents, entities, shipped.lexicon, shipped.tagger("en"), quiet, HOP_FEATURES)
    with with_models(shipped, {"linker": trained.to_arrays()}) as pipeline:
        show_links("without hops", pipeline, data)


def show_names(title: str, pipeline: Pipeline, data: Path) -> None:
    for name in ("worldwide", "uner-en_pud", "wnut17", "btc"):
        show(f"{title}: {name}", scored(pipeline, count_names, read_gold(data / f"labelled/ner/{name}.test.jsonl.gz")))


def tagger(graph: Graph, data: Path) -> None:
    shipped, entities, folder = graph.pipeline(), read_material(graph.store), DataFolder(data)
    show_names("an empty graph", on(shipped, graph_augmentation.only(entities, np.zeros(len(entities.id), bool))), data)
    labelled = passages_of(folder, ENGLISH_SETS)
    by_teacher = list(map(passage_of, model_labelled(folder.teacher_texts(), quiet)))
    unclustered = Lexicon(shipped.lexicon.arrays | {"cluster": np.zeros_like(shipped.lexicon.arrays["cluster"])})
    for title, lexicon, more in (("no clusters", unclustered, by_teacher), ("no teacher", shipped.lexicon, [])):
        trained = TaggerTrainer(entities, shipped.index, lexicon, quiet).english(labelled, more)
        with with_models(shipped, {"lexicon": lexicon.arrays, "names-en": trained.to_arrays()}) as pipeline:
            show_names(title, pipeline, data)
            show(f"{title}: links, pooled", scored(pipeline, count_links, list(chain(*link_sets(data).values()))))


if __name__ == "__main__":
    with threadpool_limits(1):
        run(__doc__, linker, tagger)
