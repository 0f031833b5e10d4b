"""Find where a text spells a name of the graph, and tell the tagger."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Ints, number_of, numbers_of
from newsgraph.core.kernels import inlined, kernel, no_alloc
from newsgraph.core.prefetch import AHEAD, expect, prefetch
from newsgraph.graph.index.layout import ALIAS, DEMONYM, NAME, Index
from newsgraph.graph.index.variants import MAX_LETTERS, MAX_NAME_TOKENS, OTHER, spelling_bits
from newsgraph.linking.gazetteer.declension import MAX_FORMS, base_forms
from newsgraph.linking.gazetteer.tickers import ticker_at
from newsgraph.ner.crf import BEGINS, CONTINUES
from newsgraph.ner.token_features import Hints
from newsgraph.text.alphabet import absorb_letters, finish_key, is_among
from newsgraph.text.sentences import is_dash
from newsgraph.text.tokens import (
    CAPITALISED,
    CAPITALS,
    MIXED,
    NUMBER,
    SIGN,
    UNCASED,
    Texts,
    case_of,
    first_code,
    key_of,
)

_SEPARATORS = np.array([ord(sign) for sign in "/|()[]<>"])
_MAX_READINGS = 4  # of the words so far, as written or declined, that a longer name may start with
# Each of a token's two hints is a class of its match times _POSITIONS, plus its position in the match.
_POSITIONS = 8
_COMMON_NOUN, _A_DEMONYM = 6, 7  # classes beside the entity types
_POPULARITIES = 3  # classes of weight: under 10, under 100, and the rest


class GazetteerMatches(NamedTuple):
    """By first token, then by length. They may overlap."""

    first: Ints
    last: Ints
    key: Ints  # of the graph's name, which the text may inflect
    spelling: Ints
    ticker: Bools  # whether it is one token that is written as a ticker, without a $


@inlined
def is_spelled_so(index: Index, posting: int, bits: int) -> bool:
    """Whether the entity writes the name with these `spelling_bits`."""
    return bool(index.postings.spellings[posting] & bits == bits)


@inlined
def whole_posting(index: Index, key: int) -> int:
    """The likeliest entity's row among the postings of this whole name, or -1."""
    name = number_of(index.names.lookup, key)
    return int(index.names.whole[name]) if name >= 0 else -1


@kernel
def find_matches(index: Index, texts: Texts, likely: Bools, inflecting: bool) -> GazetteerMatches:
    """Every span that spells a whole name. `likely` tells for each word whether a name may start with it."""
    text, tokens, case = texts.characters, texts.tokens, texts.words.case
    starts = np.flatnonzero((likely | (case == NUMBER))[tokens.word])
    first, last, keys, spelling = np.empty((4, MAX_NAME_TOKENS * len(starts)), np.int64)
    ticker = np.zeros(len(first), np.bool_)
    letters, forms = np.empty(MAX_LETTERS, np.int32), np.empty((MAX_FORMS, 2), np.int64)
    readings = np.empty((2, _MAX_READINGS), np.int64)
    count = 0
    for at in range(len(starts)):
        _look_ahead(index, texts, starts, at)
        start = int(starts[at])
        if case[tokens.word[start]] in (CAPITALS, MIXED):
            key, end = ticker_at(index, texts, start)
            if key:
                first[count], last[count], keys[count], ticker[count] = start, start + 1, key, True
                spelling[count] = spelling_bits(text, tokens.start[start], end)
                count += 1
                continue
        state, live, separated, readings[0, 0] = 0, 1, False, 0
        for token in range(start, start + MAX_NAME_TOKENS):
            if token > start and tokens.opens[token]:
                break
            word, end = tokens.word[token], tokens.end[token]
            before, state = state, absorb_letters(state, text, tokens.start[token], end)
            separated |= case[word] == SIGN and _separates(texts, token)
            if inflecting:
                key, shorter_by, live = _decline(index, texts, token, before, readings, live, letters, forms)
            else:
                key, shorter_by, live = finish_key(state), 0, int(_may_go_on(index, state))
            posting = whole_posting(index, key) if state != before else -1
            if posting >= 0:
                end -= min(max(shorter_by, 0), end - tokens.start[token] - 1)
                # Keys ignore spaces, so "It is" must not pass for ITIS; nor is a number or one ideograph a name.
                plausible = likely[word] or (case[word] == NUMBER and token > start)
                plausible &= case[word] != UNCASED or end - tokens.start[start] > 1
                bits = spelling_bits(text, tokens.start[start], end)
                if (plausible and not separated) or (token > start and is_spelled_so(index, posting, bits)):
                    first[count], last[count], keys[count] = start, token + 1, key
                    spelling[count] = bits if shorter_by >= 0 else index.postings.spellings[posting]
                    count += 1
            if not live:
                break
    return GazetteerMatches(first[:count], last[:count], keys[:count], spelling[:count], ticker[:count])


@inlined
def _may_go_on(index: Index, state: int) -> bool:
    """Whether a longer name may start with the letters of this running hash."""
    bit = finish_key(state) & (8 * len(index.names.prefixes) - 1)
    return bool(index.names.prefixes[bit >> 3] >> (bit & 7) & 1)


@no_alloc
def _separates(texts: Texts, token: int) -> bool:
    """Whether a sign parts names, as in a dateline or a credit. Only a name that is spelled with it runs across."""
    start, end = texts.tokens.start[token], texts.tokens.end[token]
    return is_among(first_code(texts, token), _SEPARATORS) or is_dash(texts.characters, start, end)


@no_alloc
def _decline(
    index: Index, texts: Texts, token: int, written: int, readings: Ints, live: int, letters: Ints, forms: Ints
) -> tuple[int, int, int]:
    """Carry the first `live` running hashes of `readings[0]` on over a token, as written and in its base forms.

    Returns the key of the first whole name among them; how much shorter it is than the text, or less than 0 if its
    spelling cannot be had by cutting the text short; and how many readings are left.
    """
    text, start, end = texts.characters, texts.tokens.start[token], texts.tokens.end[token]
    key, shorter_by, count, found = finish_key(0), 0, 0, False
    for reading in range(live):
        before = readings[0, reading]
        forms[0, 0], forms[0, 1], total = absorb_letters(before, text, start, end), 0, 1
        if case_of(texts, token) >= CAPITALISED:
            total += base_forms(text, start, end, before, letters, forms[1:])
        for form in range(total):
            state = forms[form, 0]
            if not found and whole_posting(index, finish_key(state)) >= 0:
                key, shorter_by, found = finish_key(state), forms[form, 1] if before == written else -1, True
            if count < _MAX_READINGS and _may_go_on(index, state):
                readings[1, count] = state
                count += 1
    for reading in range(count):
        readings[0, reading] = readings[1, reading]
    return key, shorter_by, count


@inlined
def _look_ahead(index: Index, texts: Texts, starts: Ints, at: int) -> None:
    """Prefetch for the keys of a later start's first two tokens, and for the name of a nearer one's first."""
    names, tokens = index.names, texts.tokens
    far, near = starts[min(at + 2 * AHEAD, len(starts) - 1)], starts[min(at + AHEAD, len(starts) - 1)]
    state = 0
    for token in range(far, far + 2 - tokens.opens[far + 1]):
        state = absorb_letters(state, texts.characters, tokens.start[token], tokens.end[token])
        expect(names.lookup, finish_key(state))
        prefetch(names.prefixes, finish_key(state) >> 3 & (len(names.prefixes) - 1))
    prefetch(names.whole, number_of(names.lookup, key_of(texts, near)))


@kernel
def hints_of(index: Index, matches: GazetteerMatches, tokens: int) -> Hints:
    """For each token of a longest match, its position in it and what the name's likeliest entity is like."""
    features, tags = np.zeros(tokens, np.int32), np.zeros(tokens, np.uint8)
    postings = index.names.whole[numbers_of(index.names.lookup, matches.key)]
    entities = index.postings.entity[postings]
    covered = 0
    for match in range(len(postings)):
        ahead = min(match + AHEAD, len(postings) - 1)
        prefetch(index.postings.flags, postings[ahead])
        prefetch(index.postings.spellings, postings[ahead])
        prefetch(index.entities.type, entities[ahead])
        prefetch(index.entities.common, entities[ahead])
        prefetch(index.entities.weight, entities[ahead])
        first, last = matches.first[match], matches.last[match]
        if first < covered or (match + 1 < len(matches.first) and matches.first[match + 1] == first):
            continue
        covered = last
        kind, strength = _classes(index, postings[match], entities[match])
        exact = is_spelled_so(index, postings[match], matches.spelling[match])
        for token in range(first, last):
            position = 1 + (exact << 2 | (token == first) << 1 | (token == last - 1))
            features[token] = (_POSITIONS * kind + position) | (_POSITIONS * strength + position) << 8
            tags[token] = (BEGINS if token == first else CONTINUES) + min(index.entities.type[entities[match]], OTHER)
    return Hints(features, tags)


@inlined
def _classes(index: Index, posting: int, entity: int) -> tuple[int, int]:
    """What kind of thing a match names; and how strong it is, by the kind of name and the entity's popularity."""
    flags, type = index.postings.flags[posting], index.entities.type[entity]
    kind = _COMMON_NOUN if index.entities.common[entity] else _A_DEMONYM if flags & DEMONYM else type
    given = 0 if flags & NAME else 1 if flags & ALIAS else 2
    return kind, given * _POPULARITIES + min(int(np.log10(index.entities.weight[entity])), _POPULARITIES - 1)
