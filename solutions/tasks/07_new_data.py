"""The tasks of lesson 07, in the order in which it sets them."""

import numpy as np
import pandas as pd

from pcacourse.checking.vocabulary import Function, Mistake, OneOf, Value
from pcalib import load

from .. import common

BILL, BODY = ["bill_length_mm", "bill_depth_mm"], ["flipper_length_mm", "body_mass_g"]
penguins = load("penguins").dropna(subset=BILL)
old, new = penguins[penguins["year"] != 2009], penguins[penguins["year"] == 2009]
n, p, k = 597, 64, 9

OWN_UNITS = common.NO_SCALING.saying(
    "The measurements are still in millimetres, so the bill's length counts for far more than its "
    "depth. Standardise both, with the old birds' means and standard deviations."
)
COLUMNS_UNCHANGED = Mistake(
    "example_columns_kept", "That is still the flipper and the mass. Use the two bill columns."
)
SCORES_ONLY = Mistake(
    "recipe_not_sent",
    "That counts the scores alone. Your friend cannot turn them into pixels without the recipe.",
)
MEANS_FORGOTTEN = Mistake(
    "means_not_sent",
    "With those, your friend can rebuild how each image differs from the average image. What else "
    "does the way back need?",
)
LOADINGS_FORGOTTEN = Mistake(
    "loadings_miscounted",
    "Count the loadings again. Each of the k components has one for every pixel, and they are "
    "sent only once.",
)
EVERY_COMPONENT = Mistake(
    "every_component_sent",
    "That sends the loadings of all 64 components. Your friend needs only those that have scores.",
)
SCALES_SENT = Mistake(
    "scales_sent", "That is one number too many for each pixel. This fit has no scales to send."
)
TEST_FITTED = Mistake(
    "held_out_rows_fitted",
    "The PCA was fitted to `test` itself, so this says how well those rows describe themselves. "
    "Fit to `train`.",
)
WRONG_ROWS = common.TRAINING_ROWS.saying(
    "These are the errors of the rows that were fitted. Rebuild the rows of `test`."
)
ERROR_IN_OWN_UNITS = Mistake(
    "error_in_own_units",
    "The misses are still in each column's own unit. Divide them by the fit's scales before you "
    "square them.",
)
NO_SCALING = common.NO_SCALING.saying("The PCA was not standardised. Fit it with `scale=True`.")
STILL_SQUARED = Mistake("error_squared", "These are the squared distances. One step is left.")
MEAN_FOR_SUM = Mistake(
    "error_averaged_over_columns",
    "The squared misses were averaged over the columns. A row's error is a distance, so add them.",
)


def accuracy(fitted: pd.DataFrame, held_out: pd.DataFrame) -> float:
    centroids = fitted.groupby(old["species"]).mean()
    squares = ((held_out.to_numpy()[:, None] - centroids.to_numpy()) ** 2).sum(axis=2)
    return (centroids.index[squares.argmin(axis=1)] == new["species"].to_numpy()).mean()


def by_recipe(columns: list[str]) -> float:
    mean, sd = old[columns].mean(), old[columns].std()
    return accuracy((old[columns] - mean) / sd, (new[columns] - mean) / sd)


def misses(train: pd.DataFrame, test: pd.DataFrame, k: int, scale: bool = True) -> np.ndarray:
    """What k components leave of each held-out value, in the units in which they were fitted."""
    sd = train.std() if scale else 1
    V = common.decompose(common.centre(train) / sd)[1][:, :k]
    X = ((test - train.mean()) / sd).to_numpy()
    return X - X @ V @ V.T


def errors(train: pd.DataFrame, test: pd.DataFrame, k: int) -> np.ndarray:
    return lengths(misses(train, test, k))


def lengths(rows: np.ndarray) -> np.ndarray:
    return np.linalg.norm(rows, axis=1)


def train_test_and_k(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame, int]:
    table = common.made_up_table(rng, rows=(20, 24), columns=(4, 5))
    return table.iloc[:-7], table.iloc[-7:], int(rng.integers(1, 3))


QUESTIONS = [
    Value(
        "bill_accuracy",
        right=by_recipe(BILL),
        tolerance=0.001,
        mistakes={
            OWN_UNITS: accuracy(old[BILL], new[BILL]),
            COLUMNS_UNCHANGED: OneOf(accuracy(old[BODY], new[BODY]), by_recipe(BODY)),
            common.OWN_CENTRE: accuracy(
                common.standardise(old[BILL]), common.standardise(new[BILL])
            ),
            common.PERCENT: 100 * by_recipe(BILL),
        },
        hints=[
            "Two things change: the columns, and the tables that they are taken from.",
            "`X_old` and `X_new` hold the standardised measurements, under the same column names.",
        ],
        remark="Two well-chosen measurements do as well as two components here.",
    ),
    Value(
        "numbers_sent",
        right=n * k + p * k + p,
        mistakes={
            SCORES_ONLY: n * k,
            MEANS_FORGOTTEN: n * k + p * k,
            LOADINGS_FORGOTTEN: OneOf(n * k + p, n * k + k + p, n * k + 2 * p, n * k * p + p),
            EVERY_COMPONENT: OneOf(n * k + p * p, n * k + p * p + p),
            SCALES_SENT: n * k + p * k + 2 * p,
        },
        hints=[
            "Look at the formula for a reconstruction. Which of its parts does your friend lack?",
            "Count three things: the scores of every image, the loadings, and the means.",
        ],
        remark="That is less than a sixth of the pixels.",
    ),
    Function(
        "held_out_errors",
        inputs=train_test_and_k,
        right=errors,
        mistakes={
            common.LEAKAGE: lambda train, test, k: errors(pd.concat([train, test]), test, k),
            TEST_FITTED: lambda train, test, k: errors(test, test, k),
            WRONG_ROWS: lambda train, test, k: errors(train, train, k),
            common.OWN_CENTRE: lambda train, test, k: OneOf(
                errors(common.standardise(train), common.standardise(test), k),
                lengths(misses(train, test, k) * (train.std() / test.std()).to_numpy()),
            ),
            ERROR_IN_OWN_UNITS: lambda train, test, k: lengths(
                misses(train, test, k) * train.std().to_numpy()
            ),
            NO_SCALING: lambda train, test, k: lengths(misses(train, test, k, scale=False)),
            STILL_SQUARED: lambda train, test, k: errors(train, test, k) ** 2,
            MEAN_FOR_SUM: lambda train, test, k: errors(train, test, k) / test.shape[1] ** 0.5,
        },
        hints=[
            "Three steps: fit one table, rebuild the other, and measure how far each row moved.",
            "A fit's `reconstruct(k, rows)` gives the rebuilt rows, in their own units. Its "
            "`scale` holds the standard deviations.",
        ],
        remark="Everything that it learns comes from `train`, so nothing leaks.",
    ),
]
