"""`train`: rebuild every shipped model from a data folder."""

import tempfile
from importlib.util import find_spec
from pathlib import Path

from threadpoolctl import threadpool_limits

from newsgraph.errors import BadInput, NewsgraphError
from newsgraph.graph.index.build import build_index
from newsgraph.graph.index.source import Material, read_material
from newsgraph.graph.store import Store
from newsgraph.ingest.loading import load
from newsgraph.ingest.rejects import Rejects
from newsgraph.ingest.sources import find_sources
from newsgraph.models import write_model
from newsgraph.records import OnProgress, Progress
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.training.corpus import LINK_SETS, NAME_SETS, Corpus, passage_of
from newsgraph.training.names import lessons_of, train_lexicon, train_tagger


def train_all(data: Path, out: Path, progress: OnProgress) -> float:
    """Returns the link F1 on held-out documents."""
    if not find_spec("lightgbm"):
        raise NewsgraphError("training needs LightGBM. Install newsgraph with its `train` extra")
    from newsgraph.training.links import Document, train_linker

    corpus = Corpus(data)
    material = graph_of(corpus, progress)
    progress(Progress("Counting words"))
    labelled = [
        (passage_of(gold, each.unmarked), each.chance) for each in NAME_SETS for gold in corpus.names(each.file)
    ]
    lexicon = train_lexicon([gold.text for gold in corpus.news] + [passage.text for passage, _ in labelled], material)
    with threadpool_limits(1):
        network = train_tagger(lessons_of(labelled, build_index(material), lexicon), progress)
        documents = [Document(gold, weight) for file, weight in LINK_SETS.items() for gold in corpus.links(file)]
        linker, score = train_linker(documents, material, lexicon, network, progress)
    for name, arrays in (("lexicon", lexicon.arrays), ("names", network.to_arrays()), ("linker", linker.to_arrays())):
        write_model(out / f"{name}.npz", arrays, TEXT_VERSION)
    return score


def graph_of(corpus: Corpus, progress: OnProgress) -> Material:
    with tempfile.TemporaryDirectory() as scratch:
        store, rejects = Store(Path(scratch), create=True), Rejects(Path(scratch))
        try:
            load(store, find_sources([corpus.graph]), rejects, progress=progress)
            if rejects.count:
                raise BadInput(f"the training graph is broken: {rejects.first_causes[0]}")
            return read_material(store)
        finally:
            store.close()
