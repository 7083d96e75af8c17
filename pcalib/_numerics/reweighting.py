"""Refit a PCA to many resamples at once. A resample is a count of how often each row is drawn."""

from typing import NamedTuple

import numpy as np

from pcalib._numerics.decomposition import EMPTY, NARROWEST_RATIO, Recipe, decompose, eigen, project
from pcalib._numerics.inputs import Array
from pcalib._numerics.lanczos import SPARE, leading_eigen
from pcalib._numerics.moments import correlate, ratio

CELLS_AT_ONCE = 2**20
MOST_PRODUCTS = 2**23
# Only the fitted components are followed if they are few, and rows and columns are many.
MANY, MOST_FOLLOWED, COMPONENTS_TO_EACH = 150, 25, 20
VECTORS_AT_ONCE, MOST_SPACE = 96, 2**25


class Refits(NamedTuple):
    """Stacks with one entry for each resample."""

    center: Array
    scale: Array
    variances: Array
    loadings: Array
    correlations: Array
    whole: Array  # the variance of all the components, listed or not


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
        # Unlike the mean, the median stays close to every resample, whatever outlier it omits.
        self.origin = np.median(self.values, axis=0)
        self.X = self.values - self.origin
        self.products = None
        if self.by_covariance and n * p * (p + 1) / 2 <= MOST_PRODUCTS:
            self.pairs = np.triu_indices(p)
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
        return self._from_weights(w, total, divisors)

    def _from_weights(self, w: Array, total: Array, divisors: Array) -> Refits:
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
        sd, scale = self._scales(np.einsum("bjj->bj", S), about_origin)
        S *= _outer((sd > 0) / scale)

        mean = self.origin + shift
        variances, V = eigen(S if self.recipe.centred else S + excess * _outer(mean / scale))
        covariances = V * variances[:, None] if self.recipe.centred else S @ V
        correlations = _correlations(V, covariances, sd / scale)
        return Refits(
            mean * self.recipe.centred, scale, variances, V, correlations, variances.sum(axis=1)
        )

    def _scales(self, variances: Array, about_origin: Array) -> tuple[Array, Array]:
        """Give the columns' standard deviations, 0 if only rounding, and what to divide them by."""
        varies = variances > 1e-12 * about_origin
        sd = np.sqrt(variances * varies)
        return sd, np.where(varies & self.recipe.scaled, sd, 1)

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
        count = min(int(np.count_nonzero(self.weights)) - self.recipe.centred, values.shape[1])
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
        return Refits(
            center,
            scale,
            variances,
            np.pad(V, absent),
            np.pad(correlations, absent),
            variances.sum(),
        )


class Follower(Reweighter):
    """Refits only the first few components of a large table, starting from the fitted ones."""

    def __init__(self, recipe: Recipe, variances: Array, loadings: Array) -> None:
        super().__init__(recipe, variances)
        (n, p), k = self.values.shape, len(variances)
        self.guess, self.room = loadings.T, min(p, n + 2 * k, 100 + 30 * k)
        self.batch = max(min(VECTORS_AT_ONCE // k, MOST_SPACE // (self.room * p)), 1)
        self.squares = self.X**2

    def _from_weights(self, w: Array, total: Array, divisors: Array) -> Refits:
        X, (n, p), centred = self.X, self.X.shape, self.recipe.centred
        shift, excess = w @ X / total[:, None], (total / divisors)[:, None]
        about_origin = w @ self.squares / divisors[:, None]
        sd, scale = self._scales(about_origin - excess * shift**2, about_origin)
        mean = self.origin + shift
        # Each resample's own table is (X − offset) × per_unit, but all of them share X.
        offset = (shift if centred else shift - mean)[:, None]
        per_unit = (((sd > 0) | (not centred)) / scale)[:, None]

        def times(rows: Array) -> Array:
            rows = rows * per_unit
            Z = (rows.reshape(-1, p) @ X.T).reshape(len(w), -1, n) - rows @ offset.mT
            Z *= (w / divisors[:, None])[:, None]
            back = (Z.reshape(-1, n) @ X).reshape(rows.shape)
            return (back - Z.sum(axis=2, keepdims=True) * offset) * per_unit

        guesses = np.broadcast_to(self.guess, (len(w), *self.guess.shape))
        found = leading_eigen(times, guesses, self.room)
        if found is None:
            return self._in_full(w, total, divisors)
        variances, V = found
        # What centring would have removed acts as one more row.
        extra = np.sqrt(excess) * mean / scale * (not centred)
        covariances = V * variances[:, None] - extra[:, :, None] * (extra[:, None] @ V)
        whole = ((sd / scale) ** 2 + extra**2).sum(axis=1)
        correlations = _correlations(V, covariances, sd / scale)
        return Refits(mean * centred, scale, variances, V, correlations, whole)

    def _in_full(self, w: Array, total: Array, divisors: Array) -> Refits:
        """Refit one resample at a time, and keep only the leading components of each."""
        fits, kept = [], slice(len(self.guess) + SPARE)
        for one in np.arange(len(w))[:, None]:
            center, scale, *by_component, whole = super()._from_weights(
                w[one], total[one], divisors[one]
            )
            fits.append([center, scale, *(part[..., kept].copy() for part in by_component), whole])
        return Refits(*map(np.concatenate, zip(*fits, strict=True)))


def reweighter_for(recipe: Recipe, variances: Array, loadings: Array) -> Reweighter:
    """Choose the quicker way to refit these components."""
    size = min(recipe.values.shape)
    few = len(variances) <= min(MOST_FOLLOWED, size / COMPONENTS_TO_EACH)
    if size >= MANY and few and variances[-1] > NARROWEST_RATIO * variances[0]:
        return Follower(recipe, variances, loadings)
    return Reweighter(recipe, variances)


def _correlations(V: Array, covariances: Array, sd: Array) -> Array:
    score_sd = np.sqrt(np.maximum((V * covariances).sum(axis=1), 0))
    return ratio(covariances, sd[:, :, None] * score_sd[:, None])


def _outer(rows: Array) -> Array:
    return rows[:, :, None] * rows[:, None, :]
