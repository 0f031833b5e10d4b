"""Every key under which an entity can be found: its names, and their shorter forms."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Ints
from newsgraph.core.kernels import inlined, kernel, no_alloc
from newsgraph.core.records import TYPES
from newsgraph.graph.index.layout import (
    CORE,
    DEMONYM,
    FIRST_WORDS,
    INITIALS,
    NAME,
    NO_MIDDLE_NAME,
    SURNAME,
    UNTYPED,
    WORD_SET,
)
from newsgraph.text import short_forms
from newsgraph.text.alphabet import Characters, absorb_letters, finish_key, spelling, write_letters
from newsgraph.text.tokens import CAPITALISED, Texts, case_of, span_key

MAX_NAME_TOKENS = 16
MAX_LETTERS = 48  # of a name in which a typo is looked for
PERSON, ORGANIZATION, LOCATION, OTHER = (TYPES.index(type) for type in ("person", "organization", "location", "other"))
_AS_GIVEN = 0
_BRAND = -1  # a core too: the Ford of Ford Motor Company
_HEAD = -2  # first words too: New Orleans (Saints), United States (of America), Wales (national rugby team)
_FORMS = (_AS_GIVEN, CORE, _BRAND, SURNAME, FIRST_WORDS, _HEAD, NO_MIDDLE_NAME, INITIALS, WORD_SET)


class Variants(NamedTuple):
    source: Ints  # the name that it comes from
    key: Ints
    flags: Ints
    spellings: Ints
    length: Ints  # of its letters, which are kept only where a typo may be looked for


@inlined
def spelling_bits(text: Characters, start: int, end: int) -> int:
    """Two bits of 64, so that several spellings can share one integer and still be told from others."""
    hashed = spelling(text, start, end)
    return (1 << (hashed & 63)) | (1 << (hashed >> 6 & 63))


@kernel
def variants(texts: Texts, flags: Ints, types: Ints) -> tuple[Variants, Ints, Ints]:
    """Given names as texts, with their flags and their entities' types: variants, their letters, and prefixes."""
    text, tokens = texts.characters, texts.tokens
    room = len(_FORMS) * len(flags)
    source, key, kind = np.empty(room, np.int32), np.empty(room, np.int64), np.empty(room, np.uint16)
    spellings, length = np.zeros(room, np.int64), np.zeros(room, np.uint8)
    letters, scratch = np.empty(6 * len(text.codes) + MAX_LETTERS, np.uint16), np.empty(MAX_LETTERS, np.int32)
    prefixes = np.empty(2 * len(tokens.word), np.int64)
    count = letter_count = prefix_count = 0
    for name in range(len(flags)):
        first, last = texts.first_token[name], texts.first_token[name + 1]
        if not 0 < last - first <= MAX_NAME_TOKENS or span_key(texts, first, last) == finish_key(0):
            continue
        for form in _FORMS:
            key[count], start, end = _variant(texts, first, last, form, flags[name], types[name], scratch)
            if not key[count]:
                continue
            source[count] = name
            kind[count] = flags[name] if form == _AS_GIVEN else _flag_of(form)
            if form == CORE and types[name] == ORGANIZATION:  # Boeing is The Boeing Company's name, not a nickname
                kind[count] |= flags[name] & NAME
            if end > start:
                spellings[count] = spelling_bits(text, tokens.start[start], tokens.end[end - 1])
            if form in (_AS_GIVEN, CORE):
                if case_of(texts, start) >= CAPITALISED:
                    free = letters[letter_count : letter_count + MAX_LETTERS]
                    length[count] = write_letters(text, tokens.start[start], tokens.end[end - 1], free)
                    letter_count += length[count]
                state = 0
                for token in range(start, end - 1):
                    state = absorb_letters(state, text, tokens.start[token], tokens.end[token])
                    prefixes[prefix_count] = finish_key(state)
                    prefix_count += 1
            count += 1
    found = Variants(source[:count], key[:count], kind[:count], spellings[:count], length[:count])
    return found, letters[:letter_count].copy(), prefixes[:prefix_count].copy()


@inlined
def _flag_of(form: int) -> int:
    return CORE if form == _BRAND else FIRST_WORDS if form == _HEAD else form


@no_alloc
def _variant(
    texts: Texts, first: int, last: int, form: int, flag: int, type: int, scratch: Ints
) -> tuple[int, int, int]:
    """A name's key in one form, or 0 if it has no such form; and that form's tokens, where it is a span of them."""
    if form == _AS_GIVEN:
        return span_key(texts, first, last), first, last
    start, end = short_forms.core(texts, first, short_forms.unqualified(texts, first, last))
    if form == CORE:
        shorter = end - start < last - first and texts.tokens.end[end - 1] - texts.tokens.start[start] > 1
        return span_key(texts, start, end) if shorter else 0, start, end
    final = short_forms.surname_start(texts, start, end)
    if form == _HEAD and flag == NAME and type in (LOCATION, ORGANIZATION):
        stop = short_forms.head_end(texts, start, final)
        return span_key(texts, start, stop) if stop > start else 0, start, stop
    capitalised = min(case_of(texts, start), case_of(texts, end - 1)) >= CAPITALISED
    if flag == DEMONYM or final == start or not capitalised:
        return 0, 0, 0
    if form == _BRAND and type == ORGANIZATION and end < last and short_forms.names_a_trade(texts, start + 1, end):
        return span_key(texts, start, start + 1), start, start + 1
    if form == SURNAME and flag == NAME and type in (PERSON, UNTYPED) and end - start <= 4:
        return span_key(texts, final, end), final, end
    if form == SURNAME and flag == NAME and type == ORGANIZATION and end - start == 2 and end < last:
        return span_key(texts, final, end), final, end  # The Walt Disney Company
    if form == FIRST_WORDS and flag == NAME and type == PERSON and end - start == 3 and final == start + 2:
        return span_key(texts, start, final), start, final  # Rafael Correa Delgado
    if form == FIRST_WORDS and flag == NAME and type != PERSON and end - start <= 3:
        stop = final if type == LOCATION else start + 1  # Kherson Oblast; Goldman Sachs
        return span_key(texts, start, stop) if type in (LOCATION, ORGANIZATION, UNTYPED) else 0, start, stop
    if form == NO_MIDDLE_NAME and type == PERSON and final > start + 1:
        return short_forms.first_and_last(texts, start, end), 0, 0
    if form == INITIALS and flag == NAME and type == ORGANIZATION and end - start >= 3:
        return short_forms.initials(texts, start, end, scratch[:1]), 0, 0
    if form == WORD_SET and type != PERSON and end - start >= 3:
        return short_forms.word_set(texts, start, end, scratch), 0, 0
    return 0, 0, 0
