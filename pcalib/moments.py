"""Centring and scaling of columns, with or without survey weights."""

from typing import NamedTuple

import numpy as np

from pcalib.inputs import Array

# A column of 0.1s has a standard deviation of 1e-17: spread this small beside the mean is rounding.
ROUNDING = 1e-13


class Standardised(NamedTuple):
    """A table made ready for decomposing, and what was done to it."""

    X: Array  # (values − center) / scale, each row times the square root of its weight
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
) -> Standardised:
    """Centre and scale a copy of the columns, so that XᵀX / divisor is the matrix to analyse.

    >>> ready = standardise(np.array([[1.0, 0.1], [3.0, 0.1], [5.0, 0.1]]), scale=True)
    >>> ready.X.tolist(), ready.sd.tolist()
    ([[-1.0, 0.0], [0.0, 0.0], [1.0, 0.0]], [2.0, 0.0])
    """
    n, p = values.shape
    mean = values.mean(axis=0) if weights is None else weights @ values / weights.sum()
    X = values - mean
    if weights is not None:
        X *= np.sqrt(weights)[:, None]
    sd = np.sqrt(np.einsum("ij,ij->j", X, X) / divisor(n, weights, ddof))
    # The mean's own rounding error grows with the number of rows summed.
    constant = sd <= max(ROUNDING, n * 1e-16) * abs(mean)
    sd[constant], X[:, constant] = 0, 0
    if not center:
        X[:] = values if weights is None else values * np.sqrt(weights)[:, None]
    units = np.where(constant, 1, sd) if scale else np.ones(p)
    if scale:
        X /= units
    return Standardised(X, mean if center else np.zeros(p), units, sd)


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
