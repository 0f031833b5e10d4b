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
from newsgraph.linking import relevance
from newsgraph.models import write_model
from newsgraph.records import OnProgress, Progress
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.text.language import ENGLISH
from newsgraph.training.corpus import ENGLISH_SETS, LINK_SETS, OTHER_SETS, RELEVANCE_SETS, Corpus, passage_of
from newsgraph.training.names import TaggerSchool, train_lexicon
from newsgraph.training.taught import model_labelled


def train_all(data: Path, out: Path, teacher: bool, progress: OnProgress) -> float:
    """Returns the link F1 on held-out documents."""
    if not find_spec("lightgbm"):
        raise NewsgraphError("training needs LightGBM. Install newsgraph with its `train` extra")
    from newsgraph.training.links import Document, train_linker
    from newsgraph.training.relevance import train_relevance

    corpus = Corpus(data)
    taught = [passage_of(gold) for gold in model_labelled(corpus.for_the_teacher(), progress)] if teacher else []
    material = graph_of(corpus, progress)
    progress(Progress("Counting words"))
    english = corpus.passages(ENGLISH_SETS)
    lexicon = train_lexicon(corpus.prose() + [passage.text for passage in english], material)
    school = TaggerSchool(material, build_index(material), lexicon, progress)
    with threadpool_limits(1):
        tagger = school.english(english, taught)
        labelled = {language: corpus.passages(sets) for language, sets in OTHER_SETS.items()}
        labelled[ENGLISH] = [passage._replace(chance=passage.chance / 4) for passage in english + taught]
        taggers = {ENGLISH: tagger, **dict(school.others(labelled))}
        documents = [Document(gold, weight) for file, weight in LINK_SETS.items() for gold in corpus.links(file)]
        linker, score = train_linker(documents, material, lexicon, tagger, progress)
        rated = [gold for file in RELEVANCE_SETS for gold in corpus.links(file)]
        salience = train_relevance(rated, school.index, lexicon, tagger, linker)
    models = {"lexicon": lexicon.arrays, "linker": linker.to_arrays(), "relevance": relevance.to_arrays(salience)}
    models |= {f"names-{language}": each.to_arrays() for language, each in taggers.items()}
    for name, arrays in models.items():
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
