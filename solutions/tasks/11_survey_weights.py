"""The tasks of lesson 11, in the order in which it sets them."""

import numpy as np
import pandas as pd

from pcacourse.checking.vocabulary import Function, Mistake, OneOf, Value
from pcalib import load

from .. import common

schools = load("schools")
population = schools[schools.filter(like="parents_").sum(axis=1) > 0].dropna()
poorest = population["subsidised_meals"] >= 90
strata = [(population[poorest], 600), (population[~poorest], 200)]
sample = pd.concat(stratum.sample(drawn, random_state=1) for stratum, drawn in strata)
w = np.concatenate([np.full(drawn, len(stratum) / drawn) for stratum, drawn in strata])
api = sample["api"].to_numpy()
low = api < 600

UNWEIGHTED = Mistake(
    "weights_ignored",
    "Every sampled school counted equally, so this describes the sample and not the state.",
)
TOTAL = Mistake(
    "total_for_share",
    "That estimates how many such schools the state has. Divide by how many schools it has in all.",
)
DIVIDED_BY_ROWS = Mistake(
    "divided_by_rows",
    "A weighted sum was divided by the number of rows. Divide by the sum of the weights.",
)
ABOVE = Mistake("wrong_side", "That is the proportion at 600 or above.")
PERCENT = common.PERCENT.saying(
    "That is a percentage. The task asks for a proportion, between 0 and 1."
)
MEAN_SCORE = Mistake(
    "mean_for_share",
    "That is the weighted mean score. Average something that is 1 for a school below 600, and 0 "
    "for any other.",
)
PLAIN_CENTRE = Mistake(
    "unweighted_centre",
    "The squares were weighted, but the deviations were taken from the plain mean. Centre by the "
    "weighted mean.",
)
PLAIN_AVERAGE = Mistake(
    "unweighted_squares",
    "The centre is right, but every squared deviation counted equally. They need the weights too.",
)
VARIANCE = Mistake("variance_for_sd", "That is the weighted variance. One step is left.")
VALUES_WEIGHTED = Mistake(
    "values_weighted",
    "The scores themselves were multiplied by the weights, which changes each school's value. "
    "Centre first, and weight the squared deviations.",
)
ONE_FOR_EACH_STRATUM = Mistake(
    "one_weight_a_stratum",
    "Each stratum's weight was counted once. The sums run over the sampled rows, and every row "
    "drawn from a stratum has its weight.",
)
CHANCE_FOR_WEIGHT = Mistake(
    "chance_for_weight", "The chances of being drawn were used as weights. A weight is 1 / chance."
)
TOP_NOT_SQUARED = Mistake(
    "sum_not_squared",
    "The sum of the weights was not squared. With equal weights, the answer must be the number "
    "of rows drawn.",
)


def mean(values: np.ndarray) -> float:
    return w @ values / w.sum()


def effective(weights: np.ndarray) -> float:
    return weights.sum() ** 2 / (weights**2).sum()


def design(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Three strata, of which the smallest is sampled the most."""
    return rng.integers([300, 1000, 4000], [600, 3000, 9000]), rng.integers(
        [120, 60, 20], [200, 99, 50]
    )


squares = (api - mean(api)) ** 2

QUESTIONS = [
    Value(
        "low_share",
        right=mean(low),
        mistakes={
            UNWEIGHTED: low.mean(),
            TOTAL: w @ low,
            DIVIDED_BY_ROWS: w @ low / len(w),
            ABOVE: mean(~low),
            PERCENT: 100 * mean(low),
            MEAN_SCORE: mean(api),
        },
        hints=[
            "Only `values` changes. A proportion is a mean: of what?",
            '`sample["api"] < 600` is True or False for each school, and those count as 1 and 0.',
        ],
        remark="Compare it with the plain proportion in the sample.",
    ),
    Value(
        "api_sd",
        # With the sum of the weights as divisor, or the one that `fit` uses.
        right=OneOf(np.sqrt(mean(squares)), np.sqrt(np.cov(api, aweights=w))),
        mistakes={
            UNWEIGHTED: OneOf(api.std(), api.std(ddof=1)),
            PLAIN_CENTRE: np.sqrt(mean((api - api.mean()) ** 2)),
            PLAIN_AVERAGE: np.sqrt(squares.mean()),
            DIVIDED_BY_ROWS: OneOf(*(np.sqrt(w @ squares / (len(w) - ddof)) for ddof in (0, 1))),
            VARIANCE: mean(squares),
            VALUES_WEIGHTED: OneOf(
                *((api * by).std(ddof=ddof) for by in (w, np.sqrt(w)) for ddof in (0, 1))
            ),
        },
        hints=[
            "A standard deviation has two averages in it, and both must be weighted.",
            "Subtract the weighted mean and square. Take the weighted mean of that, and its root.",
        ],
        remark="Much nearer to the population's than the unweighted figure is.",
    ),
    Function(
        "design_worth",
        inputs=design,
        right=lambda sizes, drawn: effective(np.repeat(sizes / drawn, drawn)),
        by_hand=(np.array([2, 8]), np.array([2, 2])),
        mistakes={
            ONE_FOR_EACH_STRATUM: lambda sizes, drawn: effective(sizes / drawn),
            CHANCE_FOR_WEIGHT: lambda sizes, drawn: effective(np.repeat(drawn / sizes, drawn)),
            TOP_NOT_SQUARED: lambda sizes, drawn: sizes.sum() / (sizes**2 / drawn).sum(),
        },
        hints=[
            "First make the weights: one for each row that is drawn.",
            "A stratum's weight is `sizes / drawn`, and `np.repeat(values, drawn)` repeats each "
            "value as often as it is needed.",
        ],
        remark='Try it on `design["schools"]` with other numbers drawn. Can any design beat 800?',
    ),
]
