"""Share a component out among the variables, fairly to those that overlap."""

from collections.abc import Hashable, Sequence
from math import comb

import numpy as np
import pandas as pd

from pcalib.inputs import Array, positions
from pcalib.pca import PCA
from pcalib.sweeping import unit_columns

# Each further variable doubles the number of regressions.
MOST_VARIABLES = 22
# Sums of products keep half the digits that the columns themselves do.
SPENT = 1e-12


def relative_importance(
    pca: PCA, component: str = "PC1", variables: Sequence[Hashable] | None = None
) -> pd.Series:
    """Give each variable's gain in R², averaged over every order in which they could enter.

    This is the measure of Lindeman, Merenda and Gold (1980). The shares sum to the R² of all the
    `variables` together, which is 1 by default. A weighted fit gives weighted regressions.

    >>> from pcalib import fit, load
    >>> shares = relative_importance(fit(load("food_groups"), scale=True), "PC1")
    >>> shares.idxmax(), round(float(shares.sum()), 6)
    ('carbohydrates', 1.0)
    """
    names = pca.table.columns
    chosen = list(range(len(names))) if variables is None else positions(variables, names)
    p = len(chosen)
    if p > MOST_VARIABLES:
        raise ValueError(
            f"Relative importance takes at most {MOST_VARIABLES} variables, not {p}. Name some "
            "with variables=, such as the first few from stepwise."
        )
    X, Y = unit_columns(pca, [component])
    columns = np.hstack([X[:, chosen], Y])
    r2 = _r2_of_every_subset(columns.T @ columns)

    # The chance that, in a random order, exactly this subset comes before a given other variable.
    chance_by_size = np.array([1 / (p * comb(p - 1, size)) for size in range(p)] + [0])
    chance = chance_by_size[np.bitwise_count(np.arange(2**p))]
    shares = []
    for j in range(p):
        without, with_j = r2.reshape(-1, 2, 2**j).swapaxes(0, 1)
        shares.append(((with_j - without) * chance.reshape(-1, 2, 2**j)[:, 0]).sum())
    return pd.Series(shares, names[chosen], dtype=float, name="importance")


def _r2_of_every_subset(R: Array) -> Array:
    """Give the R² of R's last variable on each subset of the others. Bit j says if j is in."""
    stack = R[None]
    while stack.shape[1] > 1:
        pivot, row, without = stack[:, :1, :1], stack[:, :1, 1:], stack[:, 1:, 1:]
        entered = without - row.mT * (row / np.where(pivot > SPENT, pivot, np.inf))
        stack = np.concatenate([without, entered])
    return 1 - stack[:, 0, 0]
