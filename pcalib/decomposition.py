"""The linear algebra under a fit: arrays in, arrays out."""

import numpy as np

from pcalib.inputs import Array
from pcalib.moments import standardise

# Squaring a matrix costs its small eigenvalues digits: at this ratio, nine are left.
NARROWEST_RATIO = 1e-7
# A component this small beside the first is rounding error, as repeated columns leave.
EMPTY = 1e-24
TIE = 1e-9
# Large tables are worked through in blocks of this many cells, to spare a second copy.
BLOCK = 2**18


def decompose(X: Array, count: int) -> tuple[Array, Array]:
    """Give the first `count` squared singular values of X, and V, its right singular vectors.

    The eigenvectors of the smaller of XᵀX and XXᵀ are the quick road. The SVD is the safe one,
    and is taken when the smallest component would drown in the rounding of the largest.
    A wide X is overwritten.

    >>> squares, V = decompose(np.array([[3.0, 0.0], [0.0, -4.0]]), 2)
    >>> squares, abs(V)
    (array([16.,  9.]), array([[0., 1.],
           [1., 0.]]))
    """
    tall = X.shape[0] >= X.shape[1]
    squares, vectors = eigen(X.T @ X if tall else X @ X.T)
    squares, vectors = squares[:count], vectors[:, :count]
    if squares[-1] > NARROWEST_RATIO * squares[0]:
        V = vectors if tall else _combine_rows(X, vectors / np.sqrt(squares)).T
    else:
        _, d, Vt = np.linalg.svd(compress(X), full_matrices=False)
        squares, V = d[:count] ** 2, Vt[:count].T
    V *= conventional_signs(V)
    return squares, V


def eigen(S: Array) -> tuple[Array, Array]:
    """Give the eigenvalues and eigenvectors of covariance matrices, largest first."""
    values, vectors = np.linalg.eigh(S)
    return np.maximum(values[..., ::-1], 0), np.ascontiguousarray(vectors[..., ::-1])


def conventional_signs(V: Array) -> Array:
    """Give the sign that makes each column's largest entry positive, the first on a tie."""
    nearly_largest = np.maximum(V.max(axis=-2), -V.min(axis=-2))[..., None, :] - TIE
    first = ((nearly_largest <= V) | (-nearly_largest >= V)).argmax(axis=-2, keepdims=True)
    return np.where(np.take_along_axis(V, first, axis=-2)[..., 0, :] < 0, -1.0, 1.0)


def project(values: Array, center: Array, scale: Array, V: Array) -> Array:
    """Give the scores Z = XV, where X = (values − center) / scale."""
    Z = np.empty((len(values), V.shape[1]), order="F")
    step = max(BLOCK // values.shape[1], 64)
    for start in range(0, len(values), step):
        X = values[start : start + step] - center
        X /= scale
        np.matmul(X, V, out=Z[start : start + step])
    return Z


def correlate(A: Array, B: Array, weights: Array | None = None) -> Array:
    """Give Pearson's correlation of each column of A with each of B; NaN for a constant column."""
    first, second = (standardise(M, scale=False, weights=weights, ddof=0).X for M in (A, B))
    lengths = np.outer(np.linalg.norm(first, axis=0), np.linalg.norm(second, axis=0))
    return np.clip(ratio(first.T @ second, lengths), -1, 1)


def compress(X: Array) -> Array:
    """Give a matrix with the same XᵀX and no more rows than columns: the triangle of X = QR."""
    return np.asarray(np.linalg.qr(X, mode="r")) if X.shape[0] > X.shape[1] else X


def ratio(top: Array, bottom: Array) -> Array:
    """Divide, giving NaN and no warning where there is nothing to divide by."""
    return top / np.where(bottom > 0, bottom, np.nan)


def _combine_rows(X: Array, mixtures: Array) -> Array:
    """Give mixturesᵀX, in X's own memory when it is nearly as large."""
    count = mixtures.shape[1]
    if count < len(X) / 2:
        return mixtures.T @ X
    step = max(BLOCK // len(X), 64)
    for start in range(0, X.shape[1], step):
        X[:count, start : start + step] = mixtures.T @ X[:, start : start + step]
    return X[:count]
