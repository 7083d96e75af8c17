"""The tasks of lesson 06, in the order in which it sets them."""

from collections.abc import Callable

import numpy as np

from pcacourse.checking.vocabulary import Function, Mistake, OneOf, Value
from pcalib import load

from .. import common

COLUMNS = ["api", "subsidised_meals", "english_learners", "qualified_teachers", "new_pupils"]
SWAPPED_RESAMPLE = 0

schools = load("schools")
known = schools[schools.filter(like="parents_").sum(axis=1) > 0].dropna()
rows = known[[*COLUMNS, "enrolment"]].sample(100, random_state=9).to_numpy()
draws = np.random.default_rng(1).integers(100, size=(1000, 100))
percents = np.array([100 * common.shares(common.standardise(rows[drawn])) for drawn in draws])
plane = percents[:, :2].sum(axis=1)
theirs = common.decompose(common.standardise(rows[draws[SWAPPED_RESAMPLE]]))[1]

LEVEL_UNCHANGED = Mistake(
    "level_unchanged",
    "The share is right, but this is its 95% interval. How much must be cut from each end of the "
    "heap to leave 90%?",
)
TOO_MUCH_CUT = Mistake(
    "ten_cut_from_each_end",
    "10% was cut from each end, which leaves only 80%. The two ends share the 10% between them.",
)
PC1_ALONE = Mistake(
    "first_component_alone",
    "That is still PC1's share alone. Change `statistic`, so that it adds PC2's variance to PC1's.",
)
PC2_ALONE = Mistake(
    "second_component_alone", "That is PC2's share alone. The task asks for PC1 and PC2 together."
)
SMALLEST_FIRST = common.EIGH_ASCENDING.saying(
    "`eigvalsh` lists the variances from smallest to largest, so PC1's is the last and PC2's is "
    "the one before it.",
    "02_svd",
)
NOT_PERCENT = Mistake(
    "proportion_for_percent", "These are proportions. Keep the example's 100, to give percentages."
)
ENDS_ADDED = Mistake(
    "interval_ends_added",
    "The ends of two intervals were added. PC1 and PC2 are seldom both at their extremes in one "
    "resample, so add the shares within each resample, and take percentiles last.",
)
PAIRED_BY_NUMBER = Mistake(
    "paired_by_number",
    "That is the component that the resample calls PC2, but it is not the one most nearly "
    "parallel to ours. Look for the dot product that is furthest from zero, on either side.",
)
NOT_FLIPPED = Mistake(
    "partner_not_flipped",
    "That is the right line, but its dot product with our PC2 is negative, so it points backwards.",
)
ABSOLUTE_VALUES = Mistake(
    "absolute_loadings",
    "Every loading was made positive, which gives another direction. To turn an arrow round, "
    "multiply all of it by −1.",
)
WRONG_WAY_ROUND = Mistake(
    "difference_reversed",
    "The subtraction is the wrong way round. The answer should be positive when the resamples "
    "come out above the table itself.",
)
NOTHING_SUBTRACTED = Mistake(
    "estimate_not_subtracted",
    "That is the mean over the resamples. The task asks how far it lies above the table's own "
    "first variance.",
)
ONE_SUBTRACTED = Mistake(
    "one_taken_for_estimate",
    "You subtracted 1, which is the truth only for pure noise. Compare the resamples with the "
    "first variance of the table that they were drawn from.",
)
SHARE_FOR_VARIANCE = common.SHARES_FOR_VARIANCES.saying(
    "PC1's share was used. This task is about its variance, which is the largest eigenvalue itself."
)
NO_SCALING = common.NO_SCALING.saying(
    "The columns were left in their own units. A standardised PCA uses the correlation matrix."
)


def middle(values: np.ndarray, cut: float = 5) -> np.ndarray:
    return np.percentile(values, [cut, 100 - cut], axis=0)


def at_either_level(values: np.ndarray) -> OneOf:
    return OneOf(middle(values), middle(values, 2.5))


def spectrum(table: np.ndarray) -> np.ndarray:
    return common.variances(common.standardise(table))


def first(table: np.ndarray) -> float:
    return spectrum(table)[0]


def first_unscaled(table: np.ndarray) -> float:
    return common.variances(common.centre(table))[0]


def overshoot(table: np.ndarray, draws: np.ndarray, of: Callable = first) -> float:
    return np.mean([of(table[drawn]) for drawn in draws]) - of(table)


def table_and_draws(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    table = rng.normal(size=(15, 4)) * [1, 2, 5, 10] + 20
    return table.round(1), rng.integers(15, size=(12, 15))


QUESTIONS = [
    Value(
        "plane_interval",
        right=middle(plane),
        tolerance=0.06,
        mistakes={
            LEVEL_UNCHANGED: middle(plane, 2.5),
            TOO_MUCH_CUT: middle(plane, 10),
            PC1_ALONE: at_either_level(percents[:, 0]),
            PC2_ALONE: at_either_level(percents[:, 1]),
            SMALLEST_FIRST: OneOf(
                middle(percents[:, -2:].sum(axis=1)), middle(percents[:, 0] + percents[:, -2])
            ),
            NOT_PERCENT: middle(plane / 100),
            ENDS_ADDED: middle(percents[:, :2]).sum(axis=1),
        },
        hints=[
            "Two things change: what `statistic` returns, and where the heap is cut.",
            "PC2's variance is `variances[-2]`. To leave 90%, cut 5% from each end.",
        ],
        remark="The same loop gives an interval for any number that you can compute from a table.",
    ),
    Value(
        "partner",
        right=-theirs[:, 2],
        tolerance=0.006,
        mistakes={
            PAIRED_BY_NUMBER: OneOf(theirs[:, 1], -theirs[:, 1]),
            NOT_FLIPPED: theirs[:, 2],
            ABSOLUTE_VALUES: abs(theirs[:, 2]),
        },
        hints=[
            "Two unit vectors on the same line have a dot product of 1 or −1. At right angles "
            "it is 0.",
            'Pick a column, as in `theirs["PC1"]`. Does it point the same way as ours?',
        ],
        remark="`bootstrap` does this for every component of every resample.",
    ),
    Function(
        "overshoot",
        inputs=table_and_draws,
        right=overshoot,
        mistakes={
            WRONG_WAY_ROUND: lambda table, draws: -overshoot(table, draws),
            NOTHING_SUBTRACTED: lambda table, draws: overshoot(table, draws) + first(table),
            ONE_SUBTRACTED: lambda table, draws: overshoot(table, draws) + first(table) - 1,
            SHARE_FOR_VARIANCE: lambda table, draws: OneOf(
                *(whole * overshoot(table, draws) / table.shape[1] for whole in (1, 100))
            ),
            SMALLEST_FIRST: lambda table, draws: overshoot(table, draws, lambda t: spectrum(t)[-1]),
            NO_SCALING: lambda table, draws: overshoot(table, draws, first_unscaled),
            common.NOT_RESTANDARDISED: lambda table, draws: overshoot(
                common.standardise(table), draws, first_unscaled
            ),
        },
        hints=[
            "Start with a small function that gives the first variance of any array of rows.",
            "That is the largest of `np.linalg.eigvalsh(np.corrcoef(table, rowvar=False))`.",
            "One resample is `table[drawn]`, for each `drawn` in `draws`.",
        ],
        remark="Try `overshoot(rows, draws)`: for the real schools it is far less than for noise.",
    ),
]
