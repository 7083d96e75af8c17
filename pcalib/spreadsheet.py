"""Write tables that are safe to open in a spreadsheet."""

from typing import TypeVar

Cell = TypeVar("Cell")


def safe_cell(value: Cell) -> Cell | str:
    """Put an apostrophe before text that a spreadsheet would run as a formula from a CSV file.

    >>> [safe_cell(value) for value in ["=1+1", "Italy", -2.5]]
    ["'=1+1", 'Italy', -2.5]
    """
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return value
