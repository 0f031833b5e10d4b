"""Turn marked names into the tags that each token may have. Sets mark different types, so labels are partial."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Ints, group_offsets
from newsgraph.core.records import TYPES, EntityType
from newsgraph.graph.index.layout import Index
from newsgraph.linking.inputs import look_up
from newsgraph.ner import token_features
from newsgraph.ner.crf import BEGINS, CONTINUES, OUTSIDE, TAGS
from newsgraph.ner.tagger import run_starts
from newsgraph.ner.token_features import Script, TokenFeatures
from newsgraph.text.language import ENGLISH
from newsgraph.text.lexicon import Lexicon
from newsgraph.text.tokens import CAPITALISED, HANDLE, UNCASED, Texts, tokenise
from newsgraph.training.ner.fit import Examples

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


def texts_of_passages(passages: Sequence[Passage]) -> Texts:
    """Each is the body of an article without a title."""
    return tokenise([text for passage in passages for text in ("", passage.text)])


def examples_of(passages: Sequence[Passage], index: Index, lexicon: Lexicon, script: Script) -> Examples:
    texts = texts_of_passages(passages)
    word_stats = lexicon.describe(texts)
    _, hints = look_up(index, texts, word_stats, script)
    found = token_features.find(texts, word_stats, hints, script)
    passage = (np.searchsorted(texts.first_token, found.token, "right") - 1) // 2
    return Examples(
        token_features.word_features(texts, word_stats),
        found,
        allowed_tags(passages, texts, found),
        group_offsets(passage, len(passages)),
        np.array([passage.chance for passage in passages], np.float32),
    )


def script_of(passages: Sequence[Passage], language: str) -> Script:
    texts = tokenise([passage.text for passage in passages[:1000]])
    return Script(language == ENGLISH, bool(np.mean(texts.words.case[texts.tokens.word] == UNCASED) > 0.2))


def _bits(role: int, types: Sequence[EntityType]) -> int:
    return sum(1 << role + TYPES.index(type) for type in types)


def allowed_tags(passages: Sequence[Passage], texts: Texts, candidates: TokenFeatures) -> Ints:
    """A bit for each tag that a candidate token may have."""
    run = np.zeros(len(texts.tokens.word), np.int64)
    run[candidates.token] = np.cumsum(run_starts(candidates))
    return tags_of_tokens(passages, texts, run)[candidates.token]


def tags_of_tokens(passages: Sequence[Passage], texts: Texts, run: Ints | None = None) -> Ints:
    """A bit for each tag that a token may have. A name must lie in one `run`: by default, in one sentence."""
    tokens = texts.tokens
    run = np.cumsum(tokens.opens) if run is None else run
    allowed = np.full(len(tokens.word), 1 << OUTSIDE, np.int32)
    case = texts.words.case[tokens.word]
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
            # A name that the tagger could not give, since the candidates leave part of it out, teaches nothing.
            if name.types and start < end and run[start] and run[start] == run[end - 1]:
                allowed[start], allowed[start + 1 : end] = _bits(BEGINS, name.types), _bits(CONTINUES, name.types)
                if end < last:
                    allowed[end] &= ~_bits(CONTINUES, TYPES)
            else:
                allowed[start:end] = ANY_TAG
    return allowed
