"""What a user may choose about how files are read."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from newsgraph.core.errors import BadInput
from newsgraph.io.table import Table, column_name
from newsgraph.io.value_parser import DATE_ORDERS, ValueParser


@dataclass(frozen=True)
class ReadOptions:
    origin: str | None = None
    id_prefix: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)  # the file's header for each of ours
    date_order: str | None = None
    languages: Sequence[str] = ("en",)
    keep: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.date_order not in (None, *DATE_ORDERS):
            raise BadInput(f"--date-order must be dmy or mdy, not {self.date_order!r}")
        for language in self.languages or [""]:
            if not re.fullmatch(r"[a-z]{2,3}(-[a-z]+)*", language):
                raise BadInput(f"--languages takes codes such as en,de,pt-br, not {language!r}")

    def headers(self) -> dict[str, str]:
        return {column_name(ours): column_name(theirs) for ours, theirs in self.columns.items()}

    def renamed(self, columns: Collection[str]) -> set[str]:
        """The columns that a table with these has for us."""
        mapped = {ours: theirs for ours, theirs in self.headers().items() if theirs in columns}
        return set(columns).difference(mapped.values()).union(mapped)

    def check_columns(self, columns: Collection[str], among: Collection[str]) -> None:
        """A mistyped header must not pass for a column that the table lacks."""
        for ours, theirs in self.columns.items():
            if column_name(ours) in among and not {column_name(theirs), column_name(ours)} & set(columns):
                raise BadInput(f"--column {ours}={theirs}: it has no such column, only {', '.join(columns)[:150]!r}")

    def value_parser(self, table: Table) -> ValueParser:
        return ValueParser(self.date_order, table.delimiter)
