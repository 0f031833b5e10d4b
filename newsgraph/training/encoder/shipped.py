"""Rebuild the shipped encoder, and the linker that weighs what it reads."""

from collections.abc import Sequence

import numpy as np

from newsgraph.core.arrays import join
from newsgraph.core.records import Progress
from newsgraph.encoder.entities import Bags, EntityEncoder, bags_of
from newsgraph.encoder.word_pieces import WORD_PIECES, WordPieces
from newsgraph.graph.index.layout import Index
from newsgraph.linking.effort_levels import ENCODER_LINKER, LinkingModels
from newsgraph.linking.inputs import LinkerInput, gather, with_encoder
from newsgraph.linking.linker import FEATURE_NAMES
from newsgraph.linking.sentence_selection import sentences_to_read
from newsgraph.models import Arrays
from newsgraph.pipeline.pipeline import texts_of
from newsgraph.text.embeddings import Embeddings
from newsgraph.text.language import ENGLISH
from newsgraph.text.lexicon import Lexicon
from newsgraph.training.common.datasets import Build
from newsgraph.training.common.everyday_news import read_written
from newsgraph.training.encoder.examples import Examples, Mentions
from newsgraph.training.encoder.silver import gold_mentions, silver_mentions
from newsgraph.training.linking import fit as forests
from newsgraph.training.linking.examples import Document, augmented, everyday_documents, public_documents
from newsgraph.training.linking.shipped import examples_on_graphs
from newsgraph.training.ner.datasets import written_passages
from newsgraph.training.ner.examples import Passage
from newsgraph.training.ner.teacher_labels import teacher_labelled


def rebuild_encoder(build: Build) -> dict[str, Arrays | bytes]:
    """It learns from a teacher alone, so without one the shipped one serves."""
    if not build.teacher:
        return {}
    from newsgraph.training.encoder import export, fit

    pipeline, hyperparams = build.pipeline(), fit.Hyperparams()
    embeddings = Embeddings(pipeline.models.read("meanings"))
    linked = [each for each in public_documents(build.data) if is_the_encoders(each)]
    taught = teacher_labelled(build.data, build.progress)
    labels = encoder_labels(taught, linked, pipeline.linking, pipeline.lexicon, embeddings)
    pieces = export.word_piece_arrays(hyperparams.pretrained)
    word_vectors = embeddings.vectors(np.arange(len(embeddings.weights)))
    text, entities = fit.fit(Examples(*labels, WordPieces(pieces)), word_vectors, hyperparams, build.progress)
    return {WORD_PIECES: pieces, "encoder": export.text_model(text), "entity-encoder": export.entity_model(entities)}


def is_the_encoders(document: Document) -> bool:
    """Half of Wikipedia's links. The linker must not learn from them too, or it would trust the encoder too far."""
    return document.gold.partial and not document.gold.entities and document.fold >= forests.FOLDS // 2


def encoder_labels(
    taught: Sequence[Passage], linked: Sequence[Document], linking: LinkingModels, lexicon: Lexicon, words: Embeddings
) -> tuple[list[Passage], Mentions, Bags]:
    documents = [each.gold for each in linked] + read_written("taggers")
    passages, gold = gold_mentions(documents, linking.index, len(taught))
    mentions = join([silver_mentions(taught, linking, lexicon), gold])
    known = mentions.entity >= 0
    keys, mentions.entity[known] = np.unique(mentions.entity[known], return_inverse=True)
    passages = [each._replace(chance=2 if at < len(linked) else 3) for at, each in enumerate(passages)]
    return [*taught, *passages, *written_passages(taught)], mentions, bags_of(linking.index.entities, keys, words)


def rebuild_encoder_linker(build: Build) -> dict[str, Arrays | bytes]:
    pipeline = build.pipeline()
    documents = [each for each in public_documents(build.data) if not is_the_encoders(each)]
    documents = augmented(documents + everyday_documents(build.data), build.graph)
    build.progress(Progress("Encoding the labelled documents"))
    read = EncodedDocuments(documents, pipeline.linking, pipeline.lexicon)
    examples = examples_on_graphs(documents, build.graph, build.rich_graph, read, build.progress)
    build.progress(Progress("Training the linker"))
    return {ENCODER_LINKER: forests.fit_linker(examples, FEATURE_NAMES, forests.THOROUGH).to_arrays()}


class EncodedDocuments:
    """The encoder reads them once, as at the normal effort. Called with any graph, this gives the linker's input."""

    def __init__(self, documents: Sequence[Document], linking: LinkingModels, lexicon: Lexicon) -> None:
        self.linking, self.texts = linking, texts_of([each.gold.article() for each in documents])
        self.word_stats = lexicon.describe(self.texts)
        english = np.ones(len(documents), np.bool_)
        sentences = sentences_to_read(self._fast(linking.index), linking.fast_linker, "normal", english)
        self.encoded = linking.encoder.read(self.texts, sentences)

    def __call__(self, index: Index) -> LinkerInput:
        return with_encoder(self._fast(index), self.encoded, EntityEncoder(self.linking.models, index.entities))

    def _fast(self, index: Index) -> LinkerInput:
        return gather(index, self.linking.tagger(ENGLISH), self.texts, self.word_stats)
