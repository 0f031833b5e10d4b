"""Read sources as batches of good items, setting aside each row and file that is broken."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from newsgraph.errors import BadInput
from newsgraph.ingest.rejects import Rejects
from newsgraph.ingest.rows import IsHeader, Row, Table, read_table
from newsgraph.ingest.sources import Source

T = TypeVar("T")


@dataclass
class Batch(Generic[T]):
    source: Source
    table: Table
    items: list[T] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    skipped: int = 0

    def reject(self, causes: dict[int, str], rejects: Rejects) -> None:
        """Set aside the items that the store refused."""
        for at, cause in causes.items():
            rejects.row(self.source, self.table, self.rows[at], cause)


@dataclass
class Batcher(Generic[T]):
    is_header: IsHeader
    reader_for: Callable[[Table], Callable[[Row], T | None]]  # None for a row that is sound but of no use
    weight: Callable[[T], int]
    limit: int  # a batch's weight
    rejects: Rejects

    def of_source(self, source: Source) -> Iterator[Batch[T]]:
        try:
            with source.open() as stream:
                if table := read_table(source, stream, self.is_header):
                    yield from self.of_table(source, table)
        except (BadInput, PermissionError) as cause:
            self.rejects.file(source, cause)

    def of_table(self, source: Source, table: Table) -> Iterator[Batch[T]]:
        read = self.reader_for(table)
        batch, weight, row = Batch[T](source, table), 0, Row(0, "")
        try:
            for row in table.rows:
                try:
                    item = read(row)
                except BadInput as cause:
                    self.rejects.row(source, table, row, cause)
                    continue
                if item is None:
                    batch.skipped += 1
                    continue
                batch.items.append(item)
                batch.rows.append(row)
                weight += self.weight(item)
                if weight >= self.limit:
                    yield batch
                    batch, weight = Batch[T](source, table), 0
        except (BadInput, UnicodeError) as cause:
            self.rejects.file(source, f"after {table.unit} {row.number:,}, {cause}")
        if batch.items or batch.skipped:
            yield batch
