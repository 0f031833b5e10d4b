"""How much each English word says of a story's subject, and where it can stand in a noun phrase."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Floats, Ints, number_of
from newsgraph.core.kernels import kernel
from newsgraph.models import Arrays
from newsgraph.text.alphabet import name_key
from newsgraph.text.lexicon import Vocabulary
from newsgraph.text.tokens import HANDLE, SMALL, Texts

HEAD, MODIFIER = 1, 2  # the bits of a role: "war" can be both, "nuclear" only the second
STEPS = 200  # to a weight of 1
UNSEEN = STEPS * 0.8, HEAD | MODIFIER  # the weight and the role of a word that the model lacks
_S = ord("s"), ord("S")


class Keywords(NamedTuple):
    """A row for each of a batch's words."""

    stem: Ints  # the same number for "Tariffs" and "tariff"
    weight: Floats  # 0 for "the", and about 1 for a word that a story either dwells on or leaves out
    role: Ints


class KeywordModel(Vocabulary):
    def __init__(self, arrays: Arrays) -> None:
        super().__init__(arrays["fingerprint"])
        self._weight = (np.append(arrays["weight"], UNSEEN[0]) / STEPS).astype(np.float32)
        self._role = np.append(arrays["role"], UNSEEN[1]).astype(np.uint8)

    def describe(self, texts: Texts) -> Keywords:
        words = texts.words
        rows = self.rows(words.key)
        spelled = (words.case >= SMALL) & (words.case != HANDLE) & (words.end - words.start > 1)
        spelled &= texts.characters.plain[texts.characters.codes[words.start]] != ord("'")
        whole = spelled & (texts.characters.codes[words.end - 1] != ord("."))  # "Sen.", "Dec."
        return Keywords(_stems(texts), self._weight[rows] * spelled, self._role[rows] * whole)


@kernel
def _stems(texts: Texts) -> Ints:
    """For each word, the folded number of its singular if the batch has that, and otherwise its own."""
    words, codes = texts.words, texts.characters.codes
    stem = words.folded.copy()
    for word in range(1, len(stem)):
        start, end = words.start[word], words.end[word]
        if end - start > 3 and codes[end - 1] in _S and codes[end - 2] not in _S:
            singular = number_of(texts.folded, name_key(texts.characters, start, end - 1))
            stem[word] = singular if singular >= 0 else stem[word]
    return stem
