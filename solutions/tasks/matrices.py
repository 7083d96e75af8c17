"""The tasks of the primer on matrices, in the order in which it sets them."""

import numpy as np

from pcacourse.checking.vocabulary import Function, Mistake, OneOf, Value

from .. import common

X = np.array([[3, 1], [-1, 2], [-2, -3]])
V = np.array([[0.8, -0.6], [0.6, 0.8]])
blends = np.array([[0, 1, 1], [1, 1, -1]])
means, scores = np.array([193, 44]), np.array([10, -5])

BLENDS_AS_ROWS = Mistake(
    "blends_as_rows",
    "The coefficients are right, but each blend is a row. In `X @ blends` each is a column, so "
    "the matrix needs a row for the flipper and a row for the bill.",
)
PRODUCT_GIVEN = Mistake(
    "product_for_matrix",
    "Those are the three new columns. The task asks for the coefficients that make them.",
)
ROWS_SWAPPED = Mistake(
    "variables_swapped",
    "Flipper and bill have changed places. The flipper is the first column of `X`, so its "
    "coefficients are the first row of `blends`.",
)
FLIPPER_ALONE = Mistake(
    "flipper_for_bill", "The first column picks out the flipper. It should pick out the bill."
)
BACKWARDS = Mistake("difference_backwards", "The third column makes bill minus flipper.")
TURNED_AGAIN = Mistake(
    "turned_again",
    "The scores were multiplied by `V`, which turns them further the same way. Which matrix turns "
    "them back?",
)
STILL_CENTRED = common.MEAN_NOT_RESTORED.saying(
    "The turn is undone, but these are still differences from the average bird.", "matrices"
)
MEANS_TURNED = Mistake(
    "means_added_first",
    "The means were added first, and so were turned too. Undo the steps in reverse order: the last "
    "one done is the first undone.",
)
NOT_TURNED = Mistake("not_turned_back", "The means are back, but the turn has not been undone.")
NOT_CENTRED = common.NO_CENTRING.saying(
    "The columns were not centred. A covariance multiplies deviations from the means.", "00_welcome"
)
SUMS = common.UNSCALED_SQUARES.saying(
    "These are sums of products. A covariance is their average, so one division is missing.",
    "00_welcome",
)
DIVISOR = common.MIXED_DIVISORS.saying(
    "The sums were divided by n. The course divides by n − 1.", "00_welcome"
)
BY_COLUMNS = Mistake(
    "divisor_from_columns",
    "The divisor was made from the number of columns. Each sum has one term for each row.",
)
ROW_WITH_ROW = common.ROWS_FOR_VARIABLES.saying(
    "That is every row with every row. The transpose is on the wrong side: the result should have "
    "a row and a column for each variable.",
    "matrices",
)


def averaged_products(table: np.ndarray, divisor: int | None = None) -> np.ndarray:
    """With the table just as it is given."""
    return table.T @ table / (divisor or len(table) - 1)


QUESTIONS = [
    Value(
        "blends",
        right=blends,
        mistakes={
            BLENDS_AS_ROWS: blends.T,
            PRODUCT_GIVEN: X @ blends,
            ROWS_SWAPPED: blends[::-1],
            FLIPPER_ALONE: np.array([[1, 1, 1], [0, 1, -1]]),
            BACKWARDS: blends * [1, 1, -1],
        },
        hints=[
            "Write each blend as a pair: so much flipper, so much bill. The bill alone is (0, 1).",
            "Stand the three pairs side by side as columns. That makes 2 rows of 3 numbers, and "
            "NumPy takes them one row at a time.",
        ],
        remark="Loadings are laid out in the same way, with one component in each column.",
    ),
    Value(
        "measured",
        right=scores @ V.T + means,
        mistakes={
            TURNED_AGAIN: OneOf(scores @ V + means, scores @ V),
            STILL_CENTRED: scores @ V.T,
            MEANS_TURNED: (scores + means) @ V.T,
            NOT_TURNED: scores + means,
        },
        hints=[
            "Two things were done to the bird. Undo the second, and then the first.",
            "Multiplying by `V.T`, on the right, undoes the turn. Then put the means back.",
        ],
        remark="Nothing was lost in the turn, so the bird comes back exactly.",
    ),
    Function(
        "covariances",
        inputs=lambda rng: common.made_up_table(rng, columns=(3, 4)).to_numpy(),
        by_hand=common.FOUR_ROWS.to_numpy(),
        right=lambda table: averaged_products(common.centre(table)),
        mistakes={
            NOT_CENTRED: averaged_products,
            common.WHOLE_TABLE_MEAN: lambda table: averaged_products(common.less_one_mean(table)),
            SUMS: lambda table: averaged_products(common.centre(table), 1),
            DIVISOR: lambda table: averaged_products(common.centre(table), len(table)),
            BY_COLUMNS: lambda table: averaged_products(common.centre(table), table.shape[1] - 1),
            ROW_WITH_ROW: lambda table: averaged_products(common.centre(table).T, len(table) - 1),
        },
        hints=[
            "A covariance is a sum of products of deviations, divided by n − 1.",
            "Centre the table, multiply its transpose by it, and divide. `len(table)` is n.",
        ],
        remark="`np.cov(table, rowvar=False)` does the same.",
    ),
]
