"""Read a table from a file as people really save it."""

from collections.abc import Collection
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from pcalib._numerics.inputs import check_choice, listed
from pcalib.files.grids import MOST_BYTES, Cells, sheet_cells, text_cells
from pcalib.files.values import NO_NUMBER, SPELLINGS, Column, as_text

TEXT_ENDINGS = (".csv", ".tsv", ".tab", ".txt")
SHEET_ENDINGS = (".xlsx", ".xlsm")
SUMMARY_ROWS = {"total", "totals", "grand total", "sum", "mean", "average"}


def read_table(
    path: str | PathLike[str],
    content: bytes | memoryview | None = None,
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    labels: Collection[str] = (),
) -> pd.DataFrame:
    r"""Read a CSV, TSV or xlsx file of up to 100 MB and 10 million cells, ready for `fit`.

    Titles, notes and empty rows and columns are skipped. Gaps become NaN, and text columns
    categorical labels. A first column of unique names, or one without a heading, is the index;
    otherwise rows count from 1. For an upload, give the file's name and its `content`. The rest is
    needed only if a message asks for it: the `sheet` of a workbook, the `decimal` mark, and columns
    to keep as `labels` although they hold numbers.

    >>> read_table("upload.csv", b"Harvest\n\nfarm;oats;rye\nNorth;1,5;2\nSouth;;4\n").to_dict()
    {'oats': {'North': 1.5, 'South': nan}, 'rye': {'North': 2, 'South': 4}}
    """
    path = Path(path).expanduser()
    check_choice("decimal", decimal, (None, *SPELLINGS))
    try:
        if path.suffix.lower() not in TEXT_ENDINGS + SHEET_ENDINGS:
            raise ValueError("Its name should end in .csv, .tsv, .txt or .xlsx. Save it as one.")
        size = path.stat().st_size if content is None else len(content)
        if size > MOST_BYTES:
            raise ValueError(
                f"It is {size / 1e6:,.0f} MB, and the limit is {MOST_BYTES / 1e6:.0f} MB. "
                "Save only the rows and columns that you need."
            )
        content = path.read_bytes() if content is None else bytes(content)
        if path.suffix.lower() in SHEET_ENDINGS:
            cells, separator = sheet_cells(content, sheet), ""
        else:
            cells, separator = text_cells(content)
        labels = [labels] if isinstance(labels, str) else labels
        return _table(_columns(cells), separator, decimal, labels)
    except OSError as error:
        raise ValueError(
            f"Cannot open {str(path.absolute())!r}: {error.strerror}. "
            "Check the name and the folder."
        ) from None
    except ValueError as error:
        raise ValueError(f"Cannot read {path.name!r}. {error}") from None


def _columns(cells: Cells) -> list[Column]:
    """Find the header and the rows of data among titles, notes and empty cells."""
    filled = cells != ""
    rows = np.flatnonzero(filled.any(axis=1))
    if len(rows) < 2:
        raise ValueError("It holds no table: that needs a row of names, and rows of data below it.")
    # The header names every well-filled column, except perhaps the first; a title does not.
    counts = filled[rows].sum(axis=0)
    main = np.flatnonzero(counts > counts.max() / 2)
    named = filled[np.ix_(rows, main[1:])].all(axis=1)
    if len(main) < 2:
        named = filled[rows].sum(axis=1) > 1
    if not named[:-1].any():
        raise ValueError(
            "No row names two or more columns. Part the columns with commas, semicolons or tabs, "
            "and name each one in the first row."
        )
    top, rows = rows[named.argmax()], rows[named.argmax() + 1 :]
    first = filled[np.r_[top, rows]].any(axis=0).argmax()
    end = len(rows)
    while end > 1 and _is_note(cells[rows[end - 1], first:]):
        end -= 1
    # A row of dashes under the header is a rule, or says that nothing has a unit.
    ruled = end > 1 and set("".join(map(as_text, cells[rows[0]]))) <= set("-–—")
    rows = rows[int(ruled) : end]
    if (last := as_text(cells[rows[-1], first])).lower().rstrip(":") in SUMMARY_ROWS:
        raise ValueError(f"Row {rows[-1] + 1}, {last!r}, sums up the others. Delete it.")

    columns: list[Column] = []
    numbered = (rows + 1).tolist()
    for j in np.flatnonzero(filled[rows].any(axis=0)):
        name = " ".join(as_text(cells[top, j]).split())
        if columns and not name:
            row = rows[filled[rows, j].argmax()]
            raise ValueError(
                f"Row {row + 1} holds {as_text(cells[row, j])[:60]!r} in column {j + 1}, "
                f"which has no name in row {top + 1}. Name or delete the column, or look in "
                f"row {row + 1} for a stray separator."
            )
        columns.append(Column(name, cells[rows, j].tolist(), numbered))
    _check_header(columns, top + 1)
    return columns


def _is_note(row: Cells) -> bool:
    """Tell a line such as "Source: …" from a row of data."""
    return not any(row[1:] != "") and row[0] not in NO_NUMBER and not _is_number(as_text(row[0]))


def _is_number(text: str) -> bool:
    return any(pattern.fullmatch(text) for pattern, _ in SPELLINGS.values())


def _check_header(columns: list[Column], row: int) -> None:
    """Refuse a first row of data taken for names, and repeated names."""
    measured = [column.name for column in columns if column.name and column.is_measured]
    numeric = [name for name in measured if _is_number(name)]
    if numeric and all(name in numeric or name in NO_NUMBER for name in measured):
        # Years, wavelengths and question numbers are names too, but they run in order.
        heads = pd.to_numeric(pd.Series(numeric).str.replace(",", "."), errors="coerce")
        steps = heads.diff().dropna()
        ordered = heads.notna().all() and ((steps > 0).all() or (steps < 0).all())
        years = heads.isin(range(1800, 2101)).all()
        if not (ordered and (years or len(heads) > 9 or (len(heads) > 2 and steps.nunique() == 1))):
            raise ValueError(
                f"Row {row} holds numbers ({listed(numeric)}) where the columns' names should be. "
                "Put a row above the data that names every column in words."
            )
    names = pd.Index([column.name for column in columns])
    if not names.is_unique:
        raise ValueError(
            f"More than one column is named {listed(names[names.duplicated()].unique())} in "
            f"row {row}. Give each its own name."
        )


def _table(
    columns: list[Column], separator: str, decimal: str | None, labels: Collection[str]
) -> pd.DataFrame:
    for name in labels:
        check_choice("Each of labels", name, [column.name for column in columns])
    first = columns[0]
    names = pd.Index([as_text(cell) for cell in first.cells], name=first.name or None)
    # "Unnamed: 0" is what pandas calls a column without a heading, and then saves.
    unnamed = first.name in ("", "Unnamed: 0")
    index: pd.Index = pd.RangeIndex(1, len(names) + 1, name="row")
    if unnamed or first.name in labels or not first.is_measured:
        if names.is_unique and "" not in names:
            index, columns = names, columns[1:]
            if unnamed and names.str.fullmatch("0|[1-9][0-9]{0,17}").all():
                index = names.astype(np.int64).rename("row")
        elif unnamed:
            first.name = "(row name)"
            labels = [*labels, first.name]
    measured = {column for column in columns if column.name not in labels and column.is_measured}
    if not measured:
        raise ValueError(
            "No column holds numbers. Remove any units or words from the measurements."
        )

    # A column that does not show its decimal mark takes that of the columns that do.
    shown = {column.marks[0] for column in measured if len(column.marks) == 1}
    usual = list(shown) if len(shown) == 1 else list(SPELLINGS)
    values = {}
    for column in columns:
        if column not in measured:
            values[column.name] = column.labels()
        elif decimal is not None or len(column.marks) == 1:
            values[column.name] = column.numbers([decimal] if decimal else column.marks)
        else:
            points = separator == "," and "," not in shown and not column.has_comma()
            values[column.name] = column.numbers(["."] if points else usual)
    return pd.DataFrame(values, index)
