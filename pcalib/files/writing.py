"""Write tables that are safe to open in a spreadsheet."""

from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from pcalib._numerics.inputs import Table, as_frame, spelt

Cell = TypeVar("Cell")


def safe_cell(value: Cell) -> Cell | str:
    """Put an apostrophe before text that a spreadsheet would run as a formula from a CSV file.

    >>> [safe_cell(value) for value in ["=1+1", "Italy", -2.5]]
    ["'=1+1", 'Italy', -2.5]
    """
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return value


def write_table(table: Table, path: str | PathLike[str]) -> None:
    """Save a table with its row names as .csv or .xlsx, replacing any file of that name.

    No label becomes a formula: xlsx stores it as text, and CSV gets `safe_cell`'s apostrophe.

    >>> from pcalib import fit, load, read_table
    >>> write_table(fit(load("protein"), scale=True).scores, "scores.xlsx")
    >>> read_table("scores.xlsx").shape
    (25, 9)
    """
    path, frame = (
        Path(path).expanduser(),
        as_frame(table.to_frame() if isinstance(table, pd.Series) else table),
    )
    # Two-level names are joined, unless each level is a column with a name of its own.
    if frame.columns.nlevels > 1:
        frame = frame.set_axis(frame.columns.map(spelt), axis="columns")
    if frame.index.nlevels > 1 and None in frame.index.names:
        frame = frame.set_axis(frame.index.map(spelt))
    # The file is made in memory first, so that a table which cannot be saved spoils nothing.
    content = BytesIO()
    if path.suffix.lower() == ".xlsx":
        with pd.ExcelWriter(content, engine="xlsxwriter") as writer:
            writer.book.add_worksheet("Sheet1").add_write_handler(str, _write_text)
            frame.to_excel(writer, sheet_name="Sheet1", merge_cells=False)
    elif path.suffix.lower() == ".csv":
        # Excel needs the byte-order mark to read accents rightly.
        _safe_table(frame).to_csv(content, encoding="utf-8-sig", lineterminator="\r\n")
    else:
        raise ValueError(f"Cannot write {path.name!r}: end the name with .csv or .xlsx.")
    try:
        path.write_bytes(content.getvalue())
    except OSError as error:
        raise ValueError(
            f"Cannot write {str(path)!r}: {error.strerror}. "
            "Check that the folder exists, and that no spreadsheet has the file open."
        ) from None


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> int:
    """Store text as text. Left to itself, XlsxWriter looks in it for formulas and links."""
    return sheet.write_string(row, column, text, *style) if text else 0


def _safe_table(table: pd.DataFrame) -> pd.DataFrame:
    safe = table.rename(index=safe_cell, columns=safe_cell)
    for axis in safe.axes:
        axis.names = [safe_cell(name) for name in axis.names]
    for j, kind in enumerate(safe.dtypes):
        if kind.kind == "O":
            safe.isetitem(j, safe.iloc[:, j].astype(object).map(safe_cell))
    return safe
