"""What is known of a word apart from any sentence: how rare it is, how often capitalised, what it names."""

from typing import NamedTuple

import numpy as np

from newsgraph.arrays import Ints, intern, numbers_of
from newsgraph.models import Arrays

UNKNOWN_CAPITALS = 11
MAX_RARITY = 9


class Traits(NamedTuple):
    """A row for each word."""

    rarity: Ints  # from 0 for "the" to MAX_RARITY for a word never seen
    capitals: Ints  # tenths of its uses within a sentence that had a capital, or UNKNOWN_CAPITALS
    role: Ints  # its usual place in names, such as last in a person's; 0 for none


UNKNOWN = (MAX_RARITY, UNKNOWN_CAPITALS, 0)


def fingerprints(keys: Ints) -> Ints:
    """Enough of a word's key to find it, at half the size."""
    return keys.astype(np.uint32)


class Lexicon:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self._lookup = intern(arrays["fingerprint"].astype(np.int64) + 1)[0]
        # A word that is not found gets row -1, the unknown word's.
        self._traits = [
            np.concatenate([arrays[name], np.full((1, *arrays[name].shape[1:]), unknown, arrays[name].dtype)])
            for name, unknown in zip(Traits._fields, UNKNOWN, strict=True)
        ]

    def traits(self, keys: Ints) -> Traits:
        rows = numbers_of(self._lookup, fingerprints(keys).astype(np.int64) + 1)
        return Traits(*(column.take(rows, axis=0) for column in self._traits))
