"""The tasks of lesson 15, in the order in which it sets them."""

import numpy as np
import pandas as pd
from sklearn.decomposition import FactorAnalysis

from pcacourse.checking.vocabulary import Function, Mistake, OneOf, Value
from pcalib import load

from .. import common

tests = load("abilities").select_dtypes("number")
R = tests.corr()
model = FactorAnalysis(3, svd_method="lapack", tol=1e-8).fit(common.standardise(tests, ddof=0))
L = pd.DataFrame(model.components_.T, tests.columns)
first, second = L.loc["visual_perception"], L.loc["addition"]

EXAMPLE_UNCHANGED = Mistake(
    "example_unchanged", "That is the example's loading, for a verbal test. Change the three names."
)
ANOTHER_TEST = Mistake(
    "loading_of_another_test",
    "That is the loading of another visual test. The formula gives it for the test that is in "
    "both of the correlations on top.",
)
NO_ROOT = Mistake(
    "communality_for_loading", "That is the communality, which is the square of the loading."
)
NOT_SUMMED = Mistake(
    "products_not_summed",
    "Those are the products, one for each factor. The correlation takes all three together.",
)
ONE_FACTOR = Mistake(
    "first_factor_only", "That uses only the first factor. The two tests share all three."
)
OBSERVED = Mistake(
    "observed_for_implied", "That is the real correlation. Work out the model's from `L`."
)
ROWS_CORRELATED = Mistake(
    "loadings_correlated",
    "That measures how alike the two rows of loadings are, whatever their lengths. The model "
    "says that the tests' correlation is the rows' plain dot product.",
)
NOT_REVERSED = Mistake("not_reversed", "The items in `backwards` were averaged as they came.")
FROM_HIGHEST = Mistake(
    "taken_from_highest",
    "Each reversed answer was taken from 5, which turns a 5 into a 0. It should become a 1.",
)
NEGATED = Mistake(
    "negated", "The reversed answers changed sign, and so left the scale. A 1 should become a 5."
)
WRONG_ITEMS = Mistake(
    "wrong_items_reversed", "Items that are not in `backwards` were reversed. Leave those alone."
)
OWN_RANGE = Mistake(
    "observed_range",
    "The lowest and highest answers that were given were used. Use the ends of the scale, whether "
    "or not anyone chose them.",
)
OTHERS_DROPPED = Mistake(
    "forward_items_dropped", "Only the reversed items were averaged. The others count too."
)
SUMMED = Mistake("sum_for_mean", "That is each person's total. The task asks for their mean.")
BY_ITEM = Mistake(
    "mean_of_items", "That is a mean for each item. A person is a row, so average with `axis=1`."
)


def loading(one: str, two: str, three: str) -> float:
    return np.sqrt(R.loc[one, two] * R.loc[one, three] / R.loc[two, three])


def keyed(answers: pd.DataFrame, names: list[str], ends: float | pd.Series = 6) -> pd.DataFrame:
    table = answers.copy()
    table[names] = ends - answers[names]
    return table


def answers_and_backwards(rng: np.random.Generator) -> tuple[pd.DataFrame, list[str]]:
    names = ["chatty", "quiet", "outgoing", "shy", "lively"]
    answers = pd.DataFrame(rng.integers(1, 6, (rng.integers(6, 9), 5)), columns=names)
    backwards = [str(name) for name in rng.choice(names, 2, replace=False)]
    answers[backwards] = answers[backwards].clip(upper=3)  # so that nobody reaches the scale's end
    return answers, backwards


QUESTIONS = [
    Value(
        "cubes_loading",
        right=loading("cubes", "visual_perception", "lozenges"),
        mistakes={
            EXAMPLE_UNCHANGED: loading(
                "paragraph_comprehension", "sentence_completion", "word_meaning"
            ),
            ANOTHER_TEST: OneOf(
                loading("visual_perception", "cubes", "lozenges"),
                loading("lozenges", "cubes", "visual_perception"),
            ),
            NO_ROOT: loading("cubes", "visual_perception", "lozenges") ** 2,
        },
        hints=[
            "The formula gives the loading of test 1. Which test should that be?",
            'Make `one` the name `"cubes"`. The other two may come in either order.',
        ],
        remark="A much weaker measure of its factor than the paragraph test is.",
    ),
    Value(
        "implied",
        right=first @ second,
        tolerance=0.002,
        mistakes={
            NOT_SUMMED: (first * second).to_numpy(),
            ONE_FACTOR: first[0] * second[0],
            OBSERVED: R.loc["visual_perception", "addition"],
            ROWS_CORRELATED: OneOf(
                first.corr(second), first @ second / np.sqrt((first @ first) * (second @ second))
            ),
        },
        hints=[
            "With one factor it was the product of two loadings. Now each test has a row of three.",
            "`L.loc[first]` is one row, and `@` takes a dot product.",
        ],
        remark="Close to the real one, as the model's correlations all are.",
    ),
    Function(
        "trait_score",
        inputs=answers_and_backwards,
        by_hand=(pd.DataFrame({"chatty": [5, 2, 3], "quiet": [1, 4, 2]}), ["quiet"]),
        right=lambda answers, names: keyed(answers, names).mean(axis=1),
        mistakes={
            NOT_REVERSED: lambda answers, names: answers.mean(axis=1),
            FROM_HIGHEST: lambda answers, names: keyed(answers, names, 5).mean(axis=1),
            NEGATED: lambda answers, names: keyed(answers, names, 0).mean(axis=1),
            WRONG_ITEMS: lambda answers, names: OneOf(
                (6 - answers).mean(axis=1), (6 - keyed(answers, names)).mean(axis=1)
            ),
            OWN_RANGE: lambda answers, names: keyed(
                answers, names, answers[names].min() + answers[names].max()
            ).mean(axis=1),
            OTHERS_DROPPED: lambda answers, names: (6 - answers[names]).mean(axis=1),
            SUMMED: lambda answers, names: keyed(answers, names).sum(axis=1),
            BY_ITEM: lambda answers, names: keyed(answers, names).mean(),
        },
        hints=[
            "Copy the table, replace the columns in `backwards`, and average along each row.",
            "An answer and its reverse add up to 6, and `.mean(axis=1)` gives a mean for each row.",
        ],
        remark="Most questionnaires are scored in just this way, once the factors are known.",
    ),
]
