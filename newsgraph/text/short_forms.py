"""The shorter forms that a name goes by. The index and the linker cut names the same way."""

import numpy as np

from newsgraph.core.arrays import Ints, absorb, mix
from newsgraph.core.kernels import inlined, no_alloc
from newsgraph.text.alphabet import absorb_letters, finish_key, is_among, keys_of, name_key, write_letters
from newsgraph.text.tokens import CAPITALISED, NUMBER, SIGN, Texts

_ARTICLES = keys_of("the")
_SUFFIXES = keys_of(
    "inc incorporated corp corporation co company ltd limited llc llp lp plc gmbh ag sa se spa srl nv bv ab as asa oy "
    "oyj pty pte pvt kk group holding holdings fc afc jr sr ii iii s"
)
_STEM = 5  # letters
_QUALIFIER_MARKS = np.array([ord("("), ord(",")])


@inlined
def span_key(texts: Texts, first: int, last: int) -> int:
    return name_key(texts.characters, texts.tokens.start[first], texts.tokens.end[last - 1])


@inlined
def case_of(texts: Texts, token: int) -> int:
    return int(texts.words.case[texts.tokens.word[token]])


@inlined
def key_of(texts: Texts, token: int) -> int:
    return int(texts.words.key[texts.tokens.word[token]])


@no_alloc
def unqualified(texts: Texts, first: int, last: int) -> int:
    """Where a name ends without its qualifier: "Mercury (planet)", "Paris, Texas"."""
    for token in range(first + 1, last):
        if is_among(texts.characters.codes[texts.tokens.start[token]], _QUALIFIER_MARKS):
            return token
    return last


@no_alloc
def core(texts: Texts, first: int, last: int) -> tuple[int, int]:
    """A name without its article, legal suffix or possessive: "The Boeing Company's" is "Boeing"."""
    while last - first > 1 and (case_of(texts, last - 1) == SIGN or is_among(key_of(texts, last - 1), _SUFFIXES)):
        last -= 1
    while last - first > 1 and (case_of(texts, first) == SIGN or is_among(key_of(texts, first), _ARTICLES)):
        first += 1
    return first, last


@no_alloc
def surname_start(texts: Texts, first: int, last: int) -> int:
    """The first token of a name's last word, which may be hyphenated."""
    start = last - 1
    while start > first and texts.tokens.end[start - 1] == texts.tokens.start[start]:
        start -= 1
    return start


@no_alloc
def first_and_last(texts: Texts, first: int, last: int) -> int:
    """The key of a name without its middle names."""
    text, tokens = texts.characters, texts.tokens
    state = absorb_letters(0, text, tokens.start[first], tokens.end[first])
    return finish_key(
        absorb_letters(state, text, tokens.start[surname_start(texts, first, last)], tokens.end[last - 1])
    )


@no_alloc
def initials(texts: Texts, first: int, last: int, letter: Ints) -> int:
    """The key of a name's acronym, or 0 if it has under two capitalised words. `letter` is room for one."""
    state = count = 0
    for token in range(first, last):
        start, end = texts.tokens.start[token], texts.tokens.end[token]
        if case_of(texts, token) >= CAPITALISED and write_letters(texts.characters, start, end, letter):
            state, count = absorb(state, letter[0]), count + 1
    return finish_key(state) if count >= 2 else 0


@no_alloc
def word_set(texts: Texts, first: int, last: int, letters: Ints) -> int:
    """A key blind to order, short words and endings: "Japanese Supreme Court" is "Supreme Court of Japan"."""
    total = count = 0
    for token in range(first, last):
        start, end = texts.tokens.start[token], texts.tokens.end[token]
        if case_of(texts, token) >= CAPITALISED or case_of(texts, token) == NUMBER or end - start > 3:
            state = 0
            for at in range(write_letters(texts.characters, start, end, letters[:_STEM])):
                state = absorb(state, letters[at])
            total, count = total ^ finish_key(state), count + 1
    return mix(total, count) if count >= 2 else 0
