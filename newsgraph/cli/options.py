"""The options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from newsgraph.core.iterables import one_each


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


class Effort(StrEnum):
    fast = "fast"
    normal = "normal"
    full = "full"


DEFAULT_DB = Path("newsgraph-data")
PATHS = "Files, folders, archives, or - for standard input."
EFFORT_HELP = "How much the encoder reads: nothing, what is doubtful, or everything."

Db = Annotated[Path, Option("--db", envvar="NEWSGRAPH_DB", metavar="DIR", help="The database folder.")]
FormatOption = Annotated[Format, Option("--format", help="How results are printed.")]
Origin = Annotated[str | None, Option(metavar="NAME", help="Where this comes from. Default: each file's name.")]
IdPrefix = Annotated[str, Option(metavar="TEXT", help="Put this before every id, to keep two sources apart.")]
Update = Annotated[bool, Option("--update", help="Replace whatever has the same id, however unlike it is.")]
Encoding = Annotated[str, Option(metavar="NAME", help="The text encoding of the files.")]
Columns = Annotated[
    list[str] | None, Option("--column", metavar="OURS=THEIRS", help="The header of one of our columns: name=Company.")
]
DateOrder = Annotated[
    str | None, Option(metavar="dmy|mdy", help="How to read 01/02/2024, where the file does not show.")
]
LinkEffort = Annotated[Effort | None, Option(help=f"{EFFORT_HELP} Default: normal, or a stored article's own.")]
Subsidiaries = Annotated[bool, Option("--subsidiaries", help="A company's brands and subsidiaries count as it.")]
Provisional = Annotated[bool, Option(help="Include the entities that the articles name and no source has.")]
Limit = Annotated[int, Option(min=1, max=10**9, metavar="N", help="How many to list.")]
LimitOrAll = Annotated[int | None, Option(min=1, max=10**9, metavar="N", help="The most to list. Default: all.")]
Since = Annotated[str | None, Option(metavar="DATE", help="A year, a month, a day or a time.")]
Until = Annotated[str | None, Option(metavar="DATE", help="It is included.")]
RowsEach = Annotated[int, Option(min=1, max=1000, metavar="N", help="Rows of each list.")]
PictureTags = Annotated[Path | None, Option(metavar="FILE", help="Your own tags, one a line. Default: tags for news.")]
PictureModel = Annotated[str | None, Option(metavar="NAME|DIR", help="A model of the Hugging Face hub, or a folder.")]
TimeZone = Annotated[str | None, Option(metavar="NAME", help="Such as America/New_York. Default: UTC.")]
DayEnds = Annotated[str | None, Option(metavar="TIME", help="Such as 16:00. Later news counts for the next day.")]
Workers = Annotated[int | None, Option(min=1, metavar="N", help="Processes. Default: every core.")]


def column_pairs(given: list[str] | None) -> dict[str, str]:
    pairs = [pair.partition("=") for pair in given or ()]
    if not all(ours and theirs for ours, _, theirs in pairs):
        raise BadParameter("write it as --column name=Company")
    return one_each(((ours.strip().lower(), theirs) for ours, _, theirs in pairs), error=BadParameter)


def words(given: list[str] | None) -> list[str]:
    """Of an option that may be repeated, and may join several by commas."""
    return [word.strip() for joined in given or () for word in joined.split(",") if word.strip()]
