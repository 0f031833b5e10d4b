"""Find the tokens that start sentences: after a stop, a dateline, or a line break that is no hard wrap."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Ints
from newsgraph.core.kernels import inlined, kernel, no_alloc
from newsgraph.text.alphabet import (
    DIGIT,
    IDEOGRAPH,
    LOWER,
    MARK,
    NEWLINE,
    PUNCTUATION,
    UPPER,
    Characters,
    is_among,
    keys_of,
    name_key,
)

# Abbreviations that a name follows, so that they never end a sentence.
TITLES = keys_of(
    "Mr Mrs Ms Dr Drs Prof St Mt Ft Gov Govs Sen Sens Rep Reps Pres Atty Supt Rev "
    "Gen Lt Lieut Col Maj Brig Sgt Cpl Pvt Capt Cmdr Adm"
)
VERSUS = keys_of("v vs")
_OPENERS = keys_of("The This That These There They He She It We But However")  # no name goes on with these
_STOPS = np.array([ord(stop) for stop in ".!?…。！？।؟"])
_BULLETS = np.array([ord(bullet) for bullet in "-*•·▪●|"])
_DATELINE = 14  # tokens at most
_QUOTATION = 2000  # characters at most
_NARROW, _USUAL, _WIDE = 25, 55, 135  # widths that text is wrapped to


class _Cut(NamedTuple):
    text: Characters
    start: Ints  # of each token
    end: Ints


@inlined
def kind_at(text: Characters, at: int) -> int:
    """Of a character, from SPACE to CASELESS."""
    return int(text.kinds[text.codes[at]])


@inlined
def is_at(text: Characters, at: int, character: str) -> bool:
    """Whether a character is this one, or a typographic form of it."""
    return bool(text.plain[text.codes[at]] == ord(character))


@inlined
def word_end(text: Characters, at: int) -> int:
    """The first character from here that is no letter, digit or mark."""
    while kind_at(text, at) >= DIGIT or kind_at(text, at) == MARK:
        at += 1
    return at


@no_alloc
def all_of_kind(text: Characters, start: int, end: int, kind: int) -> bool:
    """Whether each character of a range is of this kind."""
    while start < end and kind_at(text, start) == kind:
        start += 1
    return start == end


@no_alloc
def is_dash(text: Characters, start: int, end: int) -> bool:
    """Whether a token parts words, as a hyphen or the en dash of a compound does not. Wires write a dash as _."""
    spaced = kind_at(text, start - 1) <= NEWLINE and kind_at(text, end) <= NEWLINE
    if is_at(text, start, "-"):
        return spaced or end - start > 1 or text.codes[start] == ord("—") or text.codes[start] == ord("―")
    return spaced and is_at(text, start, "_")


@kernel
def sentence_starts(text: Characters, start: Ints, end: Ints, first_token: Ints) -> Bools:
    """For each token and one more. A sentence takes in the quotes and brackets that close on its stop."""
    cut, opens = _Cut(text, start, end), np.ones(len(start) + 1, np.bool_)
    lines = np.empty(len(start) + 2, np.int32)  # the first token of each line of a text, and its end
    for number in range(len(first_token) - 1):
        first, last = first_token[number], first_token[number + 1]
        stopped, lines[0], count = False, first, 1
        for token in range(first + 1, last):
            before, gap, at = start[token - 1], end[token - 1], start[token]
            if kind_at(text, before) != PUNCTUATION:
                stopped = False
                opens[token] = text.codes[gap - 1] == ord(".") and _follows_final_abbreviation(cut, token)
            else:
                closes = stopped and end[token - 2] == before and not is_at(text, before, ",")
                stopped = closes or is_among(text.codes[before], _STOPS)
                if not stopped:
                    opens[token] = token - lines[count - 1] <= _DATELINE and _ends_dateline(
                        cut, lines[count - 1], token
                    )
                elif gap < at or kind_at(text, at) != UPPER:
                    opens[token] = kind_at(text, at) != LOWER and (gap < at or kind_at(text, at) == IDEOGRAPH)
                else:
                    opens[token] = False
                    if token - first > 1 and _ends_without_space(cut, token):
                        opens[token - (closes and _opens_quotation(text, start[first], before))] = True
            if (at - gap > 1 or kind_at(text, gap) == NEWLINE) and _line_breaks(text, gap, at):
                lines[count] = token
                count += 1
        lines[count] = last
        if count > 1:
            _break_lines(cut, lines[: count + 1], opens)
    return opens


@no_alloc
def _follows_final_abbreviation(cut: _Cut, token: int) -> bool:
    """Whether the abbreviation before a token ends its sentence too: "in the U.S. The"."""
    text, start, end = cut
    if kind_at(text, start[token]) != UPPER or kind_at(text, start[token] + 1) != LOWER:
        return False
    before = name_key(text, start[token - 1], end[token - 1])
    leads = end[token - 1] - start[token - 1] == 2 or is_among(before, TITLES) or is_among(before, VERSUS)
    return not leads and is_among(name_key(text, start[token], end[token]), _OPENERS)


@no_alloc
def _ends_without_space(cut: _Cut, token: int) -> bool:
    """Whether the stop that touches a capital ends a sentence, and is not within an address, a path or .NET."""
    text, start, end = cut
    if end[token - 2] < start[token - 1]:
        return False
    if not is_at(text, start[token - 1], ".") or kind_at(text, start[token - 2]) < DIGIT:
        return True
    at, after, ahead = start[token], word_end(text, start[token]), start[token - 2] - 1
    dotted = is_at(text, after, ".") and kind_at(text, after + 1) >= UPPER and after - at > 3
    if dotted or is_at(text, after, "@") or is_at(text, after, "_"):
        return False
    if is_at(text, ahead, "/") or is_at(text, ahead, "\\") or is_at(text, ahead, "_"):
        return False
    return kind_at(text, at + 1) == LOWER or kind_at(text, end[token - 2] - 1) != UPPER


@no_alloc
def _opens_quotation(text: Characters, origin: int, at: int) -> bool:
    """Whether the mark between a stop and a capital belongs to the next sentence: no quotation is open."""
    if text.codes[at] != ord('"'):
        return text.codes[at] == ord("“") or is_at(text, at, "(")
    opening = True
    for earlier in range(at - 1, max(origin, at - _QUOTATION) - 1, -1):
        if text.codes[earlier] == ord('"'):
            if kind_at(text, earlier + 1) < DIGIT:
                break
            opening = not opening
            if kind_at(text, earlier - 1) <= NEWLINE:
                break
    return opening


@no_alloc
def _ends_dateline(cut: _Cut, line: int, token: int) -> bool:
    """Whether a token follows "LONDON--", "Paris (Reuters) -" or "(CNN)" at the start of its line."""
    text, start, end = cut
    at = start[token]
    if token - line < 2 or not (kind_at(text, at) == UPPER or is_at(text, at, '"')):
        return False
    if is_at(text, start[token - 1], ")"):
        return bool(end[token - 1] == at) and kind_at(text, at) == UPPER
    if not is_dash(text, start[token - 1], end[token - 1]):
        return False
    if is_at(text, start[token - 2], ")"):
        return True
    for word in range(line, token - 1):
        if is_at(text, start[word], ","):  # a state, a country or a date follows
            return word > line and token - word <= 5
        if (
            kind_at(text, end[word] - 1) == LOWER
            or kind_at(text, start[word]) == DIGIT
            or is_at(text, start[word], ":")
        ):
            return False
    return True


@inlined
def _line_breaks(text: Characters, start: int, end: int) -> int:
    """How many a range has. CR LF is one."""
    count = 0
    for at in range(start, end):
        count += kind_at(text, at) == NEWLINE and not (text.codes[at] == ord("\r") and text.codes[at + 1] == ord("\n"))
    return count


@no_alloc
def _break_lines(cut: _Cut, lines: Ints, opens: Bools) -> None:
    """Start a sentence at each line of a text, unless the line before it runs on."""
    wrapped = _is_wrapped(cut, lines, opens)
    for line in range(1, len(lines) - 1):
        token = lines[line]
        if not opens[token]:
            runs_on = wrapped and (_room(cut, lines, line) <= 0.25 or is_at(cut.text, cut.start[token - 1], ","))
            opens[token] = not (_may_run_on(cut, lines, line) and (runs_on or _goes_on_small(cut, lines, line)))


@no_alloc
def _is_wrapped(cut: _Cut, lines: Ints, opens: Bools) -> bool:
    """Whether a full line runs on into a small word; or else all lines that end in no stop are full, in prose."""
    full = short = width = since = 0
    for line in range(1, len(lines) - 1):
        if not opens[lines[line]] and _may_run_on(cut, lines, line):
            room = _room(cut, lines, line)
            if room <= 0.25 and _goes_on_small(cut, lines, line):
                return True
            if room <= 0.05:
                full, width, since = full + 1, max(width, _length(cut, lines, line - 1)), lines[line]
            elif line > 1:  # the first may be a headline
                short += 1
    if short or width < (_NARROW if full > 1 else _USUAL):
        return False
    for token in range(since, lines[-1]):  # noqa: SIM110
        if cut.text.codes[cut.start[token]] == ord("."):  # which a list of headlines lacks
            return True
    return False


@inlined
def _length(cut: _Cut, lines: Ints, line: int) -> int:
    """In characters, without the indent."""
    return int(cut.end[lines[line + 1] - 1] - cut.start[lines[line]])


@no_alloc
def _room(cut: _Cut, lines: Ints, line: int) -> float:
    """The share of the line before that would still be free with this line's first word on it."""
    length, at = _length(cut, lines, line - 1), cut.start[lines[line]]
    width = max(length, _length(cut, lines, line), _length(cut, lines, max(line - 2, 0)))
    while kind_at(cut.text, at) > NEWLINE:
        at += 1
    return 1.0 if width > _WIDE else float(1 - (length + 1 + at - cut.start[lines[line]]) / width)


@no_alloc
def _may_run_on(cut: _Cut, lines: Ints, line: int) -> bool:
    """Whether a line is not parted from the one before by a blank line, or as a list's item or a table's row."""
    text, start, end = cut
    token = lines[line]
    bullet = is_among(text.codes[start[token]], _BULLETS) and end[token] - start[token] == 1
    bullet &= kind_at(text, end[token]) != DIGIT
    if bullet or _line_breaks(text, end[token - 1], start[token]) > 1:
        return False
    short_number = kind_at(text, start[token]) == DIGIT and end[token] - start[token] <= 2
    if short_number and (is_at(text, end[token], ".") or is_at(text, end[token], ")")):
        return False
    bars = 0
    for other in range(lines[line - 1] + 1, token):
        gap = end[other - 1]
        if text.codes[gap] == ord("\t") or start[other] - gap > 3:  # columns, wider apart than in justified text
            return False
        bars += text.codes[start[other]] == ord("|")
    return bars < 2


@no_alloc
def _goes_on_small(cut: _Cut, lines: Ints, line: int) -> bool:
    """Whether a line starts with a word all in small letters, unlike eBay, after a line of several words."""
    text, token = cut.text, lines[line]
    several = token - lines[line - 1] >= 3 or is_at(text, cut.start[token - 1], ",")
    if not several or is_at(text, cut.start[token - 1], ":"):
        return False
    after = word_end(text, cut.start[token])
    address = after < cut.end[token] and not is_at(text, after, "'")
    return not address and after > cut.start[token] and all_of_kind(text, cut.start[token], after, LOWER)
