"""The questions of the personality exercise, in the order in which the notebook asks them."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.decomposition import FactorAnalysis

from pcacourse.checking.vocabulary import Choice, Function, Mistake, OneOf, Value
from pcalib import fit, load, parallel_analysis, varimax

from .. import common
from ..common import centre, decompose, either_divisor, oriented, standardise, variances

# The lesson on questionnaires and factors, which verdicts link to.
FACTORS = "15_factors"

TRAITS = ["agreeable", "conscientious", "extravert", "neurotic", "open"]
NOUNS = ["agreeableness", "conscientiousness", "extraversion", "neuroticism", "openness"]
MADE_UP_TRAITS = ["calm", "tidy", "bold"]

AGE_KEPT = common.LABEL_ANALYSED.saying(
    "`age` went in with the items. It describes the respondent, but it is not an answer to the "
    "questionnaire."
)
GAPS_FILLED = Mistake(
    "gaps_filled_unasked",
    "The gaps were filled in. That can be a fair choice, but this analysis keeps only the people "
    "who answered every item.",
    "08_outliers_and_gaps",
)
COVARIANCES = common.NO_SCALING.saying(
    "This comes from the covariance matrix, and the question asks for the correlation matrix. "
    "Divide each column by its standard deviation, or start from `table.corr()`."
)
MIXED_DIVISORS = common.MIXED_DIVISORS.saying(
    "This is very near. The columns were standardised with one divisor, n or n − 1, and the "
    "variances found with the other. `np.std` divides by n, and pandas and `np.cov` by n − 1."
)
MATRIX_AS_DATA = Mistake(
    "matrix_analysed_as_data",
    "The correlation matrix was treated as a table of data, and its own covariances or "
    "correlations were taken. It is ready to be decomposed as it stands.",
    "02_svd",
)
SIGN_FOR_WORDING = common.SIGN_AS_ERROR.saying(
    "The answer does not follow `anchor`. The items fall into two camps, but which camp is "
    "negative is arbitrary, and either may be the larger. Compare each sign with the anchor's."
)
FORWARD_ITEMS = Mistake(
    "forward_items_for_reversed",
    "These are the items that agree with the anchor. The question asks for the others.",
    FACTORS,
)
NOT_REVERSED = Mistake(
    "items_not_reversed",
    "The new answers were scored as they were given, but the items in `keyed` had some turned "
    "round. A new row needs every step that the old rows had.",
    "07_new_data",
)
UNIQUE_FOR_COMMON = Mistake(
    "uniqueness_for_communality",
    "That is the part of each item's variance that is left over, its uniqueness. The communality "
    "is the part that is held.",
    FACTORS,
)
NOT_STANDARDISED = common.NO_SCALING.saying(
    "The model was fitted to the answers in their own units, so each item's loadings are "
    "stretched by its standard deviation. scikit-learn centres a table, but does not scale it."
)
DIAGONAL = common.DIAGONAL_KEPT.saying(
    "The diagonal was counted. It holds each item's own leftover variance, and the question is "
    "about pairs of different items.",
    FACTORS,
)
ZEROS_COUNTED = Mistake(
    "zeroed_diagonal_counted",
    "The diagonal was set to zero, but its entries still count in the mean, which makes it too "
    "small. There are p(p − 1) entries off the diagonal.",
)
CORRELATIONS_FOR_WEIGHTS = Mistake(
    "correlations_for_score_weights",
    "The standardised answers were multiplied by `B` itself. Its entries are correlations, not "
    "coefficients: they count twice whatever two items share. `W` allows for that through `R`.",
    FACTORS,
)


def made_up_answers(rng: np.random.Generator, k: int, each: int, n: int) -> pd.DataFrame:
    """Answers from 1 to 6 to `each` items for each of k traits, some worded in reverse."""
    strengths = np.kron(np.diag([1.5, 1.15, 0.9][:k]), np.ones(each))
    weights = strengths * rng.uniform(0.8, 1.2, k * each) + rng.normal(0, 0.15, strengths.shape)
    weights *= rng.permutation(np.resize([1, -1, 1], k * each))
    feelings = rng.normal(size=(n, k)) @ weights + rng.normal(0, 0.8, (n, k * each))
    names = [f"{trait}_{i + 1}" for trait in MADE_UP_TRAITS[:k] for i in range(each)]
    ticked = (feelings + rng.uniform(3, 4, k * each)).round().clip(1, 6).astype(int)
    return pd.DataFrame(ticked, range(1, n + 1), names)


def small_table(rng: np.random.Generator) -> pd.DataFrame:
    """`eig` must leave the correlation matrix's components in no order."""
    while True:
        table = common.made_up_table(rng, ["calm_1", "calm_2", "tidy_1", "tidy_2", "bold_1"])
        if (np.diff(common.eig(standardise(table))[0]) > 0).any():
            return table


def table_with_gaps(rng: np.random.Generator) -> pd.DataFrame:
    table = made_up_answers(rng, 2, 2, int(rng.integers(8, 12))).astype(float)
    rows = rng.permutation(len(table))
    table.iloc[rows[0], 0] = table.iloc[rows[1], 2] = np.nan
    ages = rng.integers(18, 70, len(table)).astype(float)
    ages[rows[2]] = np.nan
    table.insert(int(rng.integers(3)), "age", ages)
    return table


def observed_and_noise(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The first to fail beats the mean of its noise, and a later one beats its bar again.

    With 21 or 41 rows, the usual ways of finding a 95th percentile all give the same number.
    """
    p, k = int(rng.integers(8, 11)), int(rng.integers(2, 5))
    noise = np.linspace(1.5, 0.6, p) + rng.uniform(-0.03, 0.03, (rng.choice([21, 41]), p))
    observed = bars(noise) + np.r_[np.linspace(2, 0.3, k), -0.006, 0.02, np.full(p - k - 2, -0.2)]
    return observed.round(4), noise.round(4)


def block_and_anchor(rng: np.random.Generator) -> tuple[pd.DataFrame, str]:
    block = made_up_answers(rng, 1, int(rng.integers(4, 7)), 25)
    return block, str(rng.choice(block.columns))


def table_names_and_ends(rng: np.random.Generator) -> tuple[pd.DataFrame, list[str], int, int]:
    lowest, highest = [(1, 5), (0, 4), (1, 7), (0, 10)][rng.integers(4)]
    table = (made_up_answers(rng, 2, 2, 5) + lowest).clip(upper=highest)
    return table, [str(name) for name in rng.choice(table.columns, 2, False)], lowest, highest


def table_and_k(rng: np.random.Generator) -> tuple[pd.DataFrame, int]:
    """`eig` must not happen to put the first k components in order."""
    while True:
        table, k = small_table(rng), int(rng.integers(2, 4))
        if not np.allclose(common.eig(standardise(table))[0][:k], correlation_variances(table)[:k]):
            return table, k


def table_for_factors(rng: np.random.Generator) -> tuple[pd.DataFrame, int]:
    """The search must end in the same place even under scikit-learn's looser defaults."""
    k = int(rng.integers(2, 4))
    while True:
        table = made_up_answers(rng, k, 3, 100)
        L, hasty = factor_loadings(table, k), factor_loadings(table, k, tol=0.01)
        if abs(L - hasty).max() < 0.012 and (L**2).sum(axis=1).max() < 0.85:
            return table, k


def new_old_and_b(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame, np.ndarray]:
    rows = common.made_up_table(rng, sorted(common.NAMES), rows=(14, 18))
    new, old = rows.iloc[:3], rows.iloc[3:]
    return new, old, varimax(fit(old, scale=True), 2).correlations.to_numpy()


def correlation_variances(table: pd.DataFrame) -> np.ndarray:
    return variances(standardise(table))


def size_and_top(table: pd.DataFrame, values: Any = None) -> dict[str, Any]:
    values = correlation_variances(table) if values is None else values
    return {"n_complete": len(table), "top_eight": values[:8]}


def bars(noise: np.ndarray, quantile: float = 0.95) -> np.ndarray:
    return np.quantile(noise, quantile, axis=0)


def against(observed: np.ndarray, bar: np.ndarray, slip: int = 0) -> dict[str, Any]:
    return {"bar": bar, "k": int(np.cumprod(observed > bar).sum()) + slip}


def by_rules(values: np.ndarray, **slips: int) -> dict[str, int]:
    return {
        "by_kaiser": common.above_mean(values),
        "by_share": common.enough_for(values, 0.8),
        "by_parallel": against(values, noise_bar)["k"],
    } | slips


def opposed(block: pd.DataFrame, anchor: str, component: int = 0) -> set[str]:
    v = common.loadings(standardise(block)).iloc[:, component]
    return set(v.index[v * v[anchor] < 0])


def either_camp(block: pd.DataFrame, anchor: str) -> OneOf:
    negative = opposed(block, block.columns[0])
    return OneOf(negative, set(block) - negative)


def changed(table: pd.DataFrame, names: Any, values: pd.DataFrame) -> pd.DataFrame:
    return table.assign(**{name: values[name] for name in names})


def reversing(turn: Callable[[pd.DataFrame, int, int], pd.DataFrame]) -> Callable[..., Any]:
    return lambda table, names, lowest, highest: changed(table, names, turn(table, lowest, highest))


def stretched(change: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> Callable[..., Any]:
    """The first k columns of what `change` makes of the variances and V."""
    return lambda table, k: change(*decompose(standardise(table)))[:, :k]


def correlations_of(X: pd.DataFrame, k: int) -> np.ndarray:
    values, V = decompose(X)
    return (V * np.sqrt(values))[:, :k]


def unsorted(table: pd.DataFrame, k: int) -> np.ndarray:
    values, V = common.eig(standardise(table))
    return (V * np.sqrt(values))[:, :k]


def held(communalities: Any, shares: Any) -> dict[str, Any]:
    return {"communalities": communalities, "shares": shares}


def factor_model(X: pd.DataFrame, k: int, tol: float = 1e-8, **options: str) -> FactorAnalysis:
    return FactorAnalysis(k, svd_method="lapack", tol=tol, **options).fit(X.to_numpy())


def factor_loadings(table: pd.DataFrame, k: int, ddof: int = 1, **options: Any) -> np.ndarray:
    return oriented(factor_model(standardise(table, ddof), k, **options).components_.T)


def leftovers(R: Any, L: np.ndarray) -> np.ndarray:
    return (np.asarray(R) - L @ L.T)[~np.eye(len(L), dtype=bool)]


def rms(values: Any) -> float:
    return float(np.sqrt(np.mean(np.square(np.asarray(values)))))


def misfit(R: Any, L: np.ndarray) -> float:
    return rms(leftovers(R, L))


def contest(pca: np.ndarray, factors: np.ndarray, **slips: float) -> dict[str, float]:
    return {
        "pca_held": (pca**2).sum(axis=1).mean(),
        "factor_held": (factors**2).sum(axis=1).mean(),
        "pca_misfit": misfit(R, pca),
        "factor_misfit": misfit(R, factors),
    } | slips


def placed(new: pd.DataFrame, old: pd.DataFrame, ddof: int = 1) -> np.ndarray:
    return ((new - old.mean()) / old.std(ddof=ddof)).to_numpy()


def weights(old: pd.DataFrame, B: np.ndarray) -> np.ndarray:
    return np.linalg.solve(old.corr(), B)


def weighted_by(make: Callable[[pd.DataFrame, np.ndarray], Any]) -> Callable[..., OneOf]:
    return either_divisor(lambda new, old, B, ddof: placed(new, old, ddof) @ make(old, B))


personality = load("personality")
items = personality.drop(columns="age")
answers = items.dropna()
spectrum = correlation_variances(answers)
noise_bar = bars(parallel_analysis(fit(answers, scale=True)).to_numpy())
backwards = {name for trait in TRAITS for name in opposed(answers.filter(like=trait), f"{trait}_3")}
keyed = changed(answers, backwards, 7 - answers)
R = keyed.corr()
rotated = varimax(fit(keyed, scale=True), 5).correlations
B, L = rotated.to_numpy(), factor_loadings(keyed, 5)
leaders = rotated.abs().idxmax().rename(None)
traits = leaders.str[:-2]
volunteer = pd.DataFrame(
    [[2, 5, 5, 5, 4, 6, 5, 6, 1, 1, 6, 5, 2, 2, 3, 3, 3, 3, 4, 2, 5, 2, 4, 6, 2]],
    columns=items.columns,
)
volunteer_keyed = changed(volunteer, backwards, 7 - volunteer)
EXAMPLE_BLOCK = made_up_answers(np.random.default_rng(0), 1, 5, 25)


def profile_of(new: pd.DataFrame, old: pd.DataFrame, W: np.ndarray) -> OneOf:
    return OneOf(*((placed(new, old, ddof) @ W)[0] for ddof in (1, 0)))


QUESTIONS = [
    Function(
        "complete_items",
        by_hand=pd.DataFrame({"age": [30, np.nan, 50], "calm_1": [2, 5, np.nan]}),
        inputs=table_with_gaps,
        right=lambda table: table.drop(columns="age").dropna(),
        mistakes={
            AGE_KEPT: lambda table: OneOf(
                table.dropna(), table.dropna(subset=table.columns.drop("age"))
            ),
            common.DROPPED_NEEDLESSLY: lambda table: table.dropna().drop(columns="age"),
            common.GAPS_KEPT: lambda table: table.drop(columns="age"),
            GAPS_FILLED: lambda table: OneOf(
                *(table.fillna(x).drop(columns="age") for x in (0, table.mean(), table.median()))
            ),
            Mistake(
                "columns_dropped_for_gaps",
                "The items with gaps were dropped, and not the people. Nearly every item of a "
                "real questionnaire has a gap somewhere.",
                "08_outliers_and_gaps",
            ): lambda table: table.drop(columns="age").dropna(axis=1),
        },
        hints=[
            "There are two steps, and their order matters.",
            "`drop(columns=...)` removes a column, and `dropna()` removes each row with a gap.",
        ],
    ),
    Function(
        "spectrum",
        by_hand=common.FOUR_ROWS,
        inputs=small_table,
        right=correlation_variances,
        mistakes={
            COVARIANCES: lambda table: variances(centre(table)),
            common.NO_CENTRING: lambda table: OneOf(
                variances(table / table.std()), variances(table)
            ),
            common.DIVIDED_BY_VARIANCE: lambda table: variances(centre(table) / table.var()),
            MIXED_DIVISORS: lambda table: OneOf(
                variances(standardise(table, 0)),
                correlation_variances(table) * (len(table) - 1) / len(table),
            ),
            common.EIGH_ASCENDING: lambda table: correlation_variances(table)[::-1],
            common.EIG_UNSORTED: lambda table: OneOf(
                common.eig(standardise(table))[0], common.eig(standardise(table))[0][::-1]
            ),
            common.SINGULAR_VALUES: lambda table: OneOf(
                np.sqrt(correlation_variances(table) * (len(table) - 1)),
                np.sqrt(correlation_variances(table) / (len(table) - 1)),
                np.sqrt(correlation_variances(table)),
            ),
            common.UNSCALED_SQUARES: lambda table: correlation_variances(table) * (len(table) - 1),
            common.SHARES_FOR_VARIANCES: lambda table: common.shares(standardise(table)),
            common.EIGENVALUES_SQUARED: lambda table: OneOf(
                correlation_variances(table) ** 2,
                correlation_variances(table) ** 2 / (len(table) - 1),
            ),
            common.ROWS_FOR_VARIABLES.saying(
                "The rows were treated as the variables. `np.corrcoef` does that unless you pass "
                "`rowvar=False`. The matrix should be p × p."
            ): lambda table: abs(np.linalg.eigvalsh(np.corrcoef(table))[::-1].round(7)),
            MATRIX_AS_DATA: lambda table: OneOf(
                variances(centre(table.corr())).round(7),
                correlation_variances(table.corr()).round(7),
            ),
        },
        hints=[
            "`table.corr()` is the correlation matrix, and it is symmetric.",
            "`np.linalg.eigvalsh` gives a symmetric matrix's eigenvalues, smallest first.",
        ],
    ),
    Value(
        "first_look",
        right=size_and_top(answers),
        mistakes={
            AGE_KEPT: size_and_top(personality.dropna()),
            common.GAPS_KEPT.saying(
                "Some of this comes from the table that still has its gaps. `corr` does not "
                "complain: it uses different people for each pair of items. Use `answers`."
            ): OneOf(
                size_and_top(items, np.linalg.eigvalsh(items.corr())[::-1]),
                size_and_top(answers, np.linalg.eigvalsh(items.corr())[::-1]),
                size_and_top(items, spectrum),
            ),
            GAPS_FILLED: size_and_top(items.fillna(items.mean())),
            COVARIANCES: size_and_top(answers, variances(centre(answers))),
            common.EIGH_ASCENDING: size_and_top(answers, spectrum[::-1]),
            common.SHARES_FOR_VARIANCES: size_and_top(answers, spectrum / spectrum.sum()),
            MIXED_DIVISORS: size_and_top(answers, variances(standardise(answers, 0))),
        },
        remark="One large eigenvalue, then a slope. Where does the signal end?",
        hints=[
            "Your two functions fit together: one chooses the table, the other analyses it.",
            "`len` counts a table's rows, and `[:8]` takes the first eight of an array.",
        ],
    ),
    Function(
        "beats_noise",
        by_hand=(
            np.array([2.0, 0.9, 0.8]),
            np.array([[1.5, 1.0, 0.5], [1.3, 1.2, 0.5], [1.5, 1.2, 0.3]]),
        ),
        inputs=observed_and_noise,
        right=lambda observed, noise: against(observed, bars(noise)),
        mistakes={
            Mistake(
                "mean_for_percentile",
                "The bar is the middle of the noise, which noise itself beats half the time. The "
                "question sets it at the 95th percentile.",
                "04_scree",
            ): lambda observed, noise: OneOf(
                against(observed, noise.mean(axis=0)), against(observed, bars(noise, 0.5))
            ),
            Mistake(
                "wrong_percentile",
                "The bar is at another percentile than the 95th. `np.percentile` counts from 0 to "
                "100, `np.quantile` from 0 to 1, and only the top 5% of the noise lies above it.",
                "04_scree",
            ): lambda observed, noise: OneOf(
                *(against(observed, bars(noise, q)) for q in (0.0095, 0.05, 0.975, 1))
            ),
            common.WRONG_AXIS.saying(
                "Each component needs a bar of its own, from its own column of `noise`. That "
                "takes `axis=0`.",
                "04_scree",
            ): lambda observed, noise: against(observed, np.quantile(noise, 0.95)),
            Mistake(
                "counted_past_first_failure",
                "Every component that beats its bar was counted, even after one had failed. The "
                "rule stops at the first failure.",
                "04_scree",
            ): lambda observed, noise: OneOf(
                {"bar": bars(noise), "k": (observed > bars(noise)).sum()},
                {"bar": bars(noise), "k": np.flatnonzero(observed > bars(noise))[-1] + 1},
            ),
            common.OFF_BY_ONE.saying(
                "The count is off by one. The position of the first failure, counted from 0, is "
                "already the number of components before it."
            ): lambda observed, noise: OneOf(
                against(observed, bars(noise), -1), against(observed, bars(noise), 1)
            ),
        },
        examples=[
            (
                np.array([3.0, 1.0, 0.95, 0.9]),
                np.linspace([1.2, 1.0, 0.8, 0.6], [1.4, 1.2, 0.9, 0.7], 21),
            )
        ],
        hints=[
            "`np.quantile(noise, 0.95, axis=0)` gives one number for each column.",
            "`observed > bar` is a row of `True` and `False`. Count until the first `False`, with "
            "a loop or with `np.cumprod`.",
        ],
    ),
    Value(
        "three_rules",
        right=by_rules(spectrum),
        mistakes={
            common.OFF_BY_ONE.saying(
                "`by_share` is off by one. The component that takes the total past 80% is one of "
                "those you keep."
            ): OneOf(
                *(
                    by_rules(spectrum, by_share=common.enough_for(spectrum, 0.8) + slip)
                    for slip in (-1, 1)
                )
            ),
            common.VARIANCES_FOR_SHARES: by_rules(spectrum, by_share=1),
            Mistake(
                "shortened_spectrum",
                "`by_share` came from the first eight eigenvalues alone. A share is of the total "
                "variance, which takes all 25.",
                "04_scree",
            ): by_rules(spectrum, by_share=common.enough_for(spectrum[:8], 0.8)),
        },
        remark="Three rules give three answers.",
        hints=[
            "All three start from the whole of `spectrum(answers)`.",
            "For the share, count the running totals that fall short of 0.8, and add one.",
            "`beats_noise` returns two things, and you want the second.",
        ],
    ),
    Choice(
        "kaisers_bar",
        right="b",
        wrong={
            "a": "The items were standardised, so the scale of the answers has gone. The mean "
            "eigenvalue is 1 for any correlation matrix.",
            "c": "With more people, the eigenvalues of noise crowd closer to 1, so Kaiser's bar "
            "becomes fairer. It is small samples that make it worst.",
            "d": "Kaiser's rule does not look at the running total. It compares each eigenvalue "
            "with 1, one at a time.",
        },
        lesson="04_scree",
        remark="To be just above 1 proves nothing by itself.",
        hints=[
            "Look at a row of `noise`. No two of its columns were related in any way.",
            "How many components would Kaiser's rule keep from that row?",
        ],
    ),
    Function(
        "against_anchor",
        by_hand=(pd.DataFrame({"a": [1, 3, 4, 6], "b": [6, 5, 1, 2], "c": [5, 4, 3, 1]}), "a"),
        inputs=block_and_anchor,
        examples=[(EXAMPLE_BLOCK, min(camp)) for camp in either_camp(EXAMPLE_BLOCK, "").answers],
        right=opposed,
        mistakes={
            FORWARD_ITEMS: lambda block, anchor: OneOf(
                set(block) - opposed(block, anchor),
                set(block) - opposed(block, anchor) - {anchor},
            ),
            SIGN_FOR_WORDING: either_camp,
            common.EIGH_ASCENDING.saying(
                "These signs are those of the last component. `np.linalg.eigh` puts the smallest "
                "eigenvalue first, so PC1 is its last column."
            ): lambda block, anchor: opposed(block, anchor, -1),
            common.NO_CENTRING.saying(
                "No item was found. If the columns are not centred, PC1 points at the mean "
                "answer, and all its loadings have one sign."
            ): lambda block, anchor: set(),
        },
        hints=[
            "Find PC1 of the block, and label its loadings: `pd.Series(v, index=block.columns)`.",
            "Two numbers have opposite signs when their product is negative.",
        ],
    ),
    Value(
        "backwards",
        right=backwards,
        mistakes={
            FORWARD_ITEMS: set(items) - backwards,
            Mistake(
                "only_last_pass_kept",
                "These are the last trait's items alone. Each pass of the loop replaced the list, "
                "where it should add to it.",
            ): opposed(answers.filter(like="open"), "open_3"),
            Mistake(
                "keyed_from_whole_table",
                "These come from PC1 of all 25 items, which sets whole traits against each other. "
                "An item is reversed relative to its own trait, so take five items at a time.",
                FACTORS,
            ): OneOf(
                opposed(answers, "agreeable_3"),
                opposed(answers, "neurotic_3"),
                {name for trait in TRAITS for name in opposed(answers, f"{trait}_3")},
            ),
        },
        remark="The signs found the two camps, and the anchors said which was which.",
        hints=[
            "Loop over `TRAITS`, and gather the names in one list.",
            '`answers.filter(like=trait)` is a block, and `f"{trait}_3"` is its anchor.',
        ],
    ),
    Function(
        "reverse",
        inputs=table_names_and_ends,
        examples=[
            (pd.DataFrame({"calm_1": [1, 2, 4], "calm_2": [5, 3, 3]}), ["calm_1"], 1, 5),
            (pd.DataFrame({"calm_1": [0, 2, 4], "calm_2": [1, 3, 4]}), ["calm_2"], 0, 4),
        ],
        right=reversing(lambda table, lowest, highest: lowest + highest - table),
        mistakes={
            Mistake(
                "reversed_off_the_scale",
                "The order is reversed, but the answers have slid along the scale. Try your "
                "formula on both ends: `lowest` must become `highest`, whatever the two are.",
                FACTORS,
            ): lambda *arguments: OneOf(
                reversing(lambda table, lowest, highest: highest - table)(*arguments),
                reversing(lambda table, lowest, highest: highest + 1 - table)(*arguments),
                reversing(lambda table, lowest, highest: highest - lowest - table)(*arguments),
                reversing(lambda table, lowest, highest: 7 - table)(*arguments),
                reversing(lambda table, lowest, highest: -table)(*arguments),
            ),
            Mistake(
                "reversed_on_observed_range",
                "The ends were taken from the answers, but perhaps nobody ticked an end of the "
                "scale. Use `lowest` and `highest`.",
                FACTORS,
            ): reversing(lambda table, lowest, highest: table.min() + table.max() - table),
            Mistake(
                "every_item_reversed",
                "Every column was reversed, which leaves the two camps as opposed as before. Turn "
                "only those in `names`.",
                FACTORS,
            ): lambda table, names, lowest, highest: lowest + highest - table,
            Mistake(
                "other_columns_lost",
                "Only the reversed columns came back. Return the whole table.",
            ): lambda table, names, lowest, highest: lowest + highest - table[names],
            Mistake(
                "table_unchanged",
                "The table came back as it was. Did you change one copy and return another?",
            ): lambda table, names, lowest, highest: table,
        },
        hints=[
            "An answer and its mirror image always add up to the same number. Which?",
            "Make `result = table.copy()`, assign to `result[names]`, and return `result`.",
        ],
    ),
    Choice(
        "after_reversing",
        right="c",
        wrong={
            "a": "PCA could already use a negative loading for an item that runs the other way, "
            "so it has nothing to gain. Compare the two spectra.",
            "b": "A reversed item now rises where it fell, so its correlation with any fixed "
            "column of scores cannot stay as it was.",
            "d": "Reversing changes the sign of some correlations and the size of none, so it "
            "removes no dimension. Compare the two spectra.",
        },
        lesson=FACTORS,
        remark="Reversing is for the reader, and for sums of items. PCA does not need it.",
        hints=[
            "What does reversing one item do to its standardised column?",
            "If a column changes sign, what must its loading do to leave each score as it was?",
        ],
    ),
    Function(
        "item_correlations",
        by_hand=(common.FOUR_ROWS, 1),
        inputs=table_and_k,
        right=lambda table, k: correlations_of(standardise(table), k),
        signs="columns",
        mistakes={
            common.LOADINGS_FOR_CORRELATIONS: stretched(lambda values, V: V),
            common.VARIANCE_FOR_SD: stretched(lambda values, V: V * values),
            common.ROWS_STRETCHED: stretched(lambda values, V: V * np.sqrt(values)[:, None]),
            common.VT_FOR_V: stretched(lambda values, V: V.T * np.sqrt(values)),
            common.EIGH_ASCENDING: lambda table, k: OneOf(
                stretched(lambda values, V: (V * np.sqrt(values))[:, ::-1])(table, k),
                stretched(lambda values, V: V[:, ::-1] * np.sqrt(values))(table, k),
                correlations_of(standardise(table), k)[:, ::-1],
            ),
            common.EIG_UNSORTED: unsorted,
            common.ROWS_SORTED: stretched(lambda values, V: V[::-1, ::-1] * np.sqrt(values)),
            common.UNSCALED_SQUARES.saying(
                "The loadings were multiplied by the singular values, which grow with the number "
                "of rows. A component's standard deviation is its singular value over √(n − 1)."
            ): lambda table, k: correlations_of(standardise(table), k) * np.sqrt(len(table) - 1),
            COVARIANCES: lambda table, k: correlations_of(centre(table), k),
            MIXED_DIVISORS: lambda table, k: OneOf(
                correlations_of(standardise(table, 0), k),
                correlations_of(standardise(table), k) * np.sqrt(1 - 1 / len(table)),
            ),
            common.ALL_COMPONENTS.saying(
                "Every component came back, whatever `k` is. Keep only the first `k` columns.",
                "05_loadings",
            ): lambda table, k: correlations_of(standardise(table), table.shape[1]),
        },
        hints=[
            "`np.linalg.eigh(table.corr())` gives the variances and the loadings, smallest first.",
            "A standardised item's correlation with a component is its loading times the standard "
            "deviation of that component.",
        ],
    ),
    Function(
        "variance_held",
        by_hand=np.array([[0.8, 0.2], [0.6, -0.5], [0.5, 0.4]]),
        inputs=lambda rng: correlations_of(standardise(small_table(rng)), rng.integers(2, 4)),
        right=lambda A: held((A**2).sum(axis=1), (A**2).mean(axis=0)),
        mistakes={
            common.CORRELATION_FOR_R2.saying(
                "The correlations were added up as they are. A share of variance is a "
                "correlation squared, so square each one first.",
                "05_loadings",
            ): lambda A: OneOf(
                held(A.sum(axis=1), A.mean(axis=0)),
                held(abs(A).sum(axis=1), abs(A).mean(axis=0)),
                held(A.sum(axis=1) ** 2, A.sum(axis=0) ** 2 / len(A)),
            ),
            common.WRONG_AXIS.saying(
                "The sums run the wrong way. An item is a row, so its sum takes `axis=1`, and a "
                "component is a column.",
                "05_loadings",
            ): lambda A: held((A**2).sum(axis=0), (A**2).sum(axis=1) / len(A)),
            UNIQUE_FOR_COMMON: lambda A: held(1 - (A**2).sum(axis=1), (A**2).mean(axis=0)),
            Mistake(
                "communality_averaged",
                "The squares in each row were averaged. Each component holds a separate piece of "
                "the item's variance, so the pieces add up.",
                FACTORS,
            ): lambda A: held((A**2).mean(axis=1), (A**2).mean(axis=0)),
            common.VARIANCES_FOR_SHARES: lambda A: held((A**2).sum(axis=1), (A**2).sum(axis=0)),
            common.SHARE_OF_KEPT.saying(
                "The shares are not of the whole variance. That belongs to all p standardised "
                "items, however few components are kept."
            ): lambda A: OneOf(
                held((A**2).sum(axis=1), (A**2).sum(axis=0) / (A**2).sum()),
                held((A**2).sum(axis=1), (A**2).sum(axis=0) / A.shape[1]),
            ),
            common.PERCENT: lambda A: held((A**2).sum(axis=1), 100 * (A**2).mean(axis=0)),
        },
        hints=[
            "A squared correlation is the share of one item's variance that one component holds.",
            "Add the squares along each row for one answer, and down each column for the other. "
            "The total variance of p standardised items is p.",
        ],
    ),
    Choice(
        "rotation_keeps",
        right={"a", "c"},
        wrong={
            "b": "Compare the shares from `variance_held(A)` with those from `variance_held(B)`. "
            "Turning the axes passes variance from one to another.",
            "d": "PC1 is the one direction with the most variance, so an axis that is turned away "
            "from it must have less.",
        },
        lesson="05_loadings",
        remark="The space is the same. Only the axes drawn in it are new.",
        hints=[
            "You need not guess: call `variance_held` on `A` and on `B`.",
            "Think of each item as an arrow. Does turning the axes change its length?",
        ],
    ),
    Value(
        "rc_names",
        right=OneOf(traits, traits.map(dict(zip(TRAITS, NOUNS, strict=True)))),
        mistakes={
            Mistake(
                "named_in_table_order",
                "That is the order of the table's columns. The rotated components are in order of "
                "their variance, so read each one's name from its own column of `B`.",
                "05_loadings",
            ): OneOf(TRAITS, NOUNS),
            Mistake(
                "item_for_trait",
                "These are single items. Give the trait that each belongs to, without its number.",
            ): leaders,
        },
        remark="Each trait has an axis to itself.",
        hints=[
            "Look at `B.round(2)`, one column at a time. Which five items stand out?",
            "`B.abs().idxmax()` gives the leading item of each column.",
        ],
    ),
    Function(
        "factor_loadings",
        inputs=table_for_factors,
        right=either_divisor(factor_loadings),
        signs="columns",
        tolerance=0.015,
        mistakes={
            NOT_STANDARDISED: lambda table, k: oriented(factor_model(table, k).components_.T),
            Mistake(
                "components_for_factors",
                "These come from principal components. The question asks for the factor model, "
                "which gives each item some variance of its own.",
                FACTORS,
            ): lambda table, k: OneOf(
                correlations_of(standardise(table), k), decompose(standardise(table))[1][:, :k]
            ),
            Mistake(
                "rotated_unasked",
                "These loadings have been rotated. They are the same model, but the question asks "
                "for them as they first come, so leave `rotation` out.",
                FACTORS,
            ): lambda table, k: factor_loadings(table, k, rotation="varimax"),
            Mistake(
                "scores_for_factor_loadings",
                "There is a row for each person, so these are scores, which is what `transform` "
                "gives. The loadings are kept in the fitted model's `components_`.",
                FACTORS,
            ): lambda table, k: (
                factor_model(standardise(table), k)
                .transform(standardise(table).to_numpy())
                .round(3)
            ),
        },
        hints=[
            "There are three steps: standardise, call the model's `fit`, and read the result.",
            "The fitted model's `components_` has a row for each factor.",
        ],
    ),
    Function(
        "misfit",
        by_hand=(
            np.array([[1, 0.5, 0.2], [0.5, 1, 0.6], [0.2, 0.6, 1]]),
            np.array([[0.5], [0.8], [1.0]]),
        ),
        inputs=lambda rng: (
            (table := made_up_answers(rng, 2, int(rng.integers(2, 4)), 30)).corr().to_numpy(),
            correlations_of(standardise(table), 2),
        ),
        right=misfit,
        mistakes={
            DIAGONAL: lambda R, L: OneOf(
                rms(R - L @ L.T),
                rms((R - L @ L.T)[np.triu_indices(len(R))]),
                rms(R - L @ L.T) * np.sqrt(len(R) / (len(R) - 1)),
            ),
            ZEROS_COUNTED: lambda R, L: OneOf(
                misfit(R, L) * np.sqrt(1 - 1 / len(R)), rms(np.triu(R - L @ L.T, 1))
            ),
            common.NO_ROOT.saying(
                "This is the mean of the squares. One step is missing."
            ): lambda R, L: misfit(R, L) ** 2,
            Mistake(
                "spread_for_size_of_errors",
                "This is the standard deviation of the differences, which forgives whatever error "
                "they all share. Measure each from 0, and not from their mean.",
            ): either_divisor(lambda R, L, ddof: leftovers(R, L).std(ddof=ddof)),
            common.MEAN_ABSOLUTE: lambda R, L: abs(leftovers(R, L)).mean(),
            common.SUM_FOR_MEAN.saying(
                "The squares were added up, so more items would mean a worse fit. Take their mean."
            ): lambda R, L: OneOf(
                np.linalg.norm(leftovers(R, L)), np.linalg.norm(leftovers(R, L)) / np.sqrt(2)
            ),
            Mistake(
                "errors_cancel",
                "The differences were averaged before they were squared, so those above and below "
                "zero cancelled. Square first.",
            ): lambda R, L: OneOf(abs(leftovers(R, L).mean()), leftovers(R, L).mean()),
        },
        hints=[
            "`R - L @ L.T` holds all the differences, and some that you do not want.",
            "`~np.eye(len(R), dtype=bool)` is a mask that picks the entries off the diagonal.",
        ],
    ),
    Value(
        "contest",
        right=contest(B, L),
        tolerance=0.001,
        mistakes={
            Mistake(
                "models_swapped",
                "The components' figures and the factors' have changed places.",
            ): contest(L, B),
            NOT_STANDARDISED: contest(B, factor_model(keyed, 5).components_.T),
            UNIQUE_FOR_COMMON: contest(B, L, factor_held=1 - (L**2).sum(axis=1).mean()),
            common.VARIANCES_FOR_SHARES: contest(
                B, L, pca_held=(B**2).sum(), factor_held=(L**2).sum()
            ),
            common.PERCENT: contest(
                B, L, pca_held=100 * (B**2).sum() / len(B), factor_held=100 * (L**2).sum() / len(L)
            ),
            DIAGONAL: contest(B, L, pca_misfit=rms(R - B @ B.T), factor_misfit=rms(R - L @ L.T)),
            NOT_REVERSED.saying(
                "The correlation matrix and the loadings come from different tables, one with "
                "items reversed and one without. Use `keyed` for both."
            ): contest(
                B, L, pca_misfit=misfit(answers.corr(), B), factor_misfit=misfit(answers.corr(), L)
            ),
        },
        remark="Each wins at the game that it was designed for.",
        hints=[
            "`variance_held` works for factor loadings too. Add up its five shares.",
            "Call `misfit` twice with `keyed.corr().to_numpy()`: with `A`, and with `L`.",
        ],
    ),
    Function(
        "rotated_scores",
        by_hand=(
            pd.DataFrame({"a": [4], "b": [8]}),
            pd.DataFrame({"a": [1, 2, 3], "b": [2, 6, 4]}),
            np.array([[0.866], [0.866]]),
        ),
        inputs=new_old_and_b,
        right=weighted_by(weights),
        mistakes={
            CORRELATIONS_FOR_WEIGHTS: weighted_by(lambda old, B: B),
            Mistake(
                "matrix_not_inverted",
                "`R` was not inverted. `1 / R` and `R ** -1` work on one entry at a time. "
                "`np.linalg.solve(R, B)` gives the inverse of `R` times `B`.",
            ): lambda *arguments: OneOf(
                weighted_by(lambda old, B: old.corr().to_numpy() @ B)(*arguments),
                weighted_by(lambda old, B: 1 / old.corr().to_numpy() @ B)(*arguments),
            ),
            common.COVARIANCE_FOR_CORRELATION.saying(
                "The coefficients came from the covariance matrix. They are to multiply "
                "standardised values, so they need the correlation matrix."
            ): weighted_by(lambda old, B: np.linalg.solve(old.cov(), B)),
            common.OWN_CENTRE: either_divisor(
                lambda new, old, B, ddof: OneOf(
                    placed(new, new, ddof) @ weights(old, B),
                    (centre(new) / old.std(ddof=ddof)).to_numpy() @ weights(old, B),
                    ((new - old.mean()) / new.std(ddof=ddof)).to_numpy() @ weights(old, B),
                )
            ),
            common.REFITTED: either_divisor(
                lambda new, old, B, ddof: placed(new, pd.concat([old, new]), ddof) @ weights(old, B)
            ),
            common.NO_SCALING: lambda new, old, B: (new - old.mean()).to_numpy() @ weights(old, B),
            common.NEW_ROWS_UNPREPARED: lambda new, old, B: OneOf(
                new.to_numpy() @ weights(old, B), (new / old.std()).to_numpy() @ weights(old, B)
            ),
        },
        hints=[
            "Standardise `new` with the means and standard deviations of `old`.",
            "`np.linalg.solve(old.corr(), B)` is `W`. Multiply by it with `@`.",
        ],
    ),
    Value(
        "profile",
        right=profile_of(volunteer_keyed, keyed, weights(keyed, B)),
        signs="rows",
        mistakes={
            NOT_REVERSED: profile_of(volunteer, keyed, weights(keyed, B)),
            Mistake(
                "old_rows_not_reversed",
                "`B` describes `keyed`, but the means and correlations came from `answers`, in "
                "which no item is reversed. Pass `keyed` as the old table.",
                FACTORS,
            ): OneOf(
                profile_of(volunteer, answers, weights(answers, B)),
                profile_of(volunteer_keyed, answers, weights(answers, B)),
            ),
            Mistake(
                "unrotated_for_rotated",
                "These are scores on the components before they were rotated, which have no "
                "names. Use `B`.",
                "05_loadings",
            ): profile_of(
                volunteer_keyed, keyed, weights(keyed, correlations_of(standardise(keyed), 5))
            ),
            CORRELATIONS_FOR_WEIGHTS: profile_of(volunteer_keyed, keyed, B),
            common.OWN_CENTRE.saying(
                "That is what comes of standardising the volunteer alone: a single row has no "
                "spread to divide by. Use the means and spreads of `keyed`."
            ): np.full(5, np.nan),
        },
        remark="Each is a number of standard deviations from the average respondent.",
        hints=[
            "What was done to `answers` before `B` was found? The volunteer needs that too.",
            "Pass `volunteer` through `reverse`, then through `rotated_scores` with `keyed`.",
        ],
    ),
]
