"""Train both kinds of vectors on a stream of texts."""

import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from newsgraph.core.arrays import Floats
from newsgraph.core.errors import BadInput, option
from newsgraph.core.records import OnProgress, Progress
from newsgraph.training.vectors.byte2vec import FILTERS, fit
from newsgraph.training.vectors.skipgram import Contexts, learn_pairs, pairs_of
from newsgraph.vectors.corpus import Corpus
from newsgraph.vectors.word_vectors import WordVectors

_RATE = 0.05
_MOST = {"dimensions": FILTERS, "window": 50}  # byte2vec's filters fill no more dimensions


@dataclass(frozen=True)
class Settings:
    dimensions: int
    window: int
    epochs: int
    min_count: int

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if not 1 <= value <= _MOST.get(name, value):
                allowed = f"from 1 to {_MOST[name]}" if name in _MOST else "1 or more"
                raise BadInput(f"{option(name)} must be {allowed}, not {value}")


def train(
    batches: Iterable[Sequence[str]], settings: Settings, scratch_folder: Path, progress: OnProgress
) -> tuple[WordVectors, int]:
    """The vectors, and how many words they were learnt from."""
    random = np.random.default_rng(0)
    with tempfile.TemporaryFile(dir=scratch_folder) as scratch, threadpool_limits(1):
        corpus = Corpus(batches, scratch, settings.min_count)
        word2vec, contexts = _word2vec(corpus, settings, random, progress)
        network = fit(corpus, (pairs for pairs, _ in pairs_of(corpus, settings.window, random)), contexts, progress)
        # Skip-gram's vectors all lean one way, which says nothing of any word.
        vectors = {"word2vec": word2vec - word2vec.mean(axis=0), "byte2vec": network(corpus.vocabulary)}
    return WordVectors(corpus.vocabulary, vectors, network), corpus.size


def _word2vec(
    corpus: Corpus, settings: Settings, random: np.random.Generator, progress: OnProgress
) -> tuple[Floats, Contexts]:
    contexts = Contexts.untrained(corpus.counts, settings.dimensions)
    vectors = (random.random(contexts.vectors.shape, np.float32) - 0.5) / settings.dimensions
    done = 0.0
    for epoch in range(settings.epochs):
        for pairs, share in pairs_of(corpus, settings.window, random):
            learn_pairs(vectors, contexts, pairs, _RATE * (1 - done), int(random.integers(2**62)))
            done = (epoch + share) / settings.epochs
            progress(Progress("Training word2vec", round((epoch + share) * corpus.size), "words", done))
    return vectors, contexts
