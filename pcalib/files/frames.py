"""Make a DataFrame of a file's columns: row names, measurements and labels."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcalib._numerics.inputs import Array, check_choice, listed
from pcalib.files.spellings import HOLDS_DECIMAL, HOLDS_NUMBER, SPELLINGS
from pcalib.files.values import CellError, Column, shown_marks
from pcalib.first_look import not_amounts

# "Unnamed: 0" is what pandas calls a column without a heading, and then saves.
NO_NAME = ("", "Unnamed: 0")
ROW_NAME = "(row name)"


def make_frame(
    columns: list[Column],
    separator: str,
    decimal: str | None,
    labels: list[str],
    below_limit: float | None,
    notes: list[str],
) -> pd.DataFrame:
    """Read each column as what it is, and add a sentence to `notes` for each change."""
    for name in labels:
        check_choice("Each of labels", name, [column.name for column in columns])
    index = _row_names(columns[0], labels, notes)
    if index is not None:
        columns = columns[1:]
    else:
        index = pd.RangeIndex(1, len(columns[0].rows) + 1, name="row")
        if columns[0].name in NO_NAME:
            columns[0].name = ROW_NAME
    measured = {c.name: c for c in columns if c.name not in [*labels, ROW_NAME] and c.is_measured}
    if not measured:
        raise ValueError("No column holds numbers. Remove any words from the measurements.")

    values = {}
    try:
        for name, column in measured.items():
            measured[name] = column.without_limits(below_limit, notes).without_unit(notes)
        shown = shown_marks(measured.values())
        for name, column in measured.items():
            marks = [decimal] if decimal else _marks(column, separator, shown)
            values[name] = _whole_if_possible(column.numbers(marks))
    except CellError as error:
        raise ValueError(
            f"{error} To keep the column as labels, out of the analysis, pass "
            f"labels={[*labels, name]}."
        ) from None
    whole = {c.name: values[c.name] if c.name in values else c.labels() for c in columns}
    # Gathering the columns into one block takes time, but a wide table is slow to use without it.
    return pd.DataFrame(whole, index, copy=len(whole) > 50)


def doubts(table: pd.DataFrame, columns: list[Column], labels: list[str]) -> list[str]:
    """Say which labels may be measurements, and which measurements may be labels."""
    sentences, measured = [], set(table.select_dtypes("number").columns)
    worded = [
        column
        for column in columns
        if column.name not in measured
        and column.name not in [*labels, *NO_NAME, ROW_NAME]
        and column.share_like((HOLDS_NUMBER if column.name in table else HOLDS_DECIMAL).match) > 0.1
    ]
    if names := [column.name for column in worded]:
        sentences.append(
            f"Column {listed(names)} will not be analysed, since it holds text such as "
            f"{worded[0].sample[0][:60]!r}. If it is a measurement, leave only the numbers in its "
            f"cells. If it is not, say so with labels={[*labels, *names]}."
        )
    if guesses := dict(list(not_amounts(table).items())[:5]):
        described = ", and ".join(f"{name!r} looks like {kind}" for name, kind in guesses.items())
        sentences.append(
            f"Column {described}. It will be analysed as a measurement, unless you leave it out or "
            f"pass labels={[*labels, *guesses]}."
        )
    return sentences


def _row_names(first: Column, labels: list[str], notes: list[str]) -> pd.Index | None:
    """Give the first column as an index, if it names the rows."""
    unnamed = first.name in NO_NAME
    if not unnamed and first.name not in labels and first.is_measured:
        return None
    if unnamed and first.plain and not first.plain.mark:
        numbers = _whole_if_possible(first.plain.values)
        if numbers.dtype == np.int64:
            index = pd.Index(numbers, name="row")
            return index if index.is_unique else None
    names = first.as_texts()
    blanks = [i for i, name in enumerate(names) if not name] if "" in names else []
    if blanks:
        names = [name or str(i + 1) for i, name in enumerate(names)]
    if len(set(names[:200])) < len(names[:200]) or len(blanks) > len(names) / 3:
        return None
    index = pd.Index(names, name=first.name or None)
    if blanks and index.is_unique:
        notes.append(f"Row {listed(index[blanks])} has no name, and goes by its number.")
    return index if index.is_unique else None


def _marks(column: Column, separator: str, shown: set[str]) -> list[str]:
    """A column that does not show its decimal mark takes that of the columns that do."""
    if len(column.marks) == 1 or (column.plain and not column.plain.mark):
        return column.marks
    if separator == "," and "," not in shown and not any("," in text for text in column.texts):
        return ["."]
    return list(shown) if len(shown) == 1 else list(SPELLINGS)


def _whole_if_possible(values: Array) -> NDArray[Any]:
    for part in (values[:20], values):
        if not ((part == part.round()) & (np.abs(part) < 2**53)).all():
            return values
    return values.astype(np.int64)
