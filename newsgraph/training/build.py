"""`train`: rebuild the shipped models from a data folder."""

import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from threadpoolctl import threadpool_limits

from newsgraph.core.errors import BadInput, NewsgraphError
from newsgraph.core.records import OnProgress, Progress
from newsgraph.graph.index.build import build_index
from newsgraph.graph.index.current import current_index
from newsgraph.graph.index.source import read_material
from newsgraph.graph.store.database import Store
from newsgraph.ingest.load import load
from newsgraph.io.rejects import Rejects
from newsgraph.io.sources import find_sources
from newsgraph.linking import relevance
from newsgraph.models import Arrays, write_model
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.text.language import ENGLISH
from newsgraph.training.common.datasets import ENGLISH_SETS, LINK_SETS, OTHER_SETS, RELEVANCE_SETS, Corpus, passage_of
from newsgraph.training.embeddings.shipped import train_meanings
from newsgraph.training.ner.headlines import train_headlines
from newsgraph.training.ner.shipped import TaggerSchool, train_lexicon
from newsgraph.training.ner.teacher_labels import model_labelled
from newsgraph.training.phrases.shipped import rebuild_keywords
from newsgraph.training.relations.shipped import train_relations
from newsgraph.training.sentiment.shipped import rebuild_sentiment
from newsgraph.training.topics.shipped import train_shipped_topics


@dataclass
class _Workshop:
    corpus: Corpus
    store: Store  # of the data folder's graph
    out: Path
    teacher: bool
    progress: OnProgress

    def pipeline(self) -> Pipeline:
        """With the models that have been rebuilt so far."""
        with closing(current_index(self.store, self.progress)) as generation:
            return Pipeline(generation.path, self.out)

    def write(self, name: str, arrays: Arrays) -> None:
        write_model(self.out / f"{name}.npz", arrays, TEXT_VERSION)

    def links(self) -> None:
        """The lexicon, the taggers, the linker and relevance, each of which stands on those before it."""
        from newsgraph.training.linking.relevance import train_relevance
        from newsgraph.training.linking.shipped import Document, train_linker

        corpus, progress, material = self.corpus, self.progress, read_material(self.store)
        by_bert = model_labelled(corpus.for_the_teacher(), progress) if self.teacher else []
        taught, english = list(map(passage_of, by_bert)), corpus.passages(ENGLISH_SETS)
        progress(Progress("Counting words"))
        lexicon = train_lexicon(corpus.prose() + [passage.text for passage in english], material)
        school = TaggerSchool(material, build_index(material), lexicon, progress)
        with threadpool_limits(1):
            tagger = school.english(english, taught)
            labelled = {language: corpus.passages(sets) for language, sets in OTHER_SETS.items()}
            labelled[ENGLISH] = [passage._replace(chance=passage.chance / 4) for passage in english + taught]
            taggers = {ENGLISH: tagger, **dict(school.others(labelled))}
            documents = [Document(gold, weight) for file, weight in LINK_SETS.items() for gold in corpus.links(file)]
            linker, score = train_linker(documents, material, lexicon, tagger, progress)
            progress(Progress(f"Link F1 on held-out documents is {score:.1f}"))
            rated = [gold for file in RELEVANCE_SETS for gold in corpus.links(file)]
            salience = train_relevance(rated, school.index, lexicon, tagger, linker)
            headlines = train_headlines(school, tagger, english, [gold.text for gold in corpus.news])
        models = {"lexicon": lexicon.arrays, "linker": linker.to_arrays(), "relevance": relevance.to_arrays(salience)}
        models |= {f"names-{language}": each.to_arrays() for language, each in taggers.items()}
        for name, arrays in (models | {"headlines": headlines.to_arrays()}).items():
            self.write(name, arrays)

    def embeddings(self) -> None:
        """They come from a teacher alone, so without one the shipped ones serve."""
        if self.teacher:
            self.write("meanings", train_meanings(self.corpus, self.progress))

    def relations(self) -> None:
        self.write("relations", train_relations(self.corpus, self.pipeline(), self.teacher, self.progress).to_arrays())

    def sentiment(self) -> None:
        rebuild_sentiment(self.corpus, self.pipeline(), self.out, self.teacher, self.progress)

    def topics(self) -> None:
        train_shipped_topics(self.corpus, self.pipeline(), self.out, self.progress)

    def phrases(self) -> None:
        rebuild_keywords(self.corpus, self.out)


PARTS: dict[str, Callable[[_Workshop], None]] = {
    part.__name__: part
    for part in (
        _Workshop.links,
        _Workshop.embeddings,
        _Workshop.relations,
        _Workshop.sentiment,
        _Workshop.topics,
        _Workshop.phrases,
    )
}


def train_all(data: Path, out: Path, teacher: bool, progress: OnProgress, only: Collection[str] = ()) -> None:
    if unknown := set(only).difference(PARTS):
        raise BadInput(f"there is no part {min(unknown)!r}. The parts are: {', '.join(PARTS)}")
    for extra, modules in {"train": ["lightgbm"], "teacher": ["torch", "transformers"] * teacher}.items():
        if missing := [module for module in modules if not find_spec(module)]:
            raise NewsgraphError(f"this training needs {missing[0]}. Install newsgraph with its `{extra}` extra")
    corpus = Corpus(data)
    with graph_of(corpus, progress) as store:
        for name, part in PARTS.items():
            if name in only or not only:
                part(_Workshop(corpus, store, out, teacher, progress))


@contextmanager
def graph_of(corpus: Corpus, progress: OnProgress) -> Iterator[Store]:
    with tempfile.TemporaryDirectory() as scratch, closing(Store(Path(scratch), create=True)) as store:
        rejects = Rejects(Path(scratch))
        load(store, find_sources([corpus.graph]), rejects, progress=progress)
        if rejects.count:
            raise BadInput(f"the training graph is broken: {rejects.first_causes[0]}")
        yield store
