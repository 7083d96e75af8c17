"""From a table as it was read to one that can be fitted, with a record of every change."""

from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
import pandas as pd

from pcalib._numerics import inputs
from pcalib._numerics.inputs import as_list, listed
from pcalib.filling import fill_missing

FEWEST_ROWS = 5
MOST_RECORDED = 50
STRONG_SKEW = 2
USUAL_CODES = (-9999, -999, -99, 999, 9999, 99999)


def describe_columns(table: pd.DataFrame) -> pd.DataFrame:
    """Sum up each numeric column, and say what deserves a look. Those columns come first.

    >>> table = pd.DataFrame({"size": [3, 1, 4, 2, -999], "id": [1, 2, 3, 4, 5]})
    >>> describe_columns(table)["look"].to_dict()
    {'size': 'a code for missing?', 'id': 'a row number?'}
    """
    numbers, _ = inputs.split_table(table, allow_missing=True)
    lowest, highest = numbers.min(), numbers.max()
    signs = {
        "mostly gaps": numbers.isna().mean() > 0.5,
        "constant": lowest == highest,
        "a code for missing?": lowest.isin(USUAL_CODES[:3]) | highest.isin(USUAL_CODES[3:]),
        "a row number?": (numbers.diff().iloc[1:] == 1).all(),
        "a class?": (numbers.nunique() <= min(5, len(numbers) / 4))
        & (numbers.fillna(0) % 1 == 0).all(),
        "skewed": numbers.skew().abs() > STRONG_SKEW,
    }
    columns = {
        "gaps": numbers.isna().sum(),
        "lowest": lowest,
        "median": numbers.median(),
        "highest": highest,
        "sd": numbers.std(),
        "look": np.select(list(signs.values()), list(signs), ""),
    }
    return pd.DataFrame(columns).sort_values("look", key=lambda look: look == "", kind="stable")


@dataclass(frozen=True, eq=False, repr=False)
class Prepared:
    """A table and what has been done to it. Each step gives a new one, and changes nothing.

    >>> from pcalib import load
    >>> Prepared(load("penguins")).without(columns=["bill_depth_mm"]).without_gaps("drop")
    342 rows and 3 variables.
    Left out column 'bill_depth_mm'.
    Dropped 2 of 344 rows (0.6%) for having a gap.
    """

    table: pd.DataFrame
    record: tuple[str, ...] = ()

    @property
    def numbers(self) -> pd.DataFrame:
        """The columns that a fit would analyse."""
        return inputs.split_table(self.table, allow_missing=True)[0]

    def without(
        self,
        columns: Collection[Hashable] = (),
        rows: Collection[Hashable] = (),
        codes: Collection[float] = (),
    ) -> "Prepared":
        """Leave out columns and rows by name, and make a gap of each code for "missing"."""
        columns = _known(columns, self.table.columns, "column")
        rows = _known(rows, self.table.index, "row")
        record = [
            f"Left out {kind} {_in_full(names)}."
            for kind, names in {"column": columns, "row": rows}.items()
            if names
        ]
        kept = self._then(self.table.drop(index=rows, columns=columns), *record)
        codes = as_list(codes)
        if not codes:
            return kept
        if not all(map(pd.api.types.is_number, codes)):
            raise ValueError("Write the codes for missing as numbers, without quotes: [-999].")
        coded = kept.numbers.isin(codes)
        return kept._then(
            kept._with(kept.numbers.mask(coded)),
            f"Took {listed(codes)} to mean missing, in {coded.sum(axis=None):,} of the cells.",
        )

    def logged(self, columns: Collection[Hashable]) -> "Prepared":
        """Take log(x) of each named column, or log(x + 1) of one that holds a zero."""
        numbers = self.numbers
        lowest = numbers[_known(columns, numbers.columns, "numeric column")].min()
        if (lowest < 0).any():
            raise ValueError(
                f"Column {listed(lowest.index[lowest < 0])} has negative values, which have no "
                "logarithm. Take it off the list, or see whether they are a code for missing."
            )
        record = []
        for shift, form in enumerate(["log(x)", "log(x + 1)"]):
            names = lowest.index[(lowest == 0) == shift]
            if len(names):
                numbers[names] = np.log(numbers[names] + shift)
                record.append(f"Took {form} of {_in_full(names)}.")
        return self._then(self._with(numbers), *record)

    def without_gaps(self, how: str) -> "Prepared":
        """Either "drop" the rows with a gap, or "fill" the gaps from two components.

        Columns that do not vary go too, since they can be neither scaled nor of any use.
        """
        inputs.check_choice("The way to deal with gaps", how, ("drop", "fill"))
        varying = self._varying()
        table, gaps = varying.table, varying.numbers.isna()
        lost = gaps.any(axis=1) if how == "drop" else gaps.all(axis=1)
        n, left = len(table), int((~lost).sum())
        if left < FEWEST_ROWS:
            worst = gaps.sum().loc[lambda count: count > 0].nlargest(3).index
            advice = f'Leave out the columns with most gaps ({listed(worst)}), or choose "fill".'
            raise ValueError(
                f"Only {left} of {n:,} rows can be used, and the analysis needs {FEWEST_ROWS}. "
                + (advice if lost.any() else "If each column is one case, transpose the table.")
            )
        if lost.any():
            why = "a gap" if how == "drop" else "no measurement"
            note = f"Dropped {n - left:,} of {n:,} rows ({lost.mean():.1%}) for having {why}."
            varying = varying._then(table[~lost], note)._varying()
        gaps = varying.numbers.isna()
        if not gaps.any(axis=None):
            return varying
        k = min(2, gaps.shape[1] - 1)
        return varying._then(
            fill_missing(varying.table, k, scale=True),
            f"Filled {gaps.sum(axis=None):,} of {gaps.size:,} cells ({gaps.mean(axis=None):.1%}) "
            f"iteratively, with k = {k}.",
        )

    def __repr__(self) -> str:
        n, p = self.numbers.shape
        return "\n".join([f"{n:,} rows and {p:,} variables.", *self.record])

    def _varying(self) -> "Prepared":
        numbers = self.numbers
        flat = numbers.columns[~(numbers.min() < numbers.max())]
        if numbers.shape[1] - len(flat) < 2:
            raise ValueError(
                "PCA needs two or more numeric columns that vary, and this table has "
                f"{listed(numbers.columns.difference(flat)) or 'none'}. Leave fewer columns out, "
                "or give each kind of measurement a column of its own."
            )
        record = [f"Left out column {listed(flat)}, which does not vary."] if len(flat) else []
        return self._then(self.table.drop(columns=flat), *record)

    def _with(self, numbers: pd.DataFrame) -> pd.DataFrame:
        labels = self.table.drop(columns=numbers.columns)
        return inputs.with_values(self.table, numbers, labels, numbers.to_numpy())

    def _then(self, table: pd.DataFrame, *record: str) -> "Prepared":
        return Prepared(table, (*self.record, *record))


def _in_full(names: Collection[Hashable]) -> str:
    """Name everything that a reader would need to repeat a step, unless that would fill pages."""
    return ", ".join(map(repr, names)) if len(names) <= MOST_RECORDED else listed(names)


def _known(names: Iterable[Hashable], known: pd.Index, kind: str) -> list[Hashable]:
    """Give the table's own form of each name, so that 17 and "17" are the same row."""
    spelt = dict(zip(map(str, known), known, strict=True))
    wanted = as_list([str(name) for name in as_list(names)])
    for name in wanted:
        if name not in spelt:
            near = get_close_matches(name, spelt, n=1)
            hint = f"Did you mean {near[0]!r}?" if near else f"It has {listed(known)}."
            raise ValueError(f"The table has no {kind} {name!r}. {hint}")
    return [spelt[name] for name in wanted]
