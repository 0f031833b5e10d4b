"""Part a cell into the names that it lists, though a name may have a comma of its own."""

import re
from collections.abc import Iterable, Sequence

_LEGAL_FORMS = r"inc|incorporated|corp|corporation|ltd|limited|l\.?l\.?[cp]|l\.?p|p\.?l\.?c|gmbh|pty|pte|pvt"
_LEGAL_FORM = re.compile(rf"\w\W+({_LEGAL_FORMS}|co|company|holdings?|group|ag|s\.?a|se|n\.?v|ab|asa|oyj)\.?$", re.I)
# Most two-letter forms count only with their full stops: "Sea, SE" is a name and its ticker.
_ENDING = re.compile(
    rf"(({_LEGAL_FORMS}|co(?=[. ])|[sn]\.a|[nb]\.v|a\.g|p\.c|s\.p\.a|s\.a\.b|de c\.v|national association|"
    r"jr|sr|ii|iii|iv|esq|ph\.?d|m\.d|d\.c|the)\b\.? ?)+(\(.*\))?",
    re.I,
)
_LAST_PARTNER = re.compile(r"(\w+) (&|and) Co(mpany)?\b", re.I)
_ENCLOSED = r"""\([^()]*\)|"[^"]*"|“[^”]*”|(?<!\w)'[^']*'(?!\w)"""
_PARTS = {
    "|": re.compile(r"[^|\r\n]+"),
    ";": re.compile(r"(?:&#?\w+;|[^;\r\n])+"),
    ",": re.compile(rf"(?:{_ENCLOSED}|(?<=\d),\d{{3}}\b|[^,\r\n])+"),
}
_QUOTED = re.compile(r"""["“]([^"“”]*)["”]|'([^']*)'""")
_NONE = {"n/a", "#n/a", "none", "-", "–", "—", "[]"}


def has_legal_form(name: str) -> bool:
    return bool(_LEGAL_FORM.search(name))


def separator_of(cell: str) -> str:
    """The strongest that it has. The semicolon of "&amp;" is none."""
    return "|" if "|" in cell else ";" if ";" in cell and ";" in re.sub(r"&#?\w+;", "", cell) else ","


def names_in(cell: str, separator: str, name: str, is_location: bool = False) -> list[str]:
    """`separator` is the column's, and `name` the entity's own. A line break always parts."""
    if cell.strip().lower() in _NONE:
        return []
    if separator != "|" and (own := separator_of(cell)) != ",":
        separator = own
    if cell.startswith("['") and cell.endswith("']"):  # a list as pandas saves it
        cell, separator = cell[1:-1], ","
    parts = [" ".join(part.replace("\0", "").split()) for part in _PARTS[separator].findall(cell)]
    if separator == "|":
        return [part for part in parts if part]
    if separator == ",":
        parts = rejoined(filter(None, parts), name, is_location)
    return [_unquoted(part.removeprefix("and ")) for part in parts if part]


def rejoined(parts: Iterable[str], name: str = "", is_location: bool = False) -> list[str]:
    """Put together again what was cut at a comma within a name."""
    whole: list[str] = []
    for part in parts:
        if whole and _is_one_name(whole[-1], part.strip(), name, is_location):
            whole[-1] += f", {part.strip()}"
        else:
            whole.append(part)
    return whole


def _is_one_name(before: str, after: str, name: str, is_location: bool) -> bool:
    if not before or not after:
        return False
    if _ENDING.fullmatch(after) or (before, after) == ("Washington", "DC") or (is_location and before == name):
        return True
    if f"{before}, {after}" in name or f"{after} {before}" == name:  # "Cook, Tim"
        return True
    # "Goldman, Sachs & Co.", but not "MSD, Merck & Co." or "Tiffany, Tiffany & Co."
    partner = _LAST_PARTNER.match(after)
    return bool(partner and before.isalpha() and before.istitle() and partner[1] not in (before, *name.split()[:1]))


def _unquoted(part: str) -> str:
    found = _QUOTED.fullmatch(part)
    return (found[1] or found[2] or part) if found else part


def fitted(values: Sequence[str], width: int, *, pad: bool) -> list[str]:
    """A typed row's cells, where "Apple, Inc." has no quotation marks and so makes one too many."""
    if len(values) > width and len(whole := rejoined(values)) <= width and (pad or len(whole) == width):
        values = whole
    return [*values, *[""] * (width - len(values) if pad else 0)]
