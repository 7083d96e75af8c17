"""Each student's own rows of an assessed exercise's table."""

import hashlib
import unicodedata
from collections.abc import Iterator
from typing import Any

import pandas as pd

from pcalib import PCA, fit

ID_VARIABLE = "STUDENT_ID"
ID_CELL = "student_id"
# The ID in the worked notebook, whose draw `build` tries the questions on.
EXAMPLE_ID = "example"
LONGEST_ID = 80
ATTEMPTS = 200
# In a fair draw PC1 has this many times PC2's variance, and this cosine with the whole table's.
CLEAR_LEAD = 1.15
SAME_DIRECTION = 0.9


def spelt_id(typed: Any) -> str:
    """Case and spaces make no difference, nor do the quotes round a number."""
    if not isinstance(typed, str | int):
        return ""
    letters = unicodedata.normalize("NFKC", str(typed)).casefold()
    return "".join(c for c in letters if c.isprintable() and not c.isspace())[:LONGEST_ID]


def own_rows(table: pd.DataFrame, student_id: str, *, size: int, salt: str) -> pd.DataFrame:
    """The rows that belong to an ID. They are the same on every computer.

    >>> from pcalib import load
    >>> own_rows(load("wine"), "s123", size=120, salt="autumn").index[:6].tolist()
    [1, 2, 3, 7, 8, 10]
    """
    whole = fit(table, scale=True)
    for rows in draws(table, student_id, size, salt):
        if is_fair(rows, whole):
            return rows
    raise ValueError(f"No {size} rows of this table have a clear first component. Draw more.")


def draws(table: pd.DataFrame, student_id: str, size: int, salt: str) -> Iterator[pd.DataFrame]:
    """Rows are ranked by a hash, since NumPy does not promise to keep its random streams."""
    for attempt in range(ATTEMPTS):
        ticket = f"{salt}/{spelt_id(student_id)}/{attempt}".encode()
        lots = hashlib.shake_256(ticket).digest(8 * len(table))
        ranked = sorted(range(len(table)), key=lambda row: lots[8 * row : 8 * row + 8])
        yield table.iloc[sorted(ranked[:size])]


def is_fair(rows: pd.DataFrame, whole: PCA) -> bool:
    """Every column varies, and PC1 stands clear of PC2 and means what it does for everyone."""
    try:
        pca = fit(rows, scale=True, n_components=2)
    except ValueError:  # A column is constant.
        return False
    first, second = pca.variances
    cosine = abs(pca.loadings["PC1"] @ whole.loadings["PC1"])
    return bool(first >= CLEAR_LEAD * second and cosine >= SAME_DIRECTION)
