"""Checks on what a caller hands in. Each error names the cause and says what to do."""

from collections.abc import Collection, Iterable
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from pcalib._numerics.threads import map_blocks

Array = NDArray[np.float64]
Table: TypeAlias = pd.DataFrame | ArrayLike

LARGEST = 1e100
MOST_LEVELS = 4


def listed(names: Iterable[Any]) -> str:
    """Quote a few names for a message.

    >>> listed("abcdefg")
    "'a', 'b', 'c', 'd', 'e' and 2 more"
    """
    quoted = [repr(str(name)) for name in names]
    return ", ".join(quoted[:5]) + (f" and {len(quoted) - 5} more" if len(quoted) > 5 else "")


def spelt(name: Any) -> str:
    """Write a name as text. The parts of a two-level name stand side by side.

    >>> spelt(2005), spelt(("mass", "dry"))
    ('2005', 'mass dry')
    """
    return " ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name)


def split_table(table: Table, *, allow_missing: bool = False) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Give a table's measurements as floats of their own, and its categorical columns."""
    frame = as_frame(table)
    if not frame.columns.is_unique:
        repeated = frame.columns[frame.columns.duplicated()].unique()
        raise ValueError(f"More than one column is named {listed(repeated)}. Rename or drop one.")
    kinds = frame.dtypes.to_numpy()
    is_label = np.array([isinstance(kind, pd.CategoricalDtype) for kind in kinds], dtype=bool)
    if is_label.any():
        labels, frame = frame.loc[:, is_label].copy(), frame.loc[:, ~is_label]
    else:
        labels = pd.DataFrame(index=frame.index)
    if frame.shape[1] == 0:
        raise ValueError("The table has no numeric column. PCA needs columns of measurements.")
    if any(kind.kind not in "biuf" for kind in set(kinds[~is_label])):
        frame = frame.apply(_as_numbers)

    values = frame.to_numpy(dtype=float)
    if values.flags.writeable:
        numbers = pd.DataFrame(values, frame.index, frame.columns, copy=False)
    elif set(frame.dtypes) != {np.dtype(float)}:
        numbers = frame.astype(float)  # pandas may mark even a converted copy as read-only.
    else:
        # pandas lends its own memory, and copies it if either table is changed. NumPy does not.
        numbers = frame.copy(deep=not isinstance(table, pd.DataFrame))
    if _is_suspect(values):
        _refuse(numbers, np.isinf(values), "infinite", "Correct it; log(0) is a common cause.")
        _refuse(numbers, abs(values) >= LARGEST, "too large to square", "Change its unit.")
        if not allow_missing:
            advice = "Drop such rows with dropna(), or fill the gaps with pcalib.fill_missing."
            _refuse(numbers, np.isnan(values), "missing", advice)
    return numbers, labels


def with_values(
    table: Table, numbers: pd.DataFrame, labels: pd.DataFrame, values: Array
) -> pd.DataFrame:
    """Put a split table back together, with other values in place of its measurements."""
    changed = pd.DataFrame(values, numbers.index, numbers.columns, copy=False)
    if labels.columns.empty:
        return changed
    return pd.concat([changed, labels], axis=1)[as_frame(table).columns]


def as_list(names: Any, known: Collection[Any] = ()) -> list[Any]:
    """Take one name as a list of one, and drop repeats. A tuple that is `known` is one name."""
    one = not pd.api.types.is_list_like(names) or (is_name(names) and names in list(known))
    return [names] if one else list(dict.fromkeys(names))


def is_name(value: Any) -> bool:
    """Tell a column's name, such as "mass", 2005 or ("mass", "dry"), from a value for each row."""
    return np.isscalar(value) or (isinstance(value, tuple) and len(value) <= MOST_LEVELS)


def positions(names: Any, variables: pd.Index) -> list[int]:
    """Give the place of each named variable."""
    names = as_list(names, variables)
    for name in names:
        check_choice("A variable", name, variables)
    return [variables.get_loc(name) for name in names]


def matching_columns(new: Table, variables: pd.Index) -> pd.DataFrame:
    """Give the named columns of new rows, in order. Columns without names go by position."""
    if isinstance(new, dict):
        new = pd.Series(new) if all(map(np.isscalar, new.values())) else pd.DataFrame(new)
    if isinstance(new, pd.Series):
        new = new.to_frame().T
    new = _from_other_library(new)
    if not isinstance(new, pd.DataFrame):
        rows = as_frame(np.atleast_2d(new))
        if rows.shape[1] != len(variables):
            raise ValueError(
                f"Each new row needs {len(variables)} values ({listed(variables)}), "
                f"but has {rows.shape[1]}."
            )
        new = rows.set_axis(variables, axis=1)
    if not new.columns.equals(variables):
        absent = variables[~variables.isin(new.columns)]
        if len(absent):
            raise ValueError(f"The new rows lack {listed(absent)}. They need every fitted column.")
        new = new[variables]
    numbers, labels = split_table(new)
    if len(labels.columns):
        raise ValueError(f"Column {listed(labels)} is categorical, but was fitted as numbers.")
    return numbers


def one_per_row(values: ArrayLike, rows: pd.Index, name: str) -> pd.Series:
    """Line up one value with each row: by row name for a Series, otherwise by position."""
    if isinstance(values, pd.Series) and not values.index.equals(rows):
        if not values.index.is_unique or not rows.isin(values.index).all():
            raise ValueError(
                f"The row names of {name} do not match the table's. Take both from the same rows."
            )
        values = values.reindex(rows)
    if np.shape(values) != (len(rows),):
        raise ValueError(f"{name} must hold one value for each of the table's {len(rows)} rows.")
    column = pd.Series(values, index=rows, name=name, copy=True)
    if column.isna().any():
        raise ValueError(f"{name} is missing in row {listed(rows[column.isna()])}. Drop such rows.")
    return column


def numbers_per_row(values: ArrayLike, rows: pd.Index, name: str) -> pd.Series:
    """Line up one finite number with each row."""
    column = _as_numbers(one_per_row(values, rows, name)).astype(float)
    if np.isinf(column).any():
        raise ValueError(f"{name} is infinite in row {listed(rows[np.isinf(column)])}. Correct it.")
    return column


def checked_weights(weights: ArrayLike, rows: pd.Index) -> pd.Series:
    """Give survey weights, one to a row, rescaled to average 1."""
    column = numbers_per_row(weights, rows, "weights")
    if (column < 0).any():
        raise ValueError(f"Row {listed(rows[column < 0])} has a negative weight. Use 0 or more.")
    if not column.any():
        raise ValueError("All the weights are 0. At least two rows need a positive weight.")
    return column / column.mean()


def check_count(name: str, value: int, lowest: int, highest: int | None = None) -> None:
    """Refuse anything but a whole number in range."""
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not whole or value < lowest or (highest is not None and value > highest):
        span = f"of {lowest} or more" if highest is None else f"from {lowest} to {highest}"
        raise ValueError(f"{name} must be a whole number {span}, not {value!r}.")


def check_share(name: str, value: float) -> None:
    """Refuse a share that is not above 0 and at most 1, such as a percentage."""
    if not 0 < value <= 1:
        raise ValueError(f"{name} is a share between 0 and 1, such as 0.9 for 90%, not {value!r}.")


def check_level(level: float) -> None:
    """Refuse a confidence level that is not strictly between 0 and 1."""
    if not 0 < level < 1:
        raise ValueError(f"level must be above 0 and below 1, such as 0.95, not {level!r}.")


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    """Refuse a value that is not on offer."""
    # A two-level index would also own to the first half of a name.
    if value not in (list(choices) if isinstance(choices, pd.MultiIndex) else choices):
        offered = ", ".join(map(repr, choices)) if len(choices) < 10 else listed(choices)
        raise ValueError(f"{name} must be one of {offered}, not {value!r}.")


def as_frame(table: Table) -> pd.DataFrame:
    """Give a DataFrame as it is, and an array or another library's data frame as one."""
    table = _from_other_library(table)
    if isinstance(table, pd.DataFrame):
        return table
    if isinstance(table, dict) or np.ndim(table) == 2:
        return pd.DataFrame(table, copy=False)
    raise ValueError(
        "PCA needs a table of rows and columns: a DataFrame or a 2-D array. "
        "For a file, call pcalib.read_table first."
    )


def _from_other_library(table: Any) -> Any:
    """Give a polars, Arrow or similar frame as a pandas one, and anything else as it is."""
    if isinstance(table, np.ndarray) and table.dtype.names:
        return pd.DataFrame(table)
    if isinstance(table, pd.DataFrame | np.ndarray | list | dict):
        return table
    if hasattr(table, "nnz"):
        raise ValueError(
            "This is a sparse matrix, and centring would fill in its zeros. If it fits in memory, "
            "pass matrix.toarray(). If not, use scikit-learn's PCA, which takes it as it is."
        )
    import narwhals as nw  # here, since few users need it and it is slow to load

    frame = nw.from_native(table, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        frame = frame.collect()
    if not isinstance(frame, nw.DataFrame):
        return table
    # Column by column, since to_pandas would need pyarrow.
    columns: dict[str, Any] = {}
    for name, kind in frame.schema.items():
        if kind in (nw.Categorical, nw.Enum):
            columns[name] = pd.Categorical(frame[name].to_list())
        else:
            columns[name] = (
                frame[name].cast(nw.Float64) if kind.is_numeric() else frame[name]
            ).to_numpy()
    return pd.DataFrame(columns)


def _is_suspect(values: Array) -> bool:
    """Tell, in one pass, whether any value may be missing, infinite or absurd."""
    flat = values.ravel(order="K")

    def sum_of_squares(cells: slice) -> float:
        with np.errstate(over="ignore", invalid="ignore"):
            return float(flat[cells] @ flat[cells])

    return not sum(map_blocks(sum_of_squares, values.size, 1)) < LARGEST**2


def _as_numbers(column: pd.Series) -> pd.Series:
    if column.dtype.kind in "biuf":
        return column
    is_number = column.isna() | column.astype(object).map(
        lambda value: isinstance(value, int | float | np.integer | np.floating)
    )
    if is_number.all():
        return pd.to_numeric(column)
    others = column[~is_number]
    # A stray word says more about what went wrong than a number stored as text.
    first = pd.to_numeric(others.astype(str), errors="coerce").isna().argmax()
    raise ValueError(
        f"Column {column.name!r} is not numeric: row {others.index[first]} holds "
        f"{others.iloc[first]!r}. Convert it to numbers, drop it, or keep it as a label "
        "with .astype('category'), or in polars .cast(pl.Categorical)."
    )


def _refuse(numbers: pd.DataFrame, bad: NDArray[np.bool_], what: str, advice: str) -> None:
    if bad.any():
        columns, first_row = numbers.columns[bad.any(axis=0)], numbers.index[bad.any(axis=1)][0]
        raise ValueError(
            f"A value is {what} in column {listed(columns)} ({bad.sum()} in all, "
            f"the first in row {first_row}). {advice}"
        )
