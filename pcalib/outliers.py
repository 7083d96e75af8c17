"""Outliers along the first k components and off them, and a fit that resists both kinds."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcalib._numerics import inputs
from pcalib._numerics.cutoffs import (
    MAD_TO_SD,
    TRUSTED_SHARE,
    distances,
    fence,
    orthogonal_cutoff,
    score_cutoff,
    taming_root,
    usual_limit,
)
from pcalib._numerics.decomposition import EMPTY, Recipe, decompose
from pcalib._numerics.folds import refits
from pcalib._numerics.inputs import Array, Table
from pcalib._numerics.moments import divisor
from pcalib.pca import PCA, check_fitted, fit

KINDS = ("regular", "far along", "far off", "far along and off")
DIRECTIONS = 250
CELLS_AT_ONCE = 250_000
MOST_BATCHES = 10
LEVEL = 0.99
FOLDS = 10
# Up to this many rows are held out one at a time, since a tenth of them would be missed.
FEW_ROWS = 50
# With this many rows to each column, no one row has much pull on a fit.
ROWS_TO_A_COLUMN = 10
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

    A fit is closer to its own rows than to any others. So the cut-offs for `new` rows come from
    refits that hold rows out, and suit columns of any shape.

    >>> from pcalib import fit, load
    >>> found = outlier_distances(fit(load("food_groups"), scale=True), 2)
    >>> found.flagged.loc["Fats and oils", "kind"]
    'far off'
    """
    check_fitted(pca)
    inputs.check_count("k", k, 1, pca.loadings.shape[1])
    inputs.check_level(level)
    pca.check_spread(k)
    V, variances = pca.loadings.to_numpy()[:, :k], pca.variances.to_numpy()[:k]
    X = pca.standardised
    if new is not None:
        X = (inputs.matching_columns(new, pca.table.columns) - pca.center) / pca.scale
    along, off = distances(X.to_numpy(), V, variances)
    if new is None:
        cutoffs = score_cutoff(k, level), orthogonal_cutoff(off, level, pca.row_weights)
    else:
        cutoffs = _cutoffs_for_new_rows(pca, k, level)
    kind = pd.Categorical.from_codes((along > cutoffs[0]) + 2 * (off > cutoffs[1]), KINDS)
    columns = {"score_distance": along, "orthogonal_distance": off, "kind": kind}
    return Outliers(pd.DataFrame(columns, X.index), *cutoffs)


def robust_fit(table: Table, k: int, *, scale: bool, seed: int | None = 0) -> PCA:
    """Set aside the outliers from k components, and fit the other rows as usual.

    After ROBPCA (Hubert, Rousseeuw and Vanden Branden, 2005), this starts from the three quarters
    of the rows that stand out least in any direction. It fits those, and takes back every row
    within the 99% cut-offs of both outlier distances, or within a long tail that runs on past
    them. The result's `table` holds the rows kept.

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
    for last in (False, True):
        if kept.sum() <= k:
            raise ValueError(f"Too few rows are regular to find {k} components. Use a smaller k.")
        along, off = _distances_from_kept(values, kept, k, scale)
        # Trimmed rows understate the spread: stretch the cut-off to put the median in its place.
        stretch = max(float(np.median(along)) / score_cutoff(k, 0.5), 1)
        cutoffs = np.array([stretch * score_cutoff(k, LEVEL), orthogonal_cutoff(off, LEVEL)])
        if last:
            # Only now that the fit is safe from outliers may a long tail be let back in.
            root = taming_root(values[kept])
            fences = [fence(seen ** (1 / root), (1 - LEVEL) / 2) ** root for seen in (along, off)]
            cutoffs = np.maximum(cutoffs, fences)
        kept = (along <= cutoffs[0]) & (off <= cutoffs[1])
    return kept


def _cutoffs_for_new_rows(pca: PCA, k: int, level: float) -> tuple[float, float]:
    w = np.ones(len(pca.table)) if pca.row_weights is None else pca.row_weights
    if np.count_nonzero(w) < 3:
        raise ValueError("Two rows cannot show how far off a new one may be. Fit at least 3.")
    (along, off), w = _held_out_distances(pca.recipe, pca.scale.to_numpy(), k)[:, w > 0], w[w > 0]
    chance, textbook = 1 - level, score_cutoff(k, level)
    usual = usual_limit(along, chance, w)
    # The two share twice the chance. The score distance takes little of it if few rows can reach
    # the textbook cut-off, or in a wide table, where a row that is far along is also far off.
    shared = usual > textbook and len(w) > pca.table.shape[1]
    return max(usual, textbook), usual_limit(off, chance if shared else 2 * chance, w)


def _held_out_distances(recipe: Recipe, units: Array, k: int) -> Array:
    """Give each row's two distances from a fit without it. `units` are the whole fit's scales."""
    n, w = len(recipe.values), recipe.weights
    counted = n if w is None else int(np.count_nonzero(w))
    found = np.zeros((2, n))
    for fold in refits(recipe, counted if counted <= FEW_ROWS else FOLDS, seed=0):
        X = (recipe.values[fold.held_out] - fold.center) / fold.scale
        others = ~fold.held_out
        variances = fold.squares / divisor(
            others.sum(), None if w is None else w[others], recipe.ddof
        )
        # Without these rows, the last component may have no variance.
        j = int((variances[:k] > EMPTY * variances[0]).sum())
        found[:, fold.held_out] = distances(X, fold.V[:, :j], variances[:j])
        # Leaving out an extreme row shrinks every scale at once, which a new row cannot do.
        found[1, fold.held_out] *= np.median(fold.scale / units)
    return found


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
    if not spread.all():
        spread = np.where(spread > 0, spread, deviations.std(axis=1))
    return deviations / np.where(spread > 0, spread, 1)[:, None]


def _distances_from_kept(values: Array, kept: NDArray[np.bool_], k: int, scale: bool) -> Array:
    """Give every row's two distances from a fit to the kept rows."""
    (center, units, _), squares, V = decompose(values[kept], k, scale=scale)
    if squares[-1] <= EMPTY * squares[0]:
        raise ValueError(
            f"Most of the rows vary in fewer than {k} directions, so a robust fit cannot find "
            f"{k} components. Use a smaller k, or drop repeated rows."
        )
    found = np.array(distances((values - center) / units, V, squares / (kept.sum() - 1)))
    if len(values) < ROWS_TO_A_COLUMN * values.shape[1]:
        # A fit leans towards its own rows, and beside them the rest would all look far off.
        found[:, kept] = _held_out_distances(Recipe(values[kept], scale), units, k)
    return found
