"""Two ways to be an outlier: far along the first k components, or far off them."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import pandas as pd

from pcalib.inputs import Array, Table, check_count, check_level, matching_columns
from pcalib.pca import PCA, check_fitted

KINDS = ("regular", "far along", "far off", "far along and off")
# The median absolute deviation of normal data, times this, is their standard deviation.
MAD_TO_SD = 1 / NormalDist().inv_cdf(0.75)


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
