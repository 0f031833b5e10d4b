"""Let a load of a dump that was stopped go on from where it was."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import dropwhile
from pathlib import Path

from filelock import FileLock

from newsgraph.core.records import SourceRecord, content_hash
from newsgraph.graph.store.database import Store, Transaction, to_json
from newsgraph.ingest.options import ReadOptions
from newsgraph.io.batches import Batch, Reader
from newsgraph.io.sources import Source

log = logging.getLogger("newsgraph")

_WORTH_A_SHELF = 2**24  # bytes of a file
_ABANDONED = 30 * 86400  # seconds


class Bookmarks:
    def __init__(self, store: Store, choices: ReadOptions, *, afresh: bool) -> None:
        """`afresh` reads every file from its start."""
        self.store, self.choices, self.afresh = store, choices, afresh
        self.used: set[str] = set()
        self._folder, self._shelves = store.folder / "loading", set[str]()

    def resumed(self, reader: Reader[SourceRecord]) -> Reader[SourceRecord]:
        """The rows before its bookmark are unpacked again, but not parsed."""
        file = reader.resumable and not self.afresh and self._file(reader.source)
        if not file or not (last := self.store.value("SELECT row FROM bookmarks WHERE file = ?", file)):
            return reader
        log.info(
            "%s: going on from %s %s, where an earlier load stopped", reader.source, reader.table.unit, f"{last:,}"
        )
        self.used.add(file)
        rows = dropwhile(lambda row: row.number < last, reader.table.rows)
        return replace(reader, table=replace(reader.table, rows=rows))

    def note(self, batch: Batch[SourceRecord], transaction: Transaction) -> None:
        for reader, row in batch.places[-1:]:
            if reader.resumable and (file := self._file(reader.source)):
                self.used.add(file)
                transaction.db.execute("REPLACE INTO bookmarks VALUES (?, ?)", [file, row.number])

    @contextmanager
    def shelf(self, source: Source) -> Iterator[Path | None]:
        """A place that outlasts a stop, to sort a large file that must be read whole before any of it is stored."""
        if self.afresh or (source.root.size or 0) < _WORTH_A_SHELF or not (file := self._file(source)):
            yield None
            return
        self._shelves.add(name := f"{content_hash(file) % 2**64:016x}")
        with FileLock(self._folder / f"{name}.lock"):
            yield self._folder / f"{name}.sqlite"

    def clear(self) -> None:
        if self.used:
            with self.store.write() as transaction:
                transaction.among("DELETE FROM bookmarks WHERE file {}", self.used)
        for path in self._folder.glob("*"):
            if path.stem in self._shelves or time.time() - path.stat().st_mtime > _ABANDONED:
                path.unlink(missing_ok=True)

    def _file(self, source: Source) -> str | None:
        """Names the file as it is now, and the choices that decide what is read from it."""
        if not (root := source.root).path or not root.size:
            return None
        member, choices = str(source).removeprefix(str(root)), self.choices
        return to_json([root.name, member, root.size, root.modified, root.encoding, choices.languages, choices.keep])
