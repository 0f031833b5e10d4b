"""Misspell words at random, in whatever alphabet they are written."""

from collections.abc import Sequence
from random import Random

_MIN_LENGTH = 4  # a typo in a shorter word makes another word
_AGAIN = 0.25  # the chance of one more typo


class Typist:
    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._letters = "".join(vocabulary)
        self._random = Random(0)

    def misspell(self, word: str) -> str:
        if len(word) < _MIN_LENGTH:
            return word
        word = self.typo(word)
        return self.misspell(word) if self._random.random() < _AGAIN else word

    def typo(self, word: str) -> str:
        at, stray = self._random.randrange(len(word)), self._random.choice(self._letters)
        before, letter, after = word[:at], word[at], word[at + 1 :]
        dropped, doubled, swapped = after, letter * 2 + after, after[:1] + letter + after[1:]
        replaced, inserted = stray + after, letter + stray + after
        return before + self._random.choice([dropped, dropped, doubled, swapped, replaced, replaced, inserted])
