"""The sentences that hold candidates, as the models read them. Names are masked: a model knows only their types."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Ints, mix
from newsgraph.core.kernels import kernel, no_alloc
from newsgraph.linking.batch import LinkedBatch
from newsgraph.stages.relations.candidates import NAME, Candidates, Ends
from newsgraph.text.alphabet import absorb_letters
from newsgraph.text.lexicon import WordStats
from newsgraph.text.tokens import CAPITALISED, NUMBER, SIGN, Texts

WORD, COMMA, OPEN, CLOSE, END = range(5)  # roles
EDGE, CONTENT, _YEAR, _FIGURE, _MASK = range(1, 6)  # in the place of words
_STEM = 5  # letters
_FUNCTION_WORD = 2  # the rarity up to which a word belongs to a phrase's frame


class Units(NamedTuple):
    """Tokens, with each end as one, and an EDGE before and after each sentence."""

    word: Ints
    stem: Ints
    cluster: Ints
    frame: Ints  # the word if it is a function word or a sign, and otherwise CONTENT
    role: Ints
    place: Ints  # the unit of each end


def units_of(batch: LinkedBatch, candidates: Candidates) -> Units:
    read = np.unique(candidates.sentence[candidates.left])
    return Units(
        *_units(batch.texts, batch.word_stats, candidates.ends, batch.sentences[read], batch.sentences[read + 1])
    )


@kernel
def _units(texts: Texts, word_stats: WordStats, ends: Ends, starts: Ints, stops: Ints) -> tuple[Ints, ...]:
    room, words = (stops - starts).sum() + len(starts) + 1, texts.words
    word, stem, cluster, frame = np.full((4, room), EDGE, np.int64)
    role, place = np.zeros(room, np.int64), np.zeros(len(ends.first), np.int64)
    stems, unit, end = np.zeros(len(words.key), np.int64), 1, 0
    for sentence in range(len(starts)):
        token = starts[sentence]
        while token < stops[sentence]:
            while end < len(place) - 1 and ends.first[end] < token:
                end += 1
            each = texts.tokens.word[token]
            if ends.first[end] == token:
                mask = _MASK + ends.type[end]
                word[unit] = stem[unit] = frame[unit] = mask if ends.form[end] == NAME else mix(mask, ends.form[end])
                cluster[unit] = -mask - 5 * (ends.last[end] == token + 1)  # a lone surname often only modifies a noun
                role[unit], place[end], token = END, unit, ends.last[end]
            else:
                stems[each] = stems[each] or _stem(texts, each)
                sign, code = words.case[each] == SIGN, texts.characters.codes[words.start[each]]
                word[unit], stem[unit] = stems[each] if words.case[each] == NUMBER else words.key[each], stems[each]
                cluster[unit] = word_stats.cluster[each] or -int(words.case[each] >= CAPITALISED)
                frame[unit] = word[unit] if sign or word_stats.rarity[each] <= _FUNCTION_WORD else CONTENT
                role[unit] = COMMA * (code == 44 or code == 59) + OPEN * (code == 40) + CLOSE * (code == 41)  # ,;()
                token += 1
            unit += 1
        unit += 1
    return word, stem, cluster, frame, role, place


@no_alloc
def _stem(texts: Texts, word: int) -> int:
    start, end, case = texts.words.start[word], texts.words.end[word], texts.words.case[word]
    if case == NUMBER:
        return _YEAR if end - start == 4 and texts.characters.codes[start] <= ord("2") else _FIGURE
    if case == SIGN:
        return int(texts.words.key[word])
    return mix(absorb_letters(0, texts.characters, start, min(end, start + _STEM)), 0)
