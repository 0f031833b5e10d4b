"""The sentences that hold candidates, as the fast models read them: of a name they know only its type."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Ints, mix, ranges
from newsgraph.core.kernels import inlined, kernel, no_alloc
from newsgraph.linking.batch import LinkedBatch
from newsgraph.stages.extraction.candidates import NAME, Candidates, Ends
from newsgraph.text.alphabet import absorb_letters
from newsgraph.text.lexicon import WordStats
from newsgraph.text.tokens import CAPITALISED, NUMBER, SIGN, Texts

WORD, COMMA, OPEN, CLOSE, END = range(5)  # roles
EDGE, CONTENT, _YEAR, _FIGURE, _MASK = range(1, 6)  # instead of words
_ONE_WORD = 5  # sets apart the masks of one-word ends: a lone surname often only modifies a noun
_STEM = 5  # letters
_FUNCTION_WORD = 2  # the rarity up to which a word belongs to a phrase's frame


class Units(NamedTuple):
    """Tokens, with each end as one, and an EDGE before and after each sentence."""

    word: Ints
    stem: Ints
    cluster: Ints
    frame: Ints  # the word if it is a function word or a sign, and otherwise CONTENT
    role: Ints
    token: Ints  # an end's first. An EDGE has the token before it
    of_end: Ints  # the unit of each end

    def words_of(self, first: Ints, last: Ints) -> Ints:
        """The units of some runs of tokens, but for their ends."""
        units = ranges(self.token.searchsorted(first), self.token.searchsorted(last))
        return np.compress((self.role[units] != END) & (self.word[units] != EDGE), units)


def units_of(batch: LinkedBatch, candidates: Candidates, ends: Ints | None = None) -> Units:
    """Of the sentences that hold a pair, or one of these ends."""
    read = np.unique(candidates.sentence[candidates.left if ends is None else np.append(candidates.left, ends)])
    return _units(batch.texts, batch.word_stats, candidates.ends, batch.sentences[read], batch.sentences[read + 1])


@kernel
def _units(texts: Texts, word_stats: WordStats, ends: Ends, starts: Ints, stops: Ints) -> Units:
    """Of the sentences between these tokens."""
    words = texts.words
    room = (stops - starts).sum() + len(starts) + 1
    word, stem, cluster, frame = np.full((4, room), EDGE, np.int64)
    role, of_end = np.zeros(room, np.int64), np.zeros(len(ends.first), np.int64)
    at_token = np.full(room, -1, np.int64)
    stems = np.zeros(len(words.key), np.int64)  # filled as words turn up
    unit, end = 1, 0
    for sentence in range(len(starts)):
        token = starts[sentence]
        while token < stops[sentence]:
            while end < len(of_end) - 1 and ends.first[end] < token:
                end += 1
            each, at_token[unit] = texts.tokens.word[token], token
            if ends.first[end] == token:
                mask = _MASK + ends.type[end]
                word[unit] = stem[unit] = frame[unit] = mask if ends.form[end] == NAME else mix(mask, ends.form[end])
                cluster[unit] = -mask - (_ONE_WORD if ends.last[end] == token + 1 else 0)
                role[unit], of_end[end] = END, unit
                token = ends.last[end]
            else:
                stem[unit] = stems[each] = stems[each] or _stem(texts, each)
                case = words.case[each]
                word[unit] = stems[each] if case == NUMBER else words.key[each]
                cluster[unit] = word_stats.cluster[each] or -int(case >= CAPITALISED)
                frame[unit] = word[unit] if case == SIGN or word_stats.rarity[each] <= _FUNCTION_WORD else CONTENT
                role[unit] = _role(texts.characters.codes[words.start[each]])
                token += 1
            unit += 1
        at_token[unit], unit = token - 1, unit + 1
    return Units(word, stem, cluster, frame, role, at_token[:unit], of_end)


@inlined
def _role(code: int) -> int:
    """Of a token that starts with this code point."""
    return COMMA if code in (ord(","), ord(";")) else OPEN if code == ord("(") else CLOSE if code == ord(")") else WORD


@no_alloc
def _stem(texts: Texts, word: int) -> int:
    """A hash of a word's first letters. All years are one stem, and all other numbers another."""
    start, end, case = texts.words.start[word], texts.words.end[word], texts.words.case[word]
    if case == NUMBER:
        return _YEAR if end - start == 4 and texts.characters.codes[start] <= ord("2") else _FIGURE
    if case == SIGN:
        return int(texts.words.key[word])
    return mix(absorb_letters(0, texts.characters, start, min(end, start + _STEM)), 0)
