"""Bring together what a file says of each thing, in memory that does not grow with the file."""

import sqlite3
import weakref
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from msgspec import msgpack

_IN_MEMORY = 60_000  # values


class Groups:
    """Values must be plain data, and tuples may come back as lists. Add them all, then read."""

    def __init__(self) -> None:
        self._held: dict[str, list[Any]] = defaultdict(list)
        self._count, self._indexed = 0, False
        self._disk: sqlite3.Connection | None = None

    def add(self, key: str, values: list[Any]) -> None:
        self._held[key] += values
        self._count += len(values)
        if self._count > _IN_MEMORY:
            self._spill()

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

    def _spill(self) -> None:
        if not self._disk:
            self._disk = sqlite3.connect("", check_same_thread=False)  # a file that is deleted when closed
            weakref.finalize(self, self._disk.close)
            self._disk.executescript("PRAGMA journal_mode = OFF; CREATE TABLE parts (key TEXT, packed BLOB)")
        rows = ((key, msgpack.encode(values)) for key, values in self._held.items())
        self._disk.executemany("INSERT INTO parts VALUES (?, ?)", rows)
        self._held.clear()
        self._count = 0

    def _sorted(self) -> sqlite3.Connection:
        assert self._disk
        if not self._indexed:
            self._spill()
            self._disk.execute("CREATE INDEX by_key ON parts (key)")
            self._indexed = True
        return self._disk
