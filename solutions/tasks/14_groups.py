"""The tasks of lesson 14, in the order in which it sets them."""

import numpy as np
import pandas as pd

from pcacourse.checking.vocabulary import Function, Mistake, OneOf, Value
from pcalib import load

from .. import common

birds = load("penguins").dropna(subset="body_mass_g")
body, species = birds.select_dtypes("number"), birds["species"]

EXAMPLE_UNCHANGED = Mistake(
    "example_unchanged", "That is the example's share, for bill depth. Change `values`."
)
SHARE_WITHIN = Mistake(
    "share_within", "That is the share that lies within the species. The task asks for the rest."
)
WITHIN_FIT = Mistake(
    "scores_of_within_fit",
    "Those are the scores of `inside`, from which the species' means are already gone. Use the "
    "pooled fit.",
)
THREE_MEANS = Mistake(
    "groups_counted_once",
    "The variance was taken of three means, so each species counted once, whatever its size. "
    '`transform("mean")` gives one for each bird.',
)
NOT_A_SHARE = Mistake(
    "variance_between", "That is the variance between the species. What share of PC1's is it?"
)
SHARE_OF_TOTAL = Mistake(
    "proportion_of_pc1",
    "That is PC1's share of the total variance. The task is to split PC1's own variance.",
)
RAW_MASS = Mistake(
    "supplementary_not_within",
    "That mass still has the differences between species in it. You want how heavy a bird is for "
    "its species.",
)
MASS_FITTED = Mistake(
    "supplementary_made_active",
    "Those scores come from a fit that had body mass in it, so mass is partly being correlated "
    "with itself. Use `size`.",
)
SQUARED = Mistake("correlation_squared", "That is the square of the correlation.")
COVARIANCE = Mistake(
    "covariance_for_correlation", "That is the covariance, which still has grams in its unit."
)
UNCORRECTED = Mistake(
    "batch_means_kept",
    "That is the gap as it was measured. Each row needs the mean of its own day taken off: one "
    "mean for the whole table changes no gap.",
)
TREATMENT_REMOVED = Mistake(
    "treatment_means_removed",
    "The means were taken by treatment, which removes the very gap that you want. Group by day "
    "alone.",
)
BACKWARDS = Mistake("gap_reversed", "That is untreated minus treated. Turn it round.")
TREATED_ONLY = Mistake(
    "treated_mean_only", "That is the treated rows' mean. The untreated rows' is still to come off."
)
LINED_UP = common.LINED_UP.saying(
    "`.mean()` gave one value for each day, and pandas matched the days' names to row labels. You "
    "need a mean for each row, which `transform` gives."
)
GAP_IN_EACH_DAY = Mistake(
    "gap_within_days",
    "That compares treated with untreated inside each day, which is a better estimate of the drug. "
    "The task asks what is left when the days' means are simply subtracted.",
)


def means(values: pd.Series, groups: pd.Series) -> pd.Series:
    return values.groupby(groups).transform("mean")


def pc1(table: pd.DataFrame) -> pd.Series:
    X = common.standardise(table)
    return X @ common.decompose(X)[1][:, 0]


def share_between(values: pd.Series) -> float:
    return means(values, species).var() / values.var()


def gap(values: pd.Series, table: pd.DataFrame) -> float:
    return values[table["treated"] == 1].mean() - values[table["treated"] == 0].mean()


def corrected(table: pd.DataFrame) -> pd.Series:
    return table["value"] - means(table["value"], table["day"])


def unbalanced_plan(rng: np.random.Generator) -> pd.DataFrame:
    counts = [4, 1, 2, 2, 1, rng.integers(2, 5)]
    day = np.repeat([1, 1, 2, 2, 3, 3], counts)
    treated = np.repeat([0, 1] * 3, counts)
    value = (3 * day + 2 * treated + rng.normal(0, 0.5, len(day))).round(1)
    table = pd.DataFrame({"value": value, "day": day, "treated": treated})
    return table.iloc[rng.permutation(len(table))].reset_index(drop=True)


scores = pc1(body)
within = body - body.groupby(species).transform("mean")
size, mass = pc1(within.drop(columns="body_mass_g")), within["body_mass_g"]

QUESTIONS = [
    Value(
        "pc1_between",
        right=share_between(scores),
        mistakes={
            EXAMPLE_UNCHANGED: share_between(body["bill_depth_mm"]),
            SHARE_WITHIN: 1 - share_between(scores),
            WITHIN_FIT: 0.0,
            THREE_MEANS: scores.groupby(species).mean().var() / scores.var(),
            NOT_A_SHARE: means(scores, species).var(),
            SHARE_OF_TOTAL: scores.var() / 4,
            common.PERCENT: 100 * share_between(scores),
        },
        hints=[
            "Only the first line of the example has to change.",
            'The scores are `pooled.scores["PC1"]`. Keep the ratio that the example prints.',
        ],
        remark="That is more than for any one of the four measurements.",
    ),
    Value(
        "mass_link",
        right=size.corr(mass),
        signs="columns",
        mistakes={
            RAW_MASS: size.corr(body["body_mass_g"]),
            MASS_FITTED: OneOf(pc1(within).corr(mass), scores.corr(body["body_mass_g"])),
            SQUARED: size.corr(mass) ** 2,
            COVARIANCE: size.cov(mass),
        },
        hints=[
            "Which table says how heavy each bird is for its species?",
            "`a.corr(b)` correlates two Series, and `within` still has its column of masses.",
        ],
        remark="Mass had no part in making these scores, so the agreement is real evidence.",
    ),
    Function(
        "corrected_gap",
        inputs=unbalanced_plan,
        by_hand=pd.DataFrame(
            {
                "value": [1, 1, 4, 11, 14, 14],
                "day": [1, 1, 1, 2, 2, 2],
                "treated": [0, 0, 1, 0, 1, 1],
            }
        ),
        right=lambda table: gap(corrected(table), table),
        mistakes={
            UNCORRECTED: lambda table: gap(table["value"], table),
            TREATMENT_REMOVED: lambda table: 0.0,
            BACKWARDS: lambda table: -gap(corrected(table), table),
            TREATED_ONLY: lambda table: corrected(table)[table["treated"] == 1].mean(),
            LINED_UP: lambda table: gap(
                table["value"] - table.groupby("day")["value"].mean(), table
            ),
            GAP_IN_EACH_DAY: lambda table: np.mean(
                [gap(rows["value"], rows) for _, rows in table.groupby("day")]
            ),
        },
        hints=[
            "First give every row the mean of its day, as the lesson did for species.",
            '`table.groupby("day")["value"].transform("mean")` does that. Subtract it, and pick '
            'out rows with `table["treated"] == 1`.',
        ],
        remark="The less balanced the plan, the less of the drug's effect this leaves.",
    ),
]
