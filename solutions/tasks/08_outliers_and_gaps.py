"""The tasks of lesson 08, in the order in which it sets them."""

import numpy as np
import pandas as pd

from pcacourse.checking.vocabulary import Function, Mistake, OneOf, Value
from pcalib import load

from .. import common

z, variances = np.array([6, 5, -4, 3]), np.array([9, 4, 2, 1])
length = np.linalg.norm
ALONG, OFF = length(z[:2] / variances[:2] ** 0.5), length(z[2:])
amounts = load("usda_sr28").select_dtypes("number")
measured = amounts[["vitamin_c", "potassium", "calcium", "phosphorus", "magnesium"]].notna()
surviving = measured.all(axis=1).mean()

EXAMPLE_UNCHANGED = Mistake(
    "example_unchanged", "These are the example's distances, for one component. Bring in PC2."
)
COUNTED_TWICE = Mistake(
    "kept_score_counted_as_off",
    "PC2's score is still in the orthogonal distance. Once PC2 is kept, that part of the row lies "
    "along the components, and is no longer off them.",
)
PC2_NOWHERE = Mistake(
    "kept_score_left_out",
    "PC2's score has left the orthogonal distance, as it should. Now add it to the score distance.",
)
WRONG_FOOTING = Mistake(
    "score_on_wrong_footing",
    "In the score distance, each squared score is divided by the variance of its own component.",
)
OFF_SCALED = Mistake(
    "orthogonal_distance_scaled",
    "The dropped scores were divided by their spreads too. The orthogonal distance is a plain "
    "length, with no dividing.",
)
PAIR_REVERSED = Mistake(
    "distances_reversed", "Both are right, in the other order. Put the score distance first."
)
EVERY_COLUMN = common.DROPPED_NEEDLESSLY.saying(
    "Foods were dropped for gaps in columns that we do not use. Choose the five columns first."
)
SHARE_DROPPED = Mistake("share_dropped", "That is the share of foods that would be dropped.")
SHARE_OF_CELLS = Mistake(
    "share_of_cells",
    "That is the share of cells that are filled. A food needs all five of its cells.",
)
ANY_FOR_ALL = Mistake(
    "any_for_all", "That counts the foods with at least one of the five. A food needs all five."
)
COUNT_FOR_SHARE = Mistake(
    "count_for_share", "That is the number of foods. Divide it by the number in the whole table."
)
MEANS_PEEKED = common.LEAKAGE.saying(
    "The means were taken from the complete table, so the hidden cells helped to predict "
    "themselves. Hide the cells first, and take the means of what is left."
)
EVERY_CELL = Mistake(
    "visible_cells_counted",
    "The visible cells were averaged in too. They were never guessed, so their misses of zero "
    "flatter the method. Use only the hidden cells.",
)
COLUMN_BY_COLUMN = Mistake(
    "columns_averaged_first",
    "Each column was averaged first, so a column with one hidden cell counts as much as one with "
    "many. Pick all the hidden cells out at once, with `.to_numpy()[hidden]`.",
)
ROWS_PICKED = Mistake(
    "rows_picked_for_cells",
    "On a DataFrame, `[hidden]` picks whole rows, with their visible cells. To pick single cells, "
    "turn it into an array first: `.to_numpy()[hidden]`.",
)
ONE_MEAN = common.WHOLE_TABLE_MEAN.saying(
    "One mean, of the whole table, filled every gap. Each column needs its own."
)
ZEROS = Mistake("filled_with_zeros", "The gaps were filled with 0, not with their columns' means.")
NO_ROOT = common.NO_ROOT.saying(common.NO_ROOT.message, "07_new_data")
MEAN_ABSOLUTE = common.MEAN_ABSOLUTE.saying(common.MEAN_ABSOLUTE.message, "07_new_data")


def misses(table: pd.DataFrame, hidden: np.ndarray) -> np.ndarray:
    return (table - table.mask(hidden).mean()).to_numpy()[hidden]


def typical(errors: np.ndarray) -> float:
    return np.mean(errors**2) ** 0.5


def by_column(table: pd.DataFrame, hidden: np.ndarray) -> OneOf:
    squares = ((table - table.mask(hidden).mean()).where(hidden) ** 2).mean()
    return OneOf(squares.mean() ** 0.5, (squares**0.5).mean())


def by_row(table: pd.DataFrame, hidden: np.ndarray) -> float:
    errors = (table - table.mask(hidden).mean()).to_numpy() * hidden
    return typical(errors[hidden.nonzero()[0]])


def table_and_hidden(rng: np.random.Generator) -> tuple[pd.DataFrame, np.ndarray]:
    """Each column has a different number of hidden cells, and keeps some that are not."""
    table = common.made_up_table(rng, columns=(3, 4))
    columns = [rng.permutation(len(table)) <= j for j in range(table.shape[1])]
    return table, np.column_stack(columns)


QUESTIONS = [
    Value(
        "two_distances",
        right=np.array([ALONG, OFF]),
        mistakes={
            EXAMPLE_UNCHANGED: np.array([2, length(z[1:])]),
            COUNTED_TWICE: np.array([ALONG, length(z[1:])]),
            PC2_NOWHERE: np.array([2, OFF]),
            WRONG_FOOTING: OneOf(
                *(np.array([length(z[:2] / by), OFF]) for by in (1, 3, [3, 1], variances[:2]))
            ),
            OFF_SCALED: np.array([ALONG, length(z[2:] / variances[2:] ** 0.5)]),
            PAIR_REVERSED: np.array([OFF, ALONG]),
        },
        hints=[
            "Each score counts towards one distance and no other. Which does PC2's belong to now?",
            "Move `z[1]` from one line to the other, and treat it there as `z[0]` is treated.",
        ],
        remark="Keeping another component moves a row further along, and less far off.",
    ),
    Value(
        "surviving",
        right=surviving,
        tolerance=0.005,
        mistakes={
            EVERY_COLUMN: amounts.notna().all(axis=1).mean(),
            SHARE_DROPPED: 1 - surviving,
            SHARE_OF_CELLS: measured.mean(axis=None),
            ANY_FOR_ALL: measured.any(axis=1).mean(),
            COUNT_FOR_SHARE: measured.all(axis=1).sum(),
            common.PERCENT: 100 * surviving,
        },
        hints=[
            "Choose the columns first, and only then drop the rows that have gaps.",
            "`sr28[nutrients]` has the five columns. Compare its length before and after `dropna`.",
        ],
        remark="Choosing the columns first saves thousands of foods.",
    ),
    Function(
        "mean_filling_error",
        inputs=table_and_hidden,
        right=lambda table, hidden: typical(misses(table, hidden)),
        mistakes={
            MEANS_PEEKED: lambda table, hidden: typical(common.centre(table).to_numpy()[hidden]),
            EVERY_CELL: lambda table, hidden: typical(misses(table, hidden)) * hidden.mean() ** 0.5,
            COLUMN_BY_COLUMN: by_column,
            ROWS_PICKED: by_row,
            ONE_MEAN: lambda table, hidden: typical(
                table.to_numpy()[hidden] - table.to_numpy()[~hidden].mean()
            ),
            ZEROS: lambda table, hidden: typical(table.to_numpy()[hidden]),
            NO_ROOT: lambda table, hidden: typical(misses(table, hidden)) ** 2,
            MEAN_ABSOLUTE: lambda table, hidden: abs(misses(table, hidden)).mean(),
        },
        hints=[
            "Three steps: hide the cells, fill them, and compare the guesses with the truth.",
            "A table's `.mean()` skips its gaps, and `.fillna(means)` fills them column by column.",
            "`(guesses - table).to_numpy()[hidden]` picks out the misses in the hidden cells.",
        ],
        remark="Any cleverer way of filling has this error to beat.",
    ),
]
