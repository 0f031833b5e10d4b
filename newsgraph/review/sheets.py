"""Write questions as a sheet, and read its rows back as a spreadsheet saves them."""

import base64
import csv
import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from newsgraph.core.errors import BadInput
from newsgraph.graph.decisions.stored import DECODER, Decision, OnEvent
from newsgraph.graph.export.formula_escape import no_formula
from newsgraph.io.archives import members
from newsgraph.io.delimited import delimited_table
from newsgraph.io.sources import Source
from newsgraph.io.streams import Stream, as_utf8
from newsgraph.queries.types.upkeep import Doubt

PRESENT, RELEVANT, RIGHT, PROPOSED, REF = "present", "relevant", "right entity", "proposed", "ref"
ANSWERS = (PRESENT, RELEVANT, RIGHT)

_WIDTHS = {
    **{"question": 22, "name": 20, "context": 70, PROPOSED: 40, PRESENT: 9, RELEVANT: 9, RIGHT: 22},
    **{"other candidates": 45, "score": 7, "relevance": 10, "article": 35, REF: 8},
}
_KEYS = ("question", "name", "context", "proposed", *ANSWERS, "others", "score", "relevance", "article")  # of a `Doubt`
QUESTIONS = {
    "link": "Is the proposed entity meant here?",
    "name": "Should this name join the graph?",
    "merge": "Are these two one entity?",
    "alias": "Does the entity go by this name?",
    "edge": "Is the proposed fact right?",
}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]")
_LONGEST = 2000  # characters of a cell that is only there to be read


class Line(NamedTuple):
    """A row that was read."""

    where: str  # as an error names it
    cells: dict[str, str]

    @property
    def is_answered(self) -> bool:
        return any(map(self.cells.get, ANSWERS))


def check_target(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise BadInput(f"{path}: a sheet's name must end in .csv or .xlsx")
    if path.exists():
        raise BadInput(f"{path} exists, and may hold answers. Choose another name, or delete it")
    if not path.absolute().parent.is_dir():
        raise BadInput(f"{path}: there is no such folder")


def write_sheet(path: Path, doubts: Sequence[Doubt]) -> None:
    rows = [[*(_safe(doubt.get(key)) for key in _KEYS), doubt["ref"]] for doubt in doubts]
    if path.suffix.lower() == ".xlsx":
        _write_workbook(path, rows)
        return
    with path.open("x", encoding="utf-8-sig", newline="") as file:  # by the mark, Excel knows that it is UTF-8
        csv.writer(file).writerows([list(_WIDTHS), *rows])


def _safe(cell: object) -> object:
    return no_formula(_CONTROL.sub(" ", cell).strip()[:_LONGEST]) if isinstance(cell, str) else cell


def _write_workbook(path: Path, rows: list[list[object]]) -> None:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = "review", "C2"
    for row in [list(_WIDTHS), *rows]:
        sheet.append(row)
    sheet.auto_filter.ref = sheet.dimensions
    sheet.add_data_validation(yes_or_no := DataValidation("list", formula1='"yes,no"', allow_blank=True))
    for (head, *cells), (column, width) in zip(sheet.columns, _WIDTHS.items(), strict=True):
        head.font, sheet.column_dimensions[head.column_letter].width = Font(bold=True), width
        for cell in cells:
            cell.alignment = Alignment(vertical="top", wrap_text=column != REF)
            if isinstance(cell.value, str):
                cell.data_type = "s"  # or a name such as #N/A would be an error
            if column in ANSWERS:  # as text, so that a typed id such as 007 stays what it is
                cell.fill, cell.number_format = PatternFill("solid", fgColor="FFF8DC"), "@"
            if column in (PRESENT, RELEVANT):
                yes_or_no.add(cell)
    book.save(path)


def ref_of(question: Decision) -> str:
    """The whole question and a checksum, in letters that no spreadsheet takes for a number or a date."""
    return "r" + base64.b32encode(zlib.compress(msgspec.json.encode(question))).decode().rstrip("=").lower()


def question_of(ref: str) -> Decision:
    try:
        packed = base64.b32decode(ref[1:] + "=" * (-len(ref[1:]) % 8), casefold=True)
        question: Decision = DECODER.decode(zlib.decompressobj().decompress(packed, 2**20))
    except (ValueError, zlib.error, msgspec.DecodeError):
        raise BadInput("it is not as `review export` wrote it, so the row's question is unknown") from None
    if isinstance(question, OnEvent):
        raise BadInput("no sheet asks about an event")
    return question


def read_sheet(source: Source) -> list[Line]:
    """Of a workbook, every sheet that has our columns."""
    try:
        with source.open() as stream:
            sheets = members(source, stream)
            lines = list(_lines(source, stream)) if sheets is None else []
            for sheet in sheets or ():
                with sheet.open() as inner:
                    lines += _lines(sheet, inner)
    except BadInput as cause:
        raise BadInput(f"{source}: {cause}") from None
    if not lines:
        columns = f"{REF!r} and {PRESENT!r}"
        raise BadInput(f"{source} has no rows under the columns {columns}, as `review export` writes them")
    return lines


def _lines(source: Source, stream: Stream) -> Iterator[Line]:
    table = delimited_table(as_utf8(stream, source.encoding), lambda columns: REF in columns)
    if not table or REF not in table.columns:
        return
    columns = [column.replace("_", " ") for column in table.columns]
    if missing := [column for column in ANSWERS if column not in columns]:
        raise BadInput(f"the column {missing[0]!r} is missing or renamed, so its answers cannot be read")
    for row in table.rows:
        # Not `table.cells`: Excel saves CSV in the system's code page, which is harmless in cells that are not read.
        if isinstance(row.parsed, BadInput):
            raise BadInput(f"row {row.number:,}: {row.parsed}")
        cells = {column: cell.strip() for column, cell in zip(columns, row.parsed, strict=False)}
        yield Line(f"{source}, row {row.number:,}", cells)
