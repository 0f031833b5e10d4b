"""Text that stays text in a spreadsheet."""

FORMULA = frozenset("=+-@\t\r")  # what a formula starts with


def no_formula(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if text[:1] in FORMULA else text
