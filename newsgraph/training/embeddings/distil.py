"""Distil a sentence encoder into a vector for each word.

A word starts as the encoder's vector of it alone, as in model2vec. All are then moved, by ridge regression, until
their sums over passages match the encoder's vectors of those, which gives a word its usual sense and its weight.
"""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from newsgraph.core.arrays import Floats, Ints, owners, unit
from newsgraph.models import Arrays
from newsgraph.text.embeddings import STEPS, Embeddings
from newsgraph.text.lexicon import fingerprints
from newsgraph.text.tokens import HANDLE, NUMBER, tokenise
from newsgraph.training.common.batches import tokenised_batches

WORDS, DIMENSIONS = 48_000, 128
_HALF_WEIGHT = 3e-4  # a word with this share of all text starts at half the weight of a rare one
_STIFFNESS = 0.5


def vocabulary(prose: Sequence[str], known: Sequence[str]) -> tuple[list[str], Floats]:
    """The `known` words and those in most texts, each in its usual spelling, and their shares of all the text."""
    spread: Counter[int] = Counter()
    uses: Counter[int] = Counter()
    spelt: dict[int, tuple[int, str]] = {}
    for texts in tokenised_batches([" ".join(known), *prose]):
        words, word = texts.words, texts.tokens.word
        prints, count = fingerprints(words.key).tolist(), np.bincount(word)
        pairs = np.unique(owners(texts.first_token).astype(np.int64) << 32 | word)
        within = np.bincount(pairs & 2**32 - 1)
        for at in np.flatnonzero((words.case >= NUMBER) & (words.case != HANDLE)).tolist():
            spread[prints[at]] += int(within[at])
            uses[prints[at]] += int(count[at])
            if count[at] > spelt.get(prints[at], (0, ""))[0]:
                codes = texts.characters.codes[words.start[at] : words.end[at]]
                spelt[prints[at]] = count[at], "".join(map(chr, codes))
    spread.update(dict.fromkeys(word_prints(known).tolist(), len(prose)))
    kept = [each for each, _ in spread.most_common() if each in spelt][:WORDS]
    kept.sort(key=lambda each: -uses[each])
    return [spelt[each][1] for each in kept], np.array([uses[each] for each in kept]) / uses.total()


def word_prints(words: Sequence[str]) -> Ints:
    texts = tokenise(words)
    return fingerprints(texts.words.key)[texts.tokens.word[texts.first_token[:-1]]]


def distil(
    words: Sequence[str], shares: Floats, passages: Sequence[str], encode: Callable[[Sequence[str]], Floats]
) -> Arrays:
    prints, first = np.unique(word_prints(words), return_index=True)
    order = np.argsort(first)
    prints, first = prints[order], first[order]
    alone, together = (unit(vectors - vectors.mean(axis=0)) for vectors in (encode(words)[first], encode(passages)))
    axes = np.linalg.eigh(np.cov(alone.T) + np.cov(together.T))[1][:, ::-1][:, :DIMENSIONS].astype(np.float32)
    alone, together = unit(alone @ axes), unit(together @ axes)
    start = alone * (_HALF_WEIGHT / (_HALF_WEIGHT + shares[first]) * 0.9 + 0.1)[:, None].astype(np.float32)
    counts = _counts(Embeddings(_stored(prints, start)), passages)
    vectors = start
    for _ in range(2):  # only the direction of a sum matters, so each passage is asked for the length that it has
        lengths = np.linalg.norm(counts @ vectors, axis=1).clip(min=1)
        scaled = sparse.diags_array(1 / lengths) @ counts
        vectors = start + _ridge(scaled, together - scaled @ start, _STIFFNESS)
    return _stored(prints, vectors)


def _counts(embeddings: Embeddings, passages: Sequence[str]) -> sparse.csr_array:
    texts = tokenise(passages)
    rows = embeddings.rows(texts.words.key)[texts.tokens.word]
    cells = owners(texts.first_token)[rows >= 0], rows[rows >= 0]
    return sparse.csr_array((np.ones(len(cells[0]), np.float32), cells), (len(passages), len(embeddings.weights) - 1))


def _ridge(inputs: sparse.csr_array, targets: Floats, penalty: float, steps: int = 30) -> Floats:
    """By conjugate gradients, for all the columns of `targets` at once, which SciPy's solvers do not take."""
    scale = 1 / (inputs.power(2).sum(axis=0)[:, None] + penalty)
    residual: Floats = inputs.T @ targets
    solution, direction = np.zeros_like(residual), residual * scale
    size = (residual * direction).sum(axis=0)
    for _ in range(steps):
        image = inputs.T @ (inputs @ direction) + penalty * direction
        step = size / ((direction * image).sum(axis=0) + 1e-20)
        solution += step * direction
        residual -= step * image
        before, size = size, (residual * residual * scale).sum(axis=0)
        direction = residual * scale + size / (before + 1e-20) * direction
    return solution


def _stored(prints: Ints, vectors: Floats) -> Arrays:
    return {
        "fingerprint": prints,
        "direction": np.rint(unit(vectors) * STEPS).astype(np.int8),
        "weight": np.linalg.norm(vectors, axis=1).astype(np.float16),
    }
