"""Find where a text spells a name of the graph, and tell the tagger."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Ints, absorb, number_of, numbers_of
from newsgraph.core.kernels import inlined, kernel, no_alloc
from newsgraph.core.prefetch import AHEAD, expect, prefetch
from newsgraph.graph.index.layout import ALIAS, DEMONYM, NAME, Index
from newsgraph.graph.index.variants import MAX_LETTERS, MAX_NAME_TOKENS, spelling_bits
from newsgraph.ner.crf import BEGINS, CONTINUES, KINDS
from newsgraph.ner.token_features import Hints
from newsgraph.text import short_forms
from newsgraph.text.alphabet import absorb_letters, finish_key, is_among, keys_of, write_letters
from newsgraph.text.tokens import CAPITALISED, CAPITALS, NUMBER, UNCASED, Texts

# Case endings of the Germanic, Finnish and Slavic languages, without accents and in Latin letters.
_ENDINGS = keys_of(
    "s es ens n in a ia ta na ina lla illa lle ille lta ilta ssa issa sta ista an en on iin ksi iksi "
    "e i u y oi ei om em ie iem owi yu"
)
_LONGEST_ENDING, _SHORTEST_STEM = 4, 3
_EXCHANGES = keys_of("nyse nasdaq amex lse tsx asx hkex otc ticker")


class Matches(NamedTuple):
    """By first token, then by length. They may overlap."""

    first: Ints
    last: Ints
    key: Ints  # of the graph's name, which the text may inflect
    spelling: Ints


@inlined
def is_spelled_so(index: Index, posting: int, bits: int) -> bool:
    return bool(index.postings.spellings[posting] & bits == bits)


@inlined
def whole_posting(index: Index, key: int) -> int:
    """The likeliest entity's row among the bearers of this whole name, or -1."""
    name = number_of(index.names.lookup, key)
    return int(index.names.whole[name]) if name >= 0 else -1


@kernel
def find_matches(index: Index, texts: Texts, likely: Bools, inflecting: bool) -> Matches:
    """`likely` tells for each word whether a name may start with it."""
    text, tokens, case, prefixes = texts.characters, texts.tokens, texts.words.case, index.names.prefixes
    starts = np.flatnonzero((likely | (case == NUMBER))[tokens.word])
    first, last, keys, spelling = np.empty((4, MAX_NAME_TOKENS * len(starts)), np.int64)
    count, letters = 0, np.empty(MAX_LETTERS, np.int32)
    for at in range(len(starts)):
        _look_ahead(index, texts, starts, at)
        start = int(starts[at])
        state = absorb(0, ord("$")) if _is_ticker(index, texts, start) else 0
        for token in range(start, start + MAX_NAME_TOKENS):
            if token > start and tokens.opens[token]:
                break
            word, end = tokens.word[token], tokens.end[token]
            before, state = state, absorb_letters(state, text, tokens.start[token], end)
            key = written = finish_key(state)
            if inflecting and case[word] >= CAPITALISED and whole_posting(index, key) < 0:
                length = write_letters(text, tokens.start[token], end, letters)
                key, shorter_by = _uninflected(index, before, letters[:length])
                end -= min(shorter_by, end - tokens.start[token] - 1)
            posting = whole_posting(index, key) if state != before else -1
            if posting >= 0:
                # Keys ignore spaces, so "It is" must not pass for ITIS; nor is a number or one ideograph a name.
                plausible = likely[word] or (case[word] == NUMBER and token > start)
                plausible &= case[word] != UNCASED or end - tokens.start[start] > 1
                bits = spelling_bits(text, tokens.start[start], end)
                if plausible or (token > start and is_spelled_so(index, posting, bits)):
                    first[count], last[count], keys[count], spelling[count] = start, token + 1, key, bits
                    count += 1
            bit = written & (8 * len(prefixes) - 1)
            if not prefixes[bit >> 3] >> (bit & 7) & 1:
                break
    return Matches(first[:count], last[:count], keys[:count], spelling[:count])


@inlined
def _look_ahead(index: Index, texts: Texts, starts: Ints, at: int) -> None:
    """For the keys of a later start's first two tokens, and for the name of a nearer one's first."""
    names, tokens, far, state = index.names, texts.tokens, starts[min(at + 2 * AHEAD, len(starts) - 1)], 0
    for token in range(far, far + 2 - tokens.opens[far + 1]):
        state = absorb_letters(state, texts.characters, tokens.start[token], tokens.end[token])
        expect(names.lookup, finish_key(state))
        prefetch(names.prefixes, finish_key(state) >> 3 & (len(names.prefixes) - 1))
    prefetch(names.whole, number_of(names.lookup, short_forms.key_of(texts, starts[min(at + AHEAD, len(starts) - 1)])))


@no_alloc
def _is_ticker(index: Index, texts: Texts, token: int) -> bool:
    """ "NASDAQ: AAPL" stands for $AAPL."""
    if (
        token < 2
        or short_forms.case_of(texts, token) != CAPITALS
        or texts.tokens.opens[token]
        or texts.tokens.opens[token - 1]
    ):
        return False
    if texts.characters.codes[texts.tokens.start[token - 1]] != ord(":"):
        return False
    state = absorb_letters(absorb(0, ord("$")), texts.characters, texts.tokens.start[token], texts.tokens.end[token])
    return is_among(short_forms.key_of(texts, token - 2), _EXCHANGES) and whole_posting(index, finish_key(state)) >= 0


@no_alloc
def _uninflected(index: Index, before: int, letters: Ints) -> tuple[int, int]:
    """The key of the name whose last word these letters inflect, and how much shorter it is: Nokia-n, Moskv-e."""
    for cut in range(1, min(_LONGEST_ENDING, len(letters) - _SHORTEST_STEM) + 1):
        stem, ending = before, 0
        for letter in letters[:-cut]:
            stem = absorb(stem, letter)
        for letter in letters[-cut:]:
            ending = absorb(ending, letter)
        if is_among(finish_key(ending), _ENDINGS):
            for key, shorter_by in ((finish_key(stem), cut), (finish_key(absorb(stem, ord("a"))), cut - 1)):
                if whole_posting(index, key) >= 0:
                    return key, shorter_by
    return finish_key(0), 0


@kernel
def hints_of(index: Index, matches: Matches, tokens: int) -> Hints:
    """For each token of a longest match, its place in it and what the name's likeliest bearer is like."""
    features, tags, covered = np.zeros(tokens, np.int32), np.zeros(tokens, np.uint8), 0
    postings = index.names.whole[numbers_of(index.names.lookup, matches.key)]
    entities = index.postings.entity[postings]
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
        covered, posting = last, postings[match]
        entity, flags = entities[match], index.postings.flags[posting]
        exact, type = is_spelled_so(index, posting, matches.spelling[match]), index.entities.type[entity]
        kind = 6 if index.entities.common[entity] else 7 if flags & DEMONYM else type
        given = 0 if flags & NAME else 1 if flags & ALIAS else 2
        standing = given * 3 + min(int(np.log10(index.entities.weight[entity])), 2)
        for token in range(first, last):
            place = 1 + 4 * exact + 2 * (token == first) + (token == last - 1)
            features[token] = (8 * kind + place) | (8 * standing + place) << 8
            tags[token] = (BEGINS if token == first else CONTINUES) + min(type, KINDS - 1)
    return Hints(features, tags)
