"""Run the extractor over some sentences."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Floats, Ints, join
from newsgraph.encoder.runtime import session
from newsgraph.encoder.word_pieces import word_pieces
from newsgraph.linking.batch import LinkedBatch
from newsgraph.models import Models
from newsgraph.stages.extraction.candidates import Candidates
from newsgraph.stages.extraction.inputs import TRAITS, Placed, masked_sentences
from newsgraph.stages.extraction.labels import DETAILS, LABELS
from newsgraph.text.embeddings import Embeddings

EXTRACTOR = "extractor"


class Extracted(NamedTuple):
    """Each column of numbers says which rows of the batch were read, and those that follow it have a row for each."""

    pair: Ints
    of_pairs: Floats  # the log odds of the LABELS
    end: Ints
    of_ends: Floats
    token: Ints
    details: Floats  # the probability of each of the DETAILS
    tones: Floats  # of negative, neutral and positive
    opening: Ints  # a sentence's first token
    sentence_tones: Floats


_NO_ROWS = np.zeros(0, np.int64)
_NO_LABELS, _NO_DETAILS, _NO_TONES = (np.zeros((0, width), np.float32) for width in (LABELS, len(DETAILS), 3))
NOTHING = Extracted(_NO_ROWS, _NO_LABELS, _NO_ROWS, _NO_LABELS, _NO_ROWS, _NO_DETAILS, _NO_TONES, _NO_ROWS, _NO_TONES)
# A sentence with no end has a tone all the same, but the network needs a pair.
_NO_END = dict.fromkeys(("ends", "left", "right"), np.zeros(1, np.int64)) | {"traits": np.zeros((1, TRAITS), "f")}


class Extractor:
    def __init__(self, models: Models) -> None:
        self._session = session(models.paths[EXTRACTOR])
        self._pieces, self._embeddings = models.once(word_pieces), Embeddings(models.read("meanings"))

    def read(self, batch: LinkedBatch, candidates: Candidates, sentences: Ints) -> Extracted:
        """One at a time, so that a sentence reads the same in any article and any batch."""
        masked = masked_sentences(batch, candidates, sentences, self._pieces, self._embeddings)
        return join([NOTHING, *map(self._read, masked)])

    def _read(self, placed: Placed) -> Extracted:
        given = placed.given._asdict() | {"pieces": self._pieces.vectors(placed.given.pieces)}
        labels, tones, details = self._session.run(None, given if len(placed.given.ends) else given | _NO_END)
        pair, end, token = (np.arange(each.start, each.stop) for each in (placed.pairs, placed.ends, placed.tokens))
        of_pairs, of_ends, at = labels[: len(pair)], labels[len(pair) :][: len(end)], placed.positions
        return Extracted(pair, of_pairs, end, of_ends, token, details[at], tones[at], token[:1], tones[:1])
