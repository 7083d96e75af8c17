"""The tasks of lesson 05, in the order in which it sets them."""

import numpy as np
import pandas as pd

from pcacourse.checking.vocabulary import Function, Mistake, OneOf, Value
from pcalib import fit, load

from .. import common

foods = load("food_groups")
pca = fit(foods, scale=True)
PLANE = ["PC1", "PC2"]
dot, arrow = pca.scores.loc["Nuts and seeds", PLANE], pca.loadings.loc["protein", PLANE]
mean, sd = foods["protein"].mean(), foods["protein"].std()
shadow = dot @ arrow / np.linalg.norm(arrow)

LONGEST_BAR = Mistake(
    "longest_loading",
    "That nutrient has PC2's largest loading. A term also depends on how far the row is from "
    "average, so work out Fruit's own terms.",
)
HIGHEST_TERM = Mistake(
    "highest_term",
    "That is a highest term, as in the example. Fruit is at the bottom of PC2, so look among "
    "its terms on PC2 for the one that pulls it down most.",
)
OTHER_TERMS = Mistake(
    "terms_of_another_score",
    "That is the lowest term of another score. Change both the row and the component, and keep "
    "the standardised values.",
)
STILL_STANDARDISED = Mistake(
    "reading_left_standardised",
    "That is the reading in standard deviations above the mean. Turn it back into grams.",
)
MEAN_NOT_RESTORED = common.MEAN_NOT_RESTORED.saying(
    "That is how many grams above the average group the reading is. Add protein's mean."
)
SCALE_NOT_RESTORED = Mistake(
    "scale_not_restored",
    "The mean was added to a number of standard deviations. First multiply by protein's standard "
    "deviation, to get grams.",
)
UNDONE_IN_WRONG_ORDER = Mistake(
    "undone_in_wrong_order",
    "The mean was added before multiplying. Standardising subtracts and then divides, so undo the "
    "dividing first.",
)
SHADOW_FOR_READING = Mistake(
    "shadow_for_reading",
    "The arrow was brought to length 1, which gives only the length of the shadow. The reading is "
    "the dot product with the arrow as it stands.",
)
TRUE_VALUE = Mistake(
    "true_value_for_reading",
    "That is the true value, from the table. The task asks what `dot` and `arrow` alone give.",
)
NOT_SQUARED = Mistake(
    "correlations_not_squared",
    "The correlations were added as they are. A share of variance is a correlation squared, so "
    "square each before you add.",
)
ROOT_TAKEN = Mistake(
    "length_for_share", "A square root was taken. The share is the sum of the squares itself."
)
EVERY_COMPONENT = Mistake(
    "every_component_shown",
    "All the components were used, and together they always show everything. The plane has only "
    "PC1 and PC2.",
)
ONE_COMPONENT = Mistake(
    "one_component_shown", "That is what one component shows. The plane has two: add their shares."
)
COVARIANCES = common.COVARIANCE_FOR_CORRELATION.saying(
    "Covariances were used, and they depend on the units. The share is made of correlations."
)


def terms(row: str, component: str) -> pd.Series:
    return pca.standardised.loc[row] * pca.loadings[component]


def in_plane(column: pd.Series, scores: pd.DataFrame) -> pd.Series:
    return scores[PLANE].corrwith(column)


def shown(column: pd.Series, scores: pd.DataFrame) -> float:
    return (in_plane(column, scores) ** 2).sum()


def column_and_scores(rng: np.random.Generator) -> tuple[pd.Series, pd.DataFrame]:
    """The column that varies least, so that an unscaled plane does not show nearly all of it."""
    table = common.made_up_table(rng)
    return table[table.var().idxmin()], fit(table, scale=False).scores


QUESTIONS = [
    Value(
        "fruit_reason",
        right=terms("Fruit", "PC2").idxmin(),
        mistakes={
            LONGEST_BAR: pca.loadings["PC2"].idxmax(),
            HIGHEST_TERM: OneOf(terms("Fruit", "PC2").idxmax(), terms("Spices", "PC1").idxmax()),
            OTHER_TERMS: OneOf(terms("Fruit", "PC1").idxmin(), terms("Spices", "PC2").idxmin()),
        },
        hints=[
            "Change the row and the component, and print `terms`. Fruit's score is negative.",
            "You want the most negative term. `.idxmin()` gives its name.",
        ],
        remark="Fruit is at the bottom because of what it lacks.",
    ),
    Value(
        "nut_protein",
        right=dot @ arrow * sd + mean,
        tolerance=0.05,
        mistakes={
            STILL_STANDARDISED: dot @ arrow,
            MEAN_NOT_RESTORED: dot @ arrow * sd,
            SCALE_NOT_RESTORED: dot @ arrow + mean,
            UNDONE_IN_WRONG_ORDER: (dot @ arrow + mean) * sd,
            SHADOW_FOR_READING: OneOf(shadow, shadow * sd + mean),
            TRUE_VALUE: foods.loc["Nuts and seeds", "protein"],
        },
        hints=[
            "`dot @ arrow` is the reading, as a standardised value.",
            "Multiply it by the standard deviation of `foods['protein']`, and then add the mean.",
        ],
        remark="That is within a gram of the true value, from two components of the eight.",
    ),
    Function(
        "share_shown",
        inputs=column_and_scores,
        right=shown,
        mistakes={
            NOT_SQUARED: lambda x, Z: OneOf(
                in_plane(x, Z).sum(), in_plane(x, Z).abs().sum(), in_plane(x, Z).sum() ** 2
            ),
            ROOT_TAKEN: lambda x, Z: np.sqrt(shown(x, Z)),
            EVERY_COMPONENT: lambda x, Z: (Z.corrwith(x) ** 2).sum(),
            ONE_COMPONENT: lambda x, Z: OneOf(*in_plane(x, Z) ** 2),
            COVARIANCES: lambda x, Z: sum(x.cov(Z[name]) ** 2 for name in PLANE),
            common.PERCENT: lambda x, Z: 100 * shown(x, Z),
        },
        hints=[
            "You need two correlations: of the column with PC1's scores, and with PC2's.",
            "One of them is `column.corr(all_scores['PC1'])`. Square each, and add.",
        ],
        remark="Try it on `foods['fiber']` and the scores of an unscaled fit.",
    ),
]
