"""The questions of the mites exercise, in the order in which the notebook asks them."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pcacourse.checking.vocabulary import Choice, Function, Mistake, OneOf, Value
from pcalib import load

from .. import common
from ..common import centre, decompose, either_divisor, loadings, oriented, shares, standardise

# The lessons on groups and on counts, which verdicts link to.
GROUPS = "14_groups"
COUNTS = "16_counts"

SPECIES = ["Oppia", "Nothrus", "Damaeus", "Galumna", "Carabodes"]
THREE_CORES = pd.DataFrame({"a": [4, 1, 0], "b": [1, 3, 1], "c": [0, 1, 9]})
FIVE_IN_GROUPS = (
    pd.DataFrame({"a": [1, 3, 4, 5, 12], "b": [2, 6, 1, 1, 4]}),
    pd.Series(["bank", "bank", "pool", "pool", "pool"]),
)

RAW_COUNTS = Mistake(
    "counts_not_transformed",
    "This comes from the raw counts. The question is about their Hellinger table, `H`.",
    COUNTS,
)
NO_SQUARE_ROOT = Mistake(
    "hellinger_without_root",
    "This comes from each core's shares as they are, so the commonest species still decide nearly "
    "everything. One more step evens them out.",
    COUNTS,
)
SCALED = common.NEEDLESS_SCALING.saying(
    "The columns were divided by their standard deviations, which gives a species seen a few "
    "times as much say as the commonest. This question wants them centred only."
)
ENVIRONMENT_ANALYSED = Mistake(
    "supplementary_made_active",
    "`water` or `density` went into the PCA with the species. Their numbers are large, and they "
    "are not counts. Analyse the species alone.",
    GROUPS,
)
SQUARED = Mistake(
    "r2_for_correlation",
    "The correlations were squared, which loses their signs. The question asks for them as they "
    "are.",
    "00_welcome",
)
MISALIGNED = common.LINED_UP.saying(
    "Each score met the value of the core next to its own. `pd.Series(z)` and `pd.DataFrame(Z)` "
    "label rows from 0, these cores are labelled from 1, and pandas pairs by label. Use "
    "`np.corrcoef`, or give the scores the cores' index."
)
SINGULAR_VALUES = common.SINGULAR_VALUES.saying(
    "Singular values were used as inertias. Like a variance, an inertia comes from a singular "
    "value squared."
)
DIVIDED_AGAIN = Mistake(
    "inertia_divided_by_n",
    "The squared singular values were divided by n or n − 1, as for a PCA. Here the table was "
    "divided by its grand total at the start, and that has done the averaging already.",
    COUNTS,
)
SHARES_FOR_INERTIAS = common.SHARES_FOR_VARIANCES.saying(
    "These are shares of the total inertia. The question asks for the inertias themselves."
)
WEIGHTS_LEFT_IN = Mistake(
    "row_weights_not_undone",
    "The rows' weights are still in the scores, so a core with few mites is pulled towards the "
    "middle. Divide each row by the square root of that core's share of all the mites.",
    COUNTS,
)
POOLED = Mistake(
    "pooled_for_within",
    "The differences between the groups are still there. Each row must lose the mean of its own "
    "group, not the mean of the whole table.",
    GROUPS,
)


def made_up_counts(rng: np.random.Generator) -> pd.DataFrame:
    """Counts with zeros and unequal totals. No components nearly tie, and `eig` is unsorted."""
    while True:
        n, p = int(rng.integers(8, 12)), int(rng.integers(4, 6))
        means = rng.gamma(0.9, size=(n, p)) * rng.uniform(3, 20, p) * rng.uniform(0.4, 3, (n, 1))
        Y = pd.DataFrame(rng.poisson(means), range(1, n + 1), SPECIES[:p])
        if Y.sum(axis=1).min() == 0 or Y.sum().min() == 0 or Y.min(axis=None) > 0:
            continue
        spectra = common.variances(centre(Y)), decomposed(departures(Y))[1]
        apart = all((spectrum[1:] < 0.9 * spectrum[:-1]).all() for spectrum in spectra)
        if apart and (np.diff(common.eig(Y)[0]) > 0).any():
            return Y


def scores_and_variable(rng: np.random.Generator) -> tuple[np.ndarray, pd.Series]:
    Y = made_up_counts(rng)
    Z = scores_of(hellinger(Y))[:, : rng.integers(2, 4)]
    values = 400 + 250 * Z @ rng.normal(size=Z.shape[1]) + rng.normal(0, 40, len(Y))
    return Z, pd.Series(values.round(1), Y.index)


def table_and_groups(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.Series]:
    """Two or three groups of unequal size, with their rows shuffled."""
    names = ["bank", "pool", "ridge"][: rng.integers(2, 4)]
    kinds = rng.permutation(np.repeat(range(len(names)), [3, 6, 4][: len(names)]))
    table = common.made_up_table(rng, SPECIES, rows=(len(kinds), len(kinds)))
    table += (rng.normal(0, 4, (len(names), table.shape[1]))[kinds]).round(2)
    return table, pd.Series(pd.Categorical.from_codes(kinds, names), table.index)


def scores_of(table: Any) -> np.ndarray:
    X = np.asarray(centre(table))
    return X @ decompose(X)[1]


def analysis(X: Any, **slips: Any) -> dict[str, Any]:
    """Of a table just as it is given."""
    V = decompose(X)[1]
    return {"shares": shares(X), "V": V, "Z": np.asarray(X) @ V} | slips


def spoilt(slips: Callable[..., dict[str, Any]]) -> Callable[[pd.DataFrame], dict[str, Any]]:
    """The analysis with the parts that `slips(X, variances, V)` gives in place of its own."""
    return lambda Y: analysis(centre(Y), **slips(centre(Y).to_numpy(), *decompose(centre(Y))))


def unsorted(Y: pd.DataFrame) -> OneOf:
    values, V = common.eig(Y)
    found = analysis(centre(Y), V=V, Z=centre(Y).to_numpy() @ V)
    return OneOf(found | {"shares": values / values.sum()}, found)


def leading(X: pd.DataFrame, prefix: str, factor: float = 1) -> dict[str, Any]:
    return {
        f"{prefix}_share": factor * shares(X)[0],
        f"{prefix}_leader": loadings(X)["PC1"].abs().idxmax(),
    }


def contributions(z: np.ndarray) -> np.ndarray:
    return z**2 / (z**2).sum()


def blamed(row: Any, part: float) -> dict[str, Any]:
    return {"culprit": int(row), "culprit_part": part}


def row_shares(Y: Any) -> Any:
    return Y.div(Y.sum(axis=1), axis=0)


def hellinger(Y: pd.DataFrame) -> pd.DataFrame:
    return np.sqrt(row_shares(Y))


def second_try(X: pd.DataFrame, **slips: Any) -> dict[str, Any]:
    part = contributions(scores_of(X)[:, 0]).max()
    return {"top_two": shares(X)[:2], "largest_part": part} | slips


def correlations(Z: np.ndarray, variable: Any) -> np.ndarray:
    return np.corrcoef(Z, variable, rowvar=False)[-1, :-1]


def covariances(Z: np.ndarray, variable: Any, ddof: int = 1) -> np.ndarray:
    return np.cov(Z, variable, rowvar=False, ddof=ddof)[-1, :-1]


def misaligned(Z: np.ndarray, variable: pd.Series) -> np.ndarray:
    return pd.DataFrame(Z).corrwith(variable).to_numpy()


def with_environment(table: Any, measure: Callable[..., Any] = correlations) -> dict[str, Any]:
    Z = scores_of(table)[:, :2]
    return {f"{name}_r": measure(Z, mites[name]) for name in ("water", "density")}


def ends(wet: str, dry: str) -> dict[str, str]:
    return {"wet_species": wet, "dry_species": dry}


def from_shares(formula: Callable[[np.ndarray, np.ndarray], Any]) -> Callable[[Any], Any]:
    """From a function of the observed and expected shares, P and E, one of the counts."""

    def of_counts(Y: pd.DataFrame) -> Any:
        P = Y.to_numpy() / Y.to_numpy().sum()
        return formula(P, np.outer(P.sum(axis=1), P.sum(axis=0)))

    return of_counts


departures = from_shares(lambda P, E: (P - E) / np.sqrt(E))
row_weights = from_shares(lambda P, E: P.sum(axis=1, keepdims=True))


def decomposed(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    U, d, _ = np.linalg.svd(table, full_matrices=False)
    return oriented(U), d


def correspondence(
    inertias: Callable[..., Any] = lambda d, n: d**2,
    scores: Callable[..., Any] = lambda U, d, r: U * d / np.sqrt(r),
    table: Callable[[Any], np.ndarray] = departures,
) -> Callable[[pd.DataFrame], dict[str, Any]]:
    """The analysis of a table of counts, with any of its three steps done another way."""

    def of_counts(Y: pd.DataFrame) -> dict[str, Any]:
        U, d = decomposed(table(Y))
        return {"inertias": inertias(d, len(Y))[:2], "F": scores(U, d, row_weights(Y))[:, :2]}

    return of_counts


def any_of(*ways: Callable[..., Any]) -> Callable[..., OneOf]:
    return lambda *arguments: OneOf(*(way(*arguments) for way in ways))


def second_opinion(Y: pd.DataFrame, factor: float = 1, **steps: Any) -> dict[str, Any]:
    found = correspondence(**steps)(Y)
    return {
        "ca_inertias": found["inertias"],
        "ca_share": factor * (decomposed(departures(Y))[1][0] ** 2) / (departures(Y) ** 2).sum(),
        "ca_water": abs(correlations(found["F"], water.loc[Y.index])[0]),
    }


def group_means(table: Any, groups: pd.Series, average: str = "mean") -> Any:
    return table.groupby(groups, observed=True).transform(average)


def within(table: Any, groups: pd.Series) -> Any:
    return table - group_means(table, groups)


def between_share(table: pd.DataFrame, groups: pd.Series) -> float:
    return 1 - within(table, groups).var().sum() / table.var().sum()


def inside(X: pd.DataFrame, wetness: pd.Series, **slips: float) -> dict[str, float]:
    return {
        "between": between_share(H, topography),
        "within_share": shares(centre(X))[0],
        "within_water": abs(correlations(scores_of(X), wetness)[0]),
    } | slips


mites = load("mites")
counts = mites.drop(columns=["shrubs", "topography", "water", "density"])
water, topography = mites["water"], mites["topography"]
with_the_site = mites.select_dtypes("number")
raw_pc1 = scores_of(counts)[:, 0]
parts = pd.Series(contributions(raw_pc1), counts.index)
culprit = parts.idxmax()
H = hellinger(counts)
towards_wet = loadings(centre(H))["PC1"] * np.sign(correlations(scores_of(H), water)[0])
H_within, water_within = within(H, topography), within(water, topography)
opinion = second_opinion(counts)

QUESTIONS = [
    Function(
        "components",
        by_hand=common.FOUR_ROWS,
        inputs=made_up_counts,
        right=lambda Y: analysis(centre(Y)),
        signs={"V": "columns", "Z": "columns"},
        mistakes={
            common.NO_CENTRING: analysis,
            common.WHOLE_TABLE_MEAN: lambda Y: analysis(common.less_one_mean(Y)),
            SCALED: either_divisor(lambda Y, ddof: analysis(standardise(Y, ddof))),
            common.SINGULAR_VALUES: spoilt(
                lambda X, values, V: {"shares": np.sqrt(values) / np.sqrt(values).sum()}
            ),
            common.EIGENVALUES_SQUARED: spoilt(
                lambda X, values, V: {"shares": values**2 / (values**2).sum()}
            ),
            common.VARIANCES_FOR_SHARES: any_of(
                spoilt(lambda X, values, V: {"shares": values}),
                spoilt(lambda X, values, V: {"shares": values * (len(X) - 1)}),
            ),
            common.PERCENT: spoilt(lambda X, values, V: {"shares": 100 * shares(X)}),
            common.RUNNING_TOTAL.saying(common.RUNNING_TOTAL.message, "04_scree"): spoilt(
                lambda X, values, V: {"shares": shares(X).cumsum()}
            ),
            common.VT_FOR_V: any_of(
                spoilt(lambda X, values, V: {"V": V.T}),
                spoilt(lambda X, values, V: {"V": V.T, "Z": X @ V.T}),
            ),
            common.EIGH_ASCENDING: any_of(
                spoilt(
                    lambda X, values, V: {
                        "shares": shares(X)[::-1],
                        "V": V[:, ::-1],
                        "Z": X @ V[:, ::-1],
                    }
                ),
                spoilt(lambda X, values, V: {"V": V[:, ::-1], "Z": X @ V[:, ::-1]}),
            ),
            common.EIG_UNSORTED: unsorted,
            common.ROWS_SORTED: spoilt(
                lambda X, values, V: {"V": V[::-1, ::-1], "Z": X @ V[::-1, ::-1]}
            ),
            common.U_FOR_SCORES: spoilt(
                lambda X, values, V: {"Z": X @ V / np.sqrt(values * (len(X) - 1))}
            ),
            common.NEW_ROWS_UNPREPARED.saying(
                "The loadings are right, but the scores were made from the table before it was "
                "centred. Each column of scores should have mean 0."
            ): lambda Y: analysis(centre(Y), Z=Y.to_numpy() @ decompose(centre(Y))[1]),
        },
        hints=[
            "Centre the table, then call `np.linalg.svd(X, full_matrices=False)`.",
            "The shares come from the squared singular values, `V` is `Vt` turned, and the scores "
            "are the centred table times `V`.",
        ],
    ),
    Value(
        "first_try",
        right=leading(centre(counts), "raw"),
        mistakes={
            common.PERCENT: leading(centre(counts), "raw", 100),
            SCALED: leading(standardise(counts), "raw"),
            common.NO_CENTRING: leading(counts, "raw"),
            ENVIRONMENT_ANALYSED: leading(centre(with_the_site), "raw"),
            common.SIGNED_RANKING: leading(centre(counts), "raw")
            | {"raw_leader": loadings(centre(counts))["PC1"].idxmin()},
        },
        remark="One axis for 35 species sounds like a triumph. Look at its scores first.",
        hints=[
            "Start with `shares, V, Z = components(counts)`.",
            "`pd.Series(V[:, 0], index=counts.columns)` names the loadings. Rank them by size.",
        ],
    ),
    Function(
        "contributions",
        by_hand=np.array([-1.0, -2.0, 0.0, 3.0]),
        inputs=lambda rng: scores_of(made_up_counts(rng))[:, 0],
        right=contributions,
        mistakes={
            common.NOT_SQUARED: lambda z: abs(z) / abs(z).sum(),
            Mistake(
                "squares_over_variance",
                "These add up to about n, not to 1. Each square was divided by the variance, which "
                "is their average. A share needs their total.",
                "05_loadings",
            ): either_divisor(lambda z, ddof: z**2 / z.var(ddof=ddof)),
            common.VARIANCES_FOR_SHARES.saying(
                "These are the rows' pieces of the variance, or of the sum of squares. Divide by "
                "their total to make them shares.",
                "05_loadings",
            ): lambda z: OneOf(z**2, z**2 / (len(z) - 1), z**2 / len(z)),
            common.SD_FOR_VARIANCE.saying(
                "These are the square roots of the shares, or those with signs. A variance is "
                "made of squared scores."
            ): lambda z: OneOf(z / np.linalg.norm(z), abs(z) / np.linalg.norm(z)),
            common.MIXED_DIVISORS: lambda z: OneOf(
                contributions(z) * len(z) / (len(z) - 1), contributions(z) * (len(z) - 1) / len(z)
            ),
            common.PERCENT: lambda z: 100 * contributions(z),
        },
        hints=[
            "Write out the variance of `z` as a sum, with one term for each row.",
            "The divisor n − 1 is in every term, so it cancels in a share.",
        ],
    ),
    Value(
        "one_core",
        right=blamed(culprit, parts.max()),
        mistakes={
            common.POSITION_FOR_LABEL: blamed(parts.argmax(), parts.max()),
            common.PERCENT: blamed(culprit, 100 * parts.max()),
            common.NOT_SQUARED: blamed(culprit, abs(raw_pc1).max() / abs(raw_pc1).sum()),
        },
        remark="A fair part would be one in seventy. Look at that core's row of `counts`.",
        hints=[
            "PC1's scores are the first column of `Z`, which is `Z[:, 0]`.",
            "`argmax` gives a position, and `counts.index[position]` gives its label.",
        ],
    ),
    Value(
        "without_it",
        right=leading(centre(counts.drop(culprit)), "rest"),
        mistakes={
            common.OUTLIER_KEPT: leading(centre(counts), "rest"),
            Mistake(
                "column_dropped_for_row",
                "A species was left out, and the core is still there. A core is a row of `counts`.",
            ): leading(centre(counts.drop(columns=counts.var().idxmax())), "rest"),
            common.POSITION_FOR_LABEL: OneOf(
                *(leading(centre(counts.drop(culprit + slip)), "rest") for slip in (-1, 1))
            ),
            common.PERCENT: leading(centre(counts.drop(culprit)), "rest", 100),
            SCALED: leading(standardise(counts.drop(culprit)), "rest"),
            common.SIGNED_RANKING: leading(centre(counts.drop(culprit)), "rest")
            | {"rest_leader": loadings(centre(counts.drop(culprit)))["PC1"].idxmin()},
        },
        remark="The core has gone, and the trouble has not.",
        hints=[
            "`counts.drop(index=culprit)` is a new table without that row.",
            "Pass it to `components`, and read the result as you did the first time.",
        ],
    ),
    Function(
        "hellinger",
        by_hand=pd.DataFrame({"a": [9, 4, 0], "b": [16, 0, 7]}),
        inputs=made_up_counts,
        right=hellinger,
        mistakes={
            NO_SQUARE_ROOT: row_shares,
            Mistake(
                "shares_of_wrong_total",
                "The counts were divided by the totals of the columns, or of the whole table. A "
                "core's make-up needs that core's own total, which is a sum along its row.",
                COUNTS,
            ): lambda Y: OneOf(np.sqrt(Y / Y.sum()), np.sqrt(Y / Y.to_numpy().sum()), Y / Y.sum()),
            Mistake(
                "root_before_shares",
                "The square root came too early. Make the shares first, and take the root of "
                "those: the squares of each row should then add up to 1.",
                COUNTS,
            ): lambda Y: OneOf(row_shares(np.sqrt(Y)), np.sqrt(Y).div(Y.sum(axis=1), axis=0)),
            Mistake(
                "root_without_shares",
                "These are the roots of the counts, so a crowded core still lies far from a "
                "sparse one of the same make-up. Divide by each core's total first.",
                COUNTS,
            ): np.sqrt,
            Mistake(
                "chord_for_hellinger",
                "Each row of counts was brought to length 1. That is the chord transformation, a "
                "cousin of this one. Divide by the row's sum, and then take the root.",
                COUNTS,
            ): lambda Y: Y.div(np.linalg.norm(Y, axis=1), axis=0),
            common.ALWAYS_CENTRED.saying(
                "The result has been centred. Leave that to `components`."
            ): lambda Y: centre(hellinger(Y)),
            common.LINED_UP.saying(
                "The answer is all NaN, because `/` lined the row totals up with the names of the "
                "columns. `table.div(totals, axis=0)` lines them up with the rows."
            ): lambda Y: np.full((len(Y), len(Y) + Y.shape[1]), np.nan),
        },
        hints=[
            "`table.sum(axis=1)` gives the total of each core.",
            "`table.div(totals, axis=0)` divides each row by its own total.",
        ],
    ),
    Choice(
        "same_place",
        right="b",
        wrong={
            "a": "The same total does not make two cores alike: the first step throws the total "
            "away. Work out the two rows of shares.",
            "c": "Adding the same number to every count changes the shares. It makes them more "
            "even.",
            "d": "The transformation keeps more than presence and absence. Work out the two rows "
            "of shares.",
        },
        lesson=COUNTS,
        remark="So the new map is about which mites live in a core, and not how many.",
        hints=[
            "What is left of a core after the first of the two steps?",
            "You can try it: put the five rows in a DataFrame, and call `hellinger`.",
        ],
    ),
    Value(
        "second_try",
        right=second_try(centre(H)),
        # PC1's 0.42649 is shown as 0.4265, which a reader may fairly round up.
        tolerance=0.0001,
        mistakes={
            RAW_COUNTS: second_try(centre(counts)),
            Mistake(
                "contribution_of_variable",
                "`largest_part` is a species' part in PC1, from the loadings. A core's part comes "
                "from the scores, which have a row for each core.",
                "05_loadings",
            ): second_try(centre(H), largest_part=(towards_wet**2).max()),
            NO_SQUARE_ROOT: second_try(centre(row_shares(counts))),
            SCALED: second_try(standardise(H)),
            common.WRONG_GROUP.saying(
                "A core is missing. From here on, the analysis uses all 70."
            ): second_try(centre(H.drop(culprit))),
            common.PERCENT: OneOf(
                second_try(centre(H), top_two=100 * shares(centre(H))[:2]),
                {name: 100 * part for name, part in second_try(centre(H)).items()},
            ),
            common.RUNNING_TOTAL.saying(common.RUNNING_TOTAL.message, "04_scree"): second_try(
                centre(H), top_two=shares(centre(H)).cumsum()[:2]
            ),
            Mistake(
                "scores_of_earlier_fit",
                "`largest_part` comes from the scores of the raw counts. Use the new `Z`.",
            ): second_try(centre(H), largest_part=parts.max()),
        },
        remark="A smaller share, and no core owns it.",
        hints=[
            "Your three functions fit together: `hellinger`, `components`, `contributions`.",
            "You want the first two shares, and the `max` of the contributions to `Z[:, 0]`.",
        ],
    ),
    Function(
        "supplementary",
        by_hand=(np.array([[-1.0, 1.0], [0.0, -2.0], [1.0, 1.0]]), pd.Series([2, 6, 4], [1, 2, 3])),
        inputs=scores_and_variable,
        right=correlations,
        mistakes={
            common.COVARIANCE_FOR_CORRELATION.saying(
                "These are covariances, or are only half scaled. A correlation is divided by both "
                "standard deviations, the variable's and the component's."
            ): either_divisor(
                lambda Z, variable, ddof: OneOf(
                    covariances(Z, variable, ddof),
                    covariances(Z, variable, ddof) / variable.std(ddof=ddof),
                    covariances(Z, variable, ddof) / Z.std(axis=0, ddof=ddof),
                )
            ),
            common.MIXED_DIVISORS: lambda Z, variable: OneOf(
                *(
                    correlations(Z, variable) * (len(Z) / (len(Z) - 1)) ** power
                    for power in (-1, -0.5, 0.5, 1)
                )
            ),
            common.NO_CENTRING.saying(
                "The variable was not centred, so its mean swells its length and shrinks every "
                "correlation."
            ): lambda Z, variable: (
                (variable.to_numpy() @ Z) / (np.linalg.norm(variable) * np.linalg.norm(Z, axis=0))
            ),
            MISALIGNED: misaligned,
            SQUARED: lambda Z, variable: correlations(Z, variable) ** 2,
            Mistake(
                "sizes_for_correlations",
                "The signs have been dropped. They say at which end of each component the "
                "variable is high, so keep them.",
                "05_loadings",
            ): lambda Z, variable: abs(correlations(Z, variable)),
        },
        examples=[
            (
                np.array([[-2.0, 1.0], [-1.0, -2.0], [0.0, 1.0], [1.0, 0.0], [2.0, 0.0]]),
                pd.Series([620.0, 480.0, 510.0, 300.0, 340.0], range(1, 6)),
            )
        ],
        hints=[
            "`np.corrcoef(a, b)[0, 1]` is the correlation of two columns of numbers.",
            "Do that for each column of `Z`. Looping over `Z.T` gives them one at a time.",
        ],
    ),
    Value(
        "environment",
        right=with_environment(H),
        signs={"water_r": "rows", "density_r": "rows"},
        mistakes={
            RAW_COUNTS: with_environment(counts),
            SCALED: with_environment(standardise(H)),
            ENVIRONMENT_ANALYSED: OneOf(
                with_environment(H.join(water)),
                with_environment(H.join(mites[["water", "density"]])),
            ),
            MISALIGNED: with_environment(H, misaligned),
            SQUARED: with_environment(H, lambda Z, variable: correlations(Z, variable) ** 2),
        },
        remark="The mites alone have drawn an axis that a water meter would recognise.",
        hints=[
            "`Z[:, :2]` holds the scores on the first two components of `H`.",
            'Call `supplementary` twice, with `mites["water"]` and with `mites["density"]`.',
        ],
    ),
    Choice(
        "why_outside",
        right="d",
        wrong={
            "a": "PCA takes any column of numbers. Mixed units need some care over scaling, but "
            "they are no bar.",
            "b": "It would do the opposite. Water's variance is thousands of times that of all "
            "the columns of `H` together, so PC1 would be water.",
            "c": "Nothing here can show a cause. Whatever else changes along with water would "
            "correlate with the component just as well.",
        },
        lesson=GROUPS,
        remark="A variable that had no vote can be a witness.",
        hints=[
            "Suppose that water had gone in, and PC1 then correlated with it. Would you be "
            "surprised?",
            "A test is worth something only if it could have failed.",
        ],
    ),
    Value(
        "two_ends",
        right=ends(towards_wet.idxmax(), towards_wet.idxmin()),
        mistakes={
            Mistake(
                "ends_swapped",
                "The right two species, at the wrong ends. Your PC1 may point either way: the "
                "sign of its correlation with water says which end is wet.",
                "05_loadings",
            ): ends(towards_wet.idxmin(), towards_wet.idxmax()),
            Mistake(
                "near_zero_for_far_end",
                "One of these has a loading near zero, so it belongs to neither end. The far end "
                "is the largest loading of the opposite sign.",
                "05_loadings",
            ): ends(towards_wet.idxmax(), towards_wet.abs().idxmin()),
            RAW_COUNTS.saying(
                "These are the ends of the raw counts' PC1. Use the `V` of `H`."
            ): ends(*loadings(centre(counts))["PC1"].agg(["idxmax", "idxmin"])),
        },
        remark="Said like this, the result no longer depends on a sign.",
        hints=[
            "Name the loadings with `pd.Series(V[:, 0], index=H.columns)`, and sort them.",
            "If PC1 correlates positively with water, the positive loadings are the wet end. If "
            "not, they are the dry end.",
        ],
    ),
    Function(
        "departures",
        by_hand=THREE_CORES,
        inputs=made_up_counts,
        right=departures,
        mistakes={
            Mistake(
                "counts_for_shares",
                "This was worked out in counts, so it would grow if more mites were counted. "
                "Divide the table by its grand total first, and take `r` and `c` from that.",
                COUNTS,
            ): lambda Y: OneOf(
                departures(Y) * np.sqrt(Y.to_numpy().sum()),
                *(
                    (P - E) / np.sqrt(E)
                    for P in (Y.to_numpy(), Y.to_numpy() / Y.to_numpy().sum())
                    for E in [np.outer(Y.sum(axis=1), Y.sum())]
                ),
            ),
            Mistake(
                "expected_without_root",
                "The differences were divided by the expected shares. The divisor is their square "
                "root, since a count's chance variation grows as the root of its mean.",
                COUNTS,
            ): from_shares(lambda P, E: (P - E) / E),
            Mistake(
                "departures_not_weighted",
                "These are the plain differences, in which the common species count for most. "
                "Each is still to be divided.",
                COUNTS,
            ): from_shares(lambda P, E: P - E),
            Mistake(
                "expected_not_subtracted",
                "The expected shares were not subtracted before the division. Python divides "
                "first, so the subtraction needs brackets. It does the job that centring does.",
                COUNTS,
            ): from_shares(lambda P, E: OneOf(P / np.sqrt(E), P - E / np.sqrt(E))),
            Mistake(
                "departures_squared",
                "These are squared, as in a chi-squared test. The decomposition needs to know "
                "which cells are above expectation and which below.",
                COUNTS,
            ): from_shares(lambda P, E: (P - E) ** 2 / E),
            Mistake(
                "expected_minus_observed",
                "Every sign is the wrong way round. More mites than expected should be positive.",
            ): lambda Y: -departures(Y),
            Mistake(
                "shares_not_of_grand_total",
                "`P` was made from the totals of the rows or of the columns. It needs one total, "
                "of the whole table. On a DataFrame, `.sum()` gives one for each column.",
                COUNTS,
            ): lambda Y: OneOf(
                *(
                    (P - E) / np.sqrt(E)
                    for P in ((Y / Y.sum()).to_numpy(), row_shares(Y).to_numpy())
                    for E in [np.outer(P.sum(axis=1), P.sum(axis=0))]
                )
            ),
        },
        hints=[
            "`table.to_numpy().sum()` is the grand total. `r` and `c` are sums of `P`.",
            "`np.outer(r, c)` is the table of every `r[i] * c[j]`.",
        ],
    ),
    Function(
        "correspondence",
        by_hand=THREE_CORES,
        inputs=made_up_counts,
        right=correspondence(),
        signs={"F": "columns"},
        mistakes={
            SINGULAR_VALUES: correspondence(inertias=lambda d, n: d),
            DIVIDED_AGAIN: any_of(
                correspondence(inertias=lambda d, n: d**2 / (n - 1)),
                correspondence(inertias=lambda d, n: d**2 / n),
            ),
            SHARES_FOR_INERTIAS: correspondence(inertias=lambda d, n: d**2 / (d**2).sum()),
            common.ALWAYS_CENTRED.saying(
                "The departures were centred before the SVD. Taking off the expected shares has "
                "centred them already, with the right weights, so decompose them as they are."
            ): correspondence(table=lambda Y: centre(departures(Y))),
            WEIGHTS_LEFT_IN: correspondence(scores=lambda U, d, r: U * d),
            common.U_FOR_SCORES.saying(
                "The scores have the right pattern, but not the right spread. Each column of `U` "
                "is to be multiplied by its singular value, once."
            ): any_of(
                correspondence(scores=lambda U, d, r: U / np.sqrt(r)),
                correspondence(scores=lambda U, d, r: U * d**2 / np.sqrt(r)),
                correspondence(scores=lambda U, d, r: U),
            ),
            Mistake(
                "row_weights_wrongly_undone",
                "The rows of `F` are stretched by the wrong amounts. Each is divided by the square "
                "root of its core's share of all the mites, and those shares add up to 1.",
                COUNTS,
            ): any_of(
                correspondence(scores=lambda U, d, r: U * d / r),
                correspondence(scores=lambda U, d, r: U * d * np.sqrt(r)),
                lambda Y: correspondence(
                    scores=lambda U, d, r: U * d / np.sqrt(r * Y.to_numpy().sum())
                )(Y),
            ),
        },
        hints=[
            "Take `np.linalg.svd(departures(table), full_matrices=False)`, with no centring.",
            "`U[:, :2] * d[:2]` stretches the columns. To divide the rows, make `r` a column: "
            "`r[:, None]`, if it is an array.",
        ],
    ),
    Value(
        "second_opinion",
        right=opinion,
        signs={"ca_water": "columns"},
        mistakes={
            Mistake(
                "transformed_twice",
                "This is correspondence analysis of the Hellinger table. The method does its own "
                "weighting, so give it the raw `counts`.",
                COUNTS,
            ): second_opinion(H),
            common.SHARE_OF_KEPT.saying(
                "`ca_share` is a share of the first two inertias only. The total inertia is that "
                "of all the axes."
            ): opinion | {"ca_share": opinion["ca_inertias"][0] / opinion["ca_inertias"].sum()},
            common.VARIANCES_FOR_SHARES.saying(
                "`ca_share` is the inertia itself. It lies between 0 and 1, but it is not a "
                "share until it is divided by the total."
            ): opinion | {"ca_share": opinion["ca_inertias"][0]},
            common.PERCENT: second_opinion(counts, 100),
            SINGULAR_VALUES: second_opinion(counts, inertias=lambda d, n: d),
            WEIGHTS_LEFT_IN: second_opinion(counts, scores=lambda U, d, r: U * d),
            MISALIGNED: opinion | {"ca_water": misaligned(correspondence()(counts)["F"], water)[0]},
        },
        remark="Other weights, and much the same axis.",
        hints=[
            "`inertias, F = correspondence(counts)`, and `supplementary` works on `F` too.",
            "The total inertia is the sum of all the squared entries of `departures(counts)`.",
        ],
    ),
    Function(
        "within",
        by_hand=FIVE_IN_GROUPS,
        inputs=table_and_groups,
        right=within,
        mistakes={
            POOLED: lambda table, groups: OneOf(
                centre(table), table - table.groupby(groups, observed=True).mean().mean()
            ),
            Mistake(
                "group_means_returned",
                "These are the groups' means. Subtract them, and return what is left.",
                GROUPS,
            ): lambda table, groups: OneOf(
                group_means(table, groups), table.groupby(groups, observed=True).mean()
            ),
            common.NEEDLESS_SCALING.saying(
                "The rows were divided by standard deviations as well. Only the means should go."
            ): lambda table, groups: OneOf(
                within(table, groups) / group_means(table, groups, "std"),
                standardise(within(table, groups)),
            ),
            common.MEDIANS.saying(
                "Each group's median was taken off. The question asks for its mean."
            ): lambda table, groups: table - group_means(table, groups, "median"),
            Mistake(
                "rows_regrouped",
                "The numbers are right, but the rows have been gathered by group and no longer "
                "have their own labels. `groupby(...).apply` does that, and `transform` does not.",
            ): lambda table, groups: (
                within(table, groups).loc[groups.sort_values(kind="stable").index].to_numpy()
            ),
            Mistake(
                "grand_mean_restored",
                "The groups now share one mean, but it is not 0. Add nothing back.",
                GROUPS,
            ): lambda table, groups: within(table, groups) + table.mean(),
            common.LINED_UP.saying(
                "The answer is all NaN. `groupby(...).mean()` has a row for each group, and pandas "
                "cannot line those up with the cores. `transform` gives a row for each core."
            ): lambda table, groups: np.full(
                (len(table) + groups.nunique(), table.shape[1]), np.nan
            ),
        },
        hints=[
            "You need a table of the same shape, in which each row holds its own group's means.",
            '`table.groupby(groups).transform("mean")` is that table.',
        ],
    ),
    Function(
        "between_share",
        by_hand=FIVE_IN_GROUPS,
        inputs=table_and_groups,
        right=between_share,
        mistakes={
            common.UNEXPLAINED.saying(
                "That is the share that is left within the groups. The question asks for the rest."
            ): lambda table, groups: 1 - between_share(table, groups),
            Mistake(
                "ratios_averaged",
                "A share was found for each column. The question asks for one share, of the total "
                "variance: add up the columns' variances first, and divide once.",
                GROUPS,
            ): lambda table, groups: OneOf(
                (1 - within(table, groups).var() / table.var()).mean(),
                1 - within(table, groups).var() / table.var(),
            ),
            Mistake(
                "groups_not_weighted",
                "This uses the variance of the groups' means, one row for each, so a small group "
                "counts as much as a large one. Every core should count once.",
                GROUPS,
            ): either_divisor(
                lambda table, groups, ddof: (
                    table.groupby(groups, observed=True).mean().var(ddof=ddof).sum()
                    / table.var(ddof=ddof).sum()
                )
            ),
            common.SD_FOR_VARIANCE: lambda table, groups: (
                1 - within(table, groups).std().sum() / table.std().sum()
            ),
            common.MIXED_DIVISORS: lambda table, groups: OneOf(
                1 - within(table, groups).var(ddof=0).sum() / table.var().sum(),
                1 - within(table, groups).var().sum() / table.var(ddof=0).sum(),
            ),
            common.NO_CENTRING.saying(
                "The total was a sum of squares about zero. A variance is measured from the mean."
            ): lambda table, groups: (
                1 - (within(table, groups) ** 2).sum(axis=None) / (table**2).sum(axis=None)
            ),
            common.VARIANCES_FOR_SHARES: lambda table, groups: (
                group_means(table, groups).var().sum()
            ),
            common.PERCENT: lambda table, groups: 100 * between_share(table, groups),
        },
        hints=[
            "`table.var().sum()` is the total variance.",
            "The same sum for `within(table, groups)` is what is left. What share has gone?",
        ],
    ),
    Value(
        "inside",
        right=inside(H_within, water_within),
        signs={"within_water": "columns"},
        mistakes={
            Mistake(
                "variable_left_pooled",
                "The mites had their groups' means taken off, but water did not. Its difference "
                "between the groups then has nothing to match, and weakens the correlation.",
                GROUPS,
            ): inside(H_within, water),
            POOLED.saying(
                "This comes from the PCA of `H` itself, which still holds the differences between "
                "the groups. Take the groups' means off, and then do a new PCA."
            ): OneOf(inside(H, water), inside(H, water_within)),
            RAW_COUNTS: OneOf(
                inside(within(counts, topography), water_within),
                inside(
                    within(counts, topography),
                    water_within,
                    between=between_share(counts, topography),
                ),
            ),
            SCALED: inside(standardise(H_within), water_within),
            common.WRONG_GROUP.saying(
                "The groups here are those of `shrubs`. The question is about `topography`."
            ): inside(
                within(H, mites["shrubs"]),
                within(water, mites["shrubs"]),
                between=between_share(H, mites["shrubs"]),
            ),
            common.PERCENT: inside(
                H_within,
                water_within,
                between=100 * between_share(H, topography),
                within_share=100 * shares(H_within)[0],
            ),
            MISALIGNED: inside(
                H_within,
                water_within,
                within_water=misaligned(scores_of(H_within), water_within)[0],
            ),
        },
        remark="The link with water survives when like is compared with like.",
        hints=[
            'Pass `within(H, mites["topography"])` to `components`.',
            'Water needs the same: `within(mites[["water"]], mites["topography"])["water"]`.',
        ],
    ),
]
