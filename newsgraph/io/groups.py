"""Bring together what a file says of each thing, in memory that does not grow with the file."""

import sqlite3
import weakref
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from msgspec import msgpack

_IN_MEMORY = 60_000  # values
_SCHEMA = """CREATE TABLE IF NOT EXISTS parts (key TEXT, packed BLOB);
CREATE TABLE IF NOT EXISTS note (parts INTEGER, packed BLOB)"""


class Groups:
    """Values must be plain data, and tuples may come back as lists. Add them all, then read."""

    def __init__(self, path: Path | None = None) -> None:
        """With a path, it starts from what was last saved there."""
        self._path = path
        self.note: Any = None
        self._held: dict[str, list[Any]] = defaultdict(list)
        self._count, self._indexed = 0, False
        self._disk: sqlite3.Connection | None = None
        if path and path.exists():
            with self._opened() as disk:
                parts, packed = disk.execute("SELECT * FROM note").fetchone() or (0, None)
                disk.execute("DELETE FROM parts WHERE rowid > ?", [parts])
            self.note = packed and msgpack.decode(packed)

    def add(self, key: str, values: list[Any]) -> None:
        self._held[key] += values
        self._count += len(values)
        if self._count > _IN_MEMORY:
            self._spill()

    def save(self, note: Any, *, last: bool = False) -> None:
        """Keep all that has been added so far, with a note of how far that is. What fits in memory is not worth it."""
        if self._path and self._disk:
            self._spill()
            with self._sorted() if last else self._disk as disk:
                disk.execute("DELETE FROM note")
                disk.execute("INSERT INTO note SELECT coalesce(max(rowid), 0), ? FROM parts", [msgpack.encode(note)])

    def get(self, key: str) -> list[Any]:
        if not self._disk:
            return self._held.get(key, [])
        parts = self._sorted().execute("SELECT * FROM parts WHERE key = ? ORDER BY rowid", [key])
        return [value for _, packed in parts for value in msgpack.decode(packed)]

    def names(self) -> Iterator[str]:
        return (key for (key,) in self._sorted().execute("SELECT key FROM parts")) if self._disk else iter(self._held)

    def items(self) -> Iterator[tuple[str, list[Any]]]:
        if not self._disk:
            yield from self._held.items()
            return
        for key, parts in groupby(self._sorted().execute("SELECT * FROM parts ORDER BY key, rowid"), itemgetter(0)):
            yield key, [value for _, packed in parts for value in msgpack.decode(packed)]

    def _opened(self) -> sqlite3.Connection:
        if not self._disk:
            self._disk = sqlite3.connect(self._path or "", check_same_thread=False)  # "" is deleted when closed
            weakref.finalize(self, self._disk.close)
            self._disk.executescript(_SCHEMA)
        return self._disk

    def _spill(self) -> None:
        rows = ((key, msgpack.encode(values)) for key, values in self._held.items())
        with self._opened() as disk:
            disk.executemany("INSERT INTO parts VALUES (?, ?)", rows)
        self._held.clear()
        self._count = 0

    def _sorted(self) -> sqlite3.Connection:
        assert self._disk
        if not self._indexed:
            self._spill()
            self._disk.execute("CREATE INDEX IF NOT EXISTS by_key ON parts (key)")
            self._indexed = True
        return self._disk
