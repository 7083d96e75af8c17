"""Means and standard deviations of columns, with or without survey weights."""

import numpy as np

from pcalib.inputs import Array

# A column of 0.1s has a standard deviation of 1e-17: spread this small beside the mean is rounding.
ROUNDING = 1e-13


def divisor(n: int, weights: Array | None, ddof: int) -> float:
    """Give what a sum of squares is divided by: n − ddof, or its like for weights that average 1.

    >>> divisor(4, None, 1), divisor(4, np.array([2.0, 2.0, 0.0, 0.0]), 1)
    (3, 2.0)
    """
    return n - ddof if weights is None else float(n - ddof * (weights @ weights) / n)


def centre_columns(values: Array, weights: Array | None, ddof: int) -> tuple[Array, Array, Array]:
    """Give the centred columns, their means and their standard deviations (0 if constant).

    >>> centre_columns(np.array([[1.0, 0.1], [3.0, 0.1], [5.0, 0.1]]), None, 1)[1:]
    (array([3. , 0.1]), array([2., 0.]))
    """
    n = len(values)
    mean = values.mean(axis=0) if weights is None else weights @ values / n
    centred = values - mean
    if weights is None:
        squares = np.einsum("ij,ij->j", centred, centred)
    else:
        squares = np.einsum("i,ij,ij->j", weights, centred, centred)
    sd = np.sqrt(squares / divisor(n, weights, ddof))
    # The mean's own rounding error grows with the number of rows summed.
    sd[sd <= max(ROUNDING, n * 1e-16) * abs(mean)] = 0
    return centred, mean, sd
