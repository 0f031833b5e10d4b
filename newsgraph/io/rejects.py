"""Report what could not be read, and keep a copy of it that can be mended and read again."""

import logging
import time
import uuid
from pathlib import Path

import msgspec

from newsgraph.io.sources import COMPRESSED, WORKBOOKS, Source
from newsgraph.io.table import Row, Table

log = logging.getLogger("newsgraph")

SHOWN = 20  # causes logged and reported; the file of causes has them all


class Rejects:
    """The rejects of one run. Nothing is created until there is one."""

    def __init__(self, home: Path) -> None:
        self.folder = home / f"{time.strftime('%Y%m%d-%H%M%S')}-{uuid.uuid4().hex[:4]}"
        self.started, self.count = time.perf_counter(), 0
        self.first_causes: list[str] = []
        self.passed: list[str] = []  # the files that hold nothing to read
        self._copies: dict[Source, Path] = {}

    def file(self, source: Source, cause: object) -> None:
        """A file that cannot be read at all, or no further."""
        self._report(f"{source}: {cause}")

    def passed_over(self, source: Source, reason: object) -> None:
        self.passed.append(str(source))
        log.info("%s: passed over, since %s", source, reason)

    def row(self, source: Source, table: Table, row: Row, cause: object) -> None:
        self._report(f"{source}, {table.unit} {row.number:,}: {cause}")
        if not row.raw:
            return
        first = source not in self._copies
        if first:
            self._copies[source] = self._copy_path(source, _suffix(source, table, row))
        # In the file's own encoding, so that the same command reads the copy.
        encoding = "utf-8" if isinstance(row.raw, dict) else source.encoding
        with self._copies[source].open("a", encoding=encoding, errors="surrogateescape", newline="") as copy:
            copy.write((_line(table.header) if first and table.header else "") + _line(row.raw))

    def _report(self, cause: str) -> None:
        self.count += 1
        if self.count <= SHOWN:
            self.first_causes.append(cause)
            log.warning("%s", cause)
        self.folder.mkdir(parents=True, exist_ok=True)
        # Beside the folder, so that the folder itself can be loaded once mended.
        with self.folder.with_suffix(".log").open("a", encoding="utf-8", errors="backslashreplace") as causes:
            causes.write(_line(cause))

    def _copy_path(self, source: Source, suffix: str) -> Path:
        path = self.folder / source.name
        if path.suffix in COMPRESSED:
            path = path.with_suffix("")
        path = path.with_suffix(suffix)
        return path.with_stem(f"{path.stem}-{len(self._copies)}") if path.exists() else path


class IgnoredRejects(Rejects):
    """For a first reading of files that will be read again."""

    def __init__(self) -> None:
        super().__init__(Path())

    def file(self, source: Source, cause: object) -> None:
        pass

    def passed_over(self, source: Source, reason: object) -> None:
        pass

    def row(self, source: Source, table: Table, row: Row, cause: object) -> None:
        pass


def _suffix(source: Source, table: Table, row: Row) -> str:
    """The copy keeps its file's name, and so its origin, unless it is in another format."""
    if isinstance(row.raw, dict):
        return ".jsonl"
    return ".csv" if table.delimiter and source.suffix in WORKBOOKS else source.suffix


def _line(raw: object) -> str:
    if not isinstance(raw, str):
        encoded = raw if isinstance(raw, bytes) else msgspec.json.encode(raw, enc_hook=str)
        raw = encoded.decode("utf-8", "surrogateescape")
    return raw.rstrip("\r\n") + "\n"
