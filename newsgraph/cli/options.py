"""The options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


DEFAULT_DB = Path("newsgraph-data")

Db = Annotated[Path, Option("--db", envvar="NEWSGRAPH_DB", metavar="DIR", help="The database folder.")]
Shape = Annotated[Format, Option("--format", help="How results are printed.")]
Origin = Annotated[str | None, Option(metavar="NAME", help="Where this comes from. Default: each file's name.")]
IdPrefix = Annotated[str, Option(metavar="TEXT", help="Put this before every id, to keep two sources apart.")]
Update = Annotated[bool, Option("--update", help="Replace whatever has the same id, wherever it came from.")]
Encoding = Annotated[str, Option(metavar="NAME", help="The text encoding of the files.")]
