"""What is known of a word apart from any sentence: how rare it is, how often capitalised, what it names,
which words it behaves like.
"""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Ints, Lookup, absorb, intern, number_of, numbers_of, take
from newsgraph.core.kernels import kernel
from newsgraph.models import Arrays
from newsgraph.text.alphabet import finish_key, write_letters
from newsgraph.text.tokens import CAPITALISED, Texts

UNKNOWN_CAPITALS = 11
MAX_RARITY = 9
CLUSTER_DEPTH = 10
_PRINT = 2**32 - 1
_SHORTEST_STEM, _LONGEST_ENDING = 4, 4


class WordStats(NamedTuple):
    """A row for each word."""

    rarity: Ints  # from 0 for "the" to MAX_RARITY for a word never seen
    capitals: Ints  # tenths of its uses within a sentence that had a capital, or UNKNOWN_CAPITALS
    role: Ints  # its usual place in names, such as last in a person's; 0 for none
    cluster: Ints  # a 1, then its path among the Brown clusters; 0 for none


UNKNOWN = (MAX_RARITY, UNKNOWN_CAPITALS, 0, 0)


def fingerprints(keys: Ints) -> Ints:
    """Enough of a word's key to find it, at half the size."""
    return (keys & _PRINT).astype(np.uint32)


class Lexicon:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self._lookup = intern(arrays["fingerprint"].astype(np.int64) + 1)[0]
        # A word that is not found gets row -1, the unknown word's.
        self._traits = WordStats(
            *(
                np.append(arrays[name], arrays[name].dtype.type(unknown))
                for name, unknown in zip(WordStats._fields, UNKNOWN, strict=True)
            )
        )

    def word_stats(self, keys: Ints) -> WordStats:
        return take(self._traits, numbers_of(self._lookup, (keys & _PRINT) + 1))

    def describe(self, texts: Texts) -> WordStats:
        """The traits of a batch's words. An unknown one takes the role and the cluster of its stem: Nissan-in."""
        own, stem = _rows(self._lookup, self._traits.role, texts)
        rarity, capitals, role, cluster = self._traits
        return WordStats(rarity[own], capitals[own], role[stem], cluster[stem])


@kernel
def _rows(lookup: Lookup, role: Ints, texts: Texts) -> tuple[Ints, Ints]:
    words, letters = texts.words, np.empty(24, np.int32)
    own, stem = np.empty((2, len(words.key)), np.int64)
    for word in range(len(words.key)):
        own[word] = stem[word] = number_of(lookup, (words.key[word] & _PRINT) + 1)
        if own[word] < 0 and words.case[word] == CAPITALISED:
            length, state = write_letters(texts.characters, words.start[word], words.end[word], letters), 0
            for at in range(length):
                state = absorb(state, letters[at])
                if at + 1 >= max(_SHORTEST_STEM, length - _LONGEST_ENDING):
                    row = number_of(lookup, (finish_key(state) & _PRINT) + 1)
                    stem[word] = row if role[row] else stem[word]
    return own, stem
