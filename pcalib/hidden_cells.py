"""Choose the number of components by how well they predict cells that they have not seen."""

import numpy as np
import pandas as pd

from pcalib.folds import refits
from pcalib.inputs import Array
from pcalib.pca import PCA


def cross_validation_errors(pca: PCA, folds: int = 10, seed: int | None = 0) -> pd.Series:
    """Give the mean squared error, in the units of X, of predicting hidden cells from k components.

    Whole rows are held out, and the analysis is repeated without them. Then each of their cells is
    hidden in turn and predicted from the rest of its row (Bro and others, 2008). Merely rebuilding
    the held-out rows would not do: that error falls with every component, signal or noise.

    >>> from pcalib import fit, load
    >>> errors = cross_validation_errors(fit(load("food_groups"), scale=True))
    >>> bool(errors[1] < errors[0] < errors[7])
    True
    """
    values, weights = pca.table.to_numpy(), pca.row_weights
    totals = []
    for fold in refits(pca, folds, seed):
        X = (values[fold.held_out] - fold.center) / fold.scale
        if weights is not None:
            X *= np.sqrt(weights[fold.held_out])[:, None]
        # With all p components, the other p − 1 cells of a row could not fix its scores.
        totals.append(_squared_errors(X, fold.V[:, : values.shape[1] - 1]))
    errors = np.sum(totals, axis=0) / values.size
    return pd.Series(errors, name="mean squared error").rename_axis("k")


def _squared_errors(X: Array, V: Array) -> Array:
    """Give the total squared error with 0, 1, 2, … of V's columns."""
    Z = X @ V
    G, whole = Z.T @ Z, (X**2).sum(axis=0)
    # Column j's squared residual is |x_j − Σ z_a v_ja|². Expanded, each a adds these terms.
    terms = V * (V @ (np.triu(G) + np.triu(G, 1)) - 2 * X.T @ Z)
    residuals = np.maximum(whole[:, None] + terms.cumsum(axis=1), 1e-15 * whole[:, None])
    # Hiding a cell divides its residual by 1 − leverage, as leaving a row out does in regression.
    free = np.maximum(1 - (V**2).cumsum(axis=1), 1e-12)
    return np.append(whole.sum(), (residuals / free**2).sum(axis=0))
