"""Turn the bytes of a CSV, TSV or Excel file into a grid of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import BytesIO, StringIO
from itertools import islice
from typing import Any
from zipfile import BadZipFile, ZipFile

import charset_normalizer
import numpy as np
from numpy.typing import NDArray
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from pcalib._numerics.inputs import check_choice, listed

Cells = NDArray[np.object_]

MOST_BYTES = 100_000_000
MOST_CELLS = 10_000_000
# A workbook is compressed XML, at some 40 bytes to a cell.
MOST_UNPACKED_BYTES = 40 * MOST_CELLS
# On a tie the earlier wins: a comma may be a decimal mark, the others never are.
SEPARATORS = "\t;,|"
SAMPLED_LINES = 200


def text_cells(content: bytes) -> tuple[Cells, str]:
    """Give a text file's cells, and the separator between them."""
    decoded = charset_normalizer.from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1252"]
    ).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise ValueError("It is not text that can be read. Save it as CSV UTF-8 or as xlsx.")
    # Excel obeys a first line such as "sep=;".
    declared = re.match(r'"?sep=(.)"?\r?$', text, flags=re.MULTILINE)
    text = text[declared.end() :] if declared else text
    separator = declared[1] if declared else max(SEPARATORS, key=lambda s: _regularity(text, s))
    _check_cells(text.count(separator))
    rows: list[list[str]] = []
    try:
        for row in _rows(text, separator, strict=True):
            rows.append(list(map(str.strip, row)))
    except csv.Error:
        raise ValueError(
            f"A quotation mark in row {len(rows) + 1} of the file is not closed where its cell "
            "ends. Close it or remove it."
        ) from None
    # R's write.table leaves out the cell above the row names, so the header is one short.
    if len(rows) > 1 and all(len(row) == len(rows[0]) + 1 and row[-1] for row in rows[1:]):
        names = {row[0] for row in rows[1:]}
        if len(names) == len(rows) - 1 and rows[0] and text.startswith('"'):
            rows[0].insert(0, "")
    return _grid(rows), separator


def sheet_cells(content: bytes, sheet: str | None) -> Cells:
    """Give the cells of the named sheet, or of the only visible one that holds numbers."""
    try:
        unpacked = sum(part.file_size for part in ZipFile(BytesIO(content)).infolist())
        if unpacked > MOST_UNPACKED_BYTES:
            raise ValueError(
                f"It unpacks to {unpacked / 1e6:,.0f} MB, and the limit is "
                f"{MOST_UNPACKED_BYTES / 1e6:.0f} MB. Save only the rows and columns that you need."
            )
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        if sheet is not None:
            check_choice("sheet", sheet, book.sheet_names)
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        wanted = visible if sheet is None else [sheet]
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in wanted]
    except (BadZipFile, CalamineError):
        raise ValueError(
            "It is not an xlsx workbook, or is damaged or locked by a password. "
            "Open it in a spreadsheet and save it afresh as xlsx or CSV."
        ) from None
    _check_cells(sum((found.total_height + 1) * (found.total_width + 1) for found in sheets))
    grids = {found.name: found.to_python(skip_empty_area=False) for found in sheets if found.height}
    # A sheet of notes has no numbers, and is passed over.
    names = [name for name, rows in grids.items() if any(float in map(type, row) for row in rows)]
    names = names or list(grids)
    if len(names) > 1:
        raise ValueError(
            f"It has several sheets: {listed(names)}. Choose one with sheet={names[0]!r}, "
            "or save that sheet as a file of its own."
        )
    rows = grids[names[0]] if names else []
    return _grid([[c.strip() if isinstance(c, str) else c for c in row] for row in rows])


def _rows(text: str, separator: str, *, strict: bool) -> Iterator[list[str]]:
    lines = StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _regularity(text: str, separator: str) -> int:
    """Count the opening lines that the separator cuts into the same number of cells."""
    try:
        rows = islice(_rows(text[:1_000_000], separator, strict=False), SAMPLED_LINES)
        widths = Counter(len(row) for row in rows if len(row) > 1)
    except csv.Error:
        return 0
    return max(widths.values(), default=0)


def _grid(rows: list[list[Any]]) -> Cells:
    """Stack the rows, and pad the short ones."""
    width = max(map(len, rows), default=0)
    _check_cells(len(rows) * width)
    for row in rows:
        row.extend([""] * (width - len(row)))
    return np.array(rows, dtype=object).reshape(len(rows), width)


def _check_cells(count: int) -> None:
    if count > MOST_CELLS:
        raise ValueError(
            f"It has over {MOST_CELLS:,} cells, which is the limit. "
            "Save only the rows and columns that you need."
        )
