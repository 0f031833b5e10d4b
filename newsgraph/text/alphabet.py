"""What each character is, and how it is compared."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Ints, absorb, mix
from newsgraph.core.kernels import inlined, kernel, no_alloc

# Names the way text is cut and hashed. Models and indexes made with another are not read.
TEXT_VERSION = 1

UNSEEN, SPACE, NEWLINE, PUNCTUATION, SYMBOL, MARK, IDEOGRAPH, DIGIT, UPPER, LOWER, CASELESS = range(11)

_LINE_ENDS = "\n\r\v\f\x85\u2028\u2029"
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR", "IDEOGRAPHIC")
_PLAIN = str.maketrans("‘’ʼ`´“”„«»‐‑–—―−", "'''''\"\"\"\"\"------")
_UNACCENTED = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    # Cyrillic and Greek in Latin letters, so that Путин finds Putin.
    | dict(zip("абвгдезиклмнопрстуфыэієґј", "abvgdeziklmnoprstufyeiegj", strict=True))
    | dict(zip("жхцчшщюяъь", ["zh", "kh", "ts", "ch", "sh", "sch", "yu", "ya", "", ""], strict=True))
    | dict(zip("αβγδεζηικλμνοπρστυφω", "avgdeziiklmnoprstyfo", strict=True))
    | {"θ": "th", "ξ": "x", "χ": "ch", "ψ": "ps"}
    | dict.fromkeys(map(chr, range(0x300, 0x370)), "")
)
_BITS = 21  # of a code point


class Characters(NamedTuple):
    """A text's code points, and tables by code point."""

    codes: Ints
    kinds: Ints
    letters: Ints  # what a character adds to a name's key: up to three code points, packed
    plain: Ints  # a typographic quote or dash as its typewriter form


# Filled as characters turn up: all of Unicode would take a second at every start.
_KINDS, _LETTERS, _TYPED = np.zeros(0x110000, np.uint8), np.zeros(0x110000, np.int64), np.zeros(0x110000, np.int32)


def characters(text: str) -> Characters:
    codes = np.frombuffer(bytearray(text, "utf-32-le", "surrogatepass"), np.uint32)
    for code in set(_unseen(codes, _KINDS).tolist()):
        character = chr(code).translate(_PLAIN)
        kind = _kind(character)
        _TYPED[code] = ord(character)
        _LETTERS[code] = sum(ord(letter) << _BITS * at for at, letter in enumerate(_folded(character, kind)[:3]))
        _KINDS[code] = kind  # last, since other threads take it as the sign that the rest is there
    return Characters(codes, _KINDS, _LETTERS, _TYPED)


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if character in _LINE_ENDS:
        return NEWLINE
    if category[0] == "Z" or category == "Cc" or character in "\u200b\ufeff\u200e\u200f":
        return SPACE
    if category[0] == "M" or category == "Cf" or "\U0001f3fb" <= character <= "\U0001f3ff":  # skin tones
        return MARK
    if category[0] == "L" and unicodedata.name(character, "").startswith(_UNSPACED):
        return IDEOGRAPH
    if category[0] == "L":
        return {"Lu": UPPER, "Lt": UPPER, "Ll": LOWER}.get(category, CASELESS)
    return DIGIT if category in ("Nd", "Nl") else PUNCTUATION if category[0] == "P" else SYMBOL


def _folded(character: str, kind: int) -> str:
    if kind >= IDEOGRAPH or unicodedata.category(character) in ("Mn", "Mc"):
        return unicodedata.normalize("NFKD", character).casefold().translate(_UNACCENTED).strip("\ufe0e\ufe0f")
    return {"&": "and", "+": "+", "@": "@", "$": "$"}.get(character, "")


@kernel
def _unseen(codes: Ints, kinds: Ints) -> Ints:
    """The code points that the tables lack so far, with repeats."""
    unseen, count = np.empty(len(codes), np.uint32), 0
    for code in codes:
        if kinds[code] == UNSEEN:
            unseen[count] = code
            count += 1
    return unseen[:count]


@inlined
def absorb_letters(state: int, text: Characters, start: int, end: int) -> int:
    """Carry the running hash of a `name_key` on over a range of characters."""
    for at in range(start, end):
        letters = text.letters[text.codes[at]]
        while letters:
            state = absorb(state, letters & (2**_BITS - 1))
            letters >>= _BITS
    return state


@inlined
def finish_key(state: int) -> int:
    """The key for a running hash of letters."""
    return mix(state, 0)


@no_alloc
def name_key(text: Characters, start: int, end: int) -> int:
    """A hash that ignores case, accents, spaces and punctuation: "Wal-Mart" is "Walmart", "U.S." is "us"."""
    return finish_key(absorb_letters(0, text, start, end))


@no_alloc
def spelling(text: Characters, start: int, end: int) -> int:
    """A hash of what `name_key` ignores, but for accents and full stops: "U.S." is "US", and not "us"."""
    state = 0
    for at in range(start, end):
        code = text.codes[at]
        kind = text.kinds[code]
        if kind in (PUNCTUATION, SYMBOL):
            if code != ord("."):
                state = absorb(state, text.plain[code])
        elif kind != MARK and (kind > NEWLINE or text.kinds[text.codes[at - 1]] > NEWLINE):
            state = absorb(state, max(kind, NEWLINE))
    return mix(state, 1)


@no_alloc
def write_letters(text: Characters, start: int, end: int, into: Ints) -> int:
    """The letters that `name_key` hashes, as many as fit. Returns how many."""
    count = 0
    for at in range(start, end):
        letters = text.letters[text.codes[at]]
        while letters and count < len(into):
            into[count] = letters & (2**_BITS - 1)
            letters >>= _BITS
            count += 1
    return count


@no_alloc
def unstretched_key(text: Characters, start: int, end: int, keep: int) -> int:
    """`name_key`, with each run of three or more of a small letter cut to `keep`: "Obamaaaa", "Goooogle"."""
    state, at = 0, start
    while at < end:
        run = 1
        while at + run < end and text.codes[at + run] == text.codes[at]:
            run += 1
        kept = keep if run >= 3 and text.kinds[text.codes[at]] == LOWER else run
        state = absorb_letters(state, text, at, at + kept)
        at += run
    return finish_key(state)


def keys_of(words: str) -> Ints:
    """The keys of some words, as a constant for kernels to look in."""
    text = characters(words)
    return np.array([name_key(text, *word.span()) for word in re.finditer(r"\S+", words)], np.int64)


@inlined
def is_among(key: int, keys: Ints) -> bool:
    """`key in keys`, for a short constant array."""
    for other in keys:  # noqa: SIM110
        if other == key:
            return True
    return False
