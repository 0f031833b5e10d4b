"""What the encoder is given: windows of a few sentences, as word pieces with the case of their words."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Ints, ranges
from newsgraph.encoder.word_pieces import END, START
from newsgraph.graph.index.layout import Runs
from newsgraph.text.articles import article_of
from newsgraph.text.tokens import UNCASED, Texts

WINDOW = 80  # tokens, whose pieces always fit the encoder's 512 positions
_CASES = UNCASED + 1
SHAPES = 2 * _CASES + 1  # each case, within a sentence and at its start; and a word's later pieces


class Sentences(NamedTuple):
    """In order."""

    first: Ints
    last: Ints
    article: Ints


class Window(NamedTuple):
    pieces: Ints
    shapes: Ints  # of each piece. The pieces have no case, so this tells it
    heads: Ints  # the position of each token's first piece


def sentences_of(texts: Texts) -> Sentences:
    """A sentence that would not fit a window counts as several."""
    bounds = np.flatnonzero(texts.tokens.opens)
    parts = -(-np.diff(bounds) // WINDOW)
    first = np.repeat(bounds[:-1], parts) + WINDOW * ranges(np.zeros_like(parts), parts)
    return Sentences(first, np.append(first[1:], bounds[-1])[: len(first)], article_of(texts, first))


def windows(sentences: Sentences, size: int = WINDOW) -> Iterator[Ints]:
    """The tokens of as many sentences as fit. A window holds one article, so no record depends on another."""
    held: list[int] = []
    of_article = -1
    for first, last, article in zip(*(column.tolist() for column in sentences), strict=True):
        if held and (article != of_article or len(held) + last - first > size):
            yield np.array(held)
            held = []
        held += range(first, last)
        of_article = article
    if held:
        yield np.array(held)


def shape_of(case: Ints, opens: Bools) -> Ints:
    """Of the first piece of each of some tokens."""
    return case + _CASES * opens.astype(np.int64)


def window_of(pieces: Runs, case: Ints, opens: Bools) -> Window:
    """The arguments have a row for each token."""
    heads = 1 + pieces.bounds[:-1]
    shapes = np.full(len(pieces.items) + 2, SHAPES - 1, np.int64)
    shapes[heads] = shape_of(case, opens)
    return Window(np.concatenate([[START], pieces.items, [END]]), shapes, heads)
