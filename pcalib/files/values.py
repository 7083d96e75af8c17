"""Decide whether a column of cells holds measurements or labels, and read it as that."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import compress, filterfalse
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcalib._numerics.inputs import Array

NO_LABEL = frozenset({"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>"})
# These could be real labels, but among numbers they can only be gaps.
NO_NUMBER = NO_LABEL | {"na", "n.a.", "None", "-", "--", "–", "—", ".", "..", "?"}
SPACES = " \u00a0\u202f\u2009"
UNITS = "%$€£¥"


def _spelling(decimal: str, thousands: str) -> tuple[re.Pattern[str], dict[int, Any]]:
    """Give a pattern for numbers with these marks, and the translation that float() needs."""
    thousands += SPACES + "'’"
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands}][0-9]{{3}})+"
    digits = rf"(?:(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"
    pattern = rf"(?:[-+−]?(?:[$€£¥][{SPACES}]?)?|[$€£¥][-−]){digits}(?:[{SPACES}]?[{UNITS}])?"
    return re.compile(pattern), str.maketrans(decimal + "−", ".-", thousands + UNITS)


SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}


def as_text(cell: Any) -> str:
    """Write a cell as a spreadsheet shows it.

    >>> as_text(2024.0), as_text(True)
    ('2024', 'TRUE')
    """
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


class PlainNumbers(NamedTuple):
    """A column's values, and the decimal marks under which they are right."""

    values: Array
    marks: list[str]


def _plain_numbers(cells: list[str]) -> PlainNumbers | None:
    """Read the commonest column, bare numbers and gaps, ten times faster than cell by cell."""
    filled = ~np.fromiter(map(NO_NUMBER.__contains__, cells), bool, len(cells))
    text = "|".join(["", *compress(cells, filled.tolist())])
    mark, other = (",", ".") if "," in text else (".", ",")
    # Other characters, and the leading zeros of codes, need a closer look.
    if text.encode().translate(None, f"0123456789eE+-|{mark}".encode()) or re.search(
        r"\|0\d", text
    ):
        return None
    # So does a column such as 1.250, 2.500, which either mark would read.
    if mark in text and all(map(SPELLINGS[other][0].fullmatch, compress(cells, filled))):
        return None
    values = np.full(len(cells), np.nan)
    try:
        texts = text.replace(",", ".").split("|", int(filled.sum()))[1:]
        values[filled] = np.fromiter(map(float, texts), float, len(texts))
    except ValueError:
        return None
    return PlainNumbers(values, [mark] if mark in text else list(SPELLINGS))


class Column:
    """The cells under one name. `rows` are their row numbers in the file, for messages."""

    def __init__(self, name: str, cells: list[Any], rows: Sequence[int]) -> None:
        kinds = set(map(type, cells))
        if kinds - {str, float, int}:
            cells = [cell if type(cell) in (float, int) else as_text(cell) for cell in cells]
        self.name, self.cells, self.rows = name, cells, rows
        self.plain = _plain_numbers(cells) if kinds == {str} else None

    @cached_property
    def texts(self) -> set[str]:
        """The different texts in the cells, other than gaps."""
        return {cell for cell in set(self.cells) if type(cell) is str} - NO_NUMBER

    @cached_property
    def strays(self) -> dict[str, set[str]]:
        """For each decimal mark, the texts that are not numbers if that mark is meant."""
        return {
            mark: set(filterfalse(pattern.fullmatch, self.texts))
            for mark, (pattern, _) in SPELLINGS.items()
        }

    @cached_property
    def marks(self) -> list[str]:
        """The decimal marks that read the most cells: both, if the column does not tell."""
        if self.plain is not None:
            return self.plain.marks
        fewest = min(map(len, self.strays.values()))
        return [mark for mark, strays in self.strays.items() if len(strays) == fewest]

    @cached_property
    def is_measured(self) -> bool:
        """Whether half its filled cells or more are numbers, other than codes such as 01001."""
        if self.plain is not None:
            return True
        if any(text[0] == "0" for text in self.texts) and all(map(str.isdigit, self.texts)):
            lengths = set(map(len, self.texts))
            if len(lengths) == 1 and lengths != {1}:
                return False
        words = self.strays["."] & self.strays[","]
        filled = len(self.cells) - sum(map(NO_NUMBER.__contains__, self.cells))
        return not words or 2 * sum(map(words.__contains__, self.cells)) <= filled

    def has_comma(self) -> bool:
        """Whether any cell holds a comma."""
        return "," in "".join(map(str, self.cells))

    def labels(self) -> pd.Categorical:
        """Read the cells as labels."""
        return pd.Categorical([None if cell in NO_LABEL else as_text(cell) for cell in self.cells])

    def numbers(self, marks: Sequence[str]) -> NDArray[Any]:
        """Read the cells as numbers, refusing if `marks` leave any cell's value in doubt."""
        plain = self.plain
        values = plain.values if plain and marks[0] in plain.marks else self._parse(marks)
        whole = (np.abs(values) < 2**53).all() and (values == values.round()).all()
        return values.astype(np.int64) if whole else values

    def _parse(self, marks: Sequence[str]) -> Array:
        mark = marks[0]
        if strays := self.strays[mark]:
            raise ValueError(
                f"{self._locate(strays)}, which is not a number like the rest. Correct it, or "
                "empty the cell if the value is missing. If the column holds labels, pass "
                f"labels=[{self.name!r}]."
            )
        if len(marks) > 1 and (doubtful := {t for t in self.texts if "." in t or "," in t}):
            raise ValueError(
                f"{self._locate(doubtful)}, where the mark could start the decimals or part the "
                "thousands. Say which is the decimal mark, with decimal='.' or decimal=',', "
                "or save the file as xlsx."
            )
        percents = {text for text in self.texts if text[-1] == "%"}
        if percents and (bare := set(self.cells) - NO_NUMBER - percents):
            raise ValueError(
                f"{self._locate(min(percents, bare, key=len))}, but only some of its cells have "
                "a % sign. Write them all in the same way."
            )
        plain = "\n".join(self.texts).translate(SPELLINGS[mark][1]).split()
        known = dict.fromkeys(NO_NUMBER, np.nan)
        known.update(zip(self.texts, map(float, plain), strict=True))
        return np.array(list(map(known.get, self.cells, self.cells)), dtype=float)

    def _locate(self, wanted: set[Any]) -> str:
        i = next(i for i, cell in enumerate(self.cells) if cell in wanted)
        return f"Column {self.name!r} holds {as_text(self.cells[i])[:60]!r} in row {self.rows[i]}"
