"""Regress one column on others, which enter one at a time."""

from collections.abc import Sequence

import numpy as np

from pcalib._numerics.inputs import Array

# A variable with less than this share of its variance left only repeats those already in.
SPENT = 1e-20


def enter_variables(
    X: Array, y: Array, steps: int, order: Sequence[int] | None = None
) -> tuple[list[int], Array]:
    """Enter columns in the order given, or the most helpful first. Give that order and each 1 − R².

    >>> order, unexplained = enter_variables(np.eye(2), np.array([0.6, 0.8]), 2)
    >>> order, unexplained.round(2).tolist()
    ([1, 0], [0.36, 0.0])
    """
    X, y = X.copy(), y.copy()
    entered: list[int] = []
    unexplained = np.empty(steps)
    left = float(y @ y)
    for step in range(steps):
        if order is None:
            lengths = np.einsum("ij,ij->j", X, X)
            gains = (y @ X) ** 2 / np.where(lengths > SPENT, lengths, np.inf)
            gains[entered] = -1
            # Of variables that tie but for rounding, take the first.
            best = int((gains >= gains.max() * (1 - 1e-12) - SPENT).argmax())
        else:
            best = order[step]
        entered.append(best)
        # Remove what the new variable explains, from the scores and from every other variable.
        x = X[:, best].copy()
        if left > SPENT and x @ x > SPENT:
            x /= np.sqrt(x @ x)
            y -= x * (x @ y)
            X -= np.outer(x, x @ X)
            left = float(y @ y)
        unexplained[step] = left if left > SPENT else 0
    return entered, unexplained
