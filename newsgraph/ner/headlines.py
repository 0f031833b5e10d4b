"""Capitals in headlines. The tagger learned from prose and posts, and misses the names in "Siemens gains on orders"."""

import numpy as np

from newsgraph.core.arrays import Floats, Ints
from newsgraph.core.kernels import kernel, no_alloc
from newsgraph.text.alphabet import is_among, keys_of
from newsgraph.text.lexicon import WordStats
from newsgraph.text.tokens import CAPITALISED, HANDLE, SMALL, URL, Texts

_LONGEST = 30  # tokens
_PERSONAL = keys_of("i me my we our you your")
_FAVOUR = 7.0  # in log odds of being a name, for an uncommon word that always has a capital


@kernel
def favour_capitals(scores: Floats, texts: Texts, word_stats: WordStats, candidates: Ints) -> None:
    """`scores` has a row for each of the candidate tokens, and OUTSIDE is its first column."""
    tokens, words = texts.tokens, texts.words
    for text in range(len(texts.first_token) - 1):
        first, last = texts.first_token[text], texts.first_token[text + 1]
        if not _is_headline(texts, first, last):
            continue
        for row in range(np.searchsorted(candidates, first), np.searchsorted(candidates, last)):
            word = tokens.word[candidates[row]]
            capital = words.case[word] >= CAPITALISED and words.end[word] - words.start[word] > 2
            if capital and word_stats.capitals[word] >= 9 and word_stats.rarity[word] >= 4:
                scores[row, 0] -= _FAVOUR


@no_alloc
def _is_headline(texts: Texts, first: int, last: int) -> bool:
    """One short sentence without a full stop or the marks of a post, whose common words have small letters."""
    tokens, case, codes = texts.tokens, texts.words.case, texts.characters.codes
    if not 0 < last - first <= _LONGEST or case[tokens.word[first]] == SMALL:
        return False
    ending = codes[tokens.end[last - 1] - 1]
    if ending == ord(".") or ending == ord("!"):
        return False
    small = 0
    for token in range(first, last):
        kind = case[tokens.word[token]]
        if kind in (URL, HANDLE) or codes[tokens.start[token]] == ord("#") or (token > first and tokens.opens[token]):
            return False
        if is_among(texts.words.key[tokens.word[token]], _PERSONAL):
            return False
        small += kind == SMALL and tokens.end[token] - tokens.start[token] > 3
    return small >= 2 or 7 * small >= last - first
