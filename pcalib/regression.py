"""Principal component regression: predict a response from the first k scores."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pcalib._numerics import inputs
from pcalib._numerics.decomposition import EMPTY
from pcalib._numerics.folds import refits
from pcalib._numerics.inputs import Array, Table
from pcalib.pca import PCA, fit


@dataclass(frozen=True, eq=False, repr=False)
class Regression:
    """A fitted principal component regression, as `pcr` returns it."""

    pca: PCA  # of the predictors
    k: int
    errors: pd.Series  # cross-validated root mean squared error, with k = 0, 1, 2, … components
    training_errors: pd.Series  # the same on the fitted rows, where it can only fall
    coefficients: pd.Series  # one to a variable, in the variable's own units
    intercept: float

    def predict(self, new: Table) -> pd.Series:
        """Predict the response of new rows. Columns are matched by name.

        >>> from pcalib import load
        >>> gasoline = load("gasoline")
        >>> model = pcr(gasoline[:50], "octane", scale=False, k=4)
        >>> model.predict(gasoline[50:53]).round().tolist()
        [88.0, 87.0, 88.0]
        """
        rows = inputs.matching_columns(new, self.coefficients.index)
        return (rows @ self.coefficients + self.intercept).rename("prediction")

    def __repr__(self) -> str:
        return (
            f"Regression on {self.k} of {len(self.pca.variances)} principal components: "
            f"cross-validated RMSE {self.errors[self.k]:.4g}"
        )


def pcr(
    table: Table,
    response: Hashable | ArrayLike,
    *,
    scale: bool,
    k: int | None = None,
    folds: int = 10,
    seed: int | None = 0,
) -> Regression:
    """Regress a response, which is a column's name or one value to a row, on the other columns.

    Without `k`, the number of components with the least cross-validated error is taken.
    `folds=len(table)` leaves out one row at a time.

    >>> from pcalib import load
    >>> model = pcr(load("food_groups"), "zinc", scale=True, k=2)
    >>> bool(model.training_errors[2] < model.errors[2] < model.errors[0])
    True
    """
    predictors, y = _split_response(table, response)
    pca = fit(predictors, scale=scale)
    values = pca.table.to_numpy()

    squared_errors = []
    for fold in refits(pca.recipe, folds, seed):
        X, seen = (values - fold.center) / fold.scale, y[~fold.held_out]
        slopes = _slopes(fold.V.T @ (X[~fold.held_out].T @ (seen - seen.mean())), fold.squares)
        Z = X[fold.held_out] @ fold.V
        squared_errors.append(_squared_errors(Z, slopes, y[fold.held_out] - seen.mean()))
    errors = _root_mean(np.sum(squared_errors, axis=0), len(y))
    k = int(errors.argmin()) if k is None else k
    inputs.check_count("k", k, 0, len(errors) - 1)

    Z = pca.scores.to_numpy()
    slopes = _slopes(Z.T @ (y - y.mean()), (Z**2).sum(axis=0))
    training_errors = _root_mean(_squared_errors(Z, slopes, y - y.mean()), len(y))
    coefficients = pca.loadings.iloc[:, :k] @ slopes[:k] / pca.scale
    intercept = float(y.mean() - coefficients @ pca.center)
    return Regression(pca, k, errors, training_errors.iloc[: len(errors)], coefficients, intercept)


def _split_response(table: Table, response: Any) -> tuple[pd.DataFrame, Array]:
    frame = inputs.as_frame(table)
    if inputs.is_name(response):
        inputs.check_choice("response", response, frame.columns)
        frame, response = frame.drop(columns=[response]), frame[response]
    y = inputs.numbers_per_row(response, frame.index, "the response").to_numpy()
    numbers, _ = inputs.split_table(frame)
    copies = numbers.columns[(numbers.to_numpy() == y[:, None]).all(axis=0)]
    if len(copies):
        raise ValueError(
            f"Column {inputs.listed(copies)} is the response itself. Drop it from the predictors."
        )
    return frame, y


def _slopes(products: Array, squares: Array) -> Array:
    """Scores are uncorrelated, so each has its own slope zᵀy / zᵀz whichever others are used."""
    return products / np.where(squares > EMPTY * squares[0], squares, np.inf)


def _squared_errors(Z: Array, slopes: Array, y: Array) -> Array:
    residuals = y[:, None] - (Z * slopes).cumsum(axis=1)
    return np.append(y @ y, (residuals**2).sum(axis=0))


def _root_mean(totals: Array, n: int) -> pd.Series:
    return pd.Series(np.sqrt(totals / n), name="RMSE").rename_axis("k")
