"""What a user may choose about how files are read."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from newsgraph.core.errors import BadInput, option
from newsgraph.io.table import Table, column_name
from newsgraph.io.value_parser import DATE_ORDERS, ValueParser


@dataclass(frozen=True)
class ReadOptions:
    origin: str | None = None
    id_prefix: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)  # the file's header for each of ours
    date_order: str | None = None
    update: bool = False

    def __post_init__(self) -> None:
        if self.date_order not in (None, *DATE_ORDERS):
            raise BadInput(f"{option('date_order')} must be dmy or mdy, not {self.date_order!r}")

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
                given = option("columns", {ours: theirs}, flag=f"--column {ours}={theirs}")
                raise BadInput(f"{given}: it has no such column, only {', '.join(columns)[:150]!r}")

    def value_parser(self, table: Table) -> ValueParser:
        return ValueParser(self.date_order, table.delimiter)


@dataclass(frozen=True)
class LoadOptions(ReadOptions):
    languages: Sequence[str] = ("en",)
    keep: Sequence[str] = ()
    match: bool = False
    replace: bool = False
    force: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        for language in self.languages or [""]:
            if not re.fullmatch(r"[a-z]{2,3}(-[a-z]+)*", language):
                raise BadInput(f"{option('languages')} takes codes such as en,de,pt-br, not {language!r}")
        if self.replace and not self.origin:
            needs = f"{option('replace')} needs {option('origin')}"
            raise BadInput(f"{needs}, to say what is replaced. `stats` lists the origins")


def columns_example(ours: str, theirs: str) -> str:
    return option("columns", {ours: theirs}, flag=f"--column, as in --column {ours}={theirs}")
