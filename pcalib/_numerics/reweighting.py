"""Refit a PCA to many resamples at once. A resample is a count of how often each row is drawn."""

from typing import NamedTuple

import numpy as np

from pcalib._numerics.decomposition import EMPTY, NARROWEST_RATIO, Recipe, decompose, eigen, project
from pcalib._numerics.inputs import Array
from pcalib._numerics.moments import correlate, ratio

CELLS_AT_ONCE = 2**20
MOST_PRODUCTS = 2**23


class Refits(NamedTuple):
    """Stacks with one entry for each resample."""

    center: Array
    scale: Array
    variances: Array
    loadings: Array
    correlations: Array


class Reweighter:
    """Repeats an analysis, with its centring, scaling and weights, under other counts of its rows.

    A column that is constant in a resample has no variance there, and is left unscaled.

    >>> recipe = Recipe(np.array([[0.0], [2.0], [4.0]]), scaled=False)
    >>> Reweighter(recipe, np.array([4.0])).refit(np.array([[1.0, 1, 1], [2, 1, 0]])).variances
    array([[4.        ],
           [1.33333333]])
    """

    def __init__(self, recipe: Recipe, variances: Array) -> None:
        """`variances` are those of the fitted components, which the refits must get right."""
        self.recipe, self.values = recipe, recipe.values
        n, p = self.values.shape
        self.weights = np.ones(n) if recipe.weights is None else recipe.weights
        sizes = variances / variances[0]
        self.by_covariance = p <= n and not ((sizes >= EMPTY) & (sizes <= NARROWEST_RATIO)).any()
        self.batch = max(CELLS_AT_ONCE // max(n, p * min(n, p)), 1)
        self.products = None
        if self.by_covariance:
            # Unlike the mean, the median stays close to every resample, whatever outlier it omits.
            self.origin = np.median(self.values, axis=0)
            self.X = self.values - self.origin
            self.pairs = np.triu_indices(p)
            if n * len(self.pairs[0]) <= MOST_PRODUCTS:
                self.products = self.X[:, self.pairs[0]] * self.X[:, self.pairs[1]]

    def refit(self, counts: Array) -> Refits:
        """Refit once for each row of counts."""
        w = counts if self.recipe.weights is None else counts * self.weights
        total = w.sum(axis=1)
        # Two draws of a row count as two rows, not as one row of twice the weight.
        divisors = total - self.recipe.ddof * ratio(w @ self.weights, total)
        if not (divisors > 1e-12 * total).all():
            raise ValueError(
                "A resample has fewer than 2 rows of positive weight. Drop the rows of weight 0, "
                "or draw more rows."
            )
        if self.by_covariance:
            return self._from_covariances(w, total, divisors)
        fits = map(self._from_rows, w, divisors)
        return Refits(*(np.stack(part) for part in zip(*fits, strict=True)))

    def _from_covariances(self, w: Array, total: Array, divisors: Array) -> Refits:
        shift = w @ self.X / total[:, None]
        S = self._sums_of_products(w) / divisors[:, None, None]
        excess = (total / divisors)[:, None, None]
        about_origin = np.einsum("bjj->bj", S).copy()
        S -= excess * _outer(shift)
        spread = np.einsum("bjj->bj", S)
        varies = spread > 1e-12 * about_origin
        sd = np.sqrt(spread * varies)
        scale = np.where(varies & self.recipe.scaled, sd, 1)
        S *= _outer(varies / scale)

        mean = self.origin + shift
        variances, V = eigen(S if self.recipe.centred else S + excess * _outer(mean / scale))
        covariances = V * variances[:, None] if self.recipe.centred else S @ V
        score_sd = np.sqrt(np.maximum((V * covariances).sum(axis=1), 0))
        correlations = ratio(covariances, (sd / scale)[:, :, None] * score_sd[:, None])
        return Refits(mean * self.recipe.centred, scale, variances, V, correlations)

    def _sums_of_products(self, w: Array) -> Array:
        if self.products is None:
            drawn = (self.X[row > 0] * np.sqrt(row[row > 0])[:, None] for row in w)
            return np.stack([X.T @ X for X in drawn])
        p, (i, j) = self.X.shape[1], self.pairs
        sums = np.empty((len(w), p, p))
        sums[:, i, j] = sums[:, j, i] = w @ self.products
        return sums

    def _from_rows(self, w: Array, divisor: float) -> Refits:
        values, w = self.values[w > 0], w[w > 0]
        count = min(np.count_nonzero(self.weights) - self.recipe.centred, values.shape[1])
        found = max(min(len(w) - self.recipe.centred, count), 1)
        (center, scale, sd), squares, V = decompose(
            values, found, center=self.recipe.centred, scale=self.recipe.scaled, weights=w, ddof=0
        )
        if self.recipe.scaled:
            # That scaled by standard deviations whose divisor is the total weight.
            excess = w.sum() / divisor
            scale, squares = scale * np.where(sd > 0, np.sqrt(excess), 1), squares / excess
        correlations = correlate(values, project(values, center, scale, V), w)
        # Repeated rows leave a wide resample with fewer components than the table has.
        absent = ((0, 0), (0, count - found))
        variances = np.pad(squares / divisor, absent[1])
        return Refits(center, scale, variances, np.pad(V, absent), np.pad(correlations, absent))


def _outer(rows: Array) -> Array:
    return rows[:, :, None] * rows[:, None, :]
