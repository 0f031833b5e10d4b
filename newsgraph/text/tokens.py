"""Cut a batch of texts into tokens and sentences, held as flat arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Ints, Lookup, absorb, intern, mix, offsets
from newsgraph.core.kernels import inlined, kernel, no_alloc
from newsgraph.text.alphabet import (
    CASELESS,
    DIGIT,
    IDEOGRAPH,
    LOWER,
    MARK,
    NEWLINE,
    PUNCTUATION,
    UPPER,
    Characters,
    characters,
    is_among,
    keys_of,
    name_key,
    unstretched_key,
)

# A word's case. From CAPITALISED on it has a capital, is an @handle or $TICKER, or is in a script without.
EDGE, SIGN, URL, NUMBER, SMALL, CAPITALISED, CAPITALS, MIXED, HANDLE, UNCASED = range(10)

_ABBREVIATIONS = keys_of(
    "Mr Mrs Ms Dr Prof St Mt Ft Jr Sr Gov Sen Rep Gen Lt Col Sgt Capt Adm Rev Inc Corp Co Ltd Bros Dept Univ "
    "Jan Feb Aug Sept Oct Nov Dec Calif Fla Conn Ariz Colo Mich Minn Tenn Va Pa Ky Ga Md"
)
_CLITICS = keys_of("s re ve ll d m")
_STOPS = np.array([ord(stop) for stop in ".!?…。！？।؟"])


class Words(NamedTuple):
    """The distinct tokens of a batch. The first is the void beyond a sentence's edge."""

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
    text = characters("\n".join([*texts, ""]))
    first_character = offsets([len(each) + 1 for each in texts])
    start, end, hashes, opens, first_token = _cut(text, first_character)
    word = intern(hashes)[1] + 1
    word_start, word_end, key, case = _describe(text, start, end, word)
    lookup, folded = intern(key)
    words = Words(word_start, word_end, key, case, folded)
    return Texts(text, Tokens(start, end, word, opens), words, lookup, first_character, first_token)


@inlined
def _kind(text: Characters, at: int) -> int:
    return int(text.kinds[text.codes[at]])


@inlined
def _is(text: Characters, at: int, character: str) -> bool:
    return bool(text.plain[text.codes[at]] == ord(character))


@kernel
def _cut(text: Characters, bounds: Ints) -> tuple[Ints, Ints, Ints, Bools, Ints]:
    codes, kinds, plain, room = text.codes, text.kinds, text.plain, len(text.codes)
    start, end, hashes = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.int64)
    opens, first_token, count = np.empty(room + 1, np.bool_), np.empty(len(bounds), np.int64), 0
    for number in range(len(bounds) - 1):
        first_token[number] = count
        at, limit = bounds[number], bounds[number + 1] - 1
        breaks_needed = 2 if _is_wrapped(text, at, limit) else 1
        breaks, stopped, in_hashtag = 2, False, False
        while at < limit:
            kind = kinds[codes[at]]
            if kind <= NEWLINE:
                breaks += kind == NEWLINE and not (codes[at] == 13 and codes[at + 1] == 10)
                at += 1
                continue
            stop, state = at + 1, absorb(0, codes[at])
            in_hashtag = (
                breaks == 0 and end[count - 1] == at and (codes[at - 1] == ord("#") or (in_hashtag and kind >= DIGIT))
            )
            if kind >= DIGIT and in_hashtag:
                for further in range(stop, _hashtag_word_end(text, at)):
                    state = absorb(state, codes[further])
                    stop += 1
            elif kind >= DIGIT:
                while kinds[codes[stop]] >= DIGIT:
                    state = absorb(state, codes[stop])
                    stop += 1
            # Most tokens end here, at a space. The rest take the long way.
            if kinds[codes[stop]] > NEWLINE and not (in_hashtag and kind >= DIGIT):
                for further in range(stop, _token_end(text, at, stop)):
                    state = absorb(state, codes[further])
                    stop += 1
            glued = breaks == 0 and end[count - 1] == at
            opens[count] = breaks >= breaks_needed or (stopped and kind != LOWER and (not glued or kind == IDEOGRAPH))
            closing = glued and kind == PUNCTUATION and plain[codes[at]] != ord(",")
            stopped = (stopped and closing) or (kind == PUNCTUATION and is_among(codes[at], _STOPS))
            start[count], end[count], hashes[count] = at, stop, mix(state, 0)
            at, breaks, count = stop, 0, count + 1
    first_token[-1], opens[count] = count, True
    return start[:count], end[:count], hashes[:count], opens[: count + 1], first_token


@no_alloc
def _is_wrapped(text: Characters, start: int, end: int) -> bool:
    """Whether lines break within sentences, so that only a blank line ends a paragraph."""
    codes, kinds = text.codes, text.kinds
    for at in range(start + 2, end):
        if kinds[codes[at]] == NEWLINE and kinds[codes[at + 1]] == LOWER:
            before = at - 2 if codes[at - 1] == 13 else at - 1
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
            return stop + (
                kind == UPPER and stop - start <= 5 and is_among(name_key(text, start, stop), _ABBREVIATIONS)
            )


@inlined
def _word_end(text: Characters, at: int) -> int:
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
    following = _kind(text, at + 1)
    handle = _is(text, at, "@") and (following >= DIGIT or _is(text, at + 1, "_"))
    return (handle or (_is(text, at, "$") and following == UPPER)) and _kind(text, at - 1) < DIGIT


@no_alloc
def _is_clitic(text: Characters, apostrophe: int) -> bool:
    stop = apostrophe + 1
    while stop < apostrophe + 4 and _kind(text, stop) >= DIGIT:
        stop += 1
    return is_among(name_key(text, apostrophe + 1, stop), _CLITICS)


@no_alloc
def _starts_url(text: Characters, start: int, stop: int) -> bool:
    """Given the letters that a token starts with."""
    if _is(text, stop, ":"):
        return _kind(text, start) >= UPPER and _is(text, stop + 1, "/") and _is(text, stop + 2, "/")
    return stop - start == 3 and _is(text, stop, ".") and _is(text, start, "w") and _is(text, start + 1, "w")


@kernel
def _describe(text: Characters, start: Ints, end: Ints, word: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    room = len(word) + 1
    word_start, word_end = np.zeros(room, np.int32), np.zeros(room, np.int32)
    key, case, count = np.empty(room, np.int64), np.empty(room, np.uint8), 1
    key[0], case[0] = mix(0, 2), EDGE
    for token in range(len(word)):
        if word[token] == count:
            first, last = start[token], end[token]
            word_start[count], word_end[count], case[count] = first, last, _case(text, first, last)
            sign = case[count] == SIGN and _kind(text, first) != MARK
            key[count] = mix(text.plain[text.codes[first]], 3) if sign else unstretched_key(text, first, last, 1)
            count += 1
    return word_start[:count], word_end[:count], key[:count], case[:count]


@no_alloc
def _case(text: Characters, start: int, end: int) -> int:
    if (
        _kind(text, start) >= DIGIT
        and _word_end(text, start) < end
        and _starts_url(text, start, _word_end(text, start))
    ):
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
