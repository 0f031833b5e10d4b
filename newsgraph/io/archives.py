"""The files in a tar or zip archive, and the sheets of a workbook."""

import csv
import io
import logging
import re
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from datetime import date
from itertools import chain
from pathlib import PurePath
from typing import IO, TYPE_CHECKING

from newsgraph.core.errors import BadInput
from newsgraph.io.sources import Member, Source, check_ratio, is_hidden, reading_order
from newsgraph.io.streams import Stream

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

log = logging.getLogger("newsgraph")

_MAX_DEPTH = 3
_NOTES = re.compile(r"read ?me|notes?|about|info|cover|legend|metadata", re.IGNORECASE)
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def members(source: Source, stream: Stream) -> Iterator[Source] | None:
    """None unless it is an archive. Each member must be read before the next is asked for."""
    head = stream.peek(512)
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        unpack = _zip
    elif head[257:265] in (b"ustar\x0000", b"ustar  \x00"):
        unpack = _tar
    elif head.startswith(_OLD_EXCEL):
        return _sheets(source, source.seekable(stream))
    else:
        return None
    if source.depth >= _MAX_DEPTH:
        raise BadInput(f"archives lie more than {_MAX_DEPTH} deep in each other here. Unpack it yourself")
    return unpack(source, stream)


def files_in(source: Source) -> Iterator[tuple[Source, Stream]]:
    """The file itself, or each one within it if it is an archive."""
    with source.open() as stream:
        if (inner := members(source, stream)) is None:
            yield source, stream
        else:
            yield from chain.from_iterable(map(files_in, inner))


def _tar(source: Source, stream: Stream) -> Iterator[Source]:
    try:
        with tarfile.open(fileobj=stream, mode="r|") as archive:
            while entry := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]  # or it remembers every one
                if entry.isfile() and not is_hidden(PurePath(entry.name)) and (content := archive.extractfile(entry)):
                    yield Member(source, entry.name, content)
    except tarfile.TarError as error:
        raise BadInput(f"the archive is damaged from here on: {error}") from None


def _zip(source: Source, stream: Stream) -> Iterator[Source]:
    try:
        with source.seekable(stream) as file, zipfile.ZipFile(file) as archive:
            entries = archive.infolist()
            check_ratio(sum(entry.file_size for entry in entries), file.seek(0, io.SEEK_END))
            if not _WORKBOOK_PARTS.isdisjoint(archive.namelist()):
                yield from _sheets(source, file)
                return
            for entry in sorted(entries, key=lambda entry: reading_order(PurePath(entry.filename))):
                if not entry.is_dir() and not is_hidden(PurePath(entry.filename)):
                    source.consumed += entry.compress_size
                    yield Member(source, entry.filename, archive.open(entry))
    except (zipfile.BadZipFile, RuntimeError) as error:  # the latter for a password or an unknown method
        raise BadInput(f"the archive cannot be read: {error}") from None


def _sheets(source: Source, file: IO[bytes]) -> Iterator[Source]:
    """Each as the CSV file that it could be saved as, so that there is one reader of tables."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    source.consumed = file.seek(0, io.SEEK_END)
    file.seek(0)
    try:
        with file, CalamineWorkbook.from_filelike(file) as workbook:
            shown = [each.name for each in workbook.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
            for name in (name for name in workbook.sheet_names if name not in shown):
                log.info("%s: the sheet %r is passed over, since it is hidden", source, name)
            sheets = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in shown)
            notes, has_table = [], False
            for sheet in (sheet for sheet in sheets if sheet.height):
                if sheet.width == 1 or _NOTES.fullmatch(sheet.name):
                    notes.append(sheet)
                else:
                    has_table = True
                    yield _as_csv(source, sheet, may_be_notes=False)
            yield from (_as_csv(source, sheet, may_be_notes=has_table) for sheet in notes)
    except CalamineError as error:
        raise BadInput(f"the workbook cannot be read: {error}") from None


def _as_csv(workbook: Source, sheet: "CalamineSheet", may_be_notes: bool) -> Source:
    text = io.TextIOWrapper(tempfile.TemporaryFile(), "utf-8", newline="")  # noqa: SIM115
    csv.writer(text).writerows(map(_written, row) for row in sheet.iter_rows())
    text.seek(0)
    member = Member(workbook, sheet.name, text.detach())
    member.name, member.encoding, member.may_be_notes = workbook.name, "utf-8", may_be_notes
    return member


def _written(cell: object) -> object:
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return cell.isoformat() if isinstance(cell, date) else cell
