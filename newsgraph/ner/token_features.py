"""Pick the tokens that may be part of a name, and describe them to the tagger.

Four tokens in five plainly are not, and the tagger spends nothing on them.
"""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Ints, absorb, mix
from newsgraph.core.kernels import kernel, no_alloc
from newsgraph.text.alphabet import write_letters
from newsgraph.text.lexicon import WordStats
from newsgraph.text.tokens import CAPITALISED, HANDLE, NUMBER, SIGN, SMALL, UNCASED, Texts

REACH = 2  # words on each side that the tagger sees
WORD_FEATURES, TOKEN_FEATURES = 13, 8
HINT_FEATURES = 2  # the first of a token's features, which come from the graph
PAIR_FEATURES = 2  # the last, which are pairs of words
_AFFIXES = (1, 2, 3, 8, 9)
STRETCH = 2**14  # suspects that the tagger reads together, which bounds its memory
_OFTEN = 5  # tenths of its uses with a capital, from which a word in small letters may be a name


class Hints(NamedTuple):
    """What the graph knows of each token. All are 0 outside its names."""

    features: Ints  # two, a byte each
    tag: Ints  # the one that the name's likeliest bearer would give it


class Script(NamedTuple):
    """What a tagger has learned to read."""

    english: bool  # so that the lexicon tells which words in small letters may be names
    uncased: bool  # a script without capitals


class TokenFeatures(NamedTuple):
    """A row for each token that may be part of a name. An article is two texts: its title and its body."""

    token: Ints
    window: Ints  # its word and those around it in the sentence
    features: Ints
    sentence: Ints
    stretch: Ints  # the first row of its article, or of its part of a very long one
    echo: Ints  # the first row of the same word within its stretch
    headline: Bools  # whether its sentence is set as one: mostly capitals, and no full stop


def namelike(texts: Texts, word_stats: WordStats, script: Script) -> Bools:
    """For each word, whether a name may start with it."""
    case = texts.words.case
    small = (case == SMALL) & (word_stats.capitals >= _OFTEN)
    likely: Bools = (case >= CAPITALISED) | (small & script.english)
    return likely


def find(texts: Texts, word_stats: WordStats, hints: Hints, script: Script) -> TokenFeatures:
    likely = namelike(texts, word_stats, script) & ((texts.words.case != UNCASED) | script.uncased)
    return _describe(texts, _pick(texts, word_stats, likely, hints.features, script.english), hints.features)


@kernel
def word_features(texts: Texts, word_stats: WordStats) -> Ints:
    words, letters = texts.words, np.zeros(40, np.int32)
    features = np.empty((len(words.key), WORD_FEATURES), np.int64)
    for word in range(len(words.key)):
        case = words.case[word]
        length = write_letters(texts.characters, words.start[word], words.end[word], letters)
        values = (
            words.key[word],
            _hash_of(letters, 0, min(length, 3)),
            _hash_of(letters, max(length - 2, 0), length),
            _hash_of(letters, max(length - 4, 0), length),
            mix(case, min(length, 8) * 2 + (texts.characters.codes[words.end[word] - 1] == ord(".") and word > 0)),
            mix(case, word_stats.capitals[word]),
            mix(case >= CAPITALISED, word_stats.rarity[word]),
            mix(0, word_stats.role[word]),
            _hash_of(letters, max(length - 3, 0), length),
            _hash_of(letters, 0, min(length, 5)),
            mix(0, word_stats.cluster[word] >> 6),
            mix(0, word_stats.cluster[word] >> 3),
            mix(0, word_stats.cluster[word]),
        )
        for at in range(WORD_FEATURES):
            # Each affix of a one-letter word is the word again, and would outweigh all else.
            features[word, at] = 0 if length == 1 and at in _AFFIXES else mix(at, values[at])
    return features


@no_alloc
def _hash_of(letters: Ints, start: int, end: int) -> int:
    state = 0
    for at in range(start, end):
        state = absorb(state, letters[at])
    return state


@kernel
def _pick(texts: Texts, word_stats: WordStats, likely: Bools, hints: Ints, english: bool) -> Bools:
    """`likely` is by word. `hints` is by token, and not 0 where the graph knows a name."""
    word, opens, words = texts.tokens.word, texts.tokens.opens, texts.words
    picked, last = np.zeros(len(word), np.bool_), -1
    for token in range(len(word)):
        if opens[token]:
            last = -1
        this = word[token]
        leads = not opens[token + 1] and (likely[word[token + 1]] or hints[token + 1] != 0)
        if likely[this]:
            ordinary = opens[token] and word_stats.capitals[this] == 0 and word_stats.rarity[this] <= 2
            picked[token] = leads or not ordinary
        elif words.case[this] == NUMBER:  # Boeing 737, COVID-19, 2014 Winter Olympics
            picked[token] = leads or (last >= 0 and token - last <= 2 and words.case[word[token - 1]] != SMALL)
        elif words.case[this] == SMALL and last >= 0:  # Helsingin yliopisto, Ban Ki-moon
            follows = not english and words.case[word[token - 1]] >= CAPITALISED
            hyphenated = token - last == 2 and texts.tokens.end[last] + 1 == texts.tokens.start[token]
            picked[token] = follows or (hyphenated and words.case[word[token - 1]] == SIGN) or hints[token] != 0
        else:
            picked[token] = hints[token] != 0
        if picked[token]:
            if last >= 0 and token - last <= 3 and _can_join(texts, last + 1, token):
                picked[last:token] = True
            last = token
    return picked


@no_alloc
def _can_join(texts: Texts, first: int, last: int) -> bool:
    """Short words and most signs can stand within a name: Bank of the West, Rolls-Royce."""
    tokens = texts.tokens
    for token in range(first, last):
        if tokens.end[token] - tokens.start[token] > 3 or texts.characters.codes[tokens.start[token]] == ord(","):
            return False
    return True


@kernel
def _describe(texts: Texts, picked: Bools, hints: Ints) -> TokenFeatures:
    tokens, words = texts.tokens, texts.words
    chosen = np.flatnonzero(picked)
    window = np.zeros((len(chosen), 2 * REACH + 1), np.int32)
    features = np.empty((len(chosen), TOKEN_FEATURES), np.int64)
    sentence, stretch, echo = np.empty((3, len(chosen)), np.int32)
    headline = np.empty(len(chosen), np.bool_)
    # By folded word: the last article that had it in small letters or with a capital mid-sentence, and its stretch.
    small_in, capital_in, echoed_in = np.full((3, len(words.key)), -1, np.int32)
    first_echo = np.empty(len(words.key), np.int32)
    row = 0
    for article in range(len(texts.first_token) // 2):
        first, last = texts.first_token[2 * article], texts.first_token[2 * article + 2]
        for token in range(first, last):
            word = tokens.word[token]
            if words.case[word] == SMALL:
                small_in[words.folded[word]] = article
            elif not tokens.opens[token]:
                capital_in[words.folded[word]] = article
        start = end = style = -1
        begun = row
        while row < len(chosen) and chosen[row] < last:
            token = chosen[row]
            if row - begun >= (STRETCH if token >= end else 2 * STRETCH):  # between sentences if there are any
                begun = row
            if token >= end:
                start, end = _sentence_around(tokens.opens, token)
                style = _style(texts, start, end)
            for near in range(max(start, token - REACH), min(end, token + REACH + 1)):
                window[row, near - token + REACH] = tokens.word[near]
            case, folded = words.case[tokens.word[token]], words.folded[tokens.word[token]]
            elsewhere = 2 * (small_in[folded] == article) + (capital_in[folded] == article)
            spaced_before = token == start or tokens.end[token - 1] < tokens.start[token]
            spaced_after = token + 1 == end or tokens.end[token] < tokens.start[token + 1]
            values = (
                mix(0, hints[token] & 0xFF),
                mix(0, hints[token] >> 8),
                mix(mix(case, elsewhere), token == start),
                mix(mix(case, style), token == start),
                mix(case == SIGN, 2 * spaced_before + spaced_after),
                mix(min(end - start, 8), tokens.end[end - 1] - tokens.start[end - 1] == 1),
                mix(words.key[window[row, REACH - 1]], words.key[window[row, REACH]]),
                mix(words.key[window[row, REACH]], words.key[window[row, REACH + 1]]),
            )
            for at in range(TOKEN_FEATURES):
                features[row, at] = mix(WORD_FEATURES + at, values[at])
            if echoed_in[folded] != begun:
                echoed_in[folded], first_echo[folded] = begun, row
            sentence[row], stretch[row], echo[row] = max(start, chosen[begun]), begun, first_echo[folded]
            stopped = (
                texts.characters.codes[tokens.end[end - 1] - 1] == ord(".") and words.case[tokens.word[end - 1]] == SIGN
            )
            headline[row] = style >= 3 and end - start >= 3 and not stopped
            row += 1
    return TokenFeatures(chosen, window, features, sentence, stretch, echo, headline)


@no_alloc
def _sentence_around(opens: Bools, token: int) -> tuple[int, int]:
    start, end = token, token + 1
    while not opens[start]:
        start -= 1
    while not opens[end]:
        end += 1
    return start, end


@no_alloc
def _style(texts: Texts, start: int, end: int) -> int:
    """How many of a sentence's words have a capital, in quarters: in a headline capitals say little."""
    cased = capitals = 0
    for token in range(start, end):
        case = texts.words.case[texts.tokens.word[token]]
        cased += SMALL <= case < HANDLE
        capitals += CAPITALISED <= case < HANDLE
    return (4 * capitals + cased - 1) // max(cased, 1)
