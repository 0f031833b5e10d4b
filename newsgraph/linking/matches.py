"""Find where a text spells a name of the graph, and tell the tagger."""

from typing import NamedTuple

import numpy as np

from newsgraph.arrays import Bools, Ints, number_of
from newsgraph.graph.index.layout import ALIAS, DEMONYM, NAME, Index
from newsgraph.graph.index.variants import MAX_NAME_TOKENS, spelling_bits
from newsgraph.kernels import inlined, kernel
from newsgraph.text.alphabet import absorb_letters, finish_key
from newsgraph.text.tokens import NUMBER, Texts


class Matches(NamedTuple):
    """By first token, then by length. They may overlap."""

    first: Ints
    last: Ints
    name: Ints


@inlined
def is_spelled_so(index: Index, bearer: int, bits: int) -> bool:
    return bool(index.bearers.spellings[bearer] & bits == bits)


@kernel
def find_matches(index: Index, texts: Texts, likely: Bools) -> Matches:
    """`likely` tells for each word whether a name may start with it."""
    tokens, case, names = texts.tokens, texts.words.case, index.names
    room = len(tokens.word) + MAX_NAME_TOKENS
    first, last, name = np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room, np.int32)
    count = 0
    for start in range(len(tokens.word)):
        if not likely[tokens.word[start]] and case[tokens.word[start]] != NUMBER:
            continue
        state = 0
        for token in range(start, start + MAX_NAME_TOKENS):
            if token > start and tokens.opens[token]:
                break
            before, state = state, absorb_letters(state, texts.characters, tokens.start[token], tokens.end[token])
            key, word = finish_key(state), tokens.word[token]
            number = number_of(names.lookup, key) if state != before else -1
            if number >= 0 and names.whole[number] >= 0 and count < room:
                # Keys ignore spaces, so "It is" must not pass for ITIS; nor is a bare number a name.
                plausible = likely[word] or (case[word] == NUMBER and token > start)
                bits = spelling_bits(texts, start, token + 1)
                if plausible or (token > start and is_spelled_so(index, names.whole[number], bits)):
                    first[count], last[count], name[count] = start, token + 1, number
                    count += 1
            bit = key & (8 * len(names.prefixes) - 1)
            if not names.prefixes[bit >> 3] >> (bit & 7) & 1:
                break
    return Matches(first[:count], last[:count], name[:count])


@kernel
def hints_of(index: Index, texts: Texts, matches: Matches) -> Ints:
    """For each token of a longest match, its place in it and what the name's likeliest bearer is like."""
    hints, covered = np.zeros(len(texts.tokens.word), np.int32), 0
    for match in range(len(matches.first)):
        first, last = matches.first[match], matches.last[match]
        if first < covered or (match + 1 < len(matches.first) and matches.first[match + 1] == first):
            continue
        covered, bearer = last, index.names.whole[matches.name[match]]
        entity, flags = index.bearers.entity[bearer], index.bearers.flags[bearer]
        exact = is_spelled_so(index, bearer, spelling_bits(texts, first, last))
        kind = 6 if index.entities.common[entity] else 7 if flags & DEMONYM else index.entities.type[entity]
        given = 0 if flags & NAME else 1 if flags & ALIAS else 2
        fame = min(int(np.log10(index.entities.weight[entity])), 2)
        for token in range(first, last):
            place = 2 * (token == first) + (token == last - 1)
            hints[token] = (1 + (kind * 2 + exact) * 4 + place) | (
                1 + ((given * 3 + fame) * 2 + exact) * 4 + place
            ) << 8
    return hints
