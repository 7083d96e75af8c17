"""The questions of the eurojob exercise, in the order in which the notebook asks them."""

from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from pcacourse.checking.vocabulary import Choice, Function, Mistake, OneOf, Value
from pcalib import load

from .. import common
from ..common import (
    above_mean,
    centre,
    decompose,
    either_divisor,
    enough_for,
    loadings,
    shares,
    standardise,
    variances,
)

eurojob = load("eurojob")
X = standardise(eurojob)
spectrum, V = decompose(X)
newcomers = pd.DataFrame(
    [
        [5.1, 0.5, 32.3, 0.8, 8.1, 16.7, 4.3, 21.2, 6.3],
        [4.2, 0.7, 25.4, 0.7, 9.3, 15.0, 5.8, 31.0, 6.9],
    ],
    ["first", "second"],
    eurojob.columns,
)
A = pd.DataFrame({"mining": [1.0, 2, 3, 4], "power": [2.0, 1, 4, 3]}, index=list("abcd"))

NAMES = ["services", "mining", "transport", "finance", "power"]

NEGATIVE_OVERLOOKED = Mistake(
    "negative_correlation_overlooked",
    "The correlations were ranked with their signs. One of −0.8 is a stronger tie than one of 0.6, "
    "and one of 0.8 is stronger than one of −0.6, so rank them by size.",
    "03_scaling",
)
COVARIANCE_FOR_CORRELATION = common.COVARIANCE_FOR_CORRELATION.saying(
    "That pair has the largest covariance, which favours columns with a wide spread. A "
    "correlation takes the spreads out.",
    "03_scaling",
)
SD_FOR_VARIANCE = common.SD_FOR_VARIANCE.saying(
    "These are shares of the standard deviations. It is the variances that add up to the total "
    "that PCA shares out, and squaring makes the large columns count for far more."
)
TWO_DIVISORS = common.MIXED_DIVISORS.saying(
    "The variances do not add up to p. One step divided by n and another by n − 1. Either divisor "
    "gives the same correlation matrix, as long as it is used throughout."
)
STICK_TOO_LONG = Mistake(
    "stick_in_variances",
    "These pieces add up to p, like the variances of a correlation PCA. The question's stick has "
    "length 1, so that its pieces can be compared with shares.",
    "04_scree",
)
STICK_BACKWARDS = Mistake(
    "stick_summed_backwards",
    "The sums start from the wrong end. The longest piece has all the terms, from 1/1 to 1/p, and "
    "each later piece loses the largest term that is left. The last has only 1/p.",
    "04_scree",
)
ROUNDED_UP = Mistake(
    "rounded_before_comparing",
    "Kaiser's count is one too high. Was a variance rounded before it was compared with 1? Print "
    "them to four decimals.",
    "04_scree",
)
WRONG_SIDE = common.WRONG_GROUP.saying(
    "That country does stand out, but it is not in the list `east`. Look for the one of those "
    "eight that is far from the other seven on PC2.",
    "05_loadings",
)
WRONG_COMPONENT = Mistake(
    "wrong_component",
    "That country is well away from its neighbours on PC1, which runs across the map. PC2 runs up "
    "and down.",
    "05_loadings",
)
MULTIPLIED_BY_SD = common.SCALE_UPSIDE_DOWN.saying(
    "The loadings were multiplied by the standard deviations. Standardising divides by them: one "
    "point counts for less in an industry that varies widely.",
    "05_loadings",
)
CONSTANT_SIGN = Mistake(
    "constant_sign",
    "`weights` is right, and the constant has the wrong sign. It is added to the weighted sum, "
    "and must bring the average country's score to 0.",
    "03_scaling",
)
SHARES_FOR_VARIANCES = common.SHARES_FOR_VARIANCES.saying(
    "Each row adds up to 1, so these are shares. The question asks for the variances themselves, "
    "which Kaiser's rule will compare with 1."
)


def table(rng: np.random.Generator) -> pd.DataFrame:
    made_up = common.made_up_table(rng, NAMES)
    return made_up.set_axis([f"Country {row}" for row in made_up.index])


def table_and_component(rng: np.random.Generator) -> tuple[pd.DataFrame, np.ndarray]:
    made_up = table(rng)
    return made_up, decompose(standardise(made_up))[1][:, rng.integers(3)]


def top_pair(matrix: pd.DataFrame) -> set[str]:
    return set(max(combinations(matrix.columns, 2), key=lambda pair: matrix.at[pair]))


def with_loadings(X: pd.DataFrame, values: np.ndarray, V: np.ndarray) -> dict[str, Any]:
    return {"variances": values, "V": pd.DataFrame(V, X.columns)}


def decomposed(X: pd.DataFrame) -> dict[str, Any]:
    return with_loadings(X, *decompose(X))


def broken_stick(p: int) -> np.ndarray:
    return np.cumsum(1 / np.arange(p, 0, -1))[::-1] / p


def by_rules(values: np.ndarray) -> dict[str, int]:
    return {
        "by_share": enough_for(values, 0.9),
        "by_kaiser": above_mean(values),
        "by_stick": int(np.argmin(values / values.sum() > broken_stick(len(values)))),
    }


def formula(table: pd.DataFrame, weights: Any, sign: int = -1) -> dict[str, Any]:
    return {
        "weights": pd.Series(weights, table.columns),
        "constant": sign * (table.mean() @ weights),
    }


def placed(fitted: pd.DataFrame, ddof: int = 1) -> pd.DataFrame:
    """The newcomers' scores on all the components of the fitted table."""
    return (newcomers - fitted.mean()) / fitted.std(ddof=ddof) @ loadings(standardise(fitted))


def on_plane(scores: Any) -> pd.DataFrame:
    return pd.DataFrame(np.asarray(scores)[:, :2], newcomers.index, ["PC1", "PC2"])


def leave_one_out(table: pd.DataFrame, analyse: Callable[[np.ndarray], Any]) -> pd.DataFrame:
    values = table.to_numpy()
    refits = [analyse(np.delete(values, row, axis=0)) for row in range(len(values))]
    return pd.DataFrame(refits, table.index)


def correlation_variances(table: np.ndarray, ddof: int = 1) -> np.ndarray:
    return variances(standardise(table, ddof))


def from_refits(refits: pd.DataFrame, factor: int = 1) -> dict[str, Any]:
    turkey = refits.loc["Turkey"]
    return {
        "share_without": factor * turkey[0] / turkey.sum(),
        "kaiser_without": above_mean(turkey),
        "tippers": sum(above_mean(row) != above_mean(spectrum) for row in refits.to_numpy()),
    }


refits = leave_one_out(eurojob, correlation_variances)
slips = common.decomposition_mistakes(with_loadings)

QUESTIONS = [
    Function(
        "strongest_pair",
        inputs=table,
        examples=[table(np.random.default_rng(seed)) for seed in (0, 1, 2)],
        right=lambda table: top_pair(table.corr().abs()),
        by_hand=common.FOUR_ROWS.assign(c=[6.0, 4.0, 4.0, 1.0]),
        mistakes={
            NEGATIVE_OVERLOOKED: lambda table: OneOf(
                top_pair(table.corr()), top_pair(-table.corr())
            ),
            COVARIANCE_FOR_CORRELATION: lambda table: top_pair(table.cov().abs()),
            common.DIAGONAL_KEPT: lambda table: OneOf(*({name} for name in table.columns)),
        },
        hints=[
            "`table.corr().abs()` has the sizes. Two loops over the columns are a fine way to "
            "search it, if you skip the diagonal.",
            "Or subtract `np.eye(p)` to clear the diagonal. Then `.stack()` makes one long Series "
            "labelled by pairs, and `.idxmax()` gives the winner.",
        ],
    ),
    Function(
        "column_shares",
        inputs=table,
        right=lambda table: table.var() / table.var().sum(),
        by_hand=common.FOUR_ROWS,
        mistakes={
            SD_FOR_VARIANCE: lambda table: table.std() / table.std().sum(),
            common.PERCENT: lambda table: 100 * table.var() / table.var().sum(),
            common.VARIANCES_FOR_SHARES: lambda table: table.var(),
        },
        hints=[
            "The total variance is the sum of the columns' variances.",
            "`table.var()` gives one variance for each column. Divide each by their sum.",
        ],
    ),
    Choice(
        "matrix",
        right="d",
        wrong={
            "a": common.NO_SCALING.saying(
                "A shared unit makes covariance permissible, not compulsory. Look at the shares "
                "you have just found: how much say would mining, power and finance get?"
            ),
            "b": "A larger share for PC1 would come from one column having most of the variance "
            "to begin with. It is no sign that the analysis answers our question.",
            "c": "Covariance is a sound choice when the columns share a unit and you want the "
            "widest ones to count most. The reason for correlation has to come from our purpose.",
        },
        lesson="03_scaling",
        remark="With a shared unit both are allowed, and the question decides.",
        hints=[
            "Run `column_shares(eurojob)`. Which industries would a covariance PCA listen to?",
            "Mining employs from 0.1% to 3.1% of a country's workers. That is three points, or "
            "thirty times as many. Which way of seeing it suits our question?",
        ],
    ),
    Function(
        "correlation_pca",
        inputs=table,
        examples=[A],
        right=common.once_standardised(decomposed),
        signs={"V": "columns"},
        by_hand=common.FOUR_ROWS,
        reused=["correlation_pca", "variances"],
        mistakes={
            common.NO_SCALING: lambda table: decomposed(centre(table)),
            common.NO_CENTRING: lambda table: decomposed(table / table.std()),
            common.DIVIDED_BY_VARIANCE: lambda table: decomposed(centre(table) / table.var()),
            TWO_DIVISORS: lambda table: OneOf(
                decomposed(standardise(table, 0)),
                slips[common.MIXED_DIVISORS](standardise(table)),
            ),
            **{
                mistake: common.once_standardised(wrong)
                for mistake, wrong in slips.items()
                if mistake not in (common.NO_CENTRING, common.MIXED_DIVISORS)
            },
        },
        hints=[
            "The correlation matrix is the covariance matrix of the standardised table, so "
            "`table.corr()` does the centring and the scaling for you.",
            "`np.linalg.eigh` gives the smallest eigenvalue first. Reverse the values, and the "
            "columns of the vectors.",
        ],
    ),
    Value(
        "first_two",
        right=shares(X)[:2],
        mistakes={
            common.PERCENT: 100 * shares(X)[:2],
            common.NO_SCALING: shares(centre(eurojob))[:2],
            common.VARIANCES_FOR_SHARES: spectrum[:2],
            common.EIGH_ASCENDING: shares(X)[::-1][:2],
            common.SHARE_OF_KEPT: spectrum[:2] / spectrum[:2].sum(),
            common.RUNNING_TOTAL.saying(
                "The second number is PC1 and PC2 together. The question asks for each one's own "
                "share.",
                "04_scree",
            ): shares(X)[:2].cumsum(),
        },
        hints=[
            "Nine standardised columns have a total variance of 9.",
            "`variances[:2]` holds the two that you need. Divide them by the total.",
        ],
    ),
    Function(
        "broken_stick",
        inputs=lambda rng: int(rng.integers(3, 30)),
        right=broken_stick,
        by_hand=3,
        mistakes={
            STICK_TOO_LONG: lambda p: p * broken_stick(p),
            STICK_BACKWARDS: lambda p: OneOf(
                broken_stick(p)[::-1],
                np.cumsum(1 / np.arange(1, p + 1)) / p,
                np.cumsum(1 / np.arange(1, p + 1))[::-1] / p,
            ),
            common.OFF_BY_ONE.saying(
                "Each sum lacks its last term, 1/p. `range(j, p)` stops at p − 1."
            ): lambda p: OneOf(broken_stick(p) - 1 / p**2, (broken_stick(p) - 1 / p**2)[:-1]),
            common.PERCENT: lambda p: 100 * broken_stick(p),
        },
        hints=[
            "Try it by hand for p = 2. The pieces should be 3/4 and 1/4, and add up to 1.",
            "For piece j, add `1 / i` for `i` in `range(j, p + 1)`, and divide by p.",
        ],
    ),
    Value(
        "three_rules",
        reused=["by_kaiser"],
        right=by_rules(spectrum),
        mistakes={
            ROUNDED_UP: by_rules(spectrum) | {"by_kaiser": int((spectrum.round(1) >= 1).sum())},
            common.OFF_BY_ONE: by_rules(spectrum) | {"by_share": enough_for(spectrum, 0.9) - 1},
            common.NO_SCALING: by_rules(variances(centre(eurojob))),
            common.VARIANCES_FOR_SHARES.saying(
                "The pieces of the stick were compared with the variances. They add up to 1, so "
                "it is the shares that they should meet."
            ): by_rules(spectrum) | {"by_stick": int((spectrum > broken_stick(9)).sum())},
        },
        remark="One of those counts hangs by a thread. Look at the fourth variance.",
        hints=[
            "Print the variances, the shares, their running total and `broken_stick(9)` side by "
            "side, to four decimals. You can then count by eye.",
            "For the stick, go down the components and stop at the first whose share is not "
            "larger than its piece.",
        ],
    ),
    Value(
        "odd_one_out",
        right=(X @ V[:, 1]).loc["Bulgaria":].idxmin(),
        mistakes={
            WRONG_SIDE: OneOf("Luxembourg", "Turkey", "Austria", "Denmark"),
            WRONG_COMPONENT: OneOf("East Germany", "Romania"),
        },
        remark="It had left the Soviet bloc in 1948. Which of its industries puts it there?",
        hints=[
            "Find the eight countries of `east` on the map, and look only at how high each lies.",
            "To compute it, standardise `eurojob`, multiply by `V[:, 1]`, and print `.loc[east]`.",
        ],
    ),
    Function(
        "formula",
        inputs=table_and_component,
        right=either_divisor(lambda table, v, ddof: formula(table, v / table.std(ddof=ddof))),
        by_hand=(common.FOUR_ROWS, np.array([0.6, 0.8])),
        mistakes={
            common.LOADINGS_FOR_WEIGHTS: lambda table, v: OneOf(
                formula(table, v),
                formula(table, v) | {"constant": formula(table, v / table.std())["constant"]},
            ),
            MULTIPLIED_BY_SD: lambda table, v: formula(table, v * table.std()),
            common.DIVIDED_BY_VARIANCE: lambda table, v: formula(table, v / table.var()),
            CONSTANT_SIGN: either_divisor(
                lambda table, v, ddof: formula(table, v / table.std(ddof=ddof), sign=1)
            ),
            common.NO_CENTRING.saying(
                "`weights` is right, but the constant does not do the centring. With it, a "
                "country that is at the mean in every industry must score exactly 0."
            ): lambda table, v: OneOf(
                *(
                    {"weights": v / table.std(), "constant": constant}
                    for constant in (0.0, formula(table, v)["constant"])
                )
            ),
        },
        hints=[
            "Write one term of the score, loading × (value − mean) / SD, and multiply out the "
            "bracket. One piece contains the value, and the other does not.",
            "Each coefficient is a loading over its column's standard deviation. The constant is "
            "whatever makes `table.mean() @ weights + constant` equal 0.",
        ],
    ),
    Value(
        "new_scores",
        right=either_divisor(lambda ddof: on_plane(placed(eurojob, ddof)))(),
        signs="columns",
        mistakes={
            common.OWN_CENTRE: either_divisor(
                lambda ddof: on_plane(standardise(newcomers, ddof) @ V)
            )(),
            common.REFITTED: on_plane(placed(pd.concat([eurojob, newcomers]))),
            common.NO_SCALING: on_plane((newcomers - eurojob.mean()) @ V),
            common.NO_CENTRING.saying(
                "The newcomers were not centred on the means of the 26 countries. In the formula, "
                "that is the constant's job."
            ): OneOf(on_plane(newcomers / eurojob.std() @ V), on_plane(newcomers @ V)),
        },
        hints=[
            "`formula(eurojob, V[:, 0])` gives PC1's coefficients and constant. Then use "
            "`newcomers @ weights + constant`, and do the same for PC2.",
            "`np.column_stack([pc1, pc2])` stands the two results side by side.",
        ],
    ),
    Function(
        "leave_one_out",
        inputs=table,
        right=lambda table: leave_one_out(table, correlation_variances),
        labelled=True,
        by_hand=common.FOUR_ROWS,
        mistakes={
            common.NOT_RESTANDARDISED: lambda table: OneOf(
                leave_one_out(standardise(table), variances),
                leave_one_out(standardise(table), lambda rest: variances(centre(rest))),
            ),
            common.OUTLIER_KEPT.saying(
                "Every row of the result is the same: the whole table was analysed each time. "
                "`drop` returns a new table, and that is the one to pass on."
            ): lambda table: leave_one_out(table, lambda _: variances(standardise(table))),
            common.NO_SCALING: lambda table: leave_one_out(
                table, lambda rest: variances(centre(rest))
            ),
            SHARES_FOR_VARIANCES: lambda table: (
                leave_one_out(table, correlation_variances) / table.shape[1]
            ),
            TWO_DIVISORS: lambda table: leave_one_out(
                table, lambda rest: correlation_variances(rest, 0)
            ),
        },
        hints=[
            "Loop over `table.index`. `table.drop(name)` is the table without that row.",
            "Collect `correlation_pca(...)[0]` for each in a list, and hand the list to "
            "`pd.DataFrame`, with `index=table.index`.",
        ],
    ),
    Value(
        "without_turkey",
        right=from_refits(refits),
        mistakes={
            common.PERCENT: from_refits(refits, factor=100),
            common.VARIANCES_FOR_SHARES: from_refits(refits, factor=9),
            common.OUTLIER_KEPT: OneOf(
                from_refits(refits) | {"share_without": shares(X)[0]},
                from_refits(refits) | {"share_without": shares(X)[0], "kaiser_without": 3},
            ),
            ROUNDED_UP.saying(
                "Too many countries tip the count. Were the variances rounded before they were "
                "compared with 1? Several lie just below it."
            ): OneOf(
                *(
                    from_refits(refits) | {"tippers": int((refits[3].round(digits) >= 1).sum())}
                    for digits in (1, 2)
                )
            ),
        },
        remark="Turkey changes a great deal. But Kaiser's count hardly needed Turkey to tip it.",
        hints=[
            'With `refits = leave_one_out(eurojob)`, the row `refits.loc["Turkey"]` holds the '
            "variances without Turkey.",
            "`(refits > 1).sum(axis=1)` is each refit's Kaiser count. Compare with `by_kaiser`.",
        ],
    ),
    Choice(
        "last_component",
        right="c",
        wrong={
            "a": "Agriculture has the largest loading only because it has the largest standard "
            "deviation. Look at `formula`'s coefficients, which are per percentage point.",
            "b": "That happens when there are no more rows than columns. With 26 rows there is "
            "room for all nine components.",
            "d": "The last component has the least variance, but the least need not be nearly "
            "nothing: PC8's is three thousand times as large. Look at the nine coefficients.",
        },
        lesson="05_loadings",
        remark="The smallest component has found a law that the table obeys.",
        hints=[
            "Print `formula(eurojob, V[:, 8])[0]`. What kind of sum has coefficients like those?",
            "Now print `eurojob.sum(axis=1)`.",
        ],
    ),
    Value(
        "alarm",
        right=either_divisor(lambda ddof: placed(eurojob, ddof)["PC9"] / spectrum[8] ** 0.5)(),
        signs="columns",
        mistakes={
            common.NO_SCALING.saying(
                "These are the scores themselves. Whether a score is large depends on how far its "
                "component spreads, so measure them in PC9's standard deviations."
            ): either_divisor(lambda ddof: placed(eurojob, ddof)["PC9"])(),
            ROUNDED_UP.saying(
                "The 0.00005 in the text is rounded to one figure, which is too rough to divide "
                "by. Take PC9's variance from your `variances`."
            ): either_divisor(lambda ddof: placed(eurojob, ddof)["PC9"] / 0.00005**0.5)(),
            common.DIVIDED_BY_VARIANCE.saying(
                "The scores were divided by PC9's variance. Its standard deviation is the square "
                "root of that."
            ): either_divisor(lambda ddof: placed(eurojob, ddof)["PC9"] / spectrum[8])(),
            common.OFF_BY_ONE.saying(
                "These are the scores on PC8. Positions start at 0, so the ninth component is in "
                "column 8."
            ): placed(eurojob)["PC8"] / spectrum[7] ** 0.5,
        },
        remark="Yes, that large. Add up each newcomer's row.",
        hints=[
            "Score the newcomers as before, with the formula for `V[:, 8]`.",
            "PC9's standard deviation is `np.sqrt(variances[8])`.",
        ],
    ),
]
