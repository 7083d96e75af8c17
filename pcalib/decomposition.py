"""The linear algebra under a fit: arrays in, arrays out."""

import numpy as np

from pcalib.inputs import Array

# Squaring a matrix costs its small eigenvalues digits: at this ratio, nine are left.
NARROWEST_RATIO = 1e-7
TIE = 1e-9


def decompose(X: Array, count: int) -> tuple[Array, Array]:
    """Give the first `count` squared singular values of X, and V, its right singular vectors.

    The eigenvectors of the smaller of XᵀX and XXᵀ are the quick road. The SVD is the safe one,
    and is taken when the smallest component would drown in the rounding of the largest.

    >>> squares, V = decompose(np.array([[3.0, 0.0], [0.0, -4.0]]), 2)
    >>> squares, abs(V)
    (array([16.,  9.]), array([[0., 1.],
           [1., 0.]]))
    """
    tall = X.shape[0] >= X.shape[1]
    squares, vectors = eigen(X.T @ X if tall else X @ X.T)
    squares, vectors = squares[:count], vectors[:, :count]
    if squares[-1] > NARROWEST_RATIO * squares[0]:
        V = vectors if tall else X.T @ (vectors / np.sqrt(squares))
    else:
        # The triangle of X = QR has X's singular values and V, and spares us a tall U.
        _, d, Vt = np.linalg.svd(np.linalg.qr(X, mode="r") if tall else X, full_matrices=False)
        squares, V = d[:count] ** 2, Vt[:count].T
    V *= conventional_signs(V)
    return squares, V


def eigen(S: Array) -> tuple[Array, Array]:
    """Give the eigenvalues and eigenvectors of a covariance matrix, or of a stack, largest first."""
    values, vectors = np.linalg.eigh(S)
    return np.maximum(values[..., ::-1], 0), np.ascontiguousarray(vectors[..., ::-1])


def conventional_signs(V: Array) -> Array:
    """Give the sign that makes each column's largest entry positive, the first on a tie."""
    nearly_largest = np.maximum(V.max(axis=0), -V.min(axis=0)) - TIE
    first = ((V >= nearly_largest) | (V <= -nearly_largest)).argmax(axis=0)  # noqa: SIM300
    return np.where(V[first, np.arange(V.shape[1])] < 0, -1.0, 1.0)


def ratio(top: Array, bottom: Array) -> Array:
    """Divide, giving NaN and no warning where there is nothing to divide by."""
    return top / np.where(bottom > 0, bottom, np.nan)
