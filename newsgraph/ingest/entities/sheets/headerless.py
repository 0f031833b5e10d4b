"""Recognise a sheet that has no header: a list of names, or of names with their tickers."""

import re

from newsgraph.ingest.entities.sheets.headers import is_known
from newsgraph.ingest.entities.sheets.names import has_legal_form, rejoined
from newsgraph.ingest.entities.sheets.tickers import are_tickers, tickers_in
from newsgraph.io.table import TITLE_LINES

_MOST_WORDS = 10
_TITLE = re.compile(
    r"\b(\w*lists?|names|companies|clients|people|portfolio|coverage|export(ed)?|my|our|(19|20)\d\d)\b|:$|^#", re.I
)
_NO_NAME = re.compile(r"[<>{}=\udc80-\udcff]|://|^Q\d+$|^\w+:[a-z]")  # markup, links and ids


def columns_of(lines: list[list[str]]) -> list[str] | None:
    """Headers for the first lines of a file, unless the first may be a header or a title itself."""
    rows = [rejoined(cell.strip() for cell in line) for line in lines if "".join(line).strip()]
    if not rows:
        return None
    width = max(at for row in rows for at, cell in enumerate(row, 1) if cell)
    columns = [[row[at] if at < len(row) else "" for row in rows] for at in range(width)]
    if not any(rows[0][1:]):
        set_apart = len(lines) > 1 and not "".join(lines[1]).strip()
        is_title = (set_apart or _TITLE.search(rows[0][0])) and not has_legal_form(rows[0][0])
        mostly_single = sum(any(row[1:]) for row in rows) < len(rows) / 4
        if mostly_single:
            return ["name"] if _are_names(columns[0]) and not is_title else None
    for name, ticker in [*((0, at) for at in range(1, width)), (1, 0)]:
        if _are_listed(columns[name], columns[ticker], either_case=ticker > name):
            return [{name: "name", ticker: "ticker"}.get(at, f"column {at + 1}") for at in range(width)]
    return None


def _are_listed(names: list[str], codes: list[str], either_case: bool) -> bool:
    if either_case and has_legal_form(names[0]):
        codes = [code.upper() if code.islower() else code for code in codes]
    first_is_row = has_legal_form(names[0]) or (any(tickers_in(codes[0])) and not is_known(codes[0]))
    return first_is_row and _are_names(names) and are_tickers(list(zip(codes, names, strict=True)))


def _are_names(cells: list[str]) -> bool:
    if any(map(is_known, cells[:TITLE_LINES])) or not _is_name(cells[0]):
        return False
    return sum(map(_is_name, cells)) >= 0.8 * len(cells)


def _is_name(cell: str) -> bool:
    words = cell.split()
    if not any(map(str.isalpha, cell)) or len(words) > _MOST_WORDS or _NO_NAME.search(cell):
        return False
    return sum(map(str.islower, words)) <= len(words) / 2
