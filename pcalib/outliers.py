"""Outliers along the first k components and off them, and a fit that resists both kinds."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcalib._numerics import inputs
from pcalib._numerics.decomposition import EMPTY, decompose
from pcalib._numerics.inputs import Array, Table, check_count, check_level, matching_columns
from pcalib.pca import PCA, check_fitted, fit

KINDS = ("regular", "far along", "far off", "far along and off")
# The median absolute deviation of normal data, times this, is their standard deviation.
MAD_TO_SD = 1 / NormalDist().inv_cdf(0.75)
TRUSTED_SHARE = 0.75
DIRECTIONS = 250
CELLS_AT_ONCE = 250_000
MOST_BATCHES = 10
LEVEL = 0.99
FEWEST_ROWS = 5


@dataclass(frozen=True, eq=False)
class Outliers:
    """Each row's two distances, and the cut-offs that they are held against."""

    distances: pd.DataFrame  # score_distance, orthogonal_distance, kind
    score_cutoff: float
    orthogonal_cutoff: float

    @property
    def flagged(self) -> pd.DataFrame:
        """The rows that pass either cut-off."""
        return self.distances[self.distances["kind"] != "regular"]


def outlier_distances(
    pca: PCA, k: int, new: Table | None = None, *, level: float = 0.975
) -> Outliers:
    """Measure how unusual the fitted rows, or `new` ones, are beside the first k components.

    The score distance is from the centre, within those components, in standard deviations. The
    orthogonal distance is from the row to its reconstruction, in the units of X. Of normal data,
    about `level` stay under each cut-off (Hubert, Rousseeuw and Vanden Branden, 2005).

    >>> from pcalib import fit, load
    >>> found = outlier_distances(fit(load("food_groups"), scale=True), 2)
    >>> found.flagged.loc["Fats and oils", "kind"]
    'far off'
    """
    check_fitted(pca)
    check_count("k", k, 1, pca.loadings.shape[1])
    check_level(level)
    pca.check_spread(k)
    V, variances = pca.loadings.to_numpy()[:, :k], pca.variances.to_numpy()[:k]
    X = pca.standardised
    along, off = distances(X.to_numpy(), V, variances)
    cutoffs = score_cutoff(k, level), orthogonal_cutoff(off, level, pca.row_weights)
    if new is not None:
        X = (matching_columns(new, pca.table.columns) - pca.center) / pca.scale
        along, off = distances(X.to_numpy(), V, variances)
    kind = pd.Categorical.from_codes((along > cutoffs[0]) + 2 * (off > cutoffs[1]), KINDS)
    columns = {"score_distance": along, "orthogonal_distance": off, "kind": kind}
    return Outliers(pd.DataFrame(columns, X.index), *cutoffs)


def distances(X: Array, V: Array, variances: Array) -> tuple[Array, Array]:
    """Give each row's score distance and orthogonal distance."""
    Z = X @ V
    off = np.linalg.norm(X - Z @ V.T, axis=1)
    # Rounding alone must not put a row off components that hold it exactly.
    off[off < 1e-10 * np.maximum(np.linalg.norm(X, axis=1), np.sqrt(variances[-1]))] = 0
    return np.sqrt((Z**2 / variances).sum(axis=1)), off


def score_cutoff(k: int, level: float) -> float:
    """Squared score distances of normal data follow χ² with k degrees of freedom."""
    from scipy.special import chdtri

    return float(np.sqrt(chdtri(k, 1 - level)))


def orthogonal_cutoff(off: Array, level: float, weights: Array | None = None) -> float:
    """Orthogonal distances to the power ⅔ are nearly normal; medians keep outliers out of it."""
    powers = off ** (2 / 3)
    middle = _median(powers, weights)
    spread = MAD_TO_SD * _median(abs(powers - middle), weights)
    # The last factor keeps a distance that equals the cut-off from being rounded past it.
    return max(middle + spread * NormalDist().inv_cdf(level), 0) ** 1.5 * (1 + 1e-12)


def _median(values: Array, weights: Array | None) -> float:
    if weights is None:
        return float(np.median(values))
    sides = (np.quantile(s * values, 0.5, weights=weights, method="inverted_cdf") for s in (1, -1))
    return float(next(sides) - next(sides)) / 2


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
