"""Read texts once, and keep their words as numbers on disk: training goes over them many times."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import IO

import numpy as np

from newsgraph.core.arrays import Ints
from newsgraph.core.errors import BadInput
from newsgraph.text.tokens import SMALL, tokenise

BREAK = -1  # stands between sentences
MAX_LENGTH = 40  # of a word, in characters
MAX_VOCABULARY = 200_000
MIN_WORDS, MIN_VOCABULARY = 10_000, 100
_CHUNK = 100_000  # words


def plain(word: str) -> str:
    """The form in which a word is counted and looked up."""
    return word.lower().replace("’", "'")


class Corpus:
    """Words are numbered from the commonest. Signs, numbers, URLs and rare words are left out."""

    def __init__(self, batches: Iterable[Sequence[str]], scratch: IO[bytes], min_count: int) -> None:
        self._scratch = scratch
        met: dict[str, int] = defaultdict(count().__next__)
        counts = np.zeros(0, np.int64)
        for texts in batches:
            numbers = _numbered(texts, met)
            scratch.write(numbers.tobytes())
            counts = np.pad(counts, (0, len(met) - len(counts)))
            np.add.at(counts, numbers[numbers != BREAK], 1)
        kept = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts >= min_count), MAX_VOCABULARY)]
        self.size = int(counts.sum())
        if self.size < MIN_WORDS or len(kept) < MIN_VOCABULARY:
            raise BadInput(
                f"there is too little text to learn from: {self.size:,} words, with {len(kept):,} distinct ones that "
                f"occur {min_count} times or more. Give at least {MIN_WORDS:,} words and {MIN_VOCABULARY} such ones"
            )
        spellings = list(met)
        self.vocabulary = [spellings[number] for number in kept]
        self.counts = counts[kept]
        # One more row, which BREAK reads. A rare word gets the number that follows the vocabulary's last.
        self._rank = np.append(np.full(len(met), len(kept)), BREAK).astype(np.int32)
        self._rank[kept] = np.arange(len(kept))

    def chunks(self, random: np.random.Generator) -> Iterator[Ints]:
        """All the text, shuffled in pieces, so that the last file read has no last word."""
        step = _CHUNK * np.int32().itemsize
        for start in random.permutation(range(0, self._scratch.seek(0, 2), step)):
            self._scratch.seek(start)
            words = self._rank[np.frombuffer(self._scratch.read(step), np.int32)]
            yield words[words < len(self.vocabulary)]


def _numbered(texts: Sequence[str], met: dict[str, int]) -> Ints:
    """The words of some texts by their numbers in `met`, which numbers new ones as it is asked."""
    cut, joined = tokenise(texts), "\n".join(texts)
    wanted = (cut.words.case >= SMALL) & (cut.words.end - cut.words.start <= MAX_LENGTH)
    spans = zip(cut.words.start[wanted].tolist(), cut.words.end[wanted].tolist(), strict=True)
    number = np.zeros(len(wanted), np.int32)
    number[wanted] = [met[plain(joined[start:end])] for start, end in spans]
    kept = wanted[cut.tokens.word]
    sentence = np.cumsum(cut.tokens.opens[:-1])[kept]
    return np.insert(number[cut.tokens.word[kept]], np.flatnonzero(np.diff(sentence, prepend=0)), BREAK)
