"""From a table as it was read to one that can be fitted, with a record of every change."""

import json
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
import pandas as pd

from pcalib._numerics import inputs
from pcalib._numerics.inputs import as_list, listed
from pcalib.filling import components_to_fill_from, fill_missing
from pcalib.first_look import describe_columns, describe_table, not_amounts

__all__ = ["Prepared", "describe_columns", "describe_table"]

FEWEST_ROWS = 5
MOST_RECORDED = 50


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

    def __post_init__(self) -> None:
        object.__setattr__(self, "table", inputs.as_frame(self.table))
        # The record starts with whatever `read_table` had to say.
        object.__setattr__(self, "record", self.record or tuple(self.table.attrs.get("notes", ())))

    @property
    def numbers(self) -> pd.DataFrame:
        """The columns that a fit would analyse."""
        return inputs.split_table(self.table, allow_missing=True)[0]

    def transposed(self) -> "Prepared":
        """Make each numeric column a row, for a file with one column for each thing measured.

        Rows of words that `read_table` found under the header become labels.

        >>> Prepared(pd.DataFrame({"Ann": [1, 2, 3], "Bo": [5, 4, 9]})).transposed()
        2 rows and 3 variables.
        Transposed the table, so that its 2 columns of numbers are the rows.
        """
        numbers, labels = inputs.split_table(self.table, allow_missing=True)
        table = numbers.T
        for name, classes in json.loads(self.table.attrs.get("headings", "{}")).items():
            if name not in table:
                table[name] = pd.Categorical(table.index.map(classes))
        table.attrs = {}
        lost = [f"Left out label {_in_full(labels.columns)}."] if labels.shape[1] else []
        done = f"Transposed the table, so that its {len(table):,} columns of numbers are the rows."
        return self._then(table, *lost, done)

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
        """Take log(x) of each named column, or log(x + c) of one that holds a zero.

        c is half the column's smallest positive value, so the analysis is the same in any unit.

        >>> Prepared(pd.DataFrame({"lead": [0, 0.02, 0.5]})).logged(["lead"]).record
        ("Took log(x + 0.01) of 'lead'.",)
        """
        amounts = self._amounts(columns, "logarithm")
        halves = amounts[amounts > 0].min().fillna(2) / 2
        shifts = halves.where((amounts == 0).any(), 0)
        record = [
            f"Took log({f'x + {c:.10g}' if c else 'x'}) of {_in_full(names)}."
            for c, names in shifts.index.to_flat_index().groupby(shifts.to_numpy()).items()
        ]
        if len(record) > MOST_RECORDED:
            record = [
                f"Took log(x + c) of {_in_full(shifts.index)}, where c is 0 for a column with no "
                f"zero, and otherwise half its smallest positive value (up to {shifts.max():.4g})."
            ]
        return self._then(self._with(np.log(amounts + shifts)), *record)

    def hellinger(self, columns: Collection[Hashable] | None = None) -> "Prepared":
        """Turn counts into the square roots of their shares of the row. Fit these unscaled.

        `columns` are the counts; by default, every numeric column.

        >>> counts = pd.DataFrame({"oak": [9, 0], "ash": [16, 7]})
        >>> Prepared(counts).hellinger().table.to_dict("list")
        {'oak': [0.6, 0.0], 'ash': [0.8, 1.0]}
        """
        counts = self._parts(columns, "Hellinger transform")
        return self._then(
            self._with(np.sqrt(counts.div(counts.sum(axis=1), axis=0))),
            f"Took the Hellinger transform of {_in_full(counts.columns)}: the square root of "
            "each one's share of their total in the row.",
        )

    def log_ratios(
        self, columns: Collection[Hashable] | None = None, *, zero: float | None = None
    ) -> "Prepared":
        """Turn parts of a whole into centred log-ratios: logs, less their row's mean. Fit unscaled.

        `columns` are the parts; by default, every numeric column. `zero` stands in for each 0.

        >>> shares = pd.DataFrame({"sand": [80, 50], "clay": [20, 50]})
        >>> Prepared(shares).log_ratios().table.round(2).to_dict("list")
        {'sand': [0.69, 0.0], 'clay': [-0.69, 0.0]}
        """
        parts = self._parts(columns, "log-ratio")
        zeros, record = parts == 0, []
        if zeros.any(axis=None):
            count = f"{zeros.sum(axis=None):,} of the {zeros.size:,} cells"
            if zero is None or not 0 < zero < np.inf:
                raise ValueError(
                    f"Column {listed(parts.columns[zeros.any()])} holds 0, which has no logarithm "
                    f"({count}). If zeros are many, use the Hellinger transform. If they are few, "
                    "give a small positive amount to stand for them, such as half the smallest "
                    f"in the table: zero={parts[~zeros].min(axis=None) / 2:.6g}."
                )
            parts, record = parts.mask(zeros, zero), [f"Put {zero:.10g} for 0, in {count}."]
        logs = np.log(parts)
        return self._then(
            self._with(logs.sub(logs.mean(axis=1), axis=0)),
            *record,
            f"Took centred log-ratios of {_in_full(parts.columns)}.",
        )

    def within(self, label: Hashable) -> "Prepared":
        """Subtract each group's own means, leaving only how rows differ within their groups.

        `label` is the column that says which group, or batch, each row is in.

        >>> table = pd.DataFrame({"day": [1, 1, 2, 2], "x": [1, 3, 11, 15], "y": [5, 4, 2, 8]})
        >>> Prepared(table).within("day").numbers["x"].tolist()
        [-1.0, 1.0, -2.0, 2.0]
        """
        (label,) = _known([label], self.table.columns, "column")
        table = self.table.copy()
        groups = table[label] = table[label].astype("category")
        if groups.isna().any():
            raise ValueError(
                f"Row {listed(table.index[groups.isna()])} has no {label!r}, and so no group. "
                "Give it one, or leave it out."
            )
        sizes = groups.value_counts()
        if (sizes == 1).any():
            raise ValueError(
                f"Group {listed(sizes.index[sizes == 1])} of {label!r} has only one row, and "
                "nothing is left of a row once its own value is subtracted. Leave out row "
                f"{listed(table.index[groups.isin(sizes.index[sizes == 1])])}, or use wider groups."
            )
        grouped, codes = self._then(table), groups.cat.codes.to_numpy()
        # With the group's first value taken off, a column that is constant there is exactly 0.
        offsets = grouped.numbers - grouped.numbers.groupby(codes).transform("first")
        return grouped._then(
            grouped._with(offsets - offsets.groupby(codes).transform("mean")),
            f"Subtracted each group's own means, for the {groups.nunique():,} groups of {label!r}.",
        )._varying()

    def without_gaps(self, how: str) -> "Prepared":
        """Either "drop" the rows with a gap, or "fill" the gaps from as many components as help.

        "zero" is for counts, where an empty cell means none. Columns that do not vary go too,
        since they can be neither scaled nor of any use.
        """
        inputs.check_choice("The way to deal with gaps", how, ("drop", "fill", "zero"))
        if how == "zero":
            count = self.numbers.isna().sum(axis=None)
            notes = [f"Took a gap to mean 0, in {count:,} of the cells."] if count else []
            return self._then(self._with(self.numbers.fillna(0)), *notes).without_gaps("drop")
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
        k = components_to_fill_from(varying.table, scale=True)
        how = f"iteratively, with k = {k}, which predicted hidden cells best"
        if not k:
            how = "with their columns' means, as no component predicted hidden cells clearly better"
        return varying._then(
            fill_missing(varying.table, k, scale=True),
            f"Filled {gaps.sum(axis=None):,} of {gaps.size:,} cells ({gaps.mean(axis=None):.1%}) "
            f"{how}.",
        )

    def __repr__(self) -> str:
        n, p = self.numbers.shape
        doubts = list(not_amounts(self.numbers).items())[:5]
        queries = [f"Still in: {name!r}, which looks like {kind}." for name, kind in doubts]
        return "\n".join([f"{n:,} rows and {p:,} variables.", *self.record, *queries])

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

    def _amounts(self, columns: Collection[Hashable] | None, step: str) -> pd.DataFrame:
        amounts = self.numbers
        if columns is not None:
            amounts = amounts[_known(columns, amounts.columns, "numeric column")]
        if len(negative := amounts.columns[(amounts < 0).any()]):
            raise ValueError(
                f"Column {listed(negative)} has negative values, which have no {step}. Leave it "
                "out of this step, or see whether they are a code for missing or a filled gap."
            )
        return amounts

    def _parts(self, columns: Collection[Hashable] | None, step: str) -> pd.DataFrame:
        """Give amounts that can be taken as shares of their row's total."""
        parts = self._amounts(columns, step)
        if parts.shape[1] < 2:
            raise ValueError(f"A {step} compares the parts of a row. Name two columns or more.")
        if len(gaps := parts.index[parts.isna().any(axis=1)]):
            raise ValueError(
                f"Row {listed(gaps)} has a gap, so its total is unknown. Deal with the gaps first: "
                '"drop" such rows, or choose "zero" if an empty cell means that there were none.'
            )
        if len(empty := parts.index[parts.sum(axis=1) == 0]):
            raise ValueError(
                f"Row {listed(empty)} is empty: its total is 0, so it has no shares. Leave it out."
            )
        return parts

    def _with(self, changed: pd.DataFrame) -> pd.DataFrame:
        """Give the table with these columns in place of its own."""
        numbers, labels = inputs.split_table(self.table, allow_missing=True)
        values = numbers.to_numpy(copy=True)
        values[:, numbers.columns.get_indexer(changed.columns)] = changed
        return inputs.with_values(self.table, numbers, labels, values)

    def _then(self, table: pd.DataFrame, *record: str) -> "Prepared":
        return Prepared(table, (*self.record, *record))


def _in_full(names: Collection[Hashable]) -> str:
    """Name everything that a reader would need to repeat a step, unless that would fill pages."""
    return ", ".join(map(repr, names)) if len(names) <= MOST_RECORDED else listed(names)


def _known(names: Iterable[Hashable], known: pd.Index, kind: str) -> list[Hashable]:
    """Give the table's own form of each name, so that 17 and "17" are the same row."""
    written = dict(zip(map(str, known), known, strict=True))
    wanted = as_list([str(name) for name in as_list(names, known)])
    for name in wanted:
        if name not in written:
            near = get_close_matches(name, written, n=1)
            hint = f"Did you mean {near[0]!r}?" if near else f"It has {listed(known)}."
            raise ValueError(f"The table has no {kind} {name!r}. {hint}")
    return [written[name] for name in wanted]
