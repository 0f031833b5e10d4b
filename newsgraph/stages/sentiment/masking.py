"""Sentences as the sentiment model sees them: every name is the same word, so none has a sentiment of its own."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Ints, mix
from newsgraph.core.kernels import kernel
from newsgraph.text.alphabet import keys_of
from newsgraph.text.tokens import HANDLE, NUMBER, URL, Texts, Tokens

# The words that no text spells. SENTENCE opens each sentence, and is where its own sentiment is read.
SENTENCE, NAME, UNQUOTE, FIGURE = range(4)
MARKS = np.array([mix(mark, 4) for mark in range(FIGURE + 1)])
_FIRST_WORD = len(MARKS)
_LONGEST = 256  # positions of a sentence, which bounds the model's memory on text without full stops
# Nor has a gender.
_ALIKE = list(zip(keys_of("she her hers him herself"), keys_of("he his his his himself"), strict=True))


class Masked(NamedTuple):
    """A batch's sentences as a row of positions."""

    keys: Ints  # of the marks, then of the batch's words
    word: Ints  # at each position, a position in `keys`
    bounds: Ints  # the first position of each sentence, and one more
    position: Ints  # of each token


def mask(texts: Texts, first: Ints, last: Ints) -> Masked:
    """With these spans of tokens, which are in order and do not overlap, as names."""
    keys = np.concatenate([MARKS, texts.words.key])
    for key, same in _ALIKE:
        keys[keys == key] = same
    words, text = texts.words, texts.characters
    seen_as = np.arange(len(words.key), dtype=np.int32) + _FIRST_WORD
    seen_as[1:][text.plain[text.codes[words.start[1:]]] == ord('"')] = UNQUOTE
    seen_as[words.case == NUMBER] = FIGURE
    seen_as[(words.case == HANDLE) | (words.case == URL)] = NAME
    return Masked(keys, *_masked(texts.tokens, seen_as, first.astype(np.int64), last.astype(np.int64)))


@kernel
def _masked(tokens: Tokens, seen_as: Ints, first: Ints, last: Ints) -> tuple[Ints, Ints, Ints]:
    """The columns of `Masked` but the keys, given what each word is seen as. An opening quote stays itself."""
    word, position = np.empty(2 * len(tokens.word), np.int32), np.empty(len(tokens.word), np.int32)
    bounds = np.empty(len(tokens.word) + 1, np.int64)
    sentences = count = name = token = 0
    while token < len(tokens.word):
        if tokens.opens[token] or count - bounds[sentences - 1] >= _LONGEST:
            bounds[sentences], word[count] = count, SENTENCE
            sentences, count = sentences + 1, count + 1
        word[count], position[token] = seen_as[tokens.word[token]], count
        if word[count] == UNQUOTE and (tokens.opens[token] or tokens.end[token - 1] < tokens.start[token]):
            word[count] = tokens.word[token] + _FIRST_WORD
        if name < len(first) and first[name] == token:
            word[count] = NAME
            while token + 1 < last[name]:
                token += 1
                position[token] = count
            name += 1
        token, count = token + 1, count + 1
    bounds[sentences] = count
    return word[:count], bounds[: sentences + 1], position
