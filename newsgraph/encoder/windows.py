"""What the encoder is given: windows of a few sentences, as word pieces with the case of their words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Ints, offsets, ranges
from newsgraph.graph.index.layout import Runs
from newsgraph.text.articles import article_of
from newsgraph.text.tokens import UNCASED, Texts

if TYPE_CHECKING:
    from tokenizers import Tokenizer

WINDOW = 80  # tokens
MAX_PIECES = 6  # of one word, so that a window always fits the encoder's 512 positions
UNKNOWN, START, END = 100, 101, 102  # pieces, as BERT numbers them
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


def pieces_of(tokenizer: "Tokenizer", texts: Texts, words: Ints) -> Runs:
    text = texts.characters.codes.tobytes().decode("utf-32-le", "replace")
    places = zip(texts.words.start[words].tolist(), texts.words.end[words].tolist(), strict=True)
    spelled = [text[start:end] for start, end in places]
    encoded = tokenizer.encode(spelled, is_pretokenized=True, add_special_tokens=False)
    by_word: list[list[int]] = [[] for _ in spelled]
    for word, piece in zip(encoded.word_ids, encoded.ids, strict=True):
        by_word[word or 0].append(piece)
    kept = [each[:MAX_PIECES] or [UNKNOWN] for each in by_word]
    return Runs(offsets(list(map(len, kept))), np.array([piece for each in kept for piece in each], np.int64))


def window_of(pieces: Runs, case: Ints, opens: Bools) -> Window:
    """The arguments have a row for each token."""
    heads = 1 + pieces.bounds[:-1]
    shapes = np.full(len(pieces.items) + 2, SHAPES - 1, np.int64)
    shapes[heads] = case + _CASES * opens
    return Window(np.concatenate([[START], pieces.items, [END]]), shapes, heads)
