"""The tasks of lesson 09, in the order in which it sets them."""

import numpy as np
import pandas as pd

from pcacourse.checking.vocabulary import Mistake, OneOf, Value
from pcalib import fit, load

from .. import common

MAJOR = ["sodium", "potassium", "calcium", "phosphorus", "magnesium", "choline"]
minerals = load("usda_fndds")[MAJOR]
logged = np.log1p(minerals)
pca = fit(logged, scale=True)
v = pca.loadings["PC1"]
cheese = pd.Series([650, 80, 700, 460, 27, 16], index=MAJOR)

EXAMPLE_UNCHANGED = Mistake(
    "example_unchanged",
    "That is the example's figure, for sodium alone. Each food needs the average of its six "
    "columns.",
)
NOT_STANDARDISED = common.NO_SCALING.saying(
    "The columns were averaged before they were standardised, so those that spread most count "
    "most. Average the columns of `standard`."
)
PERCENT = common.PERCENT.saying(
    "That is a percentage. The task asks for a proportion, between 0 and 1."
)
COUNT = Mistake("count_for_proportion", "That is a number of foods. What share of them all is it?")
CHANGED = Mistake("changed_for_kept", "That is the proportion of foods whose badge changes.")
NOT_LOGGED = common.NOT_LOGGED.saying(
    "The label's milligrams met a centre and a scale that were fitted to logs. A new food must go "
    "through every step that the fitted foods did."
)
PLAIN_LOG = Mistake(
    "another_logarithm",
    "The cheese was given another logarithm than the fitted foods had. Theirs was the natural log "
    "of x + 1.",
)
NOT_CENTRED = common.NEW_ROWS_UNPREPARED.saying(
    "The logs met the loadings without being both centred and scaled. Use the fit's own centre "
    "and scale."
)
TERMS_NOT_ADDED = Mistake(
    "terms_not_added",
    "That is each mineral's part of the score. `*` only multiplies, and `@` also adds up.",
)
TEN_OUTSIDE = Mistake(
    "constant_after_log",
    "No badge has changed, so this is still the baseline. The 10 goes on the raw amounts, before "
    "the logarithm: added afterwards, it is removed by centring.",
)
LOGGED_TWICE = Mistake(
    "logged_twice", "The logarithm was taken of `logged`. Start again from the raw `minerals`."
)
NOT_SCALED = common.NO_SCALING.saying(
    "This fit is not scaled, so two calls were changed at once. Keep all but the constant as in "
    "the baseline."
)
ELEVEN = Mistake(
    "one_added_as_well", "That is log(x + 11): `np.log1p` adds a 1 of its own. Use `np.log`."
)
KEPT = Mistake("kept_for_changed", "That is the number of foods that keep their badge.")
PROPORTION = Mistake("proportion_for_count", "That is a proportion. The task asks how many foods.")


def keeps(scores: pd.Series) -> float:
    """The proportion of foods that these scores leave in the baseline's quartile."""
    new, old = (pd.qcut(z, 4, labels=False) for z in (scores, pca.scores["PC1"]))
    return float((new == old).mean())


def moves(table: pd.DataFrame, scale: bool = True) -> int:
    return round(len(table) * (1 - keeps(fit(table, scale=scale).scores["PC1"])))


def standard(food: pd.Series) -> pd.Series:
    return (food - pca.center) / pca.scale


average_keeps = keeps(pca.standardised.mean(axis="columns"))
with_ten = np.log(minerals + 10)
ten_moves = moves(with_ten)
logs = np.log1p(cheese)

QUESTIONS = [
    Value(
        "average_keeps",
        right=average_keeps,
        mistakes={
            EXAMPLE_UNCHANGED: keeps(logged["sodium"]),
            NOT_STANDARDISED: OneOf(
                keeps(logged.mean(axis="columns")), keeps(minerals.mean(axis="columns"))
            ),
            PERCENT: 100 * average_keeps,
            COUNT: len(minerals) * average_keeps,
            CHANGED: 1 - average_keeps,
        },
        hints=[
            "Only `simpler` changes. It needs one number for each food: an average along its row.",
            '`standard.mean()` averages each column. With `axis="columns"` it averages each row.',
        ],
        remark="When the loadings are this alike, PC1 is little more than the plain average.",
    ),
    Value(
        "label_score",
        right=standard(logs) @ v,
        mistakes={
            NOT_LOGGED: standard(cheese) @ v,
            PLAIN_LOG: OneOf(
                *(
                    standard(x) @ v
                    for x in (np.log(cheese), np.log(cheese) + 1, np.log10(cheese + 1))
                )
            ),
            NOT_CENTRED: OneOf(logs @ v, (logs - pca.center) @ v, (logs / pca.scale) @ v),
            common.MISSING_BRACKETS: (logs - pca.center / pca.scale) @ v,
            TERMS_NOT_ADDED: standard(logs) * v,
        },
        hints=[
            "List what happened to the fitted foods between the file and their scores.",
            "Take `np.log1p`, subtract `pca.center`, divide by `pca.scale`, and take the dot "
            'product with `pca.loadings["PC1"]`.',
        ],
        remark="Above zero, so this cheese is richer than the average food.",
    ),
    Value(
        "ten_moves",
        # Two foods tie at a quartile's edge, where rounding error may part them.
        right=OneOf(ten_moves, ten_moves - 1, ten_moves + 1),
        mistakes={
            TEN_OUTSIDE: 0,
            ELEVEN: moves(np.log1p(minerals + 10)),
            LOGGED_TWICE: moves(np.log(logged + 10)),
            NOT_SCALED: moves(with_ten, scale=False),
            KEPT: len(minerals) - ten_moves,
            PROPORTION: OneOf(ten_moves / len(minerals), 1 - ten_moves / len(minerals)),
        },
        hints=[
            "Three steps: transform the raw amounts, fit as before, and compare the badges.",
            "Fit `np.log(minerals + 10)` with `scale=True`. Give its PC1 scores to `badges`, and "
            "count where they differ from `badge`.",
        ],
        remark="A constant ten times as large moves fewer badges than the noise did.",
    ),
]
