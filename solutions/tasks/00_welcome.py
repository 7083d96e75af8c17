"""The tasks of lesson 00, in the order in which it sets them."""

import numpy as np
import pandas as pd

from pcacourse.checking.vocabulary import Function, Mistake, OneOf, Value
from pcalib import load

from .. import common

five = np.array([181, 186, 195, 193, 190])
S = load("penguins")[["bill_length_mm", "bill_depth_mm", "flipper_length_mm"]].cov().to_numpy()
covariance, of_depth, of_flipper = S[1, 2], S[1, 1], S[2, 2]
correlations = S / np.sqrt(np.outer(S.diagonal(), S.diagonal()))

NUMPY_VARIANCE = Mistake(
    "numpy_variance",
    "That is NumPy's variance, and two things need mending. It is in mm², where a standard "
    "deviation is in mm. And it was divided by n, where the course divides by n − 1.",
)
STILL_SQUARED = Mistake(
    "variance_for_spread",
    "The divisor is right, but this is still the variance, in mm². One step takes it back to mm.",
)
DIVISOR = common.MIXED_DIVISORS.saying(
    "That is a standard deviation, but with divisor n. NumPy divides by n − 1 only if you pass "
    "`ddof=1`.",
    "00_welcome",
)
COVARIANCE = Mistake(
    "covariance_undivided",
    "That is the covariance, in mm². A correlation has no unit, and lies between −1 and 1.",
)
BY_VARIANCES = Mistake(
    "covariance_over_variances",
    "The covariance was divided by the entries on the diagonal. Those are variances, and a "
    "correlation needs standard deviations.",
)
ONE_DIVISION = Mistake(
    "second_sd_multiplied",
    "The covariance was divided by one standard deviation and then multiplied by the other. "
    "Python reads `a / b * c` from left to right, so put brackets round `b * c`.",
)
OTHER_PAIR = Mistake(
    "another_pair",
    "That is the correlation of another pair. Use the row of bill depth and the column of flipper "
    "length.",
)
SIGN_LOST = Mistake(
    "correlation_sign_lost", "The size is right. But a correlation has the sign of its covariance."
)
NOT_CENTRED = common.NO_CENTRING.saying(
    "These are the shadows of the rows as they came. Take each column's mean off it first.",
    "00_welcome",
)
NOT_ADDED = Mistake(
    "products_not_added",
    "These are the products, a whole table of them. A shadow is one row's products added up, "
    "which `@` does and `*` does not.",
)
BRACKETS = common.MISSING_BRACKETS.saying(
    "Only the means were multiplied by the direction. Python does `@` before `-`, so the "
    "subtraction needs brackets round it."
)
SCALED = common.NEEDLESS_SCALING.saying(
    "The columns were also divided by their standard deviations. Centring only takes off the mean.",
    "00_welcome",
)


def table_and_direction(rng: np.random.Generator) -> tuple[pd.DataFrame, np.ndarray]:
    table = common.made_up_table(rng, columns=(3, 4))
    direction = rng.permutation([3, 2, -1, 4][: table.shape[1]])
    return table, direction / np.linalg.norm(direction)


QUESTIONS = [
    Value(
        "spread",
        right=five.std(ddof=1),
        mistakes={NUMPY_VARIANCE: five.var(), STILL_SQUARED: five.var(ddof=1), DIVISOR: five.std()},
        hints=[
            "The standard deviation is the square root of the variance.",
            "`np.std` takes the root for you. Like `np.var`, it needs `ddof=1` to divide by n − 1.",
        ],
        remark="Every task works like this one: fill in, run, check.",
    ),
    Value(
        "depth_correlation",
        right=correlations[1, 2],
        tolerance=0.005,
        mistakes={
            COVARIANCE: covariance,
            BY_VARIANCES: covariance / (of_depth * of_flipper),
            ONE_DIVISION: OneOf(
                covariance * np.sqrt(of_flipper / of_depth),
                covariance * np.sqrt(of_depth / of_flipper),
            ),
            OTHER_PAIR: OneOf(correlations[0, 1], correlations[0, 2]),
            SIGN_LOST: -correlations[1, 2],
        },
        hints=[
            "You need three entries: the covariance of the pair, and the variance of each.",
            "The variances are on the diagonal. Divide the covariance by the product of their "
            "square roots, which `np.sqrt` gives.",
        ],
        remark="It is negative. The answer box says why.",
    ),
    Function(
        "extract",
        inputs=table_and_direction,
        by_hand=(common.FOUR_ROWS, np.array([0.6, 0.8])),
        right=lambda table, v: common.centre(table) @ v,
        mistakes={
            NOT_CENTRED: lambda table, v: table @ v,
            NOT_ADDED: lambda table, v: common.centre(table) * v,
            common.WHOLE_TABLE_MEAN: lambda table, v: common.less_one_mean(table) @ v,
            SCALED: lambda table, v: common.standardise(table) @ v,
            BRACKETS: lambda table, v: table - table.mean() @ v,
        },
        hints=[
            "Two steps: centre the table, then take the dot product of each row with `direction`.",
            "`table - table.mean()` centres every column at once. Do not forget to `return`.",
        ],
        remark="Give it the right direction, and this function computes a principal component.",
    ),
]
