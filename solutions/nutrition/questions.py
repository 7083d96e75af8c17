"""The questions of the nutrition exercise, in the order in which the notebook asks them."""

from typing import Any

import numpy as np
import pandas as pd

from pcacourse.checking.vocabulary import Choice, Function, Mistake, OneOf, Value
from pcalib import load, stability

from .. import common
from ..common import centre, decompose, either_divisor, shares, standardise

MINERALS = ["iron", "zinc", "selenium", "copper"]
NAMES = [*MINERALS, "manganese"]

foods = load("usda_fndds")
trace = foods[MINERALS]
logged = trace.apply(np.log1p)
sr28 = load("usda_sr28")

LARGEST_VALUES = Mistake(
    "largest_values_for_farthest",
    "These are the rows with the largest values. A row far below the mean adds to the variance "
    "too, so rank the squared deviations themselves.",
    "00_welcome",
)
PLAIN_LOG = Mistake(
    "log_of_zero",
    "This is log(x), and the logarithm of a zero is minus infinity. Add 1 first: `np.log1p` does.",
    "03_scaling",
)
STEPS_OUT_OF_ORDER = Mistake(
    "scaled_before_log",
    "The standard deviations are those of the raw columns. The logarithm comes first, and every "
    "later step works on what it gives.",
    "03_scaling",
)
ROOT_MEAN_SQUARE = Mistake(
    "root_mean_square_for_sd",
    "The uncentred columns were divided by their root mean square. The standard deviation is "
    "measured about the mean, even when the mean is not subtracted from the table.",
    "03_scaling",
)
ONE_ROW_OF_MEANS = Mistake(
    "means_counted_once",
    "The squared means were counted once. The imagined table has that row of means in every row.",
    "03_scaling",
)
COMPLEMENT = common.UNEXPLAINED.saying(
    "That is the other part of the sum of squares, the deviations from the means. The question "
    "asks for the part that is due to the means.",
    "03_scaling",
)
SDS_IGNORED = Mistake(
    "correlations_assume_scaling",
    "That formula holds for standardised variables, whose standard deviations are all 1. Here "
    "each variable has its own, and the covariance must be divided by it.",
    "05_loadings",
)
ONE_SD = common.VARIANCE_FOR_SD.saying(
    "The covariance was not divided by the standard deviation of the scores. Their variance is λ, "
    "and a correlation is built from standard deviations."
)
EQUAL_WIDTHS = Mistake(
    "equal_widths_for_quartiles",
    "The range of the scores was cut into four equal widths, as `pd.cut` does. Quartiles have "
    "equal numbers of rows.",
    "09_trust",
)
MEANS = Mistake(
    "means_for_medians",
    "These are the groups' means, which one Brazil nut can drag a long way. Take their medians.",
    "09_trust",
)
HIGHEST_FIRST = Mistake(
    "groups_reversed", "The groups are right, but the one with the lowest scores should be first."
)
VALUES_FOR_RANKS = Mistake(
    "values_for_ranks",
    "This is the correlation of the values themselves, which a few extreme foods can decide. "
    "Correlate their ranks.",
    "09_trust",
)
ARGSORT = Mistake(
    "argsort_for_ranks",
    "`argsort` says which row comes in each place, and a rank says which place each row has. They "
    "are different lists. A Series has `.rank()`.",
)
UNIT_AFTER_LOG = Mistake(
    "unit_changed_after_log",
    "Nothing has changed, so the unit did not reach the logarithm. Convert the raw amounts: a "
    "factor that is applied after the logarithm is cancelled by the scaling.",
    "03_scaling",
)
NO_NOISE = Mistake(
    "no_perturbation",
    "That is the share without any noise. Give `stability` the raw table, and pass `noise=`, as a "
    "proportion of each column's mean.",
    "09_trust",
)
NOISE_AFTER_LOG = Mistake(
    "noise_after_transform",
    "The noise was added to the logarithms, but errors of measurement happen to the amounts. Give "
    "`stability` the raw table, and let it take the logarithms itself.",
    "09_trust",
)
WRONG_CONVERSION = Mistake(
    "unit_converted_wrongly",
    "The table is not in the units asked for. Only copper changes, and its numbers become 1,000 "
    "times larger, once. If you changed `trace` itself, run the first cell again to restore it.",
)
ONE_STEP_ONLY = Mistake(
    "switches_not_independent",
    "A step was skipped for one setting of the switches. Logging and centring may both be asked "
    "for, and the division is always done: look for an `elif`, or a line indented too far.",
)
COPIES_KEPT = Mistake(
    "validation_not_independent",
    "Rows that repeat the original table's values are still here, and a table cannot test a "
    "formula that it helped to make. Their names differ, so compare the values.",
    "09_trust",
)
BY_COLUMN = Mistake(
    "matched_by_column",
    "Too many rows were dropped: some share a value with the original table without being a copy "
    "of any one of its rows. Compare whole rows.",
    "09_trust",
)
OWN_REPEATS = Mistake(
    "own_repeats_dropped",
    "Rows that only repeat each other were dropped too, as `drop_duplicates` would. They are "
    "different foods, and neither was in the original table.",
    "09_trust",
)
RAW_LOADINGS = Mistake(
    "raw_loadings_on_logs",
    "The loadings were fitted to the raw amounts and then applied to logged ones. A formula "
    "belongs to the table that it was fitted to, so log `old` before the fit.",
    "09_trust",
)


def amounts(rng: np.random.Generator, rows: int = 0) -> pd.DataFrame:
    """A small table that is skewed as nutrients are, with a zero in it."""
    n, p = rows or int(rng.integers(8, 12)), int(rng.integers(4, 6))
    logs = rng.normal(size=(n, 1)) + rng.normal(0, 0.7, (n, p)) + rng.uniform(-1, 3, p)
    values = np.exp(logs).round(2)
    values[rng.integers(n), rng.integers(p)] = 0
    return pd.DataFrame(values, [f"food {i}" for i in range(1, n + 1)], NAMES[:p])


def shadows(X: pd.DataFrame) -> pd.DataFrame:
    """Each row's shadow on PC1 of a centred table."""
    v = decompose(X)[1][:, 0]
    return pd.DataFrame(np.outer(X @ v, v), X.index, X.columns)


def largest_part(sizes: pd.DataFrame, m: int, ranked_by: Any = None) -> pd.Series:
    ranks = (sizes if ranked_by is None else ranked_by).rank(ascending=False, method="first")
    return sizes[ranks <= m].sum() / sizes.sum()


def top_share(table: pd.DataFrame, m: int) -> pd.Series:
    return largest_part(centre(table) ** 2, m)


def heaviest(table: pd.DataFrame, factor: float = 1) -> dict[str, Any]:
    parts = top_share(table, 1)
    return {
        "heavy_mineral": parts.idxmax(),
        "heavy_food": table[parts.idxmax()].idxmax(),
        "heavy_share": factor * parts.max(),
    }


def unscaled(table: Any, log: bool, centred: bool) -> Any:
    table = np.log1p(table) if log else table
    return centre(table) if centred else table


def prepare(table: Any, log: bool, centred: bool, ddof: int = 1) -> Any:
    table = unscaled(table, log, centred)
    return table / table.std(ddof=ddof)


def with_step_skipped(table: Any, log: bool, centred: bool) -> OneOf:
    scaled_if_centred = prepare(table, log, True) if centred else unscaled(table, log, False)
    return OneOf(prepare(table, log, centred and not log), scaled_if_centred)


def centred_on(table: Any, log: bool, centred: bool, means: Any) -> Any:
    return prepare(unscaled(table, log, False) - centred * means, False, False)


def with_plain_log(table: Any, log: bool, centred: bool) -> Any:
    with np.errstate(all="ignore"):
        return prepare(np.log(table) if log else table, False, centred)


def by_root_mean_square(table: Any, log: bool, centred: bool, ddof: int = 1) -> Any:
    table = unscaled(table, log, centred)
    return table / np.sqrt((table**2).sum() / (len(table) - ddof))


def four(prepared: Any, power: float = 1) -> np.ndarray:
    tables = [prepared(trace, log, centred) for centred in (False, True) for log in (False, True)]
    spectra = np.array([shares(table) for table in tables]) ** power
    return spectra[:, 0] / spectra.sum(axis=1)


def share_of_means(X: pd.DataFrame) -> float:
    return len(X) * (X.mean() ** 2).sum() / (X**2).to_numpy().sum()


def first_component(table: pd.DataFrame) -> tuple[pd.Series, float, pd.Series]:
    """What `correlations` is called with, for PC1 of the centred table."""
    values, V = decompose(centre(table))
    return pd.Series(V[:, 0], table.columns), values[0], table.std()


def correlations(v: pd.Series, variance: float, sds: pd.Series) -> pd.Series:
    return v * np.sqrt(variance) / sds


def table_and_scores(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.Series]:
    table = amounts(rng, rows=4 * int(rng.integers(3, 6)))
    return table, standardise(table).sum(axis=1).round(4)


def by_quarter(table: pd.DataFrame, scores: pd.Series, cut: Any = pd.qcut) -> Any:
    return table.groupby(cut(scores, 4, labels=[1, 2, 3, 4]), observed=False)


def two_scores(rng: np.random.Generator) -> tuple[pd.Series, pd.Series]:
    """Mostly of opposite signs, as two programs' components may be."""
    table = amounts(rng, rows=int(rng.integers(10, 16)))
    return table["iron"], table["zinc"] * rng.choice([-1, 1], p=[0.7, 0.3])


def agreement(a: Any, b: Any) -> float:
    return abs(a.rank().corr(b.rank()))


def scored(new: Any, old: Any, ddof: int = 1, fitted: Any = None) -> pd.Series:
    """Scores on old's scale, with the loadings of `fitted` if that is another table."""
    v = decompose(standardise(old if fitted is None else fitted))[1][:, 0]
    return (new - old.mean()) / old.std(ddof=ddof) @ v


def carried(new: pd.DataFrame, old: pd.DataFrame, ddof: int = 1) -> pd.Series:
    return scored(np.log1p(new), np.log1p(old), ddof)


def in_unit(
    factor: float, percent: float = 1, compare: Any = agreement, table: pd.DataFrame = trace
) -> dict[str, float]:
    table = table.assign(copper=factor * table["copper"])
    return {
        "microgram_share": percent * shares(prepare(table, True, True))[0],
        "microgram_agreement": compare(carried(table, table), richness),
    }


def typical_share(log: bool, runs: int, table: pd.DataFrame = trace) -> float:
    refits = stability(table, scale=True, log=log, resample=True, noise=0.2, runs=runs, seed=0)
    return refits.proportions.median()


def other_and_original(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Among other's rows: two copies, a near copy, a patchwork, a pair of twins and a gap."""
    table = amounts(rng, rows=int(rng.integers(14, 17)))
    original, values = table.iloc[:5], table.iloc[5:].to_numpy(copy=True)
    values[:3] = original.iloc[:3]
    values[2, -1] += 0.5
    values[3] = [*original.iloc[3, :2], *original.iloc[4, 2:]]
    values[4] = values[5]
    values[6, rng.integers(4)] = np.nan
    return pd.DataFrame(rng.permutation(values), table.index[5:], table.columns), original


def is_copy(other: pd.DataFrame, original: pd.DataFrame) -> np.ndarray:
    return pd.MultiIndex.from_frame(other).isin(pd.MultiIndex.from_frame(original))


def independent(other: pd.DataFrame, original: pd.DataFrame) -> pd.DataFrame:
    return other[~is_copy(other, original)].dropna()


def matched_by_column(other: pd.DataFrame, original: pd.DataFrame) -> OneOf:
    seen = other.isin({name: list(column) for name, column in original.items()})
    shared = np.array([(row == original).sum(axis=1).max() for row in other.to_numpy()])
    kept = [~seen.any(axis=1), ~seen.all(axis=1), shared <= 3]
    return OneOf(*(other[rows].dropna() for rows in kept))


def new_and_old(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame]:
    table = amounts(rng, rows=int(rng.integers(12, 16)))
    return table.iloc[:4], table.iloc[4:]


def validated(table: pd.DataFrame) -> dict[str, Any]:
    return {
        "n_independent": len(table),
        "carried_agreement": agreement(carried(table, trace), carried(table, table)),
    }


def likest(agreements: pd.Series) -> dict[str, Any]:
    return {"lookalike": agreements.idxmax(), "lookalike_agreement": agreements.max()}


four_shares = four(prepare)
richness = carried(trace, trace)
fresh = independent(sr28[MINERALS], trace)
nutrients = foods.drop(columns="category")
by_rank = nutrients.rank().corrwith(richness.rank()).abs()
noisy_share = typical_share(log=True, runs=50)

QUESTIONS = [
    Function(
        "top_share",
        inputs=lambda rng: (common.made_up_table(rng, NAMES), int(rng.integers(2, 4))),
        right=top_share,
        by_hand=(common.FOUR_ROWS, 1),
        mistakes={
            common.NO_CENTRING.saying(
                "The values were squared without taking off their column's mean. A variance is "
                "made of deviations."
            ): lambda table, m: largest_part(table**2, m),
            common.NOT_SQUARED: lambda table, m: largest_part(centre(table).abs(), m),
            LARGEST_VALUES: lambda table, m: largest_part(centre(table) ** 2, m, ranked_by=table),
            common.PERCENT: lambda table, m: 100 * top_share(table, m),
            Mistake(
                "variance_for_sum_of_squares",
                "The part is a sum of squares, but the whole is a variance, which has been divided "
                "by n − 1. A share needs both to be sums.",
                "02_svd",
            ): lambda table, m: (len(table) - 1) * top_share(table, m),
        },
        hints=[
            "Start with a table of squared deviations, the same shape as `table`.",
            "For one column of it, `.nlargest(m).sum()` is the part and `.sum()` is the whole. "
            "`apply`, or a loop, does that for each column.",
        ],
    ),
    Value(
        "heaviest",
        right=heaviest(trace),
        mistakes={common.PERCENT: heaviest(trace, factor=100)},
        remark="A PCA of these columns would be largely about a handful of foods.",
        hints=[
            "`top_share(trace, 1)` has each mineral's largest share.",
            "`idxmax` gives the label of a largest value: once for the mineral, once for the food.",
        ],
    ),
    Function(
        "prepare",
        inputs=lambda rng: (amounts(rng), rng.random() < 0.7, rng.random() < 0.5),
        examples=[
            (amounts(np.random.default_rng(0), rows=5), *switches)
            for switches in [(True, False), (False, True), (True, True)]
        ],
        right=either_divisor(prepare),
        by_hand=(common.FOUR_ROWS, True, True),
        reused=["prepare"],
        mistakes={
            common.NOT_LOGGED.saying(
                "The logarithm was not taken, although `log` was `True`. `np.log1p(table)` returns "
                "a new table: was that the one that you went on with?"
            ): lambda table, log, centred: prepare(table, False, centred),
            PLAIN_LOG: with_plain_log,
            common.ALWAYS_CENTRED.saying(
                "The columns were centred even when `center` was `False`."
            ): lambda table, log, centred: prepare(table, log, True),
            common.NO_CENTRING.saying(
                "The columns were not centred, although `center` was `True`."
            ): lambda table, log, centred: prepare(table, log, False),
            common.NO_SCALING: unscaled,
            common.DIVIDED_BY_VARIANCE: lambda table, log, centred: (
                unscaled(table, log, centred) / unscaled(table, log, centred).var()
            ),
            STEPS_OUT_OF_ORDER.saying(
                "The means or the standard deviations are those of the raw columns. The logarithm "
                "comes first, and every later step works on what it gives."
            ): lambda table, log, centred: OneOf(
                unscaled(table, log, centred) / table.std(),
                unscaled(table / table.std(), log, centred),
                centred_on(table, log, centred, table.mean()),
            ),
            ROOT_MEAN_SQUARE: either_divisor(by_root_mean_square),
            common.WHOLE_TABLE_MEAN: lambda table, log, centred: centred_on(
                table, log, centred, np.mean(unscaled(table, log, False))
            ),
            ONE_STEP_ONLY: with_step_skipped,
        },
        hints=[
            "Use two `if` statements, each of which replaces `table` by a new table.",
            "`np.log1p(table)` is log(x + 1). Call `.std()` last, on the table as it then stands.",
        ],
    ),
    Value(
        "four_shares",
        right=four_shares,
        mistakes={
            common.PERCENT: 100 * four_shares,
            common.SINGULAR_VALUES: four(prepare, power=0.5),
            common.NO_SCALING: four(unscaled),
            common.ALWAYS_CENTRED: four_shares[[2, 3, 2, 3]],
            ROOT_MEAN_SQUARE: four(by_root_mean_square),
        },
        remark="Four quite different figures, from the same foods.",
        hints=[
            "`np.linalg.svd(X, compute_uv=False)` gives just the singular values, largest first.",
            "Loop over `center` on the outside and `log` on the inside, with `False` first.",
        ],
    ),
    Function(
        "share_of_means",
        inputs=lambda rng: prepare(amounts(rng), True, False).round(2),
        right=share_of_means,
        by_hand=common.FOUR_ROWS,
        mistakes={
            ONE_ROW_OF_MEANS: lambda X: share_of_means(X) / len(X),
            COMPLEMENT: lambda X: 1 - share_of_means(X),
            common.PERCENT: lambda X: 100 * share_of_means(X),
            common.WRONG_AXIS: lambda X: OneOf(
                share_of_means(X.T), share_of_means(X.stack().to_frame())
            ),
        },
        hints=[
            "Every row of the imagined table is the same. What is one row's sum of squares?",
            "`(X**2).sum()` has one total for each column. Sum again for the whole table.",
        ],
    ),
    Choice(
        "largest_share",
        right="b",
        wrong={
            "a": common.NO_CENTRING.saying(
                "Without centring, a share is of the squared distance from zero, not of the "
                "differences between foods. How much of it did the means earn on their own?"
            ),
            "c": "That goes too far. Try correlating its scores with the centred PC1's. It is the "
            "share that needs care, because of what it is a share of.",
            "d": "Correlations are computed about the means, so it is the centred share that "
            "reflects them. Look at `np.log1p(trace).corr()`.",
        },
        lesson="03_scaling",
        remark="An uncentred share is never quoted without the centred one beside it.",
        hints=[
            "Work out `share_of_means(prepare(trace, True, False))`.",
            "Compare that with PC1's share of the same table. How much is left for PC1 to add?",
        ],
    ),
    Function(
        "correlations",
        inputs=lambda rng: first_component(common.made_up_table(rng, NAMES)),
        right=correlations,
        signs="columns",
        by_hand=(pd.Series([0.6, 0.8]), 9.0, pd.Series([2.0, 3.0])),
        mistakes={
            common.LOADINGS_FOR_CORRELATIONS: lambda v, variance, sds: v,
            SDS_IGNORED: lambda v, variance, sds: v * np.sqrt(variance),
            ONE_SD: lambda v, variance, sds: OneOf(v * variance / sds, v / sds),
        },
        hints=[
            "One standard deviation is in `sds`. The other is that of the scores.",
            "The scores have variance λ. Divide λ × loading by √λ and by the variable's own SD.",
        ],
    ),
    Value(
        "unscaled_correlations",
        right=correlations(*first_component(logged)),
        signs="columns",
        tolerance=2e-4,  # With so many rows, that is all that mixing n with n − 1 can change.
        mistakes={
            common.LOADINGS_FOR_CORRELATIONS: first_component(logged)[0],
            common.NOT_LOGGED: correlations(*first_component(trace)),
            common.NEEDLESS_SCALING: correlations(*first_component(standardise(logged))),
            STEPS_OUT_OF_ORDER: correlations(*first_component(logged)[:2], trace.std()),
            SDS_IGNORED.saying(
                "The standard deviations were taken to be 1, as the `scale` of an unscaled fit is. "
                "Work them out from the logged table."
            ): correlations(*first_component(logged)[:2], pd.Series(1, MINERALS)),
            common.SHARES_FOR_VARIANCES.saying(
                "PC1's share of the variance was used for λ, which is the variance itself."
            ): correlations(first_component(logged)[0], shares(centre(logged))[0], logged.std()),
        },
        remark="Now compare them with the loadings, mineral by mineral.",
        hints=[
            'The fit has `loadings["PC1"]` and `variances["PC1"]`.',
            "The standard deviations are those of the table that was fitted: `logged.std()`.",
        ],
    ),
    Function(
        "quartile_profile",
        inputs=table_and_scores,
        right=lambda table, scores: by_quarter(table, scores).median(),
        mistakes={
            EQUAL_WIDTHS: lambda table, scores: OneOf(
                by_quarter(table, scores, pd.cut).median(),
                by_quarter(table, scores, pd.cut).median().dropna(),
            ),
            MEANS: lambda table, scores: by_quarter(table, scores).mean(),
            HIGHEST_FIRST: lambda table, scores: by_quarter(table, -scores).median(),
        },
        hints=[
            "`pd.qcut(scores, 4)` labels each row with its quarter.",
            "`table.groupby` takes those labels, and the groups have a `.median()`.",
        ],
    ),
    Function(
        "remembered",
        inputs=lambda rng: np.log1p(amounts(rng)),
        right=lambda logs: shadows(standardise(logs)) * logs.std() + logs.mean(),
        by_hand=common.FOUR_ROWS,
        mistakes={
            common.SCALE_NOT_RESTORED: lambda logs: OneOf(
                *(
                    shadows(standardise(logs, ddof)) + means
                    for ddof in (1, 0)
                    for means in (0, logs.mean())
                )
            ),
            common.MEAN_NOT_RESTORED: lambda logs: shadows(standardise(logs)) * logs.std(),
            Mistake(
                "undone_in_the_same_order",
                "The means were added before multiplying by the standard deviations, so they were "
                "stretched too. To undo two steps, undo the last one first.",
                "07_new_data",
            ): lambda logs: (shadows(standardise(logs)) + logs.mean()) * logs.std(),
            common.NO_SCALING: lambda logs: shadows(centre(logs)) + logs.mean(),
        },
        hints=[
            "A row's shadow on PC1 is its score times the loadings. `np.outer` does every row.",
            "The shadows are standardised values. Undo the standardising, last step first.",
        ],
    ),
    Function(
        "agreement",
        inputs=two_scores,
        examples=[(pd.Series([1.0, 2, 3, 5, 40]), pd.Series([9.0, 4, 6, 1, 1]))],
        right=agreement,
        by_hand=(pd.Series([1.0, 2.0, 3.0, 10.0]), pd.Series([9.0, 4.0, 5.0, 1.0])),
        mistakes={
            VALUES_FOR_RANKS: lambda a, b: OneOf(abs(a.corr(b)), a.corr(b)),
            common.SIGN_AS_ERROR.saying(
                "The correlation kept its sign. A component that has been flipped is the same "
                "summary, so it should agree fully, not score −1."
            ): lambda a, b: a.rank().corr(b.rank()),
            Mistake(
                "ties_broken",
                "Tied scores were given different ranks, which makes up an order that is not in "
                "the data. `.rank()` gives them the average of their ranks.",
            ): lambda a, b: agreement(a.rank(method="first"), b.rank(method="first")),
            ARGSORT: lambda a, b: abs(a.argsort(kind="stable").corr(b.argsort(kind="stable"))),
        },
        hints=[
            "Replace each Series by its ranks, and correlate those.",
            "A Series has `.rank()` and `.corr(other)`. What should a flipped copy score?",
        ],
    ),
    Value(
        "micrograms",
        right=in_unit(1000),
        mistakes={
            common.PERCENT: in_unit(1000, percent=100),
            UNIT_AFTER_LOG: in_unit(1),
            WRONG_CONVERSION: OneOf(in_unit(1e-3), in_unit(1e6), in_unit(1, table=1000 * trace)),
            VALUES_FOR_RANKS: in_unit(1000, compare=pd.Series.corr),
        },
        remark="The unit reached the result, but it left the ranking nearly alone.",
        hints=[
            '`trace.assign(copper=1000 * trace["copper"])` is a copy with the new unit.',
            "Take `np.log1p` of that copy, and fit it with `scale=True`.",
        ],
    ),
    Value(
        "noisy_share",
        right=noisy_share,
        tolerance=0.007,
        random=True,
        mistakes={
            common.PERCENT: 100 * noisy_share,
            NO_NOISE: shares(standardise(logged))[0],
            # Unlogged, a few foods decide the share, so it scatters more than the right one.
            common.NOT_LOGGED.saying(
                "These refits were of the raw amounts. Pass `log=True`, so that each takes the "
                "logarithm after the noise has been added."
            ): OneOf(*typical_share(log=False, runs=30) + np.array([-0.01, 0, 0.01])),
            NOISE_AFTER_LOG: typical_share(log=False, runs=30, table=logged),
        },
        remark="A little lower than before, as it should be: noise weakens correlations.",
        hints=[
            "Give `stability` the raw table, `trace`. It adds the noise first and logs afterwards.",
            "It needs `scale=`, `log=`, `resample=` and `noise=`. Its result has `proportions`.",
        ],
    ),
    Function(
        "independent",
        inputs=other_and_original,
        examples=[other_and_original(np.random.default_rng(0))],
        right=independent,
        reused=["independent"],
        mistakes={
            COPIES_KEPT: lambda other, original: OneOf(other.dropna(), other),
            common.GAPS_KEPT: lambda other, original: other[~is_copy(other, original)],
            BY_COLUMN: matched_by_column,
            OWN_REPEATS: lambda other, original: OneOf(
                independent(other, original).drop_duplicates(),
                independent(other, original).drop_duplicates(keep=False),
            ),
        },
        hints=[
            "Drop the rows with gaps first. Then compare whole rows, by value and not by name.",
            "`table.itertuples(index=False)` gives each row as a tuple, which can go in a set.",
            "Make a list with `True` for each row of `other` that is not in the set, and index "
            "`other` with it.",
        ],
    ),
    Function(
        "carried_scores",
        inputs=new_and_old,
        right=either_divisor(carried),
        signs="columns",
        by_hand=(pd.DataFrame({"a": [5.0], "b": [1.0]}), common.FOUR_ROWS),
        mistakes={
            RAW_LOADINGS: lambda new, old: OneOf(
                scored(np.log1p(new), np.log1p(old), fitted=old), scored(np.log1p(new), old)
            ),
            common.NOT_LOGGED.saying(
                "The new rows went into the formula as raw amounts. They need every step that the "
                "old rows had, starting with the logarithm."
            ): lambda new, old: OneOf(scored(new, np.log1p(old)), scored(new, old)),
            common.NEW_ROWS_UNPREPARED: lambda new, old: (
                np.log1p(new) @ decompose(prepare(old, True, True))[1][:, 0]
            ),
            common.OWN_CENTRE: either_divisor(
                lambda new, old, ddof: scored(np.log1p(new), np.log1p(new), ddof, np.log1p(old))
            ),
            common.REFITTED.saying(
                "The new rows went into the fit. To test our formula, its means, standard "
                "deviations and loadings must all come from `old`."
            ): lambda new, old: OneOf(carried(new, pd.concat([old, new])), carried(new, new)),
        },
        hints=[
            "Both tables need the logarithm. Everything else comes from the logged `old` alone.",
            "Fit the logged `old`. Standardise the logged `new` with its means and standard "
            "deviations, and multiply by PC1's loadings; or let the fit's `transform` do both.",
        ],
    ),
    Value(
        "validation",
        right=validated(fresh),
        mistakes={
            COPIES_KEPT: validated(sr28[MINERALS].dropna()),
            common.DROPPED_NEEDLESSLY: validated(independent(sr28.dropna()[MINERALS], trace)),
            OWN_REPEATS: validated(fresh.drop_duplicates()),
        },
        remark="Left to themselves, other foods choose almost the same formula.",
        hints=[
            "Choose the four columns before you call `independent`.",
            "A table's scores on its own PC1 are `carried_scores(table, table)`.",
        ],
    ),
    Value(
        "lookalike",
        right=likest(by_rank.drop(MINERALS)),
        mistakes={
            VALUES_FOR_RANKS: likest(nutrients.drop(columns=MINERALS).corrwith(richness).abs()),
            Mistake(
                "ingredient_as_evidence",
                "That mineral went into the score, so it is bound to agree. Look among the others.",
            ): likest(by_rank),
        },
        remark="Stable and predictable do not mean new.",
        hints=[
            "Drop `category` and the four minerals from `foods`.",
            "`apply` calls a function on each remaining column. Then use `idxmax` and `max`.",
        ],
    ),
]
