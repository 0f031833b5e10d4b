"""Fit byte2vec by skip-gram.

The network costs as much as hundreds of pairs, so a step takes each of its words with many contexts at once.
"""

from collections.abc import Iterable

import numpy as np

from newsgraph.core.arrays import Floats, Ints, mix
from newsgraph.core.errors import BadInput
from newsgraph.core.kernels import kernel
from newsgraph.core.records import OnProgress, Progress
from newsgraph.training.common.optim import Adam, schedule
from newsgraph.training.vectors.skipgram import Contexts, Pairs, vector_errors
from newsgraph.training.vectors.typos import Typist
from newsgraph.vectors.byte2vec import BYTES, SPAN, Byte2Vec, Pass, Spellings
from newsgraph.vectors.corpus import Corpus

FILTERS, HIGHWAYS = 256, 2
_BATCH, _MISSPELT = 256, 180  # words of a step
_KEPT, _SHOWN = 256, 24  # contexts of a word: in all, and in a step
_RATE, _FILTER_RATE, _CONTEXT_RATE = 0.001, 0.02, 0.008
# With more, the network memorises words: it knows their meaning better, and their misspellings worse.
_VISITS = 10  # to a word, on average
_MIN_STEPS = 200


def fit(corpus: Corpus, pairs: Iterable[Pairs], contexts: Contexts, progress: OnProgress) -> Byte2Vec:
    """`contexts` are word2vec's, which spares the network a long start."""
    random, typist = np.random.default_rng(0), Typist(corpus.vocabulary)
    sampled, sizes = _sampled_contexts(pairs, len(corpus.vocabulary))
    chances = np.cumsum(np.sqrt(corpus.counts) * (sizes > 0))
    if not chances[-1]:
        raise BadInput("no word of the text stands beside another. Vectors are learnt from sentences, not from lists")
    network = untrained(FILTERS, contexts.vectors.shape[1], random)
    adam = Adam(network, [_FILTER_RATE if parameter is network.filters else _RATE for parameter in network])
    steps = max(_VISITS * len(corpus.vocabulary) // _BATCH, _MIN_STEPS)
    for step in range(steps):
        share = schedule(step, steps, warm_up=50, slope=2)
        words = np.searchsorted(chances, random.random(_BATCH) * chances[-1])
        near = sampled[words[:, None], random.integers(sizes[words, None], size=(_BATCH, _SHOWN))]
        written = [corpus.vocabulary[word] for word in words]
        seen = network.forward([*map(typist.misspell, written[:_MISSPELT]), *written[_MISSPELT:]])
        errors = vector_errors(seen.vectors, contexts, near, _CONTEXT_RATE * share, step)
        adam.step(gradients(network, seen, errors), share)
        progress(Progress("Training byte2vec", step, "steps", step / steps))
    return _whitened(network, corpus.vocabulary)


def _whitened(network: Byte2Vec, vocabulary: list[str]) -> Byte2Vec:
    """Spread the vocabulary evenly in every direction. Else a few of them, such as a word's ending, rule the cosine."""
    vectors = network(vocabulary)
    variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(vectors.T)))
    stretch = (axes / np.sqrt(variances + 1e-4 * variances.max())).astype(np.float32)
    centred = network.bias - vectors.mean(axis=0)
    return network._replace(projection=network.projection @ stretch, bias=centred @ stretch)


def untrained(filters: int, dimensions: int, random: np.random.Generator) -> Byte2Vec:
    def drawn(spread: float, *shape: int) -> Floats:
        return random.normal(0, spread, shape).astype(np.float32)

    biases = np.zeros((HIGHWAYS, 2, 1, filters), np.float32)
    biases[:, 1] = -1  # the gates start mostly shut
    return Byte2Vec(
        filters=drawn(0.05, SPAN, BYTES, filters),
        highways=drawn(filters**-0.5, HIGHWAYS, 2, filters, filters),
        highway_biases=biases,
        projection=drawn(0.01, filters, dimensions),
        bias=np.zeros(dimensions, np.float32),
    )


def gradients(network: Byte2Vec, seen: Pass, errors: Floats) -> Byte2Vec:
    """Of each of the network's arrays, given those of the vectors."""
    projection, bias = seen.features.T @ errors, errors.sum(axis=0)
    highways, biases = np.empty_like(network.highways), np.empty_like(network.highway_biases)
    errors = errors @ network.projection.T
    for layer, (carried, changed, gate) in reversed(list(enumerate(seen.crossings))):
        through, past = errors * gate, errors * (1 - gate)
        inner = np.stack([through * (changed > 0), past * gate * (changed - carried)])
        highways[layer], biases[layer] = carried.T @ inner, inner.sum(axis=1, keepdims=True)
        errors = past + (inner @ network.highways[layer].mT).sum(axis=0)
    return Byte2Vec(_filter_gradients(seen.spellings, seen.peaks, errors), highways, biases, projection, bias)


@kernel
def _filter_gradients(spellings: Spellings, peaks: Ints, errors: Floats) -> Floats:
    """A filter learns only from the bytes at which it peaked in each word."""
    sums = np.zeros((SPAN, BYTES, errors.shape[1]), np.float32)
    for word in range(len(errors)):
        for at in range(errors.shape[1]):
            for offset in range(SPAN):
                sums[offset, spellings.codes[peaks[word, at] + offset], at] += errors[word, at]
    return sums


def _sampled_contexts(parts: Iterable[Pairs], words: int) -> tuple[Ints, Ints]:
    """A fair sample of each word's contexts, and its size."""
    sampled, met = np.zeros((words, _KEPT), np.int32), np.zeros(words, np.int64)
    for pairs in parts:
        _sample(pairs, sampled, met)
    return sampled, np.minimum(met, _KEPT)


@kernel
def _sample(pairs: Pairs, sampled: Ints, met: Ints) -> None:
    """Reservoir sampling. `met` counts each word's contexts so far."""
    for pair in range(len(pairs.word)):
        word = pairs.word[pair]
        slot = met[word] if met[word] < _KEPT else mix(word, met[word]) % (met[word] + 1)
        if slot < _KEPT:
            sampled[word, slot] = pairs.context[pair]
        met[word] += 1
