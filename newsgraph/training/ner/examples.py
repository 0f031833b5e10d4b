"""Turn marked names into the tags that each token may have. Sets mark different types, so labels are partial."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Ints
from newsgraph.core.records import TYPES, EntityType
from newsgraph.ner.crf import BEGINS, CONTINUES, OUTSIDE, TAGS
from newsgraph.ner.tagger import run_starts
from newsgraph.ner.token_features import TokenFeatures
from newsgraph.text.tokens import CAPITALISED, HANDLE, Texts

ANY_TAG = 2**TAGS - 1


class Marked(NamedTuple):
    start: int
    end: int
    types: tuple[EntityType, ...]  # it is one of these; none if it may not be a name at all


class Passage(NamedTuple):
    text: str
    names: list[Marked]
    unmarked: tuple[EntityType, ...] = ()  # types that its labellers passed over
    marks_handles: bool = False
    chance: float = 1.0  # of being used in an epoch


def _bits(role: int, types: Sequence[EntityType]) -> int:
    return sum(1 << role + TYPES.index(type) for type in types)


def allowed_tags(passages: Sequence[Passage], texts: Texts, suspects: TokenFeatures) -> Ints:
    """A bit for each tag that a suspect may have. Each passage is the body of an article without a title."""
    tokens = texts.tokens
    allowed = np.full(len(tokens.word), 1 << OUTSIDE, np.int32)
    case = texts.words.case[tokens.word]
    run = np.zeros(len(tokens.word), np.int64)
    run[suspects.token] = np.cumsum(run_starts(suspects))
    for number, passage in enumerate(passages):
        first, last = texts.first_token[2 * number + 1 : 2 * number + 3]
        if passage.unmarked:
            capital = case[first:last] >= CAPITALISED
            allowed[first:last] |= _bits(BEGINS, passage.unmarked) * capital | _bits(CONTINUES, passage.unmarked)
        if not passage.marks_handles:
            allowed[first:last][case[first:last] == HANDLE] = ANY_TAG
        origin = texts.first_character[2 * number + 1]
        starts, ends = tokens.start[first:last] - origin, tokens.end[first:last] - origin
        for name in passage.names:
            start, end = first + ends.searchsorted(name.start, "right"), first + starts.searchsorted(name.end)
            # A name that the tagger could not give, since the suspects leave part of it out, teaches nothing.
            if name.types and start < end and run[start] and run[start] == run[end - 1]:
                allowed[start], allowed[start + 1 : end] = _bits(BEGINS, name.types), _bits(CONTINUES, name.types)
                if end < last:
                    allowed[end] &= ~_bits(CONTINUES, TYPES)
            else:
                allowed[start:end] = ANY_TAG
    return allowed[suspects.token]
