"""Cut a batch of texts into tokens and sentences, held as flat arrays.

Everywhere, a span of tokens runs from `first` up to `last`, which is one past its last token.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Ints, Lookup, absorb, absorb_all, intern, mix, offsets
from newsgraph.core.kernels import inlined, kernel, no_alloc
from newsgraph.text import alphabet
from newsgraph.text.alphabet import CASELESS, DIGIT, IDEOGRAPH, LOWER, MARK, NEWLINE, PUNCTUATION, UPPER, Characters

# A word's case. From CAPITALISED on it has a capital, is an @handle or $TICKER, or is in a script without.
EDGE, SIGN, URL, NUMBER, SMALL, CAPITALISED, CAPITALS, MIXED, HANDLE, UNCASED = range(10)

_ABBREVIATIONS = alphabet.keys_of(
    "Mr Mrs Ms Dr Prof St Mt Ft Jr Sr Gov Sen Rep Gen Lt Col Sgt Capt Adm Rev Inc Corp Co Ltd Bros Dept Univ "
    "Jan Feb Aug Sept Oct Nov Dec Calif Fla Conn Ariz Colo Mich Minn Tenn Va Pa Ky Ga Md"
)
_CLITICS = alphabet.keys_of("s re ve ll d m")
_STOPS = np.array([ord(stop) for stop in ".!?…。！？।؟"])
_EDGE_SALT, _SIGN_SALT = 2, 3  # keep these keys apart from those of words


class Words(NamedTuple):
    """The distinct tokens of a batch. The first is the padding beyond a sentence's edge."""

    start: Ints  # of one occurrence
    end: Ints
    key: Ints
    case: Ints
    folded: Ints  # the same number for words with the same key


class Tokens(NamedTuple):
    start: Ints  # in the batch's characters
    end: Ints
    word: Ints
    opens: Bools  # whether it starts a sentence. One more, true, follows the last token


class Texts(NamedTuple):
    characters: Characters
    tokens: Tokens
    words: Words
    folded: Lookup  # from a key to its number in `words.folded`
    first_character: Ints  # of each text, and one more
    first_token: Ints


def tokenise(texts: Sequence[str]) -> Texts:
    # The line break after each text lets the kernels look a character ahead.
    text = alphabet.characters("\n".join([*texts, ""]))
    first_character = offsets([len(each) + 1 for each in texts])
    start, end, hashes, first_token = _cut(text, first_character)
    opens = _sentence_starts(text, start, end, first_character, first_token)
    word = intern(hashes)[1] + 1
    word_start, word_end, key, case = _distinct_words(text, start, end, word)
    lookup, folded = intern(key)
    words = Words(word_start, word_end, key, case, folded)
    return Texts(text, Tokens(start, end, word, opens), words, lookup, first_character, first_token)


@inlined
def case_of(texts: Texts, token: int) -> int:
    """The case of a token's word."""
    return int(texts.words.case[texts.tokens.word[token]])


@inlined
def key_of(texts: Texts, token: int) -> int:
    """The key of a token's word."""
    return int(texts.words.key[texts.tokens.word[token]])


@inlined
def first_code(texts: Texts, token: int) -> int:
    """The code point that a token starts with."""
    return int(texts.characters.codes[texts.tokens.start[token]])


@inlined
def span_key(texts: Texts, first: int, last: int) -> int:
    """The `name_key` of a span of tokens."""
    return alphabet.name_key(texts.characters, texts.tokens.start[first], texts.tokens.end[last - 1])


@inlined
def _kind(text: Characters, at: int) -> int:
    """Of a character, from SPACE to CASELESS."""
    return int(text.kinds[text.codes[at]])


@inlined
def _is(text: Characters, at: int, character: str) -> bool:
    """Whether a character is this one, or a typographic form of it."""
    return bool(text.plain[text.codes[at]] == ord(character))


@kernel
def _cut(text: Characters, first_character: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """The start, end and hash of each token, and the first token of each text."""
    room, count = len(text.codes), 0
    start, end, hashes = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.int64)
    first_token = np.zeros(len(first_character), np.int64)
    for number in range(len(first_character) - 1):
        at, in_hashtag = first_character[number], False
        while at < first_character[number + 1]:
            kind = _kind(text, at)
            in_hashtag = kind > NEWLINE and (text.codes[at - 1] == ord("#") or (in_hashtag and kind >= DIGIT))
            if kind <= NEWLINE:
                at += 1
            else:
                start[count] = at
                at, hashes[count] = _read_token(text, at, in_hashtag and kind >= DIGIT)
                end[count] = at
                count += 1
        first_token[number + 1] = count
    return start[:count], end[:count], hashes[:count], first_token


@inlined
def _read_token(text: Characters, start: int, in_hashtag: bool) -> tuple[int, int]:
    """A token's end and hash. Most are letters up to a space, and those are hashed while the end is looked for."""
    state, at = absorb(0, text.codes[start]), start + 1
    if in_hashtag:
        end = _hashtag_word_end(text, start)
    else:
        if _kind(text, start) >= DIGIT:
            while _kind(text, at) >= DIGIT:
                state = absorb(state, text.codes[at])
                at += 1
        end = at if _kind(text, at) <= NEWLINE else _token_end(text, start, at)
    return end, mix(absorb_all(state, text.codes, at, end), 0)


@kernel
def _sentence_starts(text: Characters, start: Ints, end: Ints, first_character: Ints, first_token: Ints) -> Bools:
    """`Tokens.opens`: a sentence ends with its paragraph, or at a stop and the quotes and brackets that close on it."""
    opens = np.ones(len(start) + 1, np.bool_)
    for number in range(len(first_token) - 1):
        paragraph_breaks = 2 if _is_wrapped(text, first_character[number], first_character[number + 1] - 1) else 1
        stopped = False
        for token in range(first_token[number] + 1, first_token[number + 1]):
            before, at = start[token - 1], start[token]
            if _kind(text, before) != PUNCTUATION:
                stopped = False
            else:
                closes = stopped and end[token - 2] == before and not _is(text, before, ",")
                stopped = closes or alphabet.is_among(text.codes[before], _STOPS)
            if stopped and _kind(text, at) != LOWER and (end[token - 1] < at or _kind(text, at) == IDEOGRAPH):
                continue
            opens[token] = _line_breaks(text, end[token - 1], at) >= paragraph_breaks
    return opens


@inlined
def _line_breaks(text: Characters, start: int, end: int) -> int:
    """How many a range has. CR LF is one."""
    count = 0
    for at in range(start, end):
        count += _kind(text, at) == NEWLINE and not (text.codes[at] == ord("\r") and text.codes[at + 1] == ord("\n"))
    return count


@no_alloc
def _is_wrapped(text: Characters, start: int, end: int) -> bool:
    """Whether lines break within sentences, so that only a blank line ends a paragraph."""
    codes, kinds = text.codes, text.kinds
    for at in range(start + 2, end):
        if kinds[codes[at]] == NEWLINE and kinds[codes[at + 1]] == LOWER:
            before = at - 2 if codes[at - 1] == ord("\r") else at - 1
            if kinds[codes[before]] >= DIGIT or codes[before] == ord(","):
                return True
    return False


@no_alloc
def _token_end(text: Characters, start: int, stop: int) -> int:
    """Carry a token on past marks, the punctuation within words and numbers, and an abbreviation's stop."""
    kind = _kind(text, start)
    if _starts_url(text, start, stop):
        while _kind(text, stop) > NEWLINE and _kind(text, stop) != IDEOGRAPH:
            stop += 1
        while _kind(text, stop - 1) == PUNCTUATION and not _is(text, stop - 1, "/"):
            stop -= 1
        return stop
    if _is(text, start, "'") and _kind(text, start - 1) > NEWLINE and _is_clitic(text, start):
        return _word_end(text, stop)
    if _starts_handle(text, start):
        while _kind(text, stop) >= DIGIT or _is(text, stop, "_"):
            stop += 1
        return stop
    if kind < DIGIT:
        while _kind(text, stop) == MARK or (text.codes[stop] == text.codes[start] and kind == PUNCTUATION):
            stop += 1
        return stop
    piece = start
    while True:
        stop = _word_end(text, stop)
        if _kind(text, stop) != PUNCTUATION:
            return stop
        last, following = _kind(text, stop - 1), _kind(text, stop + 1)
        if _is(text, stop, "'") and following >= UPPER and not _is_clitic(text, stop):
            stop += 1  # O'Brien, don't
        elif last == following == DIGIT and (_is(text, stop, ".") or _is(text, stop, ",")):
            stop += 1
        elif not _is(text, stop, "."):
            return stop
        elif stop - piece == 1 and following >= UPPER and _kind(text, stop + 2) < DIGIT:
            piece = stop = stop + 1  # U.S., p.m.
        elif following == LOWER and last != DIGIT:
            piece = stop = stop + 1  # Amazon.com
        elif stop - piece == 1 and (last == UPPER or piece > start):
            return stop + 1
        else:
            may_be_short = kind == UPPER and stop - start <= 5
            return stop + (may_be_short and alphabet.is_among(alphabet.name_key(text, start, stop), _ABBREVIATIONS))


@inlined
def _word_end(text: Characters, at: int) -> int:
    """The first character from here that is no letter, digit or mark."""
    while _kind(text, at) >= DIGIT or _kind(text, at) == MARK:
        at += 1
    return at


@no_alloc
def _hashtag_word_end(text: Characters, start: int) -> int:
    """#PrayForNYC2016 is Pray, For, NYC and 2016."""
    at = start + 1
    while _kind(text, at) >= DIGIT or _kind(text, at) == MARK:
        before, kind = _kind(text, at - 1), _kind(text, at)
        starts_word = kind == UPPER and (before == LOWER or _kind(text, at + 1) == LOWER)
        if starts_word or (before == DIGIT) != (kind == DIGIT):
            break
        at += 1
    return at


@inlined
def _starts_handle(text: Characters, at: int) -> bool:
    """Whether an @handle or a $TICKER starts here."""
    following = _kind(text, at + 1)
    handle = _is(text, at, "@") and (following >= DIGIT or _is(text, at + 1, "_"))
    return (handle or (_is(text, at, "$") and following == UPPER)) and _kind(text, at - 1) < DIGIT


@no_alloc
def _is_clitic(text: Characters, apostrophe: int) -> bool:
    """Whether 's, 're or the like starts at an apostrophe."""
    stop = apostrophe + 1
    while stop < apostrophe + 4 and _kind(text, stop) >= DIGIT:
        stop += 1
    return alphabet.is_among(alphabet.name_key(text, apostrophe + 1, stop), _CLITICS)


@no_alloc
def _starts_url(text: Characters, start: int, stop: int) -> bool:
    """Whether a token, whose first letters end at `stop`, is a URL."""
    if _is(text, stop, ":"):
        return _kind(text, start) >= UPPER and _is(text, stop + 1, "/") and _is(text, stop + 2, "/")
    return stop - start == 3 and _is(text, stop, ".") and _is(text, start, "w") and _is(text, start + 1, "w")


@kernel
def _distinct_words(text: Characters, start: Ints, end: Ints, word: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """The start, end, key and case of each word, from its first token."""
    room = len(word) + 1
    word_start, word_end = np.zeros(room, np.int32), np.zeros(room, np.int32)
    key, case = np.empty(room, np.int64), np.empty(room, np.uint8)
    count = 1
    key[0], case[0] = mix(0, _EDGE_SALT), EDGE
    for token in range(len(word)):
        if word[token] == count:
            first, last = start[token], end[token]
            word_start[count], word_end[count], case[count] = first, last, _case(text, first, last)
            if case[count] == SIGN and _kind(text, first) != MARK:
                key[count] = mix(text.plain[text.codes[first]], _SIGN_SALT)
            else:
                key[count] = alphabet.unstretched_key(text, first, last, 1)
            count += 1
    return word_start[:count], word_end[:count], key[:count], case[:count]


@no_alloc
def _case(text: Characters, start: int, end: int) -> int:
    """Of a word, from SIGN to UNCASED."""
    letters_end = _word_end(text, start)
    if _kind(text, start) >= DIGIT and letters_end < end and _starts_url(text, start, letters_end):
        return URL
    if end - start > 1 and (_is(text, start, "@") or _is(text, start, "$")) and not _is(text, end - 1, "@"):
        return HANDLE
    capitals = small = uncased = digits = 0
    for at in range(start, end):
        kind = _kind(text, at)
        capitals += kind == UPPER
        small += kind == LOWER
        uncased += kind in (CASELESS, IDEOGRAPH)
        digits += kind == DIGIT
    if _kind(text, start) < IDEOGRAPH:
        return SMALL if small or capitals else SIGN  # 's
    if capitals == 0:
        return UNCASED if uncased else NUMBER if digits and _kind(text, start) == DIGIT else SMALL
    if small == 0:
        return CAPITALS
    return CAPITALISED if capitals == 1 and _kind(text, start) == UPPER else MIXED
