"""Read CSV, TSV, JSON Lines and Parquet as rows, each of which knows where it stood."""

import codecs
import csv
import io
import re
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import IO, Any, NamedTuple, TypeVar

import msgspec

from newsgraph.errors import BadInput
from newsgraph.ingest.sources import Source
from newsgraph.records import Json

_HEADER_WITHIN = 30  # lines
_DELIMITERS = ",\t;|"
_UNDECODED = re.compile("[\udc80-\udcff]")
_ANY_JSON = msgspec.json.Decoder(Any)

T = TypeVar("T")


class Row(NamedTuple):
    number: int  # of its first line; in Parquet, of the row
    raw: bytes | str | Json  # as it stood in the file, for the rejects file


@dataclass
class Table:
    rows: Iterator[Row]
    cells: Callable[[Row], Json]  # by column name. Raises BadInput for a broken row
    columns: list[str]
    header: str = ""  # what a file of such rows must start with
    unit: str = "line"


# Whether a line with these column names can be the header.
IsHeader = Callable[[Collection[str]], bool]


def read_table(source: Source, stream: io.BufferedReader, is_header: IsHeader) -> Table | None:
    """The content tells the format, since a pipe has no file name. An empty file is no table."""
    if stream.peek(4).startswith(b"PAR1"):
        return _parquet(source, stream)
    utf8 = codecs.lookup(source.encoding).name == "utf-8"
    if utf8 and _looks_like_json(stream.peek(4096).decode("utf-8-sig", "replace")):
        return _json_lines(stream)
    text = io.TextIOWrapper(stream, "utf-8-sig" if utf8 else source.encoding, "surrogateescape", newline="")
    try:
        head = list(islice(text, _HEADER_WITHIN))
    except UnicodeError as error:
        raise BadInput(f"the file is not {source.encoding} ({error}). Check --encoding") from None
    if not "".join(head).strip():
        return None
    if _looks_like_json("".join(head)):
        return _json_lines(line.encode("utf-8", "surrogateescape") for line in chain(head, text))
    return _csv(head, text, is_header)


@lru_cache(4096)
def column_name(written: str) -> str:
    return written.strip().lower()


def _looks_like_json(start: str) -> bool:
    return bool(re.match(r'\s*(\{|\[\s*(\{|\]|$))|[^\n]*\n\{"', start))


def _not_utf8(where: str) -> BadInput:
    return BadInput(f"{where} is not UTF-8. Name the file's encoding with --encoding, such as cp1252 or utf-16")


def decode_line(row: Row, decoder: "msgspec.json.Decoder[T]") -> T:
    assert isinstance(row.raw, bytes)
    try:
        return decoder.decode(row.raw)
    except UnicodeDecodeError:
        raise _not_utf8("the line") from None
    except msgspec.ValidationError as error:
        raise BadInput(str(error)) from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadInput(f"not valid JSON: {str(error).removeprefix('JSON is malformed: ')}") from None


def _json_lines(lines: Iterator[bytes]) -> Table:
    """One object a line. The brackets and commas of a dump, which is one long array, are passed over."""

    def read() -> Iterator[Row]:
        for number, line in enumerate(lines, 1):
            if number == 1:
                line = line.removeprefix(codecs.BOM_UTF8)
            if (line := line.strip(b" \t\r\n,")) not in (b"", b"[", b"]", b"[]"):
                yield Row(number, line)

    def cells(row: Row) -> Json:
        if not isinstance(value := decode_line(row, _ANY_JSON), dict):
            raise BadInput("not a JSON object: JSON Lines has one {...} on each line")
        return value

    rows = read()
    head = list(islice(rows, _HEADER_WITHIN))
    columns: dict[str, None] = {}
    problems = []
    for row in head:
        try:
            columns.update(dict.fromkeys(map(column_name, cells(row))))
        except BadInput as problem:
            problems.append(f"line {row.number}: {problem}")
    if problems and not columns:
        raise BadInput(f"this is not JSON Lines, with one object on each line ({problems[0]})")
    return Table(chain(head, rows), cells, list(columns))


def _csv(head: list[str], rest: Iterator[str], is_header: IsHeader) -> Table:
    csv.field_size_limit(2**31 - 1)
    at, delimiter, names = _find_header(head, is_header)
    if _UNDECODED.search(head[at]):
        raise _not_utf8("the header")
    if twice := [name for name in names if name and list(map(column_name, names)).count(column_name(name)) > 1]:
        raise BadInput(f"the header has the column {twice[0]!r} twice. Rename one")
    parsed: list[str] | BadInput = []

    def read() -> Iterator[Row]:
        nonlocal parsed
        taken: list[str] = []

        def lines() -> Iterator[str]:
            for line in chain(head[at + 1 :], rest):
                taken.append(line)
                yield line

        reader = csv.reader(lines(), delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t")
        while True:
            number = at + 2 + reader.line_num
            taken.clear()
            try:
                parsed = next(reader)
            except StopIteration:
                return
            except csv.Error as error:
                if delimiter == "\t" and len(taken) == 1:  # many TSV files know no quoting
                    parsed = taken[0].rstrip("\r\n").split("\t")
                else:
                    last = at + 1 + reader.line_num
                    parsed = BadInput(f"a quotation mark is not closed or not doubled, up to line {last:,} ({error})")
            if isinstance(parsed, BadInput) or (any(map(str.strip, parsed)) and parsed != names):
                yield Row(number, "".join(taken))

    def cells(row: Row) -> Json:
        assert isinstance(row.raw, str)
        if isinstance(parsed, BadInput):
            raise parsed
        if not row.raw.isascii() and _UNDECODED.search(row.raw):
            raise _not_utf8("the row")
        if len(parsed) < needed or any(map(str.strip, parsed[len(names) :])):
            hint = "" if row.raw.endswith(("\n", "\r")) or len(parsed) > needed else " (the file ends mid-row)"
            raise BadInput(f"{len(parsed)} columns where the header has {needed}{hint}")
        return dict(zip(keys, parsed, strict=False))

    keys = [name.strip() or f"column {position}" for position, name in enumerate(names, 1)]
    needed = max(position for position, name in enumerate(names, 1) if name.strip())
    return Table(read(), cells, [column_name(name) for name in names], header=head[at])


def _find_header(head: list[str], is_header: IsHeader) -> tuple[int, str, list[str]]:
    """A spreadsheet may have put a title above it, and chosen the delimiter."""
    for at, line in enumerate(head):
        splits = {mark: next(csv.reader([line], delimiter=mark, skipinitialspace=True), []) for mark in _DELIMITERS}
        for mark, names in sorted(splits.items(), key=lambda split: -len(split[1])):
            if is_header({column_name(name) for name in names}):
                return at, mark, names
    first = next(line for line in head if line.strip())
    if "\0" in first or _UNDECODED.search(first):
        raise BadInput("the file is not UTF-8 text, nor Parquet. If it is text, name its encoding with --encoding")
    delimiter = max(_DELIMITERS, key=first.count)
    return head.index(first), delimiter, next(csv.reader([first], delimiter=delimiter))


def _parquet(source: Source, stream: IO[bytes]) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def spooled() -> IO[bytes]:
        # Parquet is read from its end, which a pipe cannot give first.
        copy = tempfile.TemporaryFile()  # noqa: SIM115
        shutil.copyfileobj(stream, copy)
        return copy

    def read() -> Iterator[Row]:
        try:
            batches = (batch.to_pylist() for batch in file.iter_batches(1000))
            yield from (Row(number, row) for number, row in enumerate(chain.from_iterable(batches), 1))
        except (pa.ArrowException, OSError) as error:
            raise BadInput(f"the Parquet file is damaged from here on: {error}") from None

    def cells(row: Row) -> Json:
        assert isinstance(row.raw, dict)
        return row.raw

    try:
        file = pq.ParquetFile(source.seekable() or spooled())
    except (pa.ArrowException, OSError) as error:
        raise BadInput(f"the Parquet file is damaged: {error}") from None
    return Table(read(), cells, [column_name(name) for name in file.schema_arrow.names], unit="row")
