"""Refit without some rows, so that they can be judged as new ones."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pcalib._display import progress
from pcalib._numerics.decomposition import Recipe, decompose
from pcalib._numerics.inputs import Array, check_count


class Fold(NamedTuple):
    """A fit that has seen nothing of the held-out rows: not even their means."""

    held_out: NDArray[np.bool_]
    center: Array
    scale: Array
    squares: Array  # the squared singular values of the other rows
    V: Array


def refits(recipe: Recipe, folds: int, seed: int | None) -> Iterator[Fold]:
    """Deal the rows at random into folds, and repeat the analysis without each fold in turn.

    Every refit has the same number of components: as many as the smallest can have.

    >>> [int(fold.held_out.sum()) for fold in refits(Recipe(np.eye(8), scaled=False), 3, seed=0)]
    [3, 3, 2]
    """
    check_count("folds", folds, 2)
    values, scaled, centred, weights, ddof = recipe
    rows = np.arange(len(values)) if weights is None else np.flatnonzero(weights)
    fold_of_row = np.full(len(values), -1)
    fold_of_row[np.random.default_rng(seed).permutation(rows)] = np.arange(len(rows)) % folds
    fewest = int(len(rows) - np.ceil(len(rows) / folds))
    if fewest < 2:
        raise ValueError(f"{len(rows)} rows are too few to cross-validate in {folds} folds.")
    count = min(fewest - centred, values.shape[1])

    for fold in progress(range(min(folds, len(rows))), "Cross-validating"):
        held_out = fold_of_row == fold
        w = None if weights is None else weights[~held_out]
        (center, scale, _), squares, V = decompose(
            values[~held_out], count, center=centred, scale=scaled, weights=w, ddof=ddof
        )
        yield Fold(held_out, center, scale, squares, V)
