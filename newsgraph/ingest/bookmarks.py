"""Let a load of a dump that was stopped go on from where it was."""

import logging
from dataclasses import replace
from itertools import dropwhile

from newsgraph.graph.store import Store, Transaction, to_json
from newsgraph.ingest.batches import Batch, Reader
from newsgraph.ingest.choices import Choices
from newsgraph.records import Fact

log = logging.getLogger("newsgraph")


class Bookmarks:
    def __init__(self, store: Store, choices: Choices) -> None:
        self.store, self.choices = store, choices
        self.used: set[str] = set()

    def resumed(self, reader: Reader[Fact]) -> Reader[Fact]:
        """The rows before its bookmark are unpacked again, but not parsed."""
        if not (file := self._file(reader)) or not (
            last := self.store.value("SELECT row FROM bookmarks WHERE file = ?", file)
        ):
            return reader
        log.info(
            "%s: going on from %s %s, where an earlier load stopped", reader.source, reader.table.unit, f"{last:,}"
        )
        self.used.add(file)
        rows = dropwhile(lambda row: row.number < last, reader.table.rows)
        return replace(reader, table=replace(reader.table, rows=rows))

    def note(self, batch: Batch[Fact], transaction: Transaction) -> None:
        if batch.items and (file := self._file(batch.places[-1][0])):
            self.used.add(file)
            transaction.db.execute("REPLACE INTO bookmarks VALUES (?, ?)", [file, batch.places[-1][1].number])

    def clear(self) -> None:
        if self.used:
            with self.store.write() as transaction:
                transaction.among("DELETE FROM bookmarks WHERE file {}", self.used)

    def _file(self, reader: Reader[Fact]) -> str | None:
        """Names the file as it is now, and the choices that decide what is read from it."""
        root = reader.source.root
        if not reader.resumable or not root.path or not root.size:
            return None
        member = str(reader.source).removeprefix(str(root))
        return to_json(
            [root.name, member, root.size, root.modified, list(self.choices.languages), list(self.choices.keep)]
        )
