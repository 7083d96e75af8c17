"""A fit that a minority of wild rows cannot steer."""

import numpy as np
from numpy.typing import NDArray

from pcalib import inputs
from pcalib.decomposition import EMPTY, decompose
from pcalib.inputs import Array, Table
from pcalib.outliers import MAD_TO_SD, distances, orthogonal_cutoff, score_cutoff
from pcalib.pca import PCA, fit

TRUSTED_SHARE = 0.75
DIRECTIONS = 250
CELLS_AT_ONCE = 250_000
MOST_BATCHES = 10
LEVEL = 0.99
FEWEST_ROWS = 5


def robust_fit(table: Table, k: int, *, scale: bool, seed: int | None = 0) -> PCA:
    """Set aside the outliers from k components, and fit the other rows as usual.

    After ROBPCA (Hubert, Rousseeuw and Vanden Branden, 2005), this starts from the three quarters
    of the rows that stand out least in any direction. It fits those, and takes back every row
    within the 99% cut-offs of both outlier distances. The result's `table` holds the rows kept.

    >>> from pcalib import load
    >>> foods = load("food_groups")
    >>> foods.loc["Fruit", "fat"] = 1950.0
    >>> "Fruit" in robust_fit(foods, 2, scale=False).table.index
    False
    """
    plain = fit(table, scale=scale)
    values, n = plain.table.to_numpy(), len(plain.table)
    if n < FEWEST_ROWS:
        raise ValueError(f"A robust fit needs at least {FEWEST_ROWS} rows, and has {n}.")
    inputs.check_count("k", k, 1, min(_trusted(n) - 2, values.shape[1]))

    kept = rows_to_keep(values, k, scale=scale, seed=seed)
    constant = plain.table.columns[np.ptp(values[kept], axis=0) == 0]
    if scale and len(constant):
        raise ValueError(
            f"Column {inputs.listed(constant)} varies only among the outliers, so it cannot be "
            "scaled without them. Drop it, or use scale=False."
        )
    return fit(inputs.as_frame(table)[kept], scale=scale)


def rows_to_keep(values: Array, k: int, *, scale: bool, seed: int | None = 0) -> NDArray[np.bool_]:
    """Mark the rows that `robust_fit` keeps, in an array that has passed its checks."""
    outlyingness = _outlyingness(values, np.random.default_rng(seed))
    kept = outlyingness <= np.sort(outlyingness)[_trusted(len(values)) - 1]
    # The start is too tight to judge by, so its verdict is itself refitted once.
    for _ in range(2):
        kept = _regular_rows(values, kept, k, scale)
    return kept


def _trusted(n: int) -> int:
    return int(np.ceil(TRUSTED_SHARE * n))


def _outlyingness(values: Array, rng: np.random.Generator) -> Array:
    """Give each row's largest robust z-score along directions through two rows (Stahel, Donoho)."""
    X = _robust_z(values.T).T
    ends = rng.integers(len(X), size=(2, DIRECTIONS))
    count = min(1 + DIRECTIONS * len(X) // CELLS_AT_ONCE, MOST_BATCHES)
    batches = np.array_split(X[ends[0]] - X[ends[1]], count)
    return np.max([abs(_robust_z(batch @ X.T)).max(axis=0) for batch in batches], axis=0)


def _robust_z(rows: Array) -> Array:
    deviations = rows - np.median(rows, axis=1, keepdims=True)
    spread = MAD_TO_SD * np.median(abs(deviations), axis=1)
    # A variable that is mostly one value has a median deviation of 0.
    spread = np.where(spread > 0, spread, deviations.std(axis=1))
    return deviations / np.where(spread > 0, spread, 1)[:, None]


def _regular_rows(values: Array, kept: NDArray[np.bool_], k: int, scale: bool) -> NDArray[np.bool_]:
    if kept.sum() <= k:
        raise ValueError(f"Too few rows are regular to find {k} components. Use a smaller k.")
    (center, units, _), squares, V = decompose(values[kept], k, scale=scale)
    if squares[-1] <= EMPTY * squares[0]:
        raise ValueError(
            f"Most of the rows vary in fewer than {k} directions, so a robust fit cannot find "
            f"{k} components. Use a smaller k, or drop repeated rows."
        )
    along, off = distances((values - center) / units, V, squares / (kept.sum() - 1))
    # Trimmed rows understate the spread: stretch the cut-off to put the median where it belongs.
    stretch = max(float(np.median(along)) / score_cutoff(k, 0.5), 1)
    return (along <= stretch * score_cutoff(k, LEVEL)) & (off <= orthogonal_cutoff(off, LEVEL))
