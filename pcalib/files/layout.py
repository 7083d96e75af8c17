"""Find the header and the rows of data among titles, comments, totals and notes."""

import re
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcalib._numerics.inputs import Array, listed
from pcalib.files.grids import Cells
from pcalib.files.spellings import LIMIT, NO_NUMBER, NUMBER, as_text, is_amount
from pcalib.files.values import Column

# The cells below the heading, column by column: floats if pandas has parsed them, or else objects.
Body = list[NDArray[Any]]

COMMENT = re.compile(r"[#!](?!\d|N/A|[A-Z/0]+[!?]$)")  # but not #12, or a spreadsheet's #REF!
_DETAIL = r"(?:\W*|\s*\(.*\):?| (?:of )?all\b.*)"
TOTAL = re.compile(rf"(?i)(?:(?:grand |sub-?|column )?totals?|mean){_DETAIL}|.+ (?:sub)?total")
SUMMARY = re.compile(rf"{TOTAL.pattern}|(?:sum|average|avg|median|overall){_DETAIL}")
# Max is also a name, and SD a state, so one of these alone proves nothing.
STATISTIC = re.compile(
    r"(?i)(?:n|count|m(?:in|ax)(?:imum)?|range|var(?:iance)?|cv|r?s\.?[de]\.?m?|\d\d%"
    rf"|(?:std?|standard)\W*(?:dev\w*|err\w*)?){_DETAIL}"
)


class Heading(NamedTuple):
    """The rows, counted from 0, of the names, of any words below them, and of the first data."""

    top: int
    words: list[int]
    start: int


def find_heading(cells: Cells) -> Heading:
    """Find the header, and any rows of units, questions or classes that go with it."""
    filled = cells != ""
    rows = np.flatnonzero(filled.any(axis=1))
    if len(rows) < 2:
        raise ValueError("It holds no table: that needs a row of names, and rows of data below it.")
    # The header names every well-filled column, except perhaps the first; a title does not.
    counts = filled[rows].sum(axis=0)
    main = np.flatnonzero(counts > counts.max() / 2)
    named = filled[:, main[1:]].all(axis=1) if len(main) > 1 else filled.sum(axis=1) > 1
    if not named[: rows[-1]].any():
        raise ValueError(
            "No row names two or more columns. Part the columns with commas, semicolons or tabs, "
            "and name each one in the first row."
        )
    heading, rows = [int(named.argmax())], rows[rows > named.argmax()]
    lower = rows[len(rows) // 2 :][:50]
    samples = {j: Column("", cells[lower, j], lower) for j in main[:: len(main) // 50 + 1]}
    measured = [j for j, column in samples.items() if column.sample and column.is_measured]
    for row in rows[:-1].tolist():
        if not (_is_rule(cells[row]) or _is_words(cells[row, measured])):
            break
        heading.append(row)
    start = rows[len(heading) - 1]
    # A title may happen to fill every column, but then an empty row sets it apart.
    apart = [row for row in heading if named[row] and not filled[row - 1].any()]
    top = apart[-1] if apart and filled[start - 1].any() else heading[0]
    return Heading(top, [row for row in heading if row > top and not _is_rule(cells[row])], start)


def check_widths(cells: Cells, heading: Heading) -> None:
    """Where spaces part the columns, refuse a row whose cells may have slid sideways."""
    width = np.flatnonzero(cells[heading.top] != "")[-1] + 1
    for i, row in enumerate(cells[heading.start :], heading.start + 1):
        if (
            (count := (row != "").sum()) != width
            and NUMBER.fullmatch(row[count - 1])
            and not COMMENT.match(row[0])
        ):
            raise ValueError(
                f"Row {i} has {count} cells, and the header has {width}. With only spaces between "
                "the columns, write a gap as NA, and put a name that holds a space in quotes."
            )


def data_columns(
    header: Cells,
    body: Body,
    heading: Heading,
    summaries: str | None,
    notes: list[str],
) -> list[Column]:
    """Give the named columns, without the rows that are not data."""
    filled = np.array([cells == cells if cells.dtype == float else cells != "" for cells in body])
    rows = np.flatnonzero(filled.any(axis=0))
    first = (filled.any(axis=1) | (header != "")).argmax()
    titles = body[first]
    marked: Any = (
        rows[np.isin(titles[rows].astype("U1"), ["#", "!"])] if titles.dtype == object else []
    )
    comments = [row for row in marked if COMMENT.match(titles[row])]
    if comments and len(comments) < len(rows) / 2:
        rows = np.setdiff1d(rows, comments)
        if data := [titles[row] for row in comments if filled[:, row].sum() > len(body) / 2]:
            notes.append(f"Left out {listed(data)}: a line that starts with # or ! is a comment.")
    while len(rows) > 1 and not filled[first + 1 :, rows[-1]].any() and _is_note(titles[rows[-1]]):
        rows = rows[:-1]

    columns = _named_columns(header, body, filled, rows, heading)
    if summaries != "keep" and (found := _summary_rows(columns)):
        if summaries is None:
            places = [f"row {columns[0].rows[i]}, {found[i]!r}" for i in [*found][:8]]
            raise ValueError(
                f"It has rows that sum up the others: {'; '.join(places)}. Leave them out with "
                "summaries='drop', or if they are data like the rest, pass summaries='keep'."
            )
        notes.append(f"Left out the rows that sum up the others: {listed(found.values())}.")
        columns = _named_columns(header, body, filled, np.delete(rows, list(found)), heading)
    _check_header(columns, heading.top + 1)
    return columns


def _named_columns(
    header: Cells,
    body: Body,
    filled: NDArray[np.bool_],
    rows: NDArray[np.intp],
    heading: Heading,
) -> list[Column]:
    columns: list[Column] = []
    numbered = rows + heading.start + 1
    kept = slice(None) if len(rows) == filled.shape[1] else rows
    for j in np.flatnonzero(filled[:, kept].any(axis=1)):
        name = tidy_name(header[j])
        if columns and not name:
            i = filled[j, rows].argmax()
            raise ValueError(
                f"Row {numbered[i]} holds {as_text(body[j][rows[i]])[:60]!r} in column {j + 1}, "
                f"which has no name in row {heading.top + 1}. Name or delete the column, or look "
                f"in row {numbered[i]} for a stray separator."
            )
        columns.append(Column(name, body[j][kept], numbered))
    if not columns:
        raise ValueError("It holds no table: every row sums up others.")
    return columns


def tidy_name(cell: Any) -> str:
    """Write a cell of the heading on one line."""
    return " ".join(as_text(cell).split())


def _is_rule(row: Cells) -> bool:
    """A row of dashes under the header is a rule, or says that nothing has a unit."""
    return set("".join(map(as_text, row))) <= set("-–—=")


def _is_words(row: Cells) -> bool:
    """Tell whether cells that should hold measurements hold words. "1000 t" is a unit."""
    texts = [text for text in map(as_text, row) if text not in NO_NUMBER]
    if any(NUMBER.fullmatch(text) or LIMIT.fullmatch(text) for text in texts):
        return False
    return sum(map(is_amount, texts)) < len(texts) / 2


def _is_note(cell: Any) -> bool:
    """Tell a line such as "Source: …" from a row of data."""
    return cell not in NO_NUMBER and not NUMBER.fullmatch(as_text(cell))


def _summary_rows(columns: list[Column]) -> dict[int, str]:
    """Name the totals and means anywhere, and runs of statistics at the top or the bottom."""
    n, found = len(columns[0].rows), {}
    words = [column for column in columns[:3] if column.plain is None]

    def title(i: int) -> str:
        return next((as_text(c.cells[i]) for c in words if c.cells[i] not in NO_NUMBER), "")

    for end in (range(min(n, 20)), range(n - 1, max(n - 21, -1), -1)):
        run = list(
            takewhile(lambda i: SUMMARY.fullmatch(title(i)) or STATISTIC.fullmatch(title(i)), end)
        )
        # A name that comes again and again, such as a rating of "Average", is a class.
        run = [i for i in run if sum(column.cells.count(title(i)) for column in words) == 1]
        if len(run) > 1 or any(SUMMARY.fullmatch(title(i)) for i in run):
            found.update({i: title(i) for i in run})
    names = words[0].as_texts() if words else []
    if any(map("".join(names).lower().__contains__, ["total", "mean"])):
        totals = {i: name for i, name in enumerate(names) if TOTAL.fullmatch(name)}
        found.update(totals if len(totals) < n / 2 else {})
    # In any language, the numbers can give such a row away.
    amounts = [column.plain.values for column in columns[1:] if column.plain is not None]
    for i in (0, n - 1) if n > 4 and len(amounts) > 1 else ():
        if all(_is_total(x, i) for x in amounts) or (
            words and all(_is_mean(x, i) for x in amounts)
        ):
            found[i] = title(i)
    return dict(sorted(found.items()))


def _is_total(values: Array, i: int) -> bool:
    return bool(abs(np.nansum(values) - 2 * values[i]) < 0.005 * values[i])


def _is_mean(values: Array, i: int) -> bool:
    if np.isnan(values[i]):
        return False
    return bool(abs(np.nanmean(values) - values[i]) < 0.03 * np.nanstd(values))


def _check_header(columns: list[Column], row: int) -> None:
    """Refuse a first row of data taken for names, and repeated names."""
    measured = [column.name for column in columns if column.name and column.is_measured]
    numeric = [name for name in measured if NUMBER.fullmatch(name)]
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
