"""The pretrained model's word pieces and their vectors. Neither transformer changes them, so both use this one copy."""

import numpy as np

from newsgraph.core.arrays import Floats, Ints, offsets
from newsgraph.graph.index.layout import Runs
from newsgraph.models import Arrays, Models

WORD_PIECES = "word-pieces"
UNKNOWN, START, END = 100, 101, 102  # as BERT numbers them
MAX_PIECES = 6  # of one word


class WordPieces:
    def __init__(self, arrays: Arrays) -> None:
        from tokenizers import Tokenizer  # late, since `fast` has no use for it

        self._tokenizer = Tokenizer.from_str(arrays["tokenizer"].tobytes().decode())
        self._table, self._scale = arrays["table"], arrays["scale"]

    def vectors(self, pieces: Ints) -> Floats:
        vectors: Floats = self._table[pieces] * self._scale[pieces]
        return vectors

    def of_words(self, words: list[str]) -> Runs:
        encoded = self._tokenizer.encode(words, is_pretokenized=True, add_special_tokens=False)
        by_word: list[list[int]] = [[] for _ in words]
        for word, piece in zip(encoded.word_ids, encoded.ids, strict=True):
            by_word[word or 0].append(piece)
        kept = [each[:MAX_PIECES] or [UNKNOWN] for each in by_word]
        return Runs(offsets(list(map(len, kept))), np.array([piece for each in kept for piece in each], np.int64))


def word_pieces(models: Models) -> WordPieces:
    return WordPieces(models.read(WORD_PIECES))
