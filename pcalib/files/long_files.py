"""Have pandas read the rows of a long text file, once its opening lines have shown the layout."""

from io import BytesIO
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcalib.files.grids import MOST_CELLS, Cells, TextFile, check_cells
from pcalib.files.layout import Body, Heading, find_heading, tidy_name
from pcalib.files.spellings import NO_NUMBER
from pcalib.files.values import Column, shown_marks

FEWEST_ROWS, FEWEST_CHARACTERS = 50, 50_000


def read_quickly(
    file: TextFile, decimal: str | None, labels: list[str]
) -> tuple[Cells, Heading, Body] | None:
    """Give the opening cells, the heading's place among them, and the whole columns below it.

    Give None at anything unusual. Reading cell by cell is slower, but can name the fault.
    """
    if len(file.text) < FEWEST_CHARACTERS or file.separator == " ":
        return None
    try:
        cells = file.cells(opening=True)
        heading = find_heading(cells)
        rows = np.arange(heading.start, len(cells))
        if len(rows) < FEWEST_ROWS:
            return None
        columns = [Column(tidy_name(column[heading.top]), column[rows], rows) for column in cells.T]
        measured = [c for c in columns if c.name not in labels and c.is_measured and c.sample]
        mark = decimal or "".join(shown_marks(measured)) or ("." if file.separator == "," else "")
        bare = {c for c in measured if c.plain and c.plain.mark in ("", mark)}
        # A column such as 1.250, 2.500 takes its mark from the others, so all must stay text.
        if not bare or any(len(c.marks) > 1 for c in measured if c not in bare):
            return None
        body = _parse(file, heading.start, [column in bare for column in columns], mark)
    except ValueError:
        return None
    check_cells(len(body) * len(body[0]))
    return (cells, heading, body) if _is_faithful(body) else None


def _parse(file: TextFile, start: int, numeric: list[bool], mark: str) -> Body:
    content = BytesIO(file.utf8)
    content.seek(file.offset(start))
    frame = pd.read_csv(
        content,
        sep=file.separator,
        names=range(len(numeric)),
        dtype={j: float if is_numeric else object for j, is_numeric in enumerate(numeric)},
        na_values=dict.fromkeys(compress(range(len(numeric)), numeric), NO_NUMBER),
        keep_default_na=False,
        decimal=mark or "\a",  # with no mark known, a cell that has one must not pass
        skipinitialspace=f"{file.separator} " in file.text[:FEWEST_CHARACTERS],  # it is slow
        skip_blank_lines=False,
        nrows=MOST_CELLS // len(numeric) + 1,
    )
    body = [column.to_numpy() for _, column in frame.items()]
    for cells in compress(body, numeric):
        cells.setflags(write=True)  # the frame is not used again
    return [c if c.dtype == float else np.fromiter(map(str.strip, c), object, len(c)) for c in body]


def _is_faithful(body: Body) -> bool:
    """Tell whether nothing was lost that reading cell by cell would have kept or refused."""
    numbers: list[NDArray[Any]] = [cells for cells in body if cells.dtype == float]
    texts = [cells for cells in body if cells.dtype == object]
    # To pandas NA is an empty cell, so a row of them would pass for an empty row, or a last note.
    gaps = np.flatnonzero(np.all([np.isnan(cells) for cells in numbers], axis=0))
    blank = any(i == len(body[0]) - 1 or not any(cells[i] for cells in texts) for i in gaps)
    huge = any(max(np.fmax.reduce(cells), -np.fmin.reduce(cells)) > 2**53 for cells in numbers)
    joined = "".join("".join(cells.tolist()) for cells in texts)  # by a stray quotation mark
    return not (blank or huge or "\n" in joined or "\r" in joined)
