"""Find where a text spells a name of the graph, and tell the tagger."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Ints, absorb, absorb_all, number_of, numbers_of
from newsgraph.core.kernels import inlined, kernel, no_alloc
from newsgraph.core.prefetch import AHEAD, expect, prefetch
from newsgraph.graph.index.layout import ALIAS, DEMONYM, NAME, Index
from newsgraph.graph.index.variants import MAX_LETTERS, MAX_NAME_TOKENS, OTHER, spelling_bits
from newsgraph.ner.crf import BEGINS, CONTINUES
from newsgraph.ner.token_features import Hints
from newsgraph.text.alphabet import absorb_letters, finish_key, is_among, keys_of, write_letters
from newsgraph.text.tokens import CAPITALISED, CAPITALS, NUMBER, UNCASED, Texts, case_of, first_code, key_of

# Case endings of the Germanic, Finnish and Slavic languages, without accents and in Latin letters.
_ENDINGS = keys_of(
    "s es ens n in a ia ta na ina lla illa lle ille lta ilta ssa issa sta ista an en on iin ksi iksi "
    "e i u y oi ei om em ie iem owi yu"
)
_LONGEST_ENDING, _SHORTEST_STEM = 4, 3
_EXCHANGES = keys_of("nyse nasdaq amex lse tsx asx hkex otc ticker")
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
    text, tokens, case, prefixes = texts.characters, texts.tokens, texts.words.case, index.names.prefixes
    starts = np.flatnonzero((likely | (case == NUMBER))[tokens.word])
    first, last, keys, spelling = np.empty((4, MAX_NAME_TOKENS * len(starts)), np.int64)
    letters = np.empty(MAX_LETTERS, np.int32)
    count = 0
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
            bit = written & (8 * len(prefixes) - 1)  # set if a longer name may start so
            if not prefixes[bit >> 3] >> (bit & 7) & 1:
                break
    return GazetteerMatches(first[:count], last[:count], keys[:count], spelling[:count])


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


@no_alloc
def _is_ticker(index: Index, texts: Texts, token: int) -> bool:
    """Whether a token is the "AAPL" of "NASDAQ: AAPL", which stands for $AAPL."""
    if token < 2 or case_of(texts, token) != CAPITALS or first_code(texts, token - 1) != ord(":"):
        return False
    if texts.tokens.opens[token] or texts.tokens.opens[token - 1]:
        return False
    state = absorb_letters(absorb(0, ord("$")), texts.characters, texts.tokens.start[token], texts.tokens.end[token])
    return is_among(key_of(texts, token - 2), _EXCHANGES) and whole_posting(index, finish_key(state)) >= 0


@no_alloc
def _uninflected(index: Index, before: int, letters: Ints) -> tuple[int, int]:
    """The key of the name whose last word these letters inflect, and how much shorter it is: Nokia-n, Moskv-e."""
    for cut in range(1, min(_LONGEST_ENDING, len(letters) - _SHORTEST_STEM) + 1):
        if is_among(finish_key(absorb_all(0, letters, len(letters) - cut, len(letters))), _ENDINGS):
            stem = absorb_all(before, letters, 0, len(letters) - cut)
            for key, shorter_by in ((finish_key(stem), cut), (finish_key(absorb(stem, ord("a"))), cut - 1)):
                if whole_posting(index, key) >= 0:
                    return key, shorter_by
    return finish_key(0), 0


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
