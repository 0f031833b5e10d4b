"""Compare texts, dates and rows by what they say, however a spreadsheet or a reader has written it."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import chain, pairwise
from typing import NamedTuple

Cells = Mapping[str, object]

_ALIKE = 0.6  # the share of pairs of words in common from which a text is a version of another
_WITHIN = 0.8  # or that share of the shorter text's alone
_ZONES = timedelta(hours=14)
_FEW = 8  # rows that may share a value for it to suggest a pair, and rows that one is compared with

_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,500}>")
_WORD = re.compile(r"[\u2e80-\u9fff]|[^\W_]+")  # Chinese and Japanese have no spaces
_NOT_LETTERS = bytes(code for code in range(256) if code > 127 or not chr(code).isalnum())
_NUMBER = re.compile(r"\W{0,3}?(-?)\W?(\d[\d., '\u2019\xa0\u202f]*)(e[-+]?\d+)?\W{0,2}", re.I)
_DAY = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?:[T ]00:00(?::00)?Z?)?|(\d\d?)[./](\d\d?)[./](\d{4})")


def letters(text: str) -> bytes:
    """Without case, markup and marks. A few letters beyond ASCII go too, since a mended encoding changes them."""
    text = _unmarked(text)
    plain = text.encode("ascii", "ignore")
    if len(plain) < 0.9 * len(text):
        return "".join(_WORD.findall(text)).encode()
    return plain.translate(None, _NOT_LETTERS)


def words(text: str) -> list[str]:
    return _WORD.findall(_unmarked(text))


def _unmarked(text: str) -> str:
    return _TAG.sub(" ", html.unescape(text)).casefold()


def texts_alike(text: str, other: str) -> bool:
    """By pairs of words, since any two reports on one subject share most of their single words."""
    pairs, others = (Counter(pairwise(["", *words(each), ""])) for each in (text, other))
    shared, sizes = (pairs & others).total(), (pairs.total(), others.total())
    return 2 * shared >= _ALIKE * sum(sizes) or shared >= _WITHIN * min(sizes)


def same_date(date: str | None, other: str | None) -> bool:
    """Whether one date may have been read as both: more precisely, or with another order, century or time zone."""
    if not date or not other:
        return True
    short, long = sorted((date.removesuffix("Z"), other.removesuffix("Z")), key=len)
    swapped = f"{short[:5]}{short[8:10]}-{short[5:7]}{short[10:]}"
    if long[2:].startswith(short[2:]) or long.startswith(swapped):
        return True
    if "T" not in short:
        return False
    apart = abs(datetime.fromisoformat(short) - datetime.fromisoformat(long))
    return apart <= _ZONES and not apart % timedelta(minutes=15)


def readings(cell: object) -> frozenset[object]:
    """What a cell may mean. "250.000" is one of two numbers, and "01/02/2024" one of two days."""
    text = str(cell).strip()
    if day := _DAY.fullmatch(text):
        year, first, second = map(int, day.group(1, 2, 3) if day[1] else day.group(6, 4, 5))
        return frozenset([(year, first, second)] if day[1] else [(year, first, second), (year, second, first)])
    if len(text) < 30 and (number := _NUMBER.fullmatch(text)):
        sign, digits, exponent = number[1], re.sub(r"[^\d.,]", "", number[2]), number[3] or ""
        if sum(map(str.isdigit, digits.lstrip("0.,"))) < 16 and (found := set(_numbers(digits))):
            return frozenset(float(f"{sign}{each}{exponent}") for each in found)
    return frozenset([" ".join(re.findall(r"\w+|[+#]", html.unescape(text).casefold())) or text])


def _numbers(digits: str) -> Iterator[str]:
    for group, point in (",.", ".,"):
        if re.fullmatch(rf"(\d+|[1-9]\d{{0,2}}(\{group}\d\d\d)+)(\{point}\d*)?", digits):
            yield digits.replace(group, "").replace(point, ".")


class Comparison(NamedTuple):
    """Of the columns that two rows both fill."""

    agreeing: int
    differing: int

    def is_alike(self, edited: bool = False) -> bool:
        """`edited`: whether the later row comes from the very file that had the earlier."""
        return self.differing <= max(1, self.agreeing) if edited else not self.differing


class Row(dict[str, frozenset[object]]):
    """The readings of each cell, by the letters of its header."""

    def __init__(self, cells: Cells) -> None:
        super().__init__(("".join(words(name)), readings(cell)) for name, cell in cells.items() if cell is not None)

    def compared(self, other: "Row", *, texts_only: bool = False) -> Comparison:
        shared = [name for name in self if name in other and (not texts_only or str in map(type, self[name]))]
        differing = sum(self[name].isdisjoint(other[name]) for name in shared)
        return Comparison(len(shared) - differing, differing)

    def clues(self) -> set[int]:
        """Hashes that it shares with a row that has one of its cells, all but one of them, or all."""
        cells = [hash((name, min(map(str, cell)))) for name, cell in self.items()]
        whole = sum(cells)
        return {whole, *cells, *(whole - cell for cell in cells)}


def pair_up(new: Sequence[Row], old: Sequence[Row], may_pair: Callable[[int, int], bool]) -> dict[int, int]:
    """For each new row, by position, the old one that it is most like. It takes time in proportion to their number."""
    scored = []
    for at, candidates in enumerate(_candidates(new, old)):
        for other in candidates:
            agreeing, differing = new[at].compared(old[other])
            scored.append((differing > 0, differing - agreeing, len(new[at].keys() ^ old[other].keys()), at, other))
    pairs, free = dict[int, int](), set(range(len(old)))

    def last_in_order() -> Iterator[tuple[int, int]]:
        yield from zip([at for at in range(len(new)) if at not in pairs], sorted(free), strict=False)

    for at, other in chain((score[-2:] for score in sorted(scored)), last_in_order()):
        if at not in pairs and other in free and may_pair(at, other):
            pairs[at] = other
            free.remove(other)
    return pairs


def _candidates(new: Sequence[Row], old: Sequence[Row]) -> Iterator[Sequence[int]]:
    if len(old) <= _FEW:
        yield from [range(len(old))] * len(new)
        return
    holders = defaultdict(list)
    for at, row in enumerate(old):
        for clue in row.clues():
            holders[clue].append(at)
    for row in new:
        suggested = Counter(at for clue in row.clues() if len(some := holders.get(clue, ())) <= _FEW for at in some)
        yield sorted(suggested, key=lambda at: (-suggested[at], at))[:_FEW]
