"""Text that stays text in a spreadsheet."""

FORMULA = frozenset("=+-@\t\r ")  # what a formula starts with. A reader of CSV may skip spaces


def no_formula(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula. One that has a ' already gets another."""
    return f"'{text}" if text.lstrip("'")[:1] in FORMULA else text


def unescaped(cell: str) -> str:
    """What `no_formula` was given."""
    return cell[1:] if cell[:1] == "'" and cell.lstrip("'")[:1] in FORMULA else cell
