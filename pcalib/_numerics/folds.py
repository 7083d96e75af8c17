"""Refit without some rows, so that they can be judged as new ones."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pcalib._display import progress
from pcalib._numerics.decomposition import decompose
from pcalib._numerics.inputs import Array, check_count
from pcalib.pca import PCA


class Fold(NamedTuple):
    """A fit that has seen nothing of the held-out rows: not even their means."""

    held_out: NDArray[np.bool_]
    center: Array
    scale: Array
    squares: Array  # the squared singular values of the other rows
    V: Array


def refits(pca: PCA, folds: int, seed: int | None) -> Iterator[Fold]:
    """Deal the rows at random into folds, and repeat the analysis without each fold in turn.

    Every refit has the same number of components: as many as the smallest can have.

    >>> from pcalib import fit, load
    >>> pca = fit(load("food_groups"), scale=True)
    >>> [int(fold.held_out.sum()) for fold in refits(pca, 3, seed=0)]
    [9, 8, 8]
    """
    check_count("folds", folds, 2)
    values, weights = pca.table.to_numpy(), pca.row_weights
    rows = np.arange(len(values)) if weights is None else np.flatnonzero(weights)
    fold_of_row = np.full(len(values), -1)
    fold_of_row[np.random.default_rng(seed).permutation(rows)] = np.arange(len(rows)) % folds
    fewest = int(len(rows) - np.ceil(len(rows) / folds))
    if fewest < 2:
        raise ValueError(f"{len(rows)} rows are too few to cross-validate in {folds} folds.")
    count = min(fewest - pca.centred, values.shape[1])

    for fold in progress(range(min(folds, len(rows))), "Cross-validating"):
        held_out = fold_of_row == fold
        (center, scale, _), squares, V = decompose(
            values[~held_out],
            count,
            center=pca.centred,
            scale=pca.scaled,
            weights=None if weights is None else weights[~held_out],
            ddof=pca.ddof,
        )
        yield Fold(held_out, center, scale, squares, V)
