"""Run the encoder over some sentences."""

import numpy as np

from newsgraph.core.arrays import ranges
from newsgraph.encoder.entities import DIMENSIONS
from newsgraph.encoder.outputs import Encoded
from newsgraph.encoder.runtime import session
from newsgraph.encoder.windows import Sentences, window_of, windows
from newsgraph.encoder.word_pieces import word_pieces
from newsgraph.models import Models
from newsgraph.ner.crf import TAGS
from newsgraph.text.tokens import Texts, spellings


class Encoder:
    def __init__(self, models: Models) -> None:
        self._session = session(models.paths["encoder"])
        self._pieces = models.once(word_pieces)

    def read(self, texts: Texts, sentences: Sentences) -> Encoded:
        """A window at a time: 8-bit inputs are scaled over all that is given at once."""
        read = ranges(sentences.first, sentences.last)
        words, word = np.unique(texts.tokens.word[read], return_inverse=True)
        pieces, case = self._pieces.of_words(spellings(texts, words)), texts.words.case[words]
        encoded = Encoded(read, np.empty((len(read), TAGS), np.float32), np.empty((len(read), DIMENSIONS), np.float32))
        done = 0
        for tokens in windows(sentences):
            rows = slice(done, done + len(tokens))
            window = window_of(pieces.take(word[rows]), case[word[rows]], texts.tokens.opens[tokens])
            given = window._asdict() | {"pieces": self._pieces.vectors(window.pieces)}
            encoded.tags[rows], encoded.context[rows] = self._session.run(["tags", "context"], given)
            done = rows.stop
        return encoded
