"""Cut a batch of texts into tokens and sentences, held as flat arrays.

Everywhere, a span of tokens runs from `first` up to `last`, which is one past its last token.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Ints, Lookup, absorb, absorb_all, intern, mix, offsets
from newsgraph.core.kernels import inlined, kernel, no_alloc
from newsgraph.text import alphabet
from newsgraph.text.alphabet import (
    CASELESS,
    DIGIT,
    IDEOGRAPH,
    LOWER,
    MARK,
    NEWLINE,
    PUNCTUATION,
    SPACE,
    UPPER,
    Characters,
)
from newsgraph.text.sentences import TITLES, VERSUS, all_of_kind, is_at, kind_at, sentence_starts, word_end

# A word's case. From CAPITALISED on it has a capital, is an @handle or $TICKER, or is in a script without.
EDGE, SIGN, URL, NUMBER, SMALL, CAPITALISED, CAPITALS, MIXED, HANDLE, UNCASED = range(10)

_ABBREVIATIONS = alphabet.keys_of(
    "Jr Sr Inc Corp Co Ltd Bros Dept Univ "
    "Jan Feb Aug Sept Oct Nov Dec Calif Fla Conn Ariz Colo Mich Minn Tenn Va Pa Ky Ga Md"
)
_CLITICS = alphabet.keys_of("s re ve ll d m")
# These are words too, or often end a sentence, so their neighbours decide.
_STATES = alphabet.keys_of("Ala Ark Del Ill Ind Kan Kans La Mass Miss Mo Mont Neb Nev Okla Ore Tex Vt Wash Wis Wyo")
_BEFORE_NUMBERS = alphabet.keys_of("No Nos Nr Vol Art Sec Ch Fig Prop Mar Apr Jun Jul Sep")
# Of domains and files
_SUFFIXES = alphabet.keys_of("com org gov edu io js pdf docx xls xlsx csv txt exe jpg jpeg png gif htm html")
_WORDLIKE_SUFFIXES = alphabet.keys_of("net ai tv")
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


def spellings(texts: Texts, words: Ints) -> list[str]:
    places = zip(texts.words.start[words].tolist(), texts.words.end[words].tolist(), strict=True)
    return [texts.characters.codes[start:end].tobytes().decode("utf-32-le", "replace") for start, end in places]


def tokenise(texts: Sequence[str]) -> Texts:
    # The line break after each text lets the kernels look a character ahead.
    text = alphabet.characters("\n".join([*texts, ""]))
    first_character = offsets([len(each) + 1 for each in texts])
    start, end, hashes, first_token = _cut(text, first_character)
    opens = sentence_starts(text, start, end, first_token)
    word = intern(hashes)[1] + 1
    word_start, word_stop, key, case = _distinct_words(text, start, end, word)
    lookup, folded = intern(key)
    words = Words(word_start, word_stop, key, case, folded)
    return Texts(text, Tokens(start, end, word, opens), words, lookup, first_character, first_token)


@inlined
def case_of(texts: Texts, token: int) -> int:
    """The case of a token's word."""
    return int(texts.words.case[texts.tokens.word[token]])


@inlined
def key_of(texts: Texts, token: int) -> int:
    """The key of a token's word."""
    return int(texts.words.key[texts.tokens.word[token]])


def is_hashtag(texts: Texts, first: Ints) -> Bools:
    """Whether each token directly follows a hashtag's sign, which is a token of its own."""
    follows: Bools = texts.characters.codes[texts.tokens.start[first] - 1] == ord("#")
    return follows


@inlined
def first_code(texts: Texts, token: int) -> int:
    """The code point that a token starts with."""
    return int(texts.characters.codes[texts.tokens.start[token]])


@inlined
def span_key(texts: Texts, first: int, last: int) -> int:
    """The `name_key` of a span of tokens."""
    return alphabet.name_key(texts.characters, texts.tokens.start[first], texts.tokens.end[last - 1])


@kernel
def _cut(text: Characters, first_character: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """The start, end and hash of each token, and the first token of each text."""
    room, count = len(text.codes), 0
    start, end, hashes = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.int64)
    first_token = np.zeros(len(first_character), np.int64)
    for number in range(len(first_character) - 1):
        at, in_hashtag = first_character[number], False
        while at < first_character[number + 1]:
            kind = kind_at(text, at)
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
        if kind_at(text, start) >= DIGIT:
            while kind_at(text, at) >= DIGIT:
                state = absorb(state, text.codes[at])
                at += 1
            if at - start > 6 and text.codes[at - 3] == ord("T") and _ends_in_glued_the(text, at):
                return at - 3, mix(absorb_all(0, text.codes, start, at - 3), 0)
        end = at if kind_at(text, at) <= NEWLINE else _token_end(text, start, at)
    return end, mix(absorb_all(state, text.codes, at, end), 0)


@no_alloc
def _ends_in_glued_the(text: Characters, end: int) -> bool:
    """Scraping glues a credit to its article: "Getty ImagesThe". Other words may end a name, as in LinkedIn."""
    return kind_at(text, end - 4) == LOWER and is_at(text, end - 2, "h") and is_at(text, end - 1, "e")


@no_alloc
def _token_end(text: Characters, start: int, stop: int) -> int:
    """Carry a token on past marks, the punctuation within words and numbers, and an abbreviation's stop."""
    kind = kind_at(text, start)
    if _starts_url(text, start, stop):
        while kind_at(text, stop) > NEWLINE and kind_at(text, stop) != IDEOGRAPH:
            stop += 1
        while kind_at(text, stop - 1) == PUNCTUATION and not is_at(text, stop - 1, "/"):
            stop -= 1
        return stop
    if is_at(text, start, "'") and kind_at(text, start - 1) > NEWLINE and _is_clitic(text, start):
        return word_end(text, stop)
    if _starts_handle(text, start):
        while kind_at(text, stop) >= DIGIT or is_at(text, stop, "_"):
            stop += 1
        if is_at(text, stop, ".") and kind_at(text, stop + 1) == UPPER and _has_suffix(text, start + 1, stop):
            return word_end(text, stop + 1)  # $BRK.B
        return stop
    if kind < DIGIT:
        while kind_at(text, stop) == MARK or (text.codes[stop] == text.codes[start] and kind == PUNCTUATION):
            stop += 1
        return stop
    piece = start
    while True:
        stop = word_end(text, stop)
        if kind_at(text, stop) != PUNCTUATION:
            return stop
        last, following = kind_at(text, stop - 1), kind_at(text, stop + 1)
        if is_at(text, stop, "'") and following >= UPPER and not _is_clitic(text, stop):
            stop += 1  # O'Brien, don't
        elif last == following == DIGIT and (is_at(text, stop, ".") or is_at(text, stop, ",")):
            stop += 1
        elif not is_at(text, stop, "."):
            return stop
        elif stop - piece == 1 and following >= UPPER and kind_at(text, stop + 2) < DIGIT:
            piece = stop = stop + 1  # U.S., p.m.
        elif following == LOWER and last != DIGIT:
            piece = stop = stop + 1  # Amazon.com
        elif following == UPPER and piece == start and _has_suffix(text, start, stop):
            piece = stop = stop + 1
        elif stop - piece == 1 and (last == UPPER or piece > start):
            return stop + 1
        else:
            return stop + (stop - start <= (5 if kind == UPPER else 2) and _is_abbreviation(text, start, stop))


@no_alloc
def _has_suffix(text: Characters, start: int, stop: int) -> bool:
    """Whether the capital after a stop goes on with the word: Amazon.Com, report.PDF, MSFT.O, (7203.T)."""
    end = word_end(text, stop + 1)
    if end - stop <= 3 and all_of_kind(text, stop + 1, end, UPPER):
        closed = (is_at(text, end, ")") or is_at(text, end, ">")) and kind_at(text, start + 1) != LOWER
        if (closed and kind_at(text, start) != LOWER) or (stop - start > 1 and all_of_kind(text, start, stop, UPPER)):
            return not alphabet.is_among(alphabet.name_key(text, start, stop), TITLES)
    key = alphabet.name_key(text, stop + 1, end)
    capitalised = kind_at(text, start) == UPPER and stop - start > 1 and kind_at(text, start - 1) != PUNCTUATION
    return alphabet.is_among(key, _SUFFIXES) or (capitalised and alphabet.is_among(key, _WORDLIKE_SUFFIXES))


@no_alloc
def _is_abbreviation(text: Characters, start: int, stop: int) -> bool:
    """Whether the stop after a short word belongs to it."""
    key = alphabet.name_key(text, start, stop)
    if kind_at(text, start) != UPPER or alphabet.is_among(key, VERSUS):
        return alphabet.is_among(key, VERSUS)
    following = stop + 1 + (kind_at(text, stop + 1) == SPACE)
    if alphabet.is_among(key, _BEFORE_NUMBERS):
        return kind_at(text, following) == DIGIT
    if alphabet.is_among(key, _STATES):
        if kind_at(text, following) == UPPER:  # Mass. Gov. Baker
            end = word_end(text, following)
            return is_at(text, end, ".") and alphabet.is_among(alphabet.name_key(text, following, end), TITLES)
        return is_at(text, start - 1, "-") or (kind_at(text, start - 1) == SPACE and is_at(text, start - 2, ","))
    return alphabet.is_among(key, TITLES) or alphabet.is_among(key, _ABBREVIATIONS)


@no_alloc
def _hashtag_word_end(text: Characters, start: int) -> int:
    """#PrayForNYC2016 is Pray, For, NYC and 2016."""
    at = start + 1
    while kind_at(text, at) >= DIGIT or kind_at(text, at) == MARK:
        before, kind = kind_at(text, at - 1), kind_at(text, at)
        starts_word = kind == UPPER and (before == LOWER or kind_at(text, at + 1) == LOWER)
        if starts_word or (before == DIGIT) != (kind == DIGIT):
            break
        at += 1
    return at


@inlined
def _starts_handle(text: Characters, at: int) -> bool:
    """Whether an @handle or a $TICKER starts here."""
    following = kind_at(text, at + 1)
    handle = is_at(text, at, "@") and (following >= DIGIT or is_at(text, at + 1, "_"))
    return (handle or (is_at(text, at, "$") and following == UPPER)) and kind_at(text, at - 1) < DIGIT


@no_alloc
def _is_clitic(text: Characters, apostrophe: int) -> bool:
    """Whether 's, 're or the like starts at an apostrophe."""
    stop = apostrophe + 1
    while stop < apostrophe + 4 and kind_at(text, stop) >= DIGIT:
        stop += 1
    return alphabet.is_among(alphabet.name_key(text, apostrophe + 1, stop), _CLITICS)


@no_alloc
def _starts_url(text: Characters, start: int, stop: int) -> bool:
    """Whether a token, whose first letters end at `stop`, is a URL."""
    if is_at(text, stop, ":"):
        return kind_at(text, start) >= UPPER and is_at(text, stop + 1, "/") and is_at(text, stop + 2, "/")
    return stop - start == 3 and is_at(text, stop, ".") and is_at(text, start, "w") and is_at(text, start + 1, "w")


@kernel
def _distinct_words(text: Characters, start: Ints, end: Ints, word: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """The start, end, key and case of each word, from its first token."""
    room = len(word) + 1
    word_start, word_stop = np.zeros(room, np.int32), np.zeros(room, np.int32)
    key, case = np.empty(room, np.int64), np.empty(room, np.uint8)
    count = 1
    key[0], case[0] = mix(0, _EDGE_SALT), EDGE
    for token in range(len(word)):
        if word[token] == count:
            first, last = start[token], end[token]
            word_start[count], word_stop[count], case[count] = first, last, _case(text, first, last)
            if case[count] == SIGN and kind_at(text, first) != MARK:
                key[count] = mix(text.plain[text.codes[first]], _SIGN_SALT)
            else:
                key[count] = alphabet.unstretched_key(text, first, last, 1)
            count += 1
    return word_start[:count], word_stop[:count], key[:count], case[:count]


@no_alloc
def _case(text: Characters, start: int, end: int) -> int:
    """Of a word, from SIGN to UNCASED."""
    letters_end = word_end(text, start)
    if kind_at(text, start) >= DIGIT and letters_end < end and _starts_url(text, start, letters_end):
        return URL
    if end - start > 1 and (is_at(text, start, "@") or is_at(text, start, "$")) and not is_at(text, end - 1, "@"):
        return HANDLE
    capitals = small = uncased = digits = 0
    for at in range(start, end):
        kind = kind_at(text, at)
        capitals += kind == UPPER
        small += kind == LOWER
        uncased += kind in (CASELESS, IDEOGRAPH)
        digits += kind == DIGIT
    if kind_at(text, start) < IDEOGRAPH:
        return SMALL if small or capitals else SIGN  # 's
    if capitals == 0:
        return UNCASED if uncased else NUMBER if digits and kind_at(text, start) == DIGIT else SMALL
    if small == 0:
        return CAPITALS
    return CAPITALISED if capitals == 1 and kind_at(text, start) == UPPER else MIXED
