"""Every key under which an entity can be found: its names, and their shorter forms."""

from typing import NamedTuple

import numpy as np

from newsgraph.arrays import Ints
from newsgraph.graph.index.layout import CORE, DEMONYM, FIRST_WORD, INITIALS, NAME, NO_MIDDLE_NAME, SURNAME, UNTYPED
from newsgraph.kernels import inlined, kernel
from newsgraph.records import TYPES
from newsgraph.text import forms
from newsgraph.text.alphabet import absorb_letters, finish_key, spelling, write_letters
from newsgraph.text.tokens import CAPITALISED, Texts

MAX_NAME_TOKENS = 16
MAX_LETTERS = 48  # of a name in which a typo is looked for
PERSON, ORGANIZATION = TYPES.index("person"), TYPES.index("organization")
_MOST_VARIANTS = 5


class Variants(NamedTuple):
    source: Ints  # the name that it comes from
    key: Ints
    flags: Ints
    spellings: Ints
    length: Ints  # of its letters, which are kept only where a typo may be looked for


@inlined
def spelling_bits(texts: Texts, first: int, last: int) -> int:
    """Two bits of 64, so that several spellings can share one integer and still be told from others."""
    hashed = spelling(texts.characters, texts.tokens.start[first], texts.tokens.end[last - 1])
    return (1 << (hashed & 63)) | (1 << (hashed >> 6 & 63))


@kernel
def variants(texts: Texts, flags: Ints, types: Ints) -> tuple[Variants, Ints, Ints]:
    """Given names as texts, with their flags and their entities' types: variants, their letters, and prefixes."""
    room = _MOST_VARIANTS * len(flags)
    source, key, kind = np.empty(room, np.int32), np.empty(room, np.int64), np.empty(room, np.uint8)
    spellings, length = np.zeros(room, np.int64), np.zeros(room, np.uint8)
    letters = np.empty(6 * len(texts.characters.codes) + MAX_LETTERS, np.uint16)
    prefixes, letter = np.empty(2 * len(texts.tokens.word), np.int64), np.empty(1, np.int32)
    text, tokens = texts.characters, texts.tokens
    count = letter_count = prefix_count = 0
    for name in range(len(flags)):
        first, last = texts.first_token[name], texts.first_token[name + 1]
        if not 0 < last - first <= MAX_NAME_TOKENS or not write_letters(
            text, tokens.start[first], tokens.end[last - 1], letter
        ):
            continue
        start, end = forms.core(texts, first, forms.unqualified(texts, first, last))
        surname = forms.surname_start(texts, start, end)
        proper = flags[name] != DEMONYM and forms.case_of(texts, start) >= CAPITALISED
        person = proper and types[name] in (PERSON, UNTYPED) and surname > start
        leads = proper and flags[name] == NAME and surname > start
        cuts = ((first, last), (start, end), (surname, end), (start, start + 1))
        applies = (
            last > first,
            end - start < last - first,
            person and flags[name] == NAME and end - start <= 4,
            leads and types[name] in (ORGANIZATION, UNTYPED) and end - start <= 3,
        )
        for cut, flag in enumerate((flags[name] | 0, CORE, SURNAME, FIRST_WORD)):
            begin, stop = cuts[cut]
            if not applies[cut] or (flag >= SURNAME and forms.case_of(texts, stop - 1) < CAPITALISED):
                continue
            source[count], key[count], kind[count] = name, forms.span_key(texts, begin, stop), flag
            spellings[count] = spelling_bits(texts, begin, stop)
            if flag <= CORE:
                if proper:
                    room_left = letters[letter_count : letter_count + MAX_LETTERS]
                    length[count] = write_letters(text, tokens.start[begin], tokens.end[stop - 1], room_left)
                    letter_count += length[count]
                state = 0
                for token in range(begin, stop - 1):
                    state = absorb_letters(state, text, tokens.start[token], tokens.end[token])
                    prefixes[prefix_count] = finish_key(state)
                    prefix_count += 1
            count += 1
        if person and types[name] == PERSON and surname > start + 1:
            source[count], key[count], kind[count] = name, forms.first_and_last(texts, start, end), NO_MIDDLE_NAME
            count += 1
        elif leads and types[name] == ORGANIZATION and end - start >= 3 and forms.initials(texts, start, end, letter):
            source[count], key[count], kind[count] = name, forms.initials(texts, start, end, letter), INITIALS
            count += 1
    found = Variants(source[:count], key[:count], kind[:count], spellings[:count], length[:count])
    return found, letters[:letter_count].copy(), prefixes[:prefix_count].copy()
