"""X = UDVᵀ, by the quickest road that keeps its digits: arrays in, arrays out.

The eigenvectors of the smaller of XᵀX and XXᵀ are the quick road. Squaring drowns the smallest
components in the rounding of the largest, so the SVD takes over where they are too small.
"""

from collections.abc import Callable
from contextlib import nullcontext
from typing import NamedTuple

import numpy as np

from pcalib._numerics.inputs import Array
from pcalib._numerics.moments import Scaling, cross_products, standardise, weigh
from pcalib._numerics.threads import blocks, map_blocks, one_blas_thread

# An eigenvalue this small beside the first has nine digits left.
NARROWEST_RATIO = 1e-7
# A component this small beside the first is rounding error, as repeated columns leave.
EMPTY = 1e-22
TIE = 1e-9
# Matrices large enough to wake BLAS's threads, and too small to gain from them.
MIDDLING = range(26, 256)


class Recipe(NamedTuple):
    """What was analysed, and how: all that it takes to repeat a fit."""

    values: Array
    scaled: bool
    centred: bool = True
    weights: Array | None = None
    ddof: int = 1


def decompose(
    values: Array,
    count: int,
    *,
    scale: bool,
    center: bool = True,
    weights: Array | None = None,
    ddof: int = 1,
) -> tuple[Scaling, Array, Array]:
    """Centre and scale the values to X. Give how, then the first `count` of d², and V's columns.

    >>> _, squares, V = decompose(np.array([[3.0, 0.0], [0.0, -4.0]]), 2, scale=False, center=False)
    >>> squares.tolist(), V.tolist()
    ([16.0, 9.0], [[0.0, 1.0], [1.0, 0.0]])
    """
    if values.shape[0] < values.shape[1]:
        X, scaling = standardise(values, scale=scale, center=center, weights=weights, ddof=ddof)
        squares, V = _wide(X, count)
    else:
        XtX, scaling = cross_products(
            values, scale=scale, center=center, weights=weights, ddof=ddof
        )
        present = XtX.diagonal()[:, None] > 0
        squares, V = _tall(
            XtX,
            count,
            lambda V: weigh(project(values, scaling.center, scaling.scale, V * present), weights),
        )
    V *= conventional_signs(V)
    return scaling, squares, V


def _tall(XtX: Array, count: int, times_X: Callable[[Array], Array]) -> tuple[Array, Array]:
    squares, V = eigen(XtX)
    small = squares <= NARROWEST_RATIO * squares[0]
    if small[:count].any():
        # Together the small components are right. The SVD of their scores tells them apart.
        _, d, turn = np.linalg.svd(compress(times_X(V[:, small])))
        squares[small], V[:, small] = d**2, V[:, small] @ turn.T
    return squares[:count], V[:, :count]


def _wide(X: Array, count: int) -> tuple[Array, Array]:
    squares, U = eigen(X @ X.T)
    if squares[count - 1] <= NARROWEST_RATIO * squares[0]:
        V, d, _ = np.linalg.svd(X.T, full_matrices=False)
        return d[:count] ** 2, V[:, :count]
    # Vᵀ = D⁻¹UᵀX. When it is about as large as X, it takes X's place in memory.
    mixtures = (U[:, :count] / np.sqrt(squares[:count])).T
    Vt = X[:count] if count > len(X) / 2 else np.empty((count, X.shape[1]))
    for columns in blocks(*X.T.shape):
        Vt[:, columns] = mixtures @ X[:, columns]
    return squares[:count], Vt.T


def eigen(S: Array) -> tuple[Array, Array]:
    """Give the eigenvalues and eigenvectors of covariance matrices, largest first."""
    with one_blas_thread() if S.shape[-1] in MIDDLING else nullcontext():
        values, vectors = np.linalg.eigh(S)
    return np.maximum(values[..., ::-1], 0), np.ascontiguousarray(vectors[..., ::-1])


def conventional_signs(V: Array) -> Array:
    """Give the sign that makes each column's largest entry positive, the first on a tie."""
    nearly_largest = np.maximum(V.max(axis=-2), -V.min(axis=-2))[..., None, :] - TIE
    first = ((nearly_largest <= V) | (-nearly_largest >= V)).argmax(axis=-2, keepdims=True)
    return np.where(np.take_along_axis(V, first, axis=-2)[..., 0, :] < 0, -1.0, 1.0)


def project(values: Array, center: Array, scale: Array, V: Array) -> Array:
    """Give the scores Z = XV, where X = (values − center) / scale."""
    n, p = values.shape
    Z = np.zeros((n, V.shape[1]), order="F")
    if n >= p:
        per_unit = V / scale[:, None]
        list(map_blocks(lambda i: np.matmul(values[i] - center, per_unit, out=Z[i]), n, p))
    else:
        for j in blocks(p, max(n, 1)):
            Z += (values[:, j] - center[j]) / scale[j] @ V[j]
    return Z


def compress(X: Array) -> Array:
    """Give a matrix with the same XᵀX and no more rows than columns: the triangle of X = QR."""
    return np.asarray(np.linalg.qr(X, mode="r")) if X.shape[0] > X.shape[1] else X
