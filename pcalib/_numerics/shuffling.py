"""The variances that noise would give: those of a table whose columns are each shuffled."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pcalib._display import progress
from pcalib._numerics.decomposition import Recipe
from pcalib._numerics.inputs import Array
from pcalib._numerics.moments import divisor, standardise, weigh

CELLS_AT_ONCE = 2**17
# From this size, a few eigenvalues cost much less than all of them.
LARGE = 300
MOST_ROUNDS = 30
TINY = 1e-300


class Shuffler:
    """Shuffles a table, or what some of its components leave, and analyses it as before.

    >>> recipe = Recipe(np.array([[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]), scaled=True)
    >>> np.unique(Shuffler(recipe, seed=0).variances(1, simulations=50).round(9))
    array([1.5, 2. ])
    """

    def __init__(self, recipe: Recipe, seed: int | None, *, normal: bool = False) -> None:
        values, scaled, self.centred, w, ddof = recipe
        _, (center, scale, sd) = standardise(
            values, scale=scaled, center=self.centred, weights=w, ddof=ddof
        )
        X = (values - center) / scale * ((sd > 0) | (not self.centred))
        self.X = X if w is None else X[w > 0]
        self.w: Array | None = None if w is None else w[w > 0]
        self.divisor = divisor(len(values), w, ddof)
        # Standardised noise has no small variances to lose, and half the digits take half the time.
        rough = scaled and self.centred and min(self.X.shape) >= LARGE
        self.precision: Any = np.float32 if rough else np.float64
        self.rng, self.normal = np.random.default_rng(seed), normal

    def variances(self, count: int, simulations: int) -> Array:
        """Give the first `count` variances of each shuffled copy."""
        X = self.X.astype(self.precision, copy=False)
        copies = self._copies(X, _spreads(self.X, self.w), simulations)
        products = (T @ T.mT if T.shape[1] <= T.shape[2] else T.mT @ T for T in copies)
        return np.concatenate([_largest(S, count) for S in products], dtype=float) / self.divisor

    def next_shares(self, V: Array, simulations: int) -> Array:
        """Shuffle what the components V leave, and give the share of it that the next one takes.

        What they leave lies off their scores and their loadings, so each copy is put off them
        too (Vitale and others, 2017).
        """
        Z = self.X @ V
        left, U = self.X - Z @ V.T, np.linalg.qr(weigh(Z, self.w)).Q
        shares = []
        for T in self._copies(left, _before(_spreads(left, self.w), V), simulations):
            S = _products_off(T, V, U) if len(V) <= len(U) else _products_off(T.mT, U, V)
            shares.append(_largest(S, 1)[:, 0] / np.maximum(np.linalg.trace(S), TINY))
        return np.concatenate(shares)

    def _copies(self, X: Array, spreads: Array, count: int) -> Iterator[Array]:
        """Give stacks of shuffled copies of Xᵀ, weighted, with each variable's spread as given."""
        (n, p), w, rng = X.shape, self.w, self.rng
        mean = np.average(X, axis=0, weights=w)[:, None]
        columns = _stretched(np.subtract(X.T, mean, order="C"), spreads)
        # Shuffling a pack is slow, and cutting it is quick. So one shuffle serves several cuts.
        cuts = max(n // 2, 4)
        step = min(max(CELLS_AT_ONCE // X.size, 1), count)
        pack_of_copy = np.arange(step)[:, None] // cuts
        unshuffled = np.broadcast_to(columns, (pack_of_copy.max() + 1, p, n))
        for start in progress(range(0, count, step), "Shuffling"):
            if start % cuts < step:
                packs = sliding_window_view(np.tile(rng.permuted(unshuffled, axis=2), 2), n, axis=2)
            places = rng.integers(n, size=(min(step, count - start), p))
            T = packs[pack_of_copy[: len(places)], np.arange(p), places]
            if self.normal:
                T = rng.normal(size=T.shape)
            if self.normal or w is not None:
                # The weights stay with the rows, so each copy has means and spreads of its own.
                T = T - np.average(T, axis=-1, weights=w, keepdims=True)
                T = _stretched(T if w is None else T * np.sqrt(w), spreads)
            yield T if self.centred else T + mean * (1 if w is None else np.sqrt(w))


def _spreads(X: Array, w: Array | None) -> Array:
    """Give each column's sum of squares about its mean."""
    centred = weigh(X - np.average(X, axis=0, weights=w), w)
    return np.vecdot(centred.T, centred.T)


def _before(spreads: Array, V: Array) -> Array:
    """Give the spreads that independent columns must have, to be left with these when put off V.

    Without this, columns that are unequally noisy would pass for a further component.
    """
    before, leverage = spreads.copy(), (V**2).sum(axis=1)
    for _ in range(MOST_ROUNDS):
        after = before * (1 - 2 * leverage) + (V @ (V.T * before @ V) * V).sum(axis=1)
        if (abs(after - spreads) <= 0.01 * spreads).all():
            break
        before *= spreads / np.where(after > 0, after, np.inf)
    return before


def _stretched(rows: Array, spreads: Array) -> Array:
    squares = np.vecdot(rows, rows)
    rows *= np.sqrt(spreads / np.where(squares > 0, squares, np.inf))[..., None]
    return rows


def _products_off(T: Array, down: Array, across: Array) -> Array:
    """Give TTᵀ, once T's columns have been put off some directions and its rows off others."""
    along = T @ across
    S = T @ T.mT - along @ along.mT
    S -= down @ (down.T @ S)
    return S - S @ down @ down.T


def _largest(products: Array, count: int) -> Array:
    """Give the largest eigenvalues of each matrix in a stack."""
    size = products.shape[1]
    if size < max(LARGE, 30 * count):
        return np.maximum(np.linalg.eigvalsh(products)[:, : -count - 1 : -1], 0)
    from scipy.sparse.linalg import eigsh

    start = np.random.default_rng(0).normal(size=size)
    found = [eigsh(S, count, v0=start, tol=1e-4, return_eigenvectors=False) for S in products]
    return np.sort(found)[:, ::-1]
