"""Read CSV and TSV as spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from newsgraph.core.errors import BadInput, option
from newsgraph.core.records import Json
from newsgraph.graph.export.csv_cells import TYPES
from newsgraph.io.streams import Stream, not_utf8
from newsgraph.io.table import HEADER_WITHIN, TITLE_LINES, IsHeader, NameColumns, Row, Table, column_name

DELIMITERS = ",\t;|"
_ESCAPED = re.compile(r'\\(["\\\n])')
_UNDECODED = re.compile("[\udc80-\udcff]")

csv.field_size_limit(2**31 - 1)


class _Header(NamedTuple):
    at: int  # among the first lines; -1 for one that the file lacks
    delimiter: str
    names: list[str]


def delimited_table(stream: Stream, is_header: IsHeader, name_columns: NameColumns | None = None) -> Table | None:
    text = io.TextIOWrapper(stream, "utf-8", "surrogateescape", newline="")
    blank, head = 0, []
    for line in text:
        if line.strip():
            head = [line, *islice(text, HEADER_WITHIN)]
            break
        blank += 1
    if not head:
        return None
    at, delimiter, names = _find_header(head, is_header, name_columns)
    header, header_line = (head[at], blank + at + 1) if at >= 0 else (delimiter.join(names), 0)
    if _UNDECODED.search(header):
        raise not_utf8("the header")
    columns = [column_name(name) for name in names]
    distinct = names if TYPES in names else columns  # an export may have both "Net income" and "net_income"
    counts = Counter(distinct)
    if twice := [name for name, column in zip(names, distinct, strict=True) if column and counts[column] > 1]:
        raise BadInput(f"the header has the column {twice[0]!r} twice. Rename one")
    keys = [name.strip() or f"column {position}" for position, name in enumerate(names, 1)]
    needed = max((position for position, column in enumerate(columns, 1) if column), default=0)

    def checked(row: Row) -> list[str]:
        values: list[str] | BadInput = row.parsed
        raw = row.raw
        assert isinstance(raw, str)
        if isinstance(values, BadInput):
            raise values
        if not raw.isascii():
            try:
                raw.encode()
            except UnicodeError:
                raise not_utf8("the row") from None
        if len(values) != needed and (len(values) < needed or "".join(values[len(names) :]).strip()):
            hint = "" if raw.endswith(("\n", "\r")) or len(values) > needed else " (the file ends mid-row)"
            raise BadInput(f"{len(values)} columns where the header has {needed}{hint}")
        return values

    def cells(row: Row) -> Json:
        return dict(zip(keys, checked(row), strict=False))

    rows = _rows(chain(head[at + 1 :], text), blank + at + 2, delimiter, names)
    return Table(rows, cells, columns, header, header_line, delimiter=delimiter, values=checked, headers=keys)


def _rows(lines: Iterator[str], number: int, delimiter: str, names: list[str]) -> Iterator[Row]:
    """Without blank rows and repeats of the header."""
    quoted, spaced = _Quoted(lines, delimiter), f"{delimiter} "
    for line in lines:
        # To split is twice as fast as to parse, and most lines need no more.
        if '"' in line or spaced in line or line[0] == " ":
            raw, values, count = quoted.row(line, number)
        else:
            raw, values, count = line, line.rstrip("\r\n").split(delimiter), 1
        if isinstance(values, BadInput) or ((values[0].strip() or "".join(values).strip()) and values != names):
            yield Row(number, raw, values)
        number += count


class _Quoted:
    """Parses a row that may go on for several lines."""

    def __init__(self, lines: Iterator[str], delimiter: str) -> None:
        self.lines, self.delimiter = lines, delimiter
        self.taken: list[str] = []
        self.fed = 0  # how many of them the parser has had
        self.backslashes = False  # whether the file has shown that it writes a quotation mark as MySQL does
        self.reader = self._reader()

    def row(self, line: str, number: int) -> tuple[str, list[str] | BadInput, int]:
        """Its text, its cells and its number of lines."""
        self.taken = [line]
        values = self._parse(number)
        return "".join(self.taken), values, len(self.taken)

    def _parse(self, number: int) -> list[str] | BadInput:
        self.fed = 0
        try:
            return next(self.reader) or [""]
        except csv.Error as error:
            self.reader, last = self._reader(), number + len(self.taken) - 1
            if self.delimiter == "\t" and last == number:  # many TSV files know no quoting
                return self.taken[0].rstrip("\r\n").split("\t")
            if not self.backslashes and '\\"' in self.taken[-1]:
                self.backslashes = True
                return self._parse(number)
            return BadInput(f"a quotation mark is not closed or not doubled, up to line {last:,} ({error})")

    def _reader(self) -> Iterator[list[str]]:
        return csv.reader(self._feed(), delimiter=self.delimiter, strict=True, skipinitialspace=self.delimiter != "\t")

    def _feed(self) -> Iterator[str]:
        while True:
            if self.fed == len(self.taken):
                if (more := next(self.lines, None)) is None:
                    return
                self.taken.append(more)
            line, self.fed = self.taken[self.fed], self.fed + 1
            yield _ESCAPED.sub(lambda found: '""' if found[1] == '"' else found[1], line) if self.backslashes else line


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _find_header(head: list[str], is_header: IsHeader, name_columns: NameColumns | None) -> _Header:
    """A spreadsheet may have put a title above it, and chosen the delimiter."""
    if "\0" in head[0]:
        cause = "the file is not UTF-8 text, nor of a format that newsgraph reads"
        raise BadInput(f"{cause}. If it is text, use {option('encoding')}")
    single, likely = None, []
    for header, likelihood in _candidates(head, is_header):
        if likelihood < 1:
            likely.append(((_filled(header.names) > 1, likelihood), header))
        elif _filled(header.names) > 1:
            return header
        else:
            single = single or header  # a single word may as well be a title
    if found := single or (name_columns and _made_header(head, name_columns)):
        return found
    if likely:
        return max(likely, key=lambda each: each[0])[1]
    delimiter = max(DELIMITERS, key=head[0].count)
    return _Header(0, delimiter, next(csv.reader(head[:1], delimiter=delimiter)))


def _candidates(head: list[str], is_header: IsHeader) -> Iterator[tuple[_Header, float]]:
    widest = above = 0
    for at, line in enumerate(head):
        splits = {mark: _cells(line, mark) for mark in DELIMITERS}
        for mark, names in sorted(splits.items(), key=lambda split: -len(split[1])):
            likelihood, filled = is_header([column_name(name) for name in names]), _filled(names)
            # Below a line that is as full, it is a row that happens to hold a word such as "article".
            stands_out = filled > widest or not above or (filled == widest == 1 and at < TITLE_LINES)
            if likelihood and (stands_out if likelihood < 1 else not 2 < filled == widest):
                yield _Header(at, mark, names), likelihood
        widest = max(widest, *map(_filled, splits.values()))
        above = min(map(_filled, splits.values()))


def _made_header(head: list[str], name_columns: NameColumns) -> _Header | None:
    """A comma is the last choice, since names have them."""
    delimiter = next((mark for mark in "\t;|" if mark in head[0]), ",")
    names = name_columns([_cells(line, delimiter) for line in head])
    return _Header(-1, delimiter, names) if names else None
