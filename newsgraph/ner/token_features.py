"""Pick the tokens that may be part of a name, and describe them to the tagger.

Four tokens in five plainly are not, and the tagger spends nothing on them.
"""

from collections import namedtuple
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Ints, absorb_all, mix
from newsgraph.core.kernels import inlined, kernel, no_alloc
from newsgraph.text.alphabet import write_letters
from newsgraph.text.articles import article_bounds
from newsgraph.text.lexicon import WordStats
from newsgraph.text.tokens import CAPITALISED, HANDLE, NUMBER, SIGN, SMALL, UNCASED, Texts, Tokens, Words, case_of

REACH = 2  # words on each side that the tagger sees
CHUNK = 2**14  # candidate tokens that the tagger reads together, which bounds its memory
_OFTEN = 5  # tenths of its uses with a capital, from which a word in small letters may be a name
_LONGEST_WORD = 40  # letters that are read


# A feature is hashed with its position here, so the trained models depend on the order.
_WordFeatures = namedtuple(
    "_WordFeatures", "key prefix3 suffix2 suffix4 shape capitals rarity role suffix3 prefix5 coarse middle cluster"
)
_TokenFeatures = namedtuple(
    "_TokenFeatures", "match_type match_strength case_elsewhere case_in_sentence spacing sentence left_pair right_pair"
)
WORD_FEATURES, TOKEN_FEATURES = len(_WordFeatures._fields), len(_TokenFeatures._fields)
HINT_FEATURES = 2  # the first of a token's features, which come from the graph
PAIR_FEATURES = 2  # the last, which are pairs of words
_AFFIXES = tuple(at for at, name in enumerate(_WordFeatures._fields) if "fix" in name)


class Hints(NamedTuple):
    """What the graph knows of each token. All are 0 outside its names."""

    features: Ints  # two, a byte each
    tag: Ints  # the one that the name's likeliest entity would give it


class Script(NamedTuple):
    """What a tagger has learned to read."""

    english: bool  # so that the lexicon tells which words in small letters may be names
    uncased: bool  # a script without capitals


class TokenFeatures(NamedTuple):
    """A row for each candidate: a token that may be part of a name."""

    token: Ints
    window: Ints  # its word and those around it in the sentence
    features: Ints
    sentence: Ints
    chunk: Ints  # the first row of its article, or of its part of a very long one
    first_occurrence: Ints  # the first row of the same word within its chunk


class _Sentences(NamedTuple):
    """For each candidate, its sentence."""

    first: Ints
    last: Ints
    capitals: Ints  # in quarters of its words: in a headline capitals say little


def namelike(texts: Texts, word_stats: WordStats, script: Script) -> Bools:
    """For each word, whether a name may start with it."""
    case = texts.words.case
    small = (case == SMALL) & (word_stats.capitals >= _OFTEN)
    likely: Bools = (case >= CAPITALISED) | (small & script.english)
    return likely


def find(texts: Texts, word_stats: WordStats, hints: Hints, script: Script) -> TokenFeatures:
    likely = namelike(texts, word_stats, script) & ((texts.words.case != UNCASED) | script.uncased)
    tokens = np.flatnonzero(_pick(texts, word_stats, likely, hints.features, script.english))
    bounds = article_bounds(texts)
    first_row = tokens.searchsorted(bounds)  # of each article
    sentences = _sentences(texts, tokens)
    window = _windows(texts.tokens.word, tokens, sentences)
    elsewhere = _case_elsewhere(texts.tokens, texts.words, bounds, tokens, first_row)
    features = _token_features(texts.tokens, texts.words, tokens, hints.features, sentences, window, elsewhere)
    chunk, first_occurrence = _chunks(texts.words.folded, window, sentences.first, first_row)
    sentence = np.maximum(sentences.first, tokens[chunk], dtype=np.int32)
    return TokenFeatures(tokens, window, features, sentence, chunk, first_occurrence)


@kernel
def word_features(texts: Texts, word_stats: WordStats) -> Ints:
    """A row of hashed features for each word."""
    words = texts.words
    letters = np.zeros(_LONGEST_WORD, np.int32)
    features = np.empty((len(words.key), WORD_FEATURES), np.int64)
    for word in range(len(words.key)):
        case = words.case[word]
        length = write_letters(texts.characters, words.start[word], words.end[word], letters)
        dotted = word > 0 and texts.characters.codes[words.end[word] - 1] == ord(".")
        values = _WordFeatures(
            key=words.key[word],
            prefix3=absorb_all(0, letters, 0, min(length, 3)),
            prefix5=absorb_all(0, letters, 0, min(length, 5)),
            suffix2=absorb_all(0, letters, max(length - 2, 0), length),
            suffix3=absorb_all(0, letters, max(length - 3, 0), length),
            suffix4=absorb_all(0, letters, max(length - 4, 0), length),
            shape=mix(case, 2 * min(length, 8) + dotted),
            capitals=mix(case, word_stats.capitals[word]),
            rarity=mix(case >= CAPITALISED, word_stats.rarity[word]),
            role=mix(0, word_stats.role[word]),
            cluster=mix(0, word_stats.cluster[word]),
            middle=mix(0, word_stats.cluster[word] >> 3),  # the clusters above it
            coarse=mix(0, word_stats.cluster[word] >> 6),
        )
        for at in range(WORD_FEATURES):
            # Each affix of a one-letter word is the word again, and would outweigh all else.
            features[word, at] = 0 if length == 1 and at in _AFFIXES else mix(at, values[at])
    return features


@kernel
def _pick(texts: Texts, word_stats: WordStats, likely: Bools, hints: Ints, english: bool) -> Bools:
    """Whether each token is a candidate. `likely` is by word. `hints` is by token, and not 0 in a gazetteer match."""
    word, opens, words = texts.tokens.word, texts.tokens.opens, texts.words
    picked = np.zeros(len(word), np.bool_)
    latest = -1
    for token in range(len(word)):
        if opens[token]:
            latest = -1
        this = word[token]
        leads = not opens[token + 1] and (likely[word[token + 1]] or hints[token + 1] != 0)
        if likely[this]:
            ordinary = opens[token] and word_stats.capitals[this] == 0 and word_stats.rarity[this] <= 2
            picked[token] = leads or not ordinary
        elif words.case[this] == NUMBER:  # Boeing 737, COVID-19, 2014 Winter Olympics
            picked[token] = leads or (latest >= 0 and token - latest <= 2 and case_of(texts, token - 1) != SMALL)
        elif words.case[this] == SMALL and latest >= 0:  # Helsingin yliopisto, Ban Ki-moon
            follows = not english and case_of(texts, token - 1) >= CAPITALISED
            hyphenated = token - latest == 2 and texts.tokens.end[latest] + 1 == texts.tokens.start[token]
            picked[token] = follows or (hyphenated and case_of(texts, token - 1) == SIGN) or hints[token] != 0
        else:
            picked[token] = hints[token] != 0
        if picked[token]:
            if latest >= 0 and token - latest <= 3 and _can_join(texts, latest + 1, token):
                picked[latest:token] = True
            latest = token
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
def _sentences(texts: Texts, candidates: Ints) -> _Sentences:
    """Each sentence that has candidates is read once."""
    first, last, capitals = np.empty((3, len(candidates)), np.int32)
    start = end = quarters = 0
    for row, token in enumerate(candidates):
        if token >= end:
            start, end = token, token + 1
            while not texts.tokens.opens[start]:
                start -= 1
            while not texts.tokens.opens[end]:
                end += 1
            quarters = _capital_quarters(texts, start, end)
        first[row], last[row], capitals[row] = start, end, quarters
    return _Sentences(first, last, capitals)


@inlined
def _capital_quarters(texts: Texts, first: int, last: int) -> int:
    """How many of a span's words have a capital, in quarters, rounded up."""
    cased = capitals = 0
    for token in range(first, last):
        cased += SMALL <= case_of(texts, token) < HANDLE
        capitals += CAPITALISED <= case_of(texts, token) < HANDLE
    return (4 * capitals + cased - 1) // max(cased, 1)


@kernel
def _windows(word: Ints, candidates: Ints, sentences: _Sentences) -> Ints:
    """The words around each candidate. Beyond its sentence they are 0."""
    window = np.zeros((len(candidates), 2 * REACH + 1), np.int32)
    for row, token in enumerate(candidates):
        for near in range(max(sentences.first[row], token - REACH), min(sentences.last[row], token + REACH + 1)):
            window[row, near - token + REACH] = word[near]
    return window


@kernel
def _case_elsewhere(tokens: Tokens, words: Words, first_token: Ints, candidates: Ints, first_row: Ints) -> Ints:
    """For each candidate, 2 if its article has its word in small letters, plus 1 if otherwise within a sentence."""
    elsewhere = np.empty(len(candidates), np.uint8)
    small_in, capital_in = np.full((2, len(words.key)), -1, np.int32)  # the latest such article, by folded word
    for article in range(len(first_row) - 1):
        for token in range(first_token[article], first_token[article + 1]):
            word = tokens.word[token]
            if words.case[word] == SMALL:
                small_in[words.folded[word]] = article
            elif not tokens.opens[token]:
                capital_in[words.folded[word]] = article
        for row in range(first_row[article], first_row[article + 1]):
            folded = words.folded[tokens.word[candidates[row]]]
            elsewhere[row] = 2 * (small_in[folded] == article) + (capital_in[folded] == article)
    return elsewhere


@kernel
def _token_features(
    tokens: Tokens, words: Words, candidates: Ints, hints: Ints, sentences: _Sentences, window: Ints, elsewhere: Ints
) -> Ints:
    """A row of hashed features for each candidate."""
    features = np.empty((len(candidates), TOKEN_FEATURES), np.int64)
    for row, token in enumerate(candidates):
        first, last = sentences.first[row], sentences.last[row]
        case, key = words.case[window[row, REACH]], words.key[window[row, REACH]]
        spaced_before = token == first or tokens.end[token - 1] < tokens.start[token]
        spaced_after = token + 1 == last or tokens.end[token] < tokens.start[token + 1]
        values = _TokenFeatures(
            match_type=mix(0, hints[token] & 0xFF),
            match_strength=mix(0, hints[token] >> 8),
            case_elsewhere=mix(mix(case, elsewhere[row]), token == first),
            case_in_sentence=mix(mix(case, sentences.capitals[row]), token == first),
            spacing=mix(case == SIGN, 2 * spaced_before + spaced_after),
            sentence=mix(min(last - first, 8), tokens.end[last - 1] - tokens.start[last - 1] == 1),
            left_pair=mix(words.key[window[row, REACH - 1]], key),
            right_pair=mix(key, words.key[window[row, REACH + 1]]),
        )
        for at in range(TOKEN_FEATURES):
            features[row, at] = mix(WORD_FEATURES + at, values[at])
    return features


@kernel
def _chunks(folded: Ints, window: Ints, sentence: Ints, first_row: Ints) -> tuple[Ints, Ints]:
    """For each candidate, the first row of its chunk and of its word there. A long article is cut between sentences."""
    chunk, first_occurrence = np.empty((2, len(sentence)), np.int32)
    seen_at = np.full(len(folded), -1, np.int32)
    for article in range(len(first_row) - 1):
        start = first_row[article]
        for row in range(first_row[article], first_row[article + 1]):
            if row - start >= (CHUNK if sentence[row] != sentence[row - 1] else 2 * CHUNK):
                start = row
            word = folded[window[row, REACH]]
            if seen_at[word] < start:
                seen_at[word] = row
            chunk[row], first_occurrence[row] = start, seen_at[word]
    return chunk, first_occurrence
