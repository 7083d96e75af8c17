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
# To choose k, a tenth of the cells is hidden at a time, until all or this many have had a turn.
FOLDS, ENOUGH_CELLS = 10, 4000
TRIAL_ROUNDS = 10
# A larger k must predict better by so many standard errors, and by so much of the variance.
CLEARLY, WORTHWHILE = 1.0, 0.01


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
    numbers, labels = _checked(table, scale)
    inputs.check_count("k", k, 0, _most_components(numbers.to_numpy()))
    if rounds is not None:
        inputs.check_count("rounds", rounds, 0)
    values = _filled(numbers.to_numpy(), k, scale, shrink, rounds)
    return inputs.with_values(table, numbers, labels, values)


def components_to_fill_from(table: Table, *, scale: bool, seed: int | None = 0) -> int:
    """Choose k for `fill_missing`, by hiding measured cells and seeing how well each k fills them.

    It is 0 unless components clearly beat the columns' means. Filling from a component that is
    only noise would build that component into the table.

    >>> from pcalib import load
    >>> components_to_fill_from(load("wine"), scale=True) > 0
    True
    >>> components_to_fill_from(np.random.default_rng(0).normal(size=(100, 6)), scale=True)
    0
    """
    values = _checked(table, scale)[0].to_numpy()
    trials = _cells_to_hide(~np.isnan(values), np.random.default_rng(seed))
    best, least = 0, _squared_misses(values, trials, 0, scale)
    k, failures = 1, 0
    while k <= _most_components(values) and failures < 2 and len(least) > 1:
        misses = _squared_misses(values, trials, k, scale)
        gains = least - misses
        if gains.mean() > max(CLEARLY * gains.std() / np.sqrt(len(gains)), WORTHWHILE):
            best, least, failures = k, misses, 0
        else:
            failures += 1
        k += 1 + k // 4
    return best


def _checked(table: Table, scale: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
    numbers, labels = inputs.split_table(table, allow_missing=True)
    empty = numbers.columns[np.isnan(numbers.to_numpy()).all(axis=0)]
    if len(empty):
        raise ValueError(
            f"Column {inputs.listed(empty)} has no values at all, so it cannot be filled. Drop it."
        )
    inputs.check_choice("scale", scale, (True, False))
    return numbers, labels


def _most_components(values: Array) -> int:
    # With every component, the reconstruction of a gap is whatever was put there.
    return max(min(len(values) - 1, values.shape[1]) - 1, 0)


def _cells_to_hide(measured: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
    """Deal each column's measured cells into folds. A column with under three keeps them all."""
    places = np.where(measured, rng.random(measured.shape), 1).argsort(axis=0).argsort(axis=0)
    fold_of_cell = (places + rng.integers(FOLDS, size=measured.shape[1])) % FOLDS
    spare = measured & (measured.sum(axis=0) > 2)
    count = min(int(np.ceil(FOLDS * ENOUGH_CELLS / measured.sum())), FOLDS)
    return [spare & (fold_of_cell == fold) for fold in range(count)]


def _squared_misses(values: Array, trials: list[np.ndarray], k: int, scale: bool) -> Array:
    """Give the squared error in each hidden cell, as a share of the variance."""
    variances = np.nanvar(values, axis=0)
    units = np.where(variances > 0, variances if scale else variances.mean(), np.inf)
    misses = []
    for hidden in trials:
        filled = _filled(np.where(hidden, np.nan, values), k, scale, True, TRIAL_ROUNDS)
        misses.append(((filled - values) ** 2 / units)[hidden])
    return np.concatenate(misses)


def _filled(values: Array, k: int, scale: bool, shrink: bool, rounds: int | None) -> Array:
    gaps = np.isnan(values)
    values = np.where(gaps, np.nanmean(values, axis=0), values)
    if k and gaps.any():
        _iterate(values, gaps, k, scale, shrink, rounds)
    return values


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
            warnings.warn(f"{message} Try a smaller k, with shrink=True.", stacklevel=4)
    values[gaps] = cells[holes] + center[holes % p]


def _rebuild(X: Array, k: int, noise_components: float) -> Array:
    """Give X from k components, each less the variance of an average noise component."""
    if X.shape[0] < X.shape[1]:
        return _rebuild(X.T, k, noise_components).T
    squares, V = eigen(X.T @ X)
    noise = squares[k:].sum() / noise_components
    return X @ V[:, :k] * (1 - noise / np.maximum(squares[:k], noise or 1)) @ V[:, :k].T
