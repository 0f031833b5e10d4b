"""Print results as a table, JSON or CSV. What came from users' files stays text in each."""

import csv
import re
import sys
from collections.abc import Sequence
from typing import Any

from newsgraph.cli.options import Format
from newsgraph.display.wording import counted
from newsgraph.graph.export.formula_escape import no_formula

__all__ = ["Row", "counted", "note", "print_json", "print_rows", "printable", "sparkline"]

Row = dict[str, Any]

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_PRETTY_ROWS = 500  # rich takes a millisecond a row


def printable(text: str, lines: bool = False) -> str:
    """Without the control characters by which a text could steer the terminal."""
    return _CONTROL.sub(" ", text if lines else text.replace("\n", " "))


def print_json(value: object) -> None:
    import msgspec

    sys.stdout.buffer.write(msgspec.json.format(msgspec.json.encode(value, enc_hook=str), indent=2) + b"\n")
    sys.stdout.flush()


def print_rows(rows: Sequence[Row], format: Format, columns: Sequence[str] = ()) -> None:
    columns = columns or list(rows[0] if rows else ())
    if format is Format.json:
        print_json(rows)
    elif format is Format.csv:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        for cells in [columns, *(row.values() for row in rows)]:
            writer.writerow(no_formula(cell) if isinstance(cell, str) else _cell(cell) for cell in cells)
    else:
        _print_table([[printable(_cell(cell)) for cell in row.values()] for row in rows], list(map(printable, columns)))


def _print_table(rows: list[list[str]], columns: list[str]) -> None:
    if len(rows) > _PRETTY_ROWS:
        widths = [min(max(map(len, cells)), 60) for cells in zip(columns, *rows, strict=True)]
        for row in [columns, *rows]:
            print("  ".join(map(str.ljust, row, widths)).rstrip())
        return
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    heads = (Column(column, overflow="fold") for column in columns)
    table = Table(*heads, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 160).print(table)


def _cell(value: object) -> str:
    if isinstance(value, dict | list):
        import msgspec

        return msgspec.json.encode(value, enc_hook=str).decode()
    return "" if value is None else str(value)


def sparkline(counts: Sequence[int]) -> str:
    most = max(counts, default=0) or 1
    return "".join("·▁▂▃▄▅▆▇█"[-(-8 * count // most)] for count in counts)


def note(text: str) -> None:
    """Not a result, so not on standard output."""
    print(text, file=sys.stderr)
