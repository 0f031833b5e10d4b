"""Print results as a table, JSON or CSV. What came from users' files stays text in each."""

import csv
import io
import logging
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from newsgraph.cli.options import Format
from newsgraph.core.terminal import json_for
from newsgraph.display.wording import counted, to_text
from newsgraph.graph.export.formula_escape import no_formula

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

Row = Mapping[str, Any]

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_PRETTY_ROWS = 500  # rich takes a millisecond a row


def printable(text: str, lines: bool = False) -> str:
    """Without the control characters by which a text could steer the terminal."""
    return _CONTROL.sub(" ", text if lines else text.replace("\n", " "))


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(printable(record.getMessage()))


def prepare_streams() -> None:
    """A file or a pipe gets UTF-8, and a terminal what it can show. Every library's warnings become notes."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    logging.lastResort = _Notes(logging.WARNING)  # for what has no handler
    logging.getLogger("newsgraph").addHandler(_Notes())


def print_json(value: object) -> None:
    import msgspec

    encoded = msgspec.json.format(msgspec.json.encode(value, enc_hook=str), indent=2)
    sys.stdout.buffer.write(json_for(sys.stdout, encoded) + b"\n")
    sys.stdout.flush()


def print_rows(rows: Iterable[Row], format: Format, columns: Sequence[str] = (), as_json: object = None) -> None:
    """These `columns` of each row, or else all. JSON has the whole rows, unless `as_json` stands in for them."""
    rows = list(rows)
    columns = columns or list(rows[0] if rows else ())
    if format is Format.json:
        print_json(rows if as_json is None else as_json)
    elif format is Format.csv:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        is_shown = sys.stdout.isatty()
        for cells in [columns, *(map(row.get, columns) for row in rows)]:
            texts = (no_formula(cell) if isinstance(cell, str) else _cell(cell) for cell in cells)
            writer.writerow(printable(text, lines=True) if is_shown else text for text in texts)
    else:
        _print_table([[printable(_cell(row.get(it))) for it in columns] for row in rows], list(map(printable, columns)))


def print_flat(rows: Sequence[Row], format: Format, as_json: object = None) -> None:
    """Unless it is JSON, lists become text. A table goes without the columns that only a program needs."""

    def flat(cell: object) -> object:
        return "; ".join(it["text"] if isinstance(it, dict) else it for it in cell) if isinstance(cell, list) else cell

    hidden = ("url", "parent", "root") if format is Format.table else ()
    shown = ({name: flat(value) for name, value in row.items() if name not in hidden} for row in rows)
    print_rows(shown, format, as_json=as_json or rows)


def print_sections(page: Row, lists: list[str], format: Format) -> None:
    """A topic's or an author's page. CSV holds only the first of its lists."""
    if format is not Format.table:
        print_flat(page[lists[0]], format, as_json=page)
    else:
        print(printable(f"{page['name']} ({page['id']}): {counted(page['articles'], 'article')}"))
        for name in filter(page.get, lists):
            print(f"\n{name.capitalize()}")
            print_flat(page[name], format)


def print_pairs(pairs: Sequence[tuple[str, "str | Text"]]) -> None:
    from rich.table import Column, Table

    grid = Table.grid(Column(style="cyan", max_width=32), Column(overflow="fold"), padding=(0, 2))
    for name, value in pairs:
        grid.add_row(printable(name), printable(value) if isinstance(value, str) else value)
    if pairs:
        plain_console().print(grid)


def _print_table(rows: list[list[str]], columns: list[str]) -> None:
    if len(rows) > _PRETTY_ROWS:
        widths = [min(max(map(len, cells)), 60) for cells in zip(columns, *rows, strict=True)]
        for row in [columns, *rows]:
            print("  ".join(map(str.ljust, row, widths)).rstrip())
        return
    from rich import box
    from rich.table import Column, Table

    heads = (Column(column, overflow="fold") for column in columns)
    table = Table(*heads, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    plain_console(None if sys.stdout.isatty() else 160).print(table)


def plain_console(width: int | None = None) -> "Console":
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False, width=width)


def _cell(value: object) -> str:
    return "" if value is None else to_text(value) if isinstance(value, dict | list) else str(value)


def sparkline(counts: Sequence[int]) -> str:
    most = max(counts, default=0) or 1
    return "".join("·▁▂▃▄▅▆▇█"[-(-8 * count // most)] for count in counts)


def note(text: str) -> None:
    """Not a result, so not on standard output."""
    print(printable(text, lines=True), file=sys.stderr)
