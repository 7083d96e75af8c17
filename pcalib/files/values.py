"""Decide whether a column of cells holds measurements or labels, and read it as that."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from itertools import compress, filterfalse
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcalib._numerics.inputs import Array, listed
from pcalib.files.spellings import (
    LIMIT,
    NO_LABEL,
    NO_NUMBER,
    NUMBER,
    SPELLINGS,
    SYMBOLS,
    WITH_UNIT,
    as_text,
    is_amount,
)

SAMPLED_CELLS = 200


class PlainNumbers(NamedTuple):
    """A column of bare numbers, their decimal mark if any, and whether it could be another."""

    values: Array
    mark: str = ""
    doubtful: bool = False


class CellError(ValueError):
    """A cell that cannot be read, in a column that could be kept as labels."""


def _plain_numbers(cells: list[str]) -> PlainNumbers | None:
    """Read the commonest column, bare numbers and gaps, ten times faster than cell by cell."""
    if not all(cell in NO_NUMBER or cell[0] in "0123456789+-.," for cell in cells[:3]):
        return None
    filled = ~np.fromiter(map(NO_NUMBER.__contains__, cells), bool, len(cells))
    text = "|".join(["", *compress(cells, filled.tolist())])
    mark, other = (",", ".") if "," in text else (".", ",")
    # Other characters, and the leading zeros of codes, need a closer look.
    if text.encode().translate(None, f"0123456789eE+-|{mark}".encode()) or re.search(
        r"\|0\d", text
    ):
        return None
    values = np.full(len(cells), np.nan)
    try:
        texts = text.replace(",", ".").split("|", int(filled.sum()))[1:]
        values[filled] = np.fromiter(map(float, texts), float, len(texts))
    except ValueError:
        return None
    if mark not in text:
        return PlainNumbers(values)
    # Either mark would read a column such as 1.250, 2.500.
    doubtful = all(map(SPELLINGS[other][0].fullmatch, compress(cells, filled)))
    return PlainNumbers(values, mark, doubtful)


class Column:
    """The cells under one name. `rows` are their row numbers in the file, for messages.

    If there are `factors`, each cell's number is to be multiplied by its own.
    """

    def __init__(
        self, name: str, cells: NDArray[Any], rows: NDArray[np.intp], factors: Array | None = None
    ) -> None:
        self.name, self.rows, self.factors = name, rows, factors
        self.cells: Any = cells
        self.all_text = False
        if cells.dtype == float:  # pandas has parsed them
            self.plain: PlainNumbers | None = PlainNumbers(cells)
            return
        self.cells = cells.tolist()
        if pd.api.types.infer_dtype(cells) == "string":
            self.all_text = True
            self.plain = _plain_numbers(self.cells)
            return
        self.cells = [cell if type(cell) in (float, int) else as_text(cell) for cell in cells]
        self.plain = None if self.texts else PlainNumbers(self._parse(["."]))

    @cached_property
    def texts(self) -> set[str]:
        """The different texts in the cells, other than gaps."""
        return {cell for cell in set(self.cells) if type(cell) is str} - NO_NUMBER

    @cached_property
    def sample(self) -> list[str]:
        """Enough of the filled cells, from top to bottom, to tell what the column is."""
        spaced = self.cells[:: len(self.cells) // SAMPLED_CELLS | 1]
        filled = list(filterfalse(NO_NUMBER.__contains__, spaced))
        if len(filled) < len(spaced) / 4:  # too sparse to sample
            filled = list(filterfalse(NO_NUMBER.__contains__, self.cells))
        return list(map(as_text, filled))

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
        if (plain := self.plain) is not None:
            return [plain.mark] if plain.mark and not plain.doubtful else list(SPELLINGS)
        fewest = min(map(len, self.strays.values()))
        return [mark for mark, strays in self.strays.items() if len(strays) == fewest]

    @cached_property
    def is_measured(self) -> bool:
        """Whether half its cells are numbers, but not codes such as 01001, or all are amounts."""
        if self.plain is not None:
            return True
        if self.share_like(NUMBER.fullmatch) < 0.5:
            return all(map(is_amount, self.sample))
        lengths = set(map(len, self.texts))
        padded = any(text[0] == "0" for text in self.texts) and all(map(str.isdigit, self.texts))
        return not (padded and len(lengths) == 1 and lengths != {1})

    def share_like(self, test: Callable[[str], object]) -> float:
        """Give the share of its filled cells that pass a test."""
        return len(list(filter(test, self.sample))) / max(len(self.sample), 1)

    def as_texts(self) -> list[str]:
        """Give every cell as text."""
        return self.cells if self.all_text else [as_text(c) if c == c else "" for c in self.cells]

    def labels(self) -> pd.Categorical:
        """Read the cells as labels. Among codes such as EU and APAC, NA is one too."""
        labels = pd.Categorical(np.array(self.as_texts(), dtype=object))
        words = set(labels.categories) - NO_LABEL
        coded = words - {"YES", "NO"} and all(re.fullmatch("[A-Z]{2,5}", word) for word in words)
        gaps = NO_LABEL - {"NA"} if coded and not words & {"TRUE", "FALSE", "MALE"} else NO_LABEL
        return labels.set_categories([name for name in labels.categories if name not in gaps])

    def without_limits(self, share: float | None, notes: list[str]) -> "Column":
        """Give the column with this share of the detection limit in place of each "<0.01"."""
        limits = {} if self.plain else {t: m for t in self.texts if (m := LIMIT.fullmatch(t))}
        if not limits:
            return self
        if above := {text for text, limit in limits.items() if limit["side"] in (">", "≥")}:
            raise CellError(
                f"{self._locate(above)}, which is a detection limit: the value was too high to "
                "measure. Write the limit itself in such cells, or leave the column out."
            )
        below = np.fromiter(map(limits.__contains__, self.cells), bool)
        count = f"{below.sum():,} of its {len(below):,} cells"
        if share is None:
            raise CellError(
                f"{self._locate(limits)}, which is a detection limit: the value was too low to "
                f"measure ({count}). Emptying such cells would bias the result. If they are few, "
                "the usual choices are half the limit, with below_limit=0.5, or the limit over "
                "√2, with below_limit=0.707. If they are many, leave the column out."
            )
        if unstated := {text for text, limit in limits.items() if not limit["limit"]}:
            raise CellError(
                f"{self._locate(unstated)}, which does not say what the detection limit was. Write "
                "it in such cells, as in <0.01, or empty them if they were never measured."
            )
        notes.append(f"Put {share:g} times the detection limit for {self.name!r}, in {count}.")
        bare = {text: limit["limit"] for text, limit in limits.items()}
        return self._replaced(bare, np.where(below, share, 1))

    def without_unit(self, notes: list[str]) -> "Column":
        """Give the column without the unit in its cells, if they all have the same one."""
        if self.plain:
            return self
        found = {t: m for t in self.strays["."] & self.strays[","] if (m := WITH_UNIT.fullmatch(t))}
        units = defaultdict(set)
        for text in self.texts:
            for unit in [found[text]["unit"]] if text in found else set(text) & set(SYMBOLS):
                units[unit].add(text)
        if len(units) > 1:
            odd = min(units, key=lambda unit: sum(map(units[unit].__contains__, self.sample)))
            raise CellError(
                f"{self._locate(units[odd])}, but its cells are "
                f"in different units ({listed(sorted(units))}). Convert them all to one."
            )
        marked = set(found) or {text for text in self.texts if text[-1] == "%"}
        if marked and (bare := set(self.cells) - NO_NUMBER - marked - {"0", 0}):
            raise CellError(
                f"{self._locate(min(marked, bare, key=len))}, but only some of its cells are in "
                f"{listed(units)}. Write them all in the same way."
            )
        if not found:
            return self
        notes.append(f"Took the unit {listed(units)} off the cells of {self.name!r}.")
        return self._replaced(
            {text: match["number"] for text, match in found.items()}, self.factors
        )

    def numbers(self, marks: Sequence[str]) -> Array:
        """Read the cells as numbers, refusing if `marks` leave any cell's value in doubt."""
        plain = self.plain
        read = plain.values if plain and plain.mark in ("", "".join(marks)) else self._parse(marks)
        return read if self.factors is None else read * self.factors

    def _parse(self, marks: Sequence[str]) -> Array:
        mark = marks[0]
        if strays := self.strays[mark]:
            raise CellError(
                f"{self._locate(strays)}, which is not a number like the rest. Correct it, or "
                "empty the cell if the value is missing."
            )
        if len(marks) > 1 and (doubtful := {t for t in self.texts if "." in t or "," in t}):
            raise ValueError(
                f"{self._locate(doubtful)}, where the mark could start the decimals or part the "
                "thousands. Say which is the decimal mark, with decimal='.' or decimal=',', "
                "or save the file as xlsx."
            )
        plain = "\n".join(self.texts).translate(SPELLINGS[mark][1]).split()
        known = dict.fromkeys(NO_NUMBER, np.nan)
        known.update(zip(self.texts, map(float, plain), strict=True))
        return np.array(list(map(known.get, self.cells, self.cells)), dtype=float)

    def _replaced(self, texts: dict[str, str], factors: Array | None) -> "Column":
        cells = np.array(list(map(texts.get, self.cells, self.cells)), dtype=object)
        return Column(self.name, cells, self.rows, factors)

    def _locate(self, wanted: Collection[Any]) -> str:
        i = next(i for i, cell in enumerate(self.cells) if cell in wanted)
        return f"Column {self.name!r} holds {as_text(self.cells[i])[:60]!r} in row {self.rows[i]}"


def shown_marks(columns: Iterable[Column]) -> set[str]:
    """Give the decimal marks of the columns that leave no doubt of theirs."""
    return {column.marks[0] for column in columns if len(column.marks) == 1}
