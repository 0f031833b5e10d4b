"""`train all`: rebuild the shipped models from a data folder."""

import tempfile
from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path

from threadpoolctl import threadpool_limits

from newsgraph.core.errors import BadInput
from newsgraph.core.records import OnProgress
from newsgraph.graph.index.source import read_material
from newsgraph.graph.store.database import Store
from newsgraph.ingest.load import load
from newsgraph.io.rejects import Rejects
from newsgraph.io.sources import find_sources
from newsgraph.models import Arrays, write_model
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.training.common.datasets import Build, DataFolder
from newsgraph.training.common.extras import require
from newsgraph.training.embeddings.shipped import rebuild_embeddings
from newsgraph.training.linking.shipped import rebuild_linker
from newsgraph.training.ner.shipped import rebuild_taggers
from newsgraph.training.phrases.shipped import rebuild_phrases
from newsgraph.training.relations.shipped import rebuild_relations
from newsgraph.training.sentiment.shipped import rebuild_sentiment
from newsgraph.training.topics.shipped import rebuild_topics


def _rebuild_links(build: Build) -> dict[str, Arrays]:
    """One part, since the linker is fitted to the tagger's scores and must be replaced with it."""
    graph = read_material(build.store)
    models, trainer, english = rebuild_taggers(build, graph)
    with threadpool_limits(1):
        return models | rebuild_linker(build, graph, trainer.index, trainer.lexicon, english)


# Each gives its models by their files' names, and may use those of the parts before it.
PARTS: dict[str, Callable[[Build], dict[str, Arrays]]] = {
    "links": _rebuild_links,
    "meanings": rebuild_embeddings,
    "relations": rebuild_relations,
    "sentiment": rebuild_sentiment,
    "topics": rebuild_topics,
    "phrases": rebuild_phrases,
}


def train_all(folder: Path, out: Path, teacher: bool, progress: OnProgress, only: Collection[str] = ()) -> None:
    if unknown := set(only).difference(PARTS):
        raise BadInput(f"there is no part {min(unknown)!r}. The parts are: {', '.join(PARTS)}")
    require("train")
    if teacher:
        require("teacher")
    data = DataFolder(folder)
    with tempfile.TemporaryDirectory() as scratch, closing(Store(Path(scratch), create=True)) as store:
        rejects = Rejects(Path(scratch))
        load(store, find_sources([data.graph]), rejects, progress=progress)
        if rejects.count:
            raise BadInput(f"the training graph is broken: {rejects.first_causes[0]}")
        for part, rebuild in PARTS.items():
            if part in only or not only:
                for name, arrays in rebuild(Build(data, store, out, teacher, progress)).items():
                    write_model(out / f"{name}.npz", arrays, TEXT_VERSION)
