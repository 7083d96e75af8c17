"""The tasks of lesson 01, in the order in which it sets them."""

import numpy as np
import pandas as pd

from pcacourse.checking.vocabulary import Function, Mistake, OneOf, Value
from pcalib import load

from .. import common

penguins = load("penguins")
X = common.centre(
    penguins.loc[penguins["island"] == "Dream", ["flipper_length_mm", "bill_length_mm"]]
)
v = common.decompose(X)[1][:, 0]
bird = np.array([10, -2])
score = bird @ v

NOT_UNIT_LENGTH = common.NOT_UNIT_LENGTH.saying(
    "The coefficients were used as they came, which stretches every score. Bring them to length 1 "
    "first."
)
ADD_UP_TO_ONE = Mistake(
    "coefficients_sum_to_one",
    "The coefficients were divided by their sum. It is their squares that must add up to 1, so "
    "divide by their length.",
)
NO_ROOT = Mistake(
    "length_without_root",
    "The coefficients were divided by the sum of their squares. Their length is the square root "
    "of that.",
)
SWAPPED = Mistake(
    "coefficients_swapped",
    "That is one part flipper to two parts bill. The flipper is the first column of `X`.",
)
EXAMPLE_UNCHANGED = Mistake(
    "example_unchanged", "That is the example's blend, of equal parts. Change its coefficients."
)
SD_FOR_VARIANCE = Mistake(
    "spread_as_sd", "Standard deviations were used. The contest is judged by the variance."
)
DIVISOR = common.MIXED_DIVISORS.saying(
    "A variance was divided by n where the course uses n − 1. `np.var` does that unless you pass "
    "`ddof=1`; a pandas table's `.var()` needs no telling.",
    "00_welcome",
)
STILL_SQUARED = Mistake(
    "residual_squared", "That is the squared distance, in mm². One step is left."
)
SIDES_SUBTRACTED = Mistake(
    "sides_not_squared",
    "The score was taken from the bird's distance to the origin. Pythagoras is about the squares "
    "of the sides.",
)
SCORE_FOR_SHADOW = Mistake(
    "score_for_shadow",
    "The score was taken from both measurements. A score is one number, a distance along the "
    "line. The shadow is a point: that many steps of `v`.",
)
STEP_FOR_DISTANCE = Mistake(
    "residual_as_vector",
    "That is the step between the shadow and the bird, with a part for each measurement. The task "
    "asks for its length.",
)
VERTICAL = Mistake(
    "vertical_distance",
    "That is the distance straight up to the line. A residual meets the line at right angles.",
)
NOT_A_SHARE = common.VARIANCES_FOR_SHARES.saying(
    "That is the variance that the line keeps. The task asks what share of the total it is.",
    "01_projection",
)
PERCENT = common.PERCENT.saying(common.PERCENT.message, "01_projection")
SHARE_LOST = Mistake("share_lost", "That is the share that the line loses, in the residuals.")
PENGUINS_TOTAL = Mistake(
    "total_of_the_lesson",
    "The variance was divided by the penguins' total, from earlier in the lesson. Work out the "
    "total of `table`, inside your function.",
)


def unit(coefficients: list[int] | np.ndarray) -> np.ndarray:
    return np.array(coefficients) / np.linalg.norm(coefficients)


def share(table: pd.DataFrame, direction: np.ndarray) -> float:
    """With the direction just as it is given."""
    return (table @ direction).var() / table.var().sum()


def table_and_direction(rng: np.random.Generator) -> tuple[pd.DataFrame, np.ndarray]:
    table = common.made_up_table(rng, columns=(3, 4))
    # Not integers, which `direction /= length` could not divide.
    return table, rng.permutation([3.0, 2.0, -1.0, 4.0][: table.shape[1]])


QUESTIONS = [
    Value(
        "two_to_one",
        right=(X @ unit([2, 1])).var(),
        mistakes={
            NOT_UNIT_LENGTH: (X @ [2, 1]).var(),
            ADD_UP_TO_ONE: (X @ [2 / 3, 1 / 3]).var(),
            NO_ROOT: (X @ [2 / 5, 1 / 5]).var(),
            SWAPPED: (X @ unit([1, 2])).var(),
            EXAMPLE_UNCHANGED: (X @ unit([1, 1])).var(),
            SD_FOR_VARIANCE: (X @ unit([2, 1])).std(),
            DIVISOR: (X @ unit([2, 1])).var(ddof=0),
        },
        hints=[
            "Two parts flipper to one part bill is the pair of coefficients (2, 1).",
            "Put (2, 1) in the example's first line. Then `two_to_one` is the variance that its "
            "last line prints.",
        ],
        remark="Close to PC1's 71.9, but short of it, as every other line must be.",
    ),
    Value(
        "residual",
        right=np.linalg.norm(bird - score * v),
        tolerance=0.03,
        mistakes={
            STILL_SQUARED: bird @ bird - score**2,
            SIDES_SUBTRACTED: np.linalg.norm(bird) - score,
            SCORE_FOR_SHADOW: OneOf(np.linalg.norm(bird - score), bird - score),
            STEP_FOR_DISTANCE: OneOf(bird - score * v, score * v - bird),
            VERTICAL: bird[0] * v[1] / v[0] - bird[1],
        },
        hints=[
            "The residual is the distance from the bird to its shadow. Where is the shadow?",
            "The shadow is the point `bird_score * v`, and `np.linalg.norm` gives the length of a "
            "difference.",
        ],
        remark="That is about as large as its score, so one number describes this bird badly.",
    ),
    Function(
        "share_kept",
        inputs=table_and_direction,
        right=lambda table, d: share(table, unit(d)),
        mistakes={
            NOT_UNIT_LENGTH: share,
            ADD_UP_TO_ONE: lambda table, d: OneOf(
                share(table, d / d.sum()), share(table, d / abs(d).sum())
            ),
            NO_ROOT: lambda table, d: share(table, d / (d @ d)),
            NOT_A_SHARE: lambda table, d: (table @ unit(d)).var(),
            PERCENT: lambda table, d: 100 * share(table, unit(d)),
            PENGUINS_TOTAL: lambda table, d: (table @ unit(d)).var() / X.var().sum(),
            SHARE_LOST: lambda table, d: 1 - share(table, unit(d)),
            SD_FOR_VARIANCE: lambda table, d: (table @ unit(d)).std() / table.std().sum(),
            DIVISOR: lambda table, d: np.var(table @ unit(d)) / table.var().sum(),
        },
        hints=[
            "Three steps: a unit vector, the scores on it, and their variance as a share.",
            "The total variance is the sum of the columns' variances, `table.var().sum()`.",
        ],
        remark="Try it on `three`: no direction will beat PC1's 92.0%.",
    ),
]
