"""Pair the quotation marks of a batch. What stands between them may be speech, a title or a borrowed word."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Ints
from newsgraph.core.kernels import inlined, kernel, no_alloc
from newsgraph.text.alphabet import DIGIT, LOWER, NEWLINE, PUNCTUATION, UPPER
from newsgraph.text.sentences import is_at, kind_at
from newsgraph.text.tokens import SIGN, Texts, first_code

OUTSIDE = -1
_NO_MARK, _SINGLE, _DOUBLE = range(3)
_OPENS, _EITHER, _CLOSES = range(3)
_LONGEST = 1000  # tokens


class Quotations(NamedTuple):
    """A row for each, in order, without its marks and with those that it nests. None is longer than a paragraph."""

    first: Ints  # tokens
    last: Ints
    closed: Ints  # 0 if it runs on into the next paragraph
    single: Ints  # 1 if its marks are


class Layout(NamedTuple):
    """For each token and one more, the numbers of what it stands in."""

    sentence: Ints
    outer_sentence: Ints  # a whole quotation counts as a word of it
    paragraph: Ints
    quotation: Ints  # or OUTSIDE


def find_quotations(texts: Texts) -> tuple[Quotations, Layout]:
    characters, words = texts.characters, texts.words
    plain = np.where(words.case == SIGN, characters.plain[characters.codes[words.start]], 0)
    single = plain == ord("'")
    double = (plain == ord('"')) | (single & (words.end - words.start == 2))  # wires write ``so''
    marks = np.where(double, _DOUBLE, single * _SINGLE).astype(np.uint8)
    paragraphs = _paragraphs(texts)
    quotations = Quotations(*_pair(texts, marks, paragraphs))
    return quotations, Layout(*_layout(texts.tokens.opens, paragraphs, quotations))


@kernel
def _paragraphs(texts: Texts) -> Ints:
    """The first token of each, and one more."""
    start, end = texts.tokens.start, texts.tokens.end
    firsts, count = np.empty(len(start) + 1, np.int32), 0
    for token in range(len(start)):
        if texts.tokens.opens[token]:
            breaks = token == 0
            for at in range(end[token - 1], start[token]):
                breaks |= kind_at(texts.characters, at) == NEWLINE
            firsts[count] = token
            count += breaks
    firsts[count] = len(start)
    return firsts[: count + 1]


@kernel
def _pair(texts: Texts, marks: Ints, paragraphs: Ints) -> Ints:
    """The columns of `Quotations`."""
    word = texts.tokens.word
    found, count = np.empty((len(word) // 2 + 1, 4), np.int32), 0
    for paragraph in range(len(paragraphs) - 1):
        token, stop = paragraphs[paragraph], paragraphs[paragraph + 1]
        while token < stop:
            mark = marks[word[token]]
            if mark != _NO_MARK and _may_open(texts, token, mark):
                if mark == _DOUBLE:
                    last, closed = _double_end(texts, marks, token, min(stop, token + _LONGEST))
                else:
                    last, closed = _single_end(texts, marks, token, min(stop, token + _LONGEST))
                if last > token + 1 and (closed or _runs_on(texts, marks, last, mark)):
                    found[count] = token + 1, last, int(closed), int(mark == _SINGLE)
                    count += 1
                    token = last - (not closed)
            token += 1
    return np.ascontiguousarray(found[:count].T)


@inlined
def _side(texts: Texts, token: int) -> int:
    """Whether a mark opens or closes, by what it touches. Its shape is wrong more often."""
    text = texts.characters
    before, after = texts.tokens.start[token] - 1, texts.tokens.end[token]
    free_before = kind_at(text, before) <= NEWLINE or is_at(text, before, "(") or is_at(text, before, "[")
    if free_before != (kind_at(text, after) <= NEWLINE):
        if free_before:
            return _EITHER if is_at(text, after, ",") or is_at(text, after, ")") else _OPENS
        return _CLOSES
    code = first_code(texts, token)
    if code == ord("“") or code == ord("‘") or code == ord("`"):
        return _OPENS
    if code == ord("”") or code == ord("’") or not (free_before or kind_at(text, after) >= DIGIT):
        return _CLOSES
    return _EITHER


@inlined
def _may_open(texts: Texts, token: int, mark: int) -> bool:
    """An apostrophe does not, as in the '90s, nor does the sign for inches."""
    text = texts.characters
    before, after = kind_at(text, texts.tokens.start[token] - 1), kind_at(text, texts.tokens.end[token])
    if mark == _SINGLE:
        return (
            before < DIGIT and after != DIGIT and first_code(texts, token) != ord("’") and _side(texts, token) == _OPENS
        )
    return before != DIGIT and _side(texts, token) != _CLOSES


@no_alloc
def _double_end(texts: Texts, marks: Ints, opener: int, stop: int) -> tuple[int, bool]:
    """The token that ends a quotation, and whether it is a closing mark."""
    depth = 0
    for token in range(opener + 1, stop):
        if marks[texts.tokens.word[token]] == _DOUBLE:
            if _side(texts, token) != _OPENS:
                if depth == 0 or (token == stop - 1):
                    return token, True
                depth -= 1
            elif texts.tokens.opens[token]:  # a new paragraph, whose line break was lost
                return token, False
            else:
                depth += 1
    return stop, False


@no_alloc
def _single_end(texts: Texts, marks: Ints, opener: int, stop: int) -> tuple[int, bool]:
    """As `_double_end`. The mark after "workers" or "goin" closes only if no later one does."""
    text, doubtful = texts.characters, 0
    for token in range(opener + 1, stop):
        if marks[texts.tokens.word[token]] == _SINGLE:
            before, after = texts.tokens.start[token] - 1, texts.tokens.end[token]
            if _may_open(texts, token, _SINGLE):
                if doubtful or texts.tokens.opens[token]:
                    return doubtful or token, doubtful > 0
            elif kind_at(text, after) < DIGIT or (
                kind_at(text, before) == PUNCTUATION and kind_at(text, after) == UPPER
            ):
                elided = is_at(text, before, "s") or (is_at(text, before, "n") and is_at(text, before - 1, "i"))
                if not elided or token == stop - 1 or kind_at(text, after) == PUNCTUATION:
                    return token, True
                doubtful = token
    return doubtful or stop, doubtful > 0


@no_alloc
def _runs_on(texts: Texts, marks: Ints, last: int, mark: int) -> bool:
    """Whether a quotation that was left open ends a sentence, and the next paragraph opens it again."""
    text = np.searchsorted(texts.first_token, last)
    if texts.first_token[text] == last or marks[texts.tokens.word[last]] != mark:
        return False
    return kind_at(texts.characters, texts.tokens.start[last - 1]) != LOWER


@kernel
def _layout(opens: Bools, paragraphs: Ints, quotations: Quotations) -> Ints:
    """The columns of `Layout`."""
    sentence, outer_sentence, paragraph, quotation = layout = np.empty((4, len(opens)), np.int32)
    quotation[:], paragraph[-1] = OUTSIDE, len(paragraphs)
    for row in range(len(quotations.first)):
        quotation[quotations.first[row] : quotations.last[row]] = row
    for row in range(len(paragraphs) - 1):
        paragraph[paragraphs[row] : paragraphs[row + 1]] = row
    sentences = outer_sentences = -1
    for token in range(len(opens)):
        if opens[token]:
            sentences += 1
            outer_sentences += quotation[token] == OUTSIDE or quotation[token - 1] == OUTSIDE
        sentence[token], outer_sentence[token] = sentences, outer_sentences
    return layout
