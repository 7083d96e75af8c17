"""The tasks of lesson 02, in the order in which it sets them."""

import numpy as np

from pcacourse.checking.vocabulary import Function, Mistake, OneOf, Value
from pcalib import load

from .. import common

grams = load("food_groups")[["water", "protein", "fat", "carbohydrates"]].to_numpy()
X = common.centre(grams)
dry = X[:, 1:]
V = common.decompose(X)[1]
cheese = np.array([37, 25, 33, 1])
centred_cheese = cheese - grams.mean(axis=0)

NOT_SQUARED = common.SINGULAR_VALUES.saying(
    "The singular values were used as they came. They are lengths, and variances come from their "
    "squares."
)
OTHER_COLUMNS = Mistake(
    "other_columns",
    "That is PC1's proportion with water among the columns. Use the three that the task names.",
)
NOT_A_SHARE = common.VARIANCES_FOR_SHARES.saying(
    "That is PC1's variance. The task asks what share of the total it is.", "01_projection"
)
EVERY_SHARE = Mistake(
    "every_share", "These are the proportions of all three components. Give only the first."
)
PERCENT = common.PERCENT.saying(common.PERCENT.message, "01_projection")
ROW_NOT_CENTRED = Mistake(
    "row_not_centred",
    "The cheese was not centred. A score measures how a row differs from the table's average row.",
)
OTHER_COMPONENT = Mistake(
    "another_component", "That is the score on another component. Python counts from 0."
)
EVERY_SCORE = Mistake("every_score", "These are the scores on all four components. Pick out PC2's.")
NOT_ADDED = Mistake(
    "products_not_added", "These are the four products. A score is their sum: use `@`, not `*`."
)
NOT_CENTRED = common.NO_CENTRING.saying(
    "The SVD was taken of the table as it came. It gives the components only of a centred table.",
    "02_svd",
)
KEPT = Mistake(
    "kept_for_lost", "That is what the first `k` components keep. The error is what the rest held."
)
ONE_OUT = Mistake(
    "dropped_off_by_one",
    "One component too many, or too few, was dropped. The first `k` are `[:k]`, and the rest are "
    "`[k:]`.",
)
SQUARED_LAST = Mistake(
    "sum_then_square", "The singular values were added and then squared. Square each one first."
)
AVERAGED = Mistake(
    "error_averaged", "The squared errors were averaged. The task asks for their sum, undivided."
)
ROOT_TAKEN = Mistake("root_of_error", "That is the square root of the sum that the task asks for.")
MEANS_FORGOTTEN = common.MEAN_NOT_RESTORED.saying(
    "A centred table was compared with one that is not centred. Add the means to the copy, or "
    "compare it with the centred table."
)


def lengths(table: np.ndarray) -> np.ndarray:
    return np.linalg.svd(common.centre(table), compute_uv=False)


def dropped(table: np.ndarray, k: int) -> float:
    return (lengths(table)[k:] ** 2).sum()


def table_and_k(rng: np.random.Generator) -> tuple[np.ndarray, int]:
    return common.made_up_table(rng, columns=(5, 5)).to_numpy(), int(rng.integers(2, 4))


QUESTIONS = [
    Value(
        "dry_share",
        right=common.shares(dry)[0],
        mistakes={
            NOT_SQUARED: lengths(dry)[0] / lengths(dry).sum(),
            OTHER_COLUMNS: OneOf(common.shares(X[:, [0, 3]])[0], common.shares(X)[0]),
            NOT_A_SHARE: common.variances(dry)[0],
            EVERY_SHARE: common.shares(dry),
            PERCENT: 100 * common.shares(dry)[0],
        },
        hints=[
            "Change the list of columns. Then turn the singular values into variances.",
            "Each variance is a singular value squared, over n − 1. Divide the first by their sum.",
        ],
    ),
    Value(
        "cheese_score",
        right=centred_cheese @ V[:, 1],
        signs="columns",
        tolerance=0.3,  # for loadings typed from the table, to two decimals
        mistakes={
            # What a column of Vt gives depends on the signs that this computer chose.
            common.VT_FOR_V: OneOf(*(centred_cheese @ W[1] for W in common.every_sign(V))),
            ROW_NOT_CENTRED: cheese @ V[:, 1],
            OTHER_COMPONENT: OneOf(centred_cheese @ V[:, 0], centred_cheese @ V[:, 2]),
            EVERY_SCORE: OneOf(*(centred_cheese @ W for W in common.every_sign(V))),
            NOT_ADDED: centred_cheese * V[:, 1],
        },
        hints=[
            "A score is the dot product of a centred row with one component's loadings.",
            "The centred row is `cheese - average`. PC1's loadings are `Vt[0]`: where are PC2's?",
        ],
        remark="That is a long way out on PC2, whose largest loading is for fat.",
    ),
    Function(
        "squared_error",
        inputs=table_and_k,
        right=dropped,
        mistakes={
            NOT_CENTRED: lambda table, k: (np.linalg.svd(table).S[k:] ** 2).sum(),
            common.WHOLE_TABLE_MEAN: lambda table, k: (
                np.linalg.svd(common.less_one_mean(table)).S[k:] ** 2
            ).sum(),
            NOT_SQUARED: lambda table, k: lengths(table)[k:].sum(),
            SQUARED_LAST: lambda table, k: lengths(table)[k:].sum() ** 2,
            KEPT: lambda table, k: dropped(table, 0) - dropped(table, k),
            ONE_OUT: lambda table, k: OneOf(dropped(table, k - 1), dropped(table, k + 1)),
            AVERAGED: lambda table, k: OneOf(
                *(dropped(table, k) / count for count in (len(table) - 1, len(table), table.size))
            ),
            ROOT_TAKEN: lambda table, k: np.sqrt(dropped(table, k)),
            MEANS_FORGOTTEN: lambda table, k: (
                dropped(table, k) + len(table) * (table.mean(axis=0) ** 2).sum()
            ),
        },
        hints=[
            "Centre the table and take its SVD. Which piece tells you a component's sum of squared "
            "scores?",
            "That sum is the singular value squared. The dropped singular values are `d[k:]`.",
        ],
        remark="Try it on `grams`, with `k` from 0 to 4.",
    ),
]
