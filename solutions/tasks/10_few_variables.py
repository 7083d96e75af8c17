"""The tasks of lesson 10, in the order in which it sets them."""

import pandas as pd

from pcacourse.checking.vocabulary import Mistake, OneOf, Value
from pcalib import fit, load, r_squared, stepwise

from .. import common

everything = load("schools").select_dtypes("number")
pca = fit(everything[everything.filter(like="parents_").sum(axis=1) > 0].dropna(), scale=True)
pc1, pc2 = pca.loadings["PC1"], pca.loadings["PC2"]
MEALS, API, LEARNERS = "subsidised_meals", "api", "english_learners"

EXAMPLE_UNCHANGED = Mistake(
    "example_unchanged", "That is the example's gain, with only the meals in. Let `api` in first."
)
OLD_START = Mistake(
    "gain_from_earlier_step",
    "That is what `api` and `english_learners` add between them. The R² that you subtract must "
    "have `api` in it too.",
)
TOTAL_FOR_GAIN = Mistake(
    "total_for_gain", "That is the R² of all three. The gain is how far the third one raised it."
)
GAIN_OF_API = Mistake(
    "gain_of_another_variable",
    "That is what `api` adds. Here it is in already, and `english_learners` comes last.",
)
SQUARES_FOR_R2 = Mistake(
    "squared_loadings_for_r2",
    "That is the sum of their squared loadings. The fair rival is allowed a regression.",
)
WRONG_COMPONENT = Mistake(
    "wrong_component",
    "PC1 has crept in. Both the ranking and the regression must be for PC2, and the lesson's own "
    "`r2` knows only PC1.",
)
STEPWISE_FOR_RIVAL = Mistake(
    "stepwise_for_rival", "That is stepwise's R². The rival picks its variables by their loadings."
)
SMALLEST_LOADING = Mistake(
    "smallest_loading",
    "That has the smallest loading, and the least R² alone. But the loss also depends on how well "
    "the other eleven can make up for it. Try leaving out each in turn.",
)
LOWEST_LOADING = common.SIGNED_RANKING.saying(
    "That has the most negative loading, and so one of the largest. In any case the loadings "
    "cannot settle this: try leaving out each column in turn."
)
MOST_MISSED = Mistake(
    "largest_loss",
    "That is the column whose loss costs the most. You want the R² of the other eleven to be as "
    "high as it can be.",
)


def r2(*names: str) -> float:
    return r_squared(pca, "PC1", names)


largest = list(pc2.abs().nlargest(3).index)
without = pd.Series({name: r2(*pc1.index.drop(name)) for name in pc1.index})

QUESTIONS = [
    Value(
        "third_gain",
        right=r2(MEALS, API, LEARNERS) - r2(MEALS, API),
        mistakes={
            EXAMPLE_UNCHANGED: r2(MEALS, LEARNERS) - r2(MEALS),
            OLD_START: r2(MEALS, API, LEARNERS) - r2(MEALS),
            TOTAL_FOR_GAIN: r2(MEALS, API, LEARNERS),
            GAIN_OF_API: OneOf(
                r2(MEALS, API, LEARNERS) - r2(MEALS, LEARNERS), r2(MEALS, API) - r2(MEALS)
            ),
        },
        hints=[
            "A gain is the R² with the new variable, minus the R² without it.",
            "`api` must join both of the example's lists.",
        ],
        remark="Most of what it could tell, the first two have told already.",
    ),
    Value(
        "rival_r2",
        right=r_squared(pca, "PC2", largest),
        mistakes={
            common.SIGNED_RANKING: r_squared(pca, "PC2", list(pc2.nlargest(3).index)),
            SQUARES_FOR_R2: (pc2[largest] ** 2).sum(),
            WRONG_COMPONENT: OneOf(
                r2(*largest), r_squared(pca, "PC2", list(pc1.abs().nlargest(3).index))
            ),
            STEPWISE_FOR_RIVAL: stepwise(pca, "PC2")["r2"].iloc[2],
        },
        hints=[
            "First choose the three variables that count most in PC2. Does the sign matter?",
            "`pc2.abs().nlargest(3).index` gives their names.",
        ],
        remark="Compare it with stepwise's first three for PC2, in the first live figure.",
    ),
    Value(
        "spare",
        # The five shares of parents sum to 100, so they tie but for rounding.
        right=OneOf(*without.nlargest(5).index),
        mistakes={
            SMALLEST_LOADING: pc1.abs().idxmin(),
            LOWEST_LOADING: pc1.idxmin(),
            MOST_MISSED: without.idxmin(),
        },
        hints=[
            "There are twelve sets of eleven columns. Find the R² of each.",
            "`r2(X.columns.drop(name))` is the R² without one column. Collect those in a Series, "
            "as the lesson did for `alone`, and do not round them.",
        ],
        remark="Its loading is not the smallest. Why is it so little missed?",
    ),
]
