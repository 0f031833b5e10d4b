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
from newsgraph.ingest.options import LoadOptions
from newsgraph.io.batches import Batch, Reader
from newsgraph.io.sources import Source

log = logging.getLogger("newsgraph")

_WORTH_SAVING = 2**24  # bytes of a file
_ABANDONED = 30 * 86400  # seconds


class Checkpoints:
    def __init__(self, store: Store, options: LoadOptions) -> None:
        self.store, self.options = store, options
        self.used: set[str] = set()
        self._folder, self._scratch = store.folder / "loading", set[str]()

    def resumed(self, reader: Reader[SourceRecord]) -> Reader[SourceRecord]:
        """The rows before its checkpoint are decompressed again, but not parsed."""
        # To replace, all must be read again, or the rest would look deleted.
        file = reader.resumable and not self.options.replace and self._file(reader.source)
        if not file or not (last := self.store.value("SELECT row FROM bookmarks WHERE file = ?", file)):
            return reader
        log.info("%s: going on from %s, where an earlier load stopped", reader.source, f"{reader.table.unit} {last:,}")
        self.used.add(file)
        rows = dropwhile(lambda row: row.number < last, reader.table.rows)
        return replace(reader, table=replace(reader.table, rows=rows))

    def note(self, batch: Batch[SourceRecord], transaction: Transaction) -> None:
        for reader, row in batch.rows[-1:]:
            if reader.resumable and (file := self._file(reader.source)):
                self.used.add(file)
                transaction.db.execute("REPLACE INTO bookmarks VALUES (?, ?)", [file, row.number])

    @contextmanager
    def scratch(self, source: Source) -> Iterator[Path | None]:
        """A file that outlasts a stop, to sort a large file that must be read whole before any of it is stored."""
        if self.options.replace or (source.root.size or 0) < _WORTH_SAVING or not (file := self._file(source)):
            yield None
            return
        self._scratch.add(name := f"{content_hash(file) % 2**64:016x}")
        with FileLock(self._folder / f"{name}.lock"):
            yield self._folder / f"{name}.sqlite"

    def clear(self) -> None:
        if self.used:
            with self.store.write() as transaction:
                transaction.among("DELETE FROM bookmarks WHERE file {}", self.used)
        for path in self._folder.glob("*"):
            if path.stem in self._scratch or time.time() - path.stat().st_mtime > _ABANDONED:
                path.unlink(missing_ok=True)

    def _file(self, source: Source) -> str | None:
        """Names the file as it is now, and the options that decide what is read from it."""
        if not (root := source.root).path or not root.size:
            return None
        member, options = str(source).removeprefix(str(root)), self.options
        return to_json([root.name, member, root.size, root.modified, root.encoding, options.languages, options.keep])
