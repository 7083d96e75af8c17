"""Fill the gaps in a table with what its components expect there."""

import warnings

import numpy as np
import pandas as pd

from pcalib._display import progress
from pcalib._numerics import inputs
from pcalib._numerics.decomposition import compress, eigen
from pcalib._numerics.inputs import Array, Table
from pcalib._numerics.moments import standardise

MOST_ROUNDS = 1000
# Filling stops once no gap moves by this many standard deviations of its column.
SETTLED = 1e-5


def fill_missing(
    table: Table, k: int, *, scale: bool, shrink: bool = True, rounds: int | None = None
) -> pd.DataFrame:
    """Give a copy of the table with each gap filled from k components. Other cells are unchanged.

    The gaps start at their columns' means, where k = 0 leaves them. Each round fits the filled
    table and moves them to their reconstruction, until they settle or `rounds` have passed.
    `shrink` damps each component by the share of it that is noise, which keeps rows with many
    gaps from running wild (Josse and Husson, 2012).

    >>> table = pd.DataFrame({"x": [1, 2, 3, 4, 5], "y": [10, 20, 30, None, 50]})
    >>> fill_missing(table, 1, scale=True)["y"].round(1).tolist()
    [10.0, 20.0, 30.0, 40.0, 50.0]
    """
    numbers, labels = inputs.split_table(table, allow_missing=True)
    values = numbers.to_numpy()
    gaps = np.isnan(values)
    if gaps.all(axis=0).any():
        empty = inputs.listed(numbers.columns[gaps.all(axis=0)])
        raise ValueError(f"Column {empty} has no values at all, so it cannot be filled. Drop it.")
    inputs.check_choice("scale", scale, (True, False))
    # With every component, the reconstruction of a gap is whatever was put there.
    inputs.check_count("k", k, 0, max(min(len(values) - 1, values.shape[1]) - 1, 0))
    if rounds is not None:
        inputs.check_count("rounds", rounds, 0)

    values = np.where(gaps, np.nanmean(values, axis=0), values)
    if k and gaps.any():
        _iterate(values, gaps, k, scale, shrink, rounds)
    return inputs.with_values(table, numbers, labels, values)


def _iterate(
    values: Array, gaps: np.ndarray, k: int, scale: bool, shrink: bool, rounds: int | None
) -> None:
    n, p = values.shape
    X, (center, _, sd) = standardise(values, scale=False)
    # Constant columns are all zeros in X, and take no part.
    constant = sd == 0
    noise_components = min(n - 1, p) - k if shrink else np.inf
    incomplete = gaps.any(axis=1)
    rows, holes = np.ascontiguousarray(X[incomplete]), np.flatnonzero(gaps[incomplete])
    cells, tolerance = rows.reshape(-1), SETTLED * (sd + constant)[holes % p]
    # The complete rows never change, so a few rows with the same sums of products stand for them.
    complete = n - len(rows)
    complete_mean = X[~incomplete].sum(axis=0) / max(complete, 1)
    stand_ins = compress(X[~incomplete] - complete_mean)

    for _ in progress(range(MOST_ROUNDS if rounds is None else rounds), "Filling gaps"):
        mean = (rows.sum(axis=0) + complete * complete_mean) / n
        whole = np.concatenate([rows - mean, stand_ins, [complete**0.5 * (complete_mean - mean)]])
        units = np.sqrt(np.einsum("ij,ij->j", whole, whole)) + constant if scale else 1
        rebuilt = _rebuild(whole / units, k, noise_components)[: len(rows)] * units + mean
        guesses = rebuilt.reshape(-1)[holes]
        settled = (abs(guesses - cells[holes]) < tolerance).all()
        cells[holes] = guesses
        if settled:
            break
    else:
        if rounds is None:
            message = f"The filled values were still moving after {MOST_ROUNDS} rounds."
            warnings.warn(f"{message} Try a smaller k, with shrink=True.", stacklevel=3)
    values[gaps] = cells[holes] + center[holes % p]


def _rebuild(X: Array, k: int, noise_components: float) -> Array:
    """Give X from k components, each less the variance of an average noise component."""
    if X.shape[0] < X.shape[1]:
        return _rebuild(X.T, k, noise_components).T
    squares, V = eigen(X.T @ X)
    noise = squares[k:].sum() / noise_components
    return X @ V[:, :k] * (1 - noise / np.maximum(squares[:k], noise or 1)) @ V[:, :k].T
