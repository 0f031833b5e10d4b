"""What is known of a word apart from any sentence: how rare it is, how often capitalised, what it names,
which words it behaves like.
"""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Ints, Lookup, absorb_all, intern, number_of, numbers_of, take
from newsgraph.core.kernels import kernel
from newsgraph.models import Arrays
from newsgraph.text.alphabet import finish_key, write_letters
from newsgraph.text.tokens import CAPITALISED, Texts

UNKNOWN_CAPITALS = 11
MAX_RARITY = 9
CLUSTER_DEPTH = 10
_PRINT = 2**32 - 1
_SHORTEST_STEM, _LONGEST_ENDING, _LONGEST_WORD = 4, 4, 24  # letters


class WordStats(NamedTuple):
    """A row for each word."""

    rarity: Ints  # from 0 for "the" to MAX_RARITY for a word never seen
    capitals: Ints  # tenths of its uses within a sentence that had a capital, or UNKNOWN_CAPITALS
    role: Ints  # its usual position in names, such as last in a person's; 0 for none
    cluster: Ints  # a 1, then its path among the Brown clusters; 0 for none


UNKNOWN = (MAX_RARITY, UNKNOWN_CAPITALS, 0, 0)


def fingerprints(keys: Ints) -> Ints:
    """Enough of a word's key to find it, at half the size."""
    return (keys & _PRINT).astype(np.uint32)


class Vocabulary:
    """The words of a model file, by their fingerprints."""

    def __init__(self, prints: Ints) -> None:
        self.lookup = intern(prints.astype(np.int64) + 1)[0]  # 0 would mark an empty slot

    def rows(self, keys: Ints) -> Ints:
        """For each of `Words.key`. An unknown word gets -1, so its values go in a last row."""
        return numbers_of(self.lookup, (keys & _PRINT) + 1)


class Lexicon(Vocabulary):
    def __init__(self, arrays: Arrays) -> None:
        super().__init__(arrays["fingerprint"])
        self.arrays = arrays
        columns = zip((arrays[name] for name in WordStats._fields), UNKNOWN, strict=True)
        self._stats = WordStats(*(np.append(column, column.dtype.type(unknown)) for column, unknown in columns))

    def word_stats(self, keys: Ints) -> WordStats:
        return take(self._stats, self.rows(keys))

    def describe(self, texts: Texts) -> WordStats:
        """For a batch's words. An unknown one takes the role and the cluster of its stem: Nissan-in."""
        own, stem = _rows(self.lookup, self._stats.role, texts)
        rarity, capitals, role, cluster = self._stats
        return WordStats(rarity[own], capitals[own], role[stem], cluster[stem])


@kernel
def _rows(lookup: Lookup, role: Ints, texts: Texts) -> tuple[Ints, Ints]:
    """Each word's row, and that of its longest stem with a role if it is an unknown name."""
    words = texts.words
    letters = np.empty(_LONGEST_WORD, np.int32)
    own, stem = np.empty((2, len(words.key)), np.int64)
    for word in range(len(words.key)):
        own[word] = stem[word] = number_of(lookup, (words.key[word] & _PRINT) + 1)
        if own[word] < 0 and words.case[word] == CAPITALISED:
            length = write_letters(texts.characters, words.start[word], words.end[word], letters)
            for kept in range(max(_SHORTEST_STEM, length - _LONGEST_ENDING), length + 1):
                row = number_of(lookup, (finish_key(absorb_all(0, letters, 0, kept)) & _PRINT) + 1)
                stem[word] = row if role[row] else stem[word]
    return own, stem
