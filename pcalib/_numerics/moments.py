"""Centring, scaling and correlation of columns, with or without survey weights."""

from typing import NamedTuple

import numpy as np

from pcalib._numerics.inputs import Array
from pcalib._numerics.threads import map_blocks

# A column of 0.1s has a standard deviation of 1e-17: spread this small beside the mean is rounding.
ROUNDING = 1e-13


class Scaling(NamedTuple):
    """X is (values − center) / scale, with each row times the square root of its weight."""

    center: Array
    scale: Array
    sd: Array  # exactly 0 for a constant column, which is left unscaled


def standardise(
    values: Array,
    *,
    scale: bool,
    center: bool = True,
    weights: Array | None = None,
    ddof: int = 1,
) -> tuple[Array, Scaling]:
    """Give X, and how it was made. XᵀX / divisor is the matrix that PCA analyses.

    >>> X, scaling = standardise(np.array([[1.0, 0.1], [3.0, 0.1], [5.0, 0.1]]), scale=True)
    >>> X.tolist(), scaling.sd.tolist()
    ([[-1.0, 0.0], [0.0, 0.0], [1.0, 0.0]], [2.0, 0.0])
    """
    mean = values.mean(axis=0) if weights is None else weights @ values / weights.sum()
    X = weigh(values - mean, weights)
    variances = np.einsum("ij,ij->j", X, X) / divisor(len(X), weights, ddof)
    scaling = _scaling(mean, variances, len(X), center, scale)
    X[:, scaling.sd == 0] = 0
    if not center:
        X = weigh(values.copy(), weights)
    if scale:
        X /= scaling.scale
    return X, scaling


def cross_products(
    values: Array, *, scale: bool, center: bool, weights: Array | None, ddof: int
) -> tuple[Array, Scaling]:
    """Give XᵀX for the X of `standardise`, without ever holding all of X."""
    n, p = values.shape

    def of_block(rows: slice) -> tuple[float, Array, Array]:
        block = values[rows]
        w = np.ones(len(block)) if weights is None else weights[rows]
        mean = w @ block / (w.sum() or 1)
        # Centre before multiplying: subtracting n·mean² afterwards would cancel the digits we want.
        centred = weigh(block - mean, None if weights is None else w)
        return w.sum(), mean, centred.T @ centred

    # Each block is centred on its own mean, so the table is read once. The means' scatter is added.
    total, mean, products = 0.0, np.zeros(p), np.zeros((p, p))
    for weight, own_mean, own_products in map_blocks(of_block, n, p):
        step, share = own_mean - mean, weight / (total + weight or 1)
        products += own_products
        if total:
            products += np.outer(step, step * total * share)
        total, mean = total + weight, mean + step * share
    scaling = _scaling(mean, products.diagonal() / divisor(n, weights, ddof), n, center, scale)
    products *= np.outer(scaling.sd > 0, scaling.sd > 0)
    if not center:
        products += np.outer(mean, mean) * total
    return products / np.outer(scaling.scale, scaling.scale), scaling


def correlate(A: Array, B: Array, weights: Array | None = None) -> Array:
    """Give Pearson's correlation of each column of A with each of B; NaN for a constant column."""
    first, second = (standardise(M, scale=False, weights=weights, ddof=0)[0] for M in (A, B))
    lengths = np.outer(np.linalg.norm(first, axis=0), np.linalg.norm(second, axis=0))
    return np.clip(ratio(first.T @ second, lengths), -1, 1)


def ratio(top: Array, bottom: Array) -> Array:
    """Divide, giving NaN and no warning where there is nothing to divide by."""
    return top / np.where(bottom > 0, bottom, np.nan)


def weigh(rows: Array, weights: Array | None) -> Array:
    """Multiply each row by the square root of its weight, so that its squares carry the weight."""
    return rows if weights is None else rows * np.sqrt(weights)[:, None]


def divisor(n: int, weights: Array | None, ddof: int) -> float:
    """Give what a sum of squares is divided by: n − ddof, or its like under weights.

    >>> divisor(4, None, 1), divisor(4, np.array([2.0, 2.0, 0.0, 0.0]), 1)
    (3, 2.0)
    """
    if weights is None:
        return n - ddof
    return float(weights.sum() * (1 - ddof / effective_rows(n, weights)))


def effective_rows(n: int, weights: Array | None) -> float:
    """Give the number of equally weighted rows that would be as informative (Kish's formula)."""
    return n if weights is None else float(weights.sum() ** 2 / (weights @ weights))


def _scaling(mean: Array, variances: Array, n: int, center: bool, scale: bool) -> Scaling:
    sd = np.sqrt(variances)
    # The mean's own rounding error grows with the number of rows summed.
    sd[sd <= max(ROUNDING, n * 1e-16) * abs(mean)] = 0
    units = np.where(sd > 0, sd, 1) if scale else np.ones_like(sd)
    return Scaling(mean if center else np.zeros_like(mean), units, sd)
