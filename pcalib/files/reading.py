"""Read a table from a file as people really save it."""

import json
import warnings
from collections.abc import Collection
from numbers import Real
from os import PathLike
from pathlib import Path

import pandas as pd

from pcalib._numerics.inputs import as_list, check_choice, listed
from pcalib.files.frames import doubts, make_frame
from pcalib.files.grids import MOST_BYTES, Cells, TextFile, sheet_cells
from pcalib.files.layout import Body, Heading, check_widths, data_columns, find_heading, tidy_name
from pcalib.files.long_files import read_quickly
from pcalib.files.spellings import SPELLINGS

TEXT_ENDINGS = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".prn")
SHEET_ENDINGS = (".xlsx", ".xlsm")


class TableWarning(UserWarning):
    """Something about a table that was read, which its owner should know."""


def read_table(
    path: str | PathLike[str],
    content: bytes | memoryview | None = None,
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    labels: Collection[str] = (),
    encoding: str | None = None,
    below_limit: float | None = None,
    summaries: str | None = None,
) -> pd.DataFrame:
    r"""Read a text or xlsx file of up to 100 MB and 10 million cells, ready for `fit`.

    Titles, comments, notes and empty rows and columns are skipped. Gaps become NaN, and text
    columns categorical labels. A first column of unique names, or one without a heading, is the
    index; otherwise rows count from 1. A `TableWarning` tells of anything else that was set aside
    or changed, and of a column that may not be what it was taken for.

    For an upload, give the file's name and its `content`. If accents come out wrong, give the
    `encoding`, such as "cp1250". The rest is needed only if a message asks for it: the `sheet` of a
    workbook, the `decimal` mark, columns to keep as `labels`, the share of a detection limit to
    put for a value `below_limit`, and whether to "drop" or "keep" `summaries` such as a total.

    >>> read_table("upload.csv", b"Harvest\n\nfarm;oats;rye\nNorth;1,5;2\nSouth;;4\n").to_dict()
    {'oats': {'North': 1.5, 'South': nan}, 'rye': {'North': 2, 'South': 4}}
    """
    path = Path(path).expanduser()
    check_choice("decimal", decimal, (None, *SPELLINGS))
    check_choice("summaries", summaries, (None, "drop", "keep"))
    if below_limit is not None and not (isinstance(below_limit, Real) and 0 <= below_limit <= 1):
        raise ValueError(f"below_limit is a share of the limit, such as 0.5, not {below_limit!r}.")
    labels = [str(name) for name in as_list(labels)]
    notes: list[str] = []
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
            separator = ""
            cells, heading, body = _split(
                sheet_cells(content, None if sheet is None else str(sheet))
            )
        else:
            file = TextFile(content, encoding)
            separator = file.separator
            cells, heading, body = read_quickly(file, decimal, labels) or _split(file.cells())
        if separator == " ":
            check_widths(cells, heading)
        columns = data_columns(cells[heading.top], body, heading, summaries, notes)
        table = make_frame(columns, separator, decimal, labels, below_limit, notes)
    except OSError as error:
        raise ValueError(
            f"Cannot open {str(path.absolute())!r}: {error.strerror}. "
            "Check the name and the folder."
        ) from None
    except ValueError as error:
        raise ValueError(f"Cannot read {path.name!r}. {error}") from None
    _keep_headings(table, cells, heading, notes)
    if notes:
        table.attrs["notes"] = tuple(notes)
    for sentence in [*notes, *doubts(table, columns, labels)]:
        warnings.warn(sentence, TableWarning, stacklevel=2)
    return table


def _split(cells: Cells) -> tuple[Cells, Heading, Body]:
    heading = find_heading(cells)
    return cells, heading, list(cells[heading.start :].T)


def _keep_headings(table: pd.DataFrame, cells: Cells, heading: Heading, notes: list[str]) -> None:
    """Note the rows of words under the header. `Prepared.transposed` makes labels of them."""
    names, headings = list(map(tidy_name, cells[heading.top])), {}
    for row in heading.words:
        words = list(map(tidy_name, cells[row]))
        notes.append(
            f"Set aside row {row + 1} of the file as more heading, since it holds words: "
            f"{listed(word[:30] for word in words if word)}."
        )
        headings[words[0] or f"row {row + 1}"] = {
            n: w for n, w in zip(names, words, strict=True) if w
        }
    if headings:
        # As text, since pandas makes a deep copy of attrs at every step.
        table.attrs["headings"] = json.dumps(headings)
