"""The questions of the protein exercise, in the order in which the notebook asks them."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pcacourse.checking.vocabulary import Between, Choice, Function, Mistake, Must, OneOf, Value
from pcalib import load

from .. import common
from ..common import centre, decompose, every_sign, loadings, shares, standardise

protein = load("protein")

NAMES = ["milk", "fish", "cereals", "eggs", "nuts"]
QUANTILE_METHODS: list[Any] = [
    *("linear", "lower", "higher", "nearest", "midpoint"),
    *("inverted_cdf", "averaged_inverted_cdf", "hazen", "weibull", "median_unbiased"),
]

NOT_CUMULATIVE = common.NOT_CUMULATIVE.saying(
    "These are the components' own shares. A plane holds two components and a space three, so the "
    "question asks for running totals."
)
SINGULAR_VALUES = common.SINGULAR_VALUES.saying(
    "The shares were taken from the singular values as they stand. Those are lengths, and it is "
    "their squares that add up to the total."
)
OTHER_SCALING = Mistake(
    "biplot_scalings_confused",
    "The spread of each component has gone into the arrows. That is the biplot for correlations. "
    "In the one for distances it stays with the points, and the arrows are plain loadings.",
    "05_loadings",
)
READ_FROM_THE_STORY = Mistake(
    "loadings_not_read",
    "Bread against meat is the story that one expects, but look at the sizes of the loadings. "
    "Another animal food has about three times the loading of either meat.",
    "05_loadings",
)
SQUARED_LOADINGS = Mistake(
    "squared_loadings_for_share",
    "These are sums of squared loadings, which say how much of the plane is made of each "
    "variable. How much of each variable is in the plane depends on the variances too.",
    "05_loadings",
)
NO_REPLACEMENT = Mistake(
    "without_replacement",
    "Every row was drawn exactly once, so this is the same table shuffled, and its PCA will never "
    "vary. Each row must go back before the next is drawn.",
    "06_bootstrap",
)
COUNTED_FROM_ONE = common.POSITION_FOR_LABEL.saying(
    "Not all of these are positions in a table of n rows. Positions are whole numbers from 0 to "
    "n − 1."
)
SEEDED_AFRESH = Mistake(
    "generator_seeded_afresh",
    "The resamples are copies of one another. Draw each of them anew from the `rng` that you are "
    "given: a generator made again with the same seed repeats itself.",
    "06_bootstrap",
)
ROW_NEVER_DRAWN = Mistake(
    "row_never_drawn",
    "Some row is never drawn. Positions run from 0 to n − 1, and `rng.integers`, like `range`, "
    "already stops one short of the upper end that you give it.",
    "06_bootstrap",
)
REPEATS_DROPPED = Mistake(
    "repeats_dropped",
    "A row that was drawn twice was used only once. The repeats are the point of a resample: "
    "`iloc` keeps them, while `isin` and `unique` do not.",
    "06_bootstrap",
)
NOT_ALIGNED = Mistake(
    "signs_not_aligned",
    "The signs were left as the decomposition gave them. Each resample may point either way "
    "along its line, so flipped copies look like a huge uncertainty.",
    "06_bootstrap",
)
SIGNS_ERASED = Mistake(
    "aligned_entry_by_entry",
    "The signs were changed one entry at a time, so no loading can ever cross zero and every "
    "interval will look safe. A component is flipped as a whole or not at all.",
    "06_bootstrap",
)
ONE_LOADING_DECIDES = Mistake(
    "aligned_by_one_loading",
    "One loading decided each flip. That fails whenever this loading is small or changes places "
    "with another. Let all of them vote, through the dot product with `v`.",
    "06_bootstrap",
)
TAILS_NOT_HALVED = Mistake(
    "tails_not_halved",
    "The interval is too narrow: the whole of 1 − level was cut from each end. It has to be "
    "shared between the two tails.",
    "06_bootstrap",
)
NORMAL_INTERVAL = Mistake(
    "normal_for_percentile",
    "This interval is a number of standard deviations either side of the mean. A percentile "
    "interval is read from the sorted values themselves, and need not be symmetric.",
    "06_bootstrap",
)
SAME_EVERY_TIME = NO_REPLACEMENT.saying(
    "The interval has no width, so every resample gave the same result. Look at `draws`: its rows "
    "should differ, and each should have repeats."
)
TOO_HIGH = common.NO_SCALING.saying(
    "The whole interval lies above the table's own share. That happens when the resamples are "
    "not standardised."
)
TOO_NARROW = TAILS_NOT_HALVED.saying(
    "The interval is too narrow for 95% and 1,000 resamples. Was 5% cut from each end, where it "
    "should be shared between the two?"
)
ON_PC1 = common.OFF_BY_ONE.saying(
    "That is how well PC1 agrees. PC2 is at position 1, in `refits` and in `V`."
)
GROUPS_SWAPPED = Mistake(
    "groups_swapped",
    "The two have changed places. `(draws == position).any(axis=1)` is `True` for the resamples "
    "that do hold Portugal.",
)
TOO_LOW = common.OFF_BY_ONE.saying(
    "The whole interval lies below the table's own share. Is it PC2's? Positions start at 0."
)


def table(rng: np.random.Generator) -> pd.DataFrame:
    return common.made_up_table(rng, NAMES)


def table_draws_and_component(rng: np.random.Generator) -> tuple[pd.DataFrame, np.ndarray, int]:
    made_up = common.made_up_table(rng, NAMES, rows=(14, 16))
    return made_up, rng.integers(len(made_up), size=(6, len(made_up))), int(rng.integers(2))


def wobbling_loadings(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    v = np.r_[0.1, rng.permutation([0.55, -0.5, 0.45, -0.45])]
    rows = (v + rng.normal(0, 0.3, (15, 5))) * rng.choice([-1, 1], (15, 1))
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).round(3), v / np.linalg.norm(v)


def spectrum(X: Any, total: Callable[[np.ndarray], Any] = np.cumsum) -> dict[str, Any]:
    return {"d": np.linalg.svd(X, compute_uv=False), "held": total(shares(X))}


def unsquared(shares: np.ndarray) -> np.ndarray:
    return np.cumsum(shares**0.5) / np.sum(shares**0.5)


def on_the_plane(X: Any, total: Callable[[np.ndarray], Any] = np.cumsum) -> dict[str, Any]:
    return {"top_d": spectrum(X)["d"][:3], "top_held": spectrum(X, total)["held"][:3]}


def biplot(X: Any, V: Any = None, shrink: Any = 1, stretch: Any = 1) -> dict[str, Any]:
    plane = (decompose(X)[1] if V is None else V)[:, :2]
    return {"points": X @ plane / shrink, "arrows": pd.DataFrame(plane * stretch, X.columns)}


def top_two(X: Any, divisor: int) -> np.ndarray:
    return np.sqrt(spectrum(X)["d"][:2] ** 2 / divisor)


def poles(X: pd.DataFrame) -> set[Any]:
    pc1 = loadings(X)["PC1"]
    return {pc1.idxmin(), pc1.idxmax()}


def shown(X: pd.DataFrame, k: int = 2) -> Any:
    values, V = decompose(X)
    return V[:, :k] ** 2 @ values[:k] / (X**2).sum() * (len(X) - 1)


def pooled_variance(X: pd.DataFrame, ddof: int) -> Any:
    """The variance of all the numbers in the rank-2 approximation together."""
    return (spectrum(X)["d"][:2] ** 2).sum() / (X.size - ddof)


def with_loadings(X: pd.DataFrame, values: np.ndarray, V: np.ndarray) -> dict[str, Any]:
    return {"shares": values / values.sum(), "V": pd.DataFrame(V, X.columns)}


def decomposed(X: pd.DataFrame) -> dict[str, Any]:
    return with_loadings(X, *decompose(X))


def headline(shares: np.ndarray) -> dict[str, float]:
    return {"pc1_share": shares[0], "five_share": shares[:5].sum()}


def draw(n: int, count: int, rng: np.random.Generator) -> np.ndarray:
    return rng.integers(n, size=(count, n))


def fit_each(table: pd.DataFrame, draws: Any, prepare: Callable[[Any], Any]) -> list[Any]:
    values = table.to_numpy()
    return [decompose(prepare(values[rows])) for rows in draws]


def component(fits: list[Any], j: int) -> dict[str, np.ndarray]:
    return {
        "shares": np.array([variances[j] / variances.sum() for variances, _ in fits]),
        "loadings": np.array([V[:, j] for _, V in fits]),
    }


def refits(
    table: pd.DataFrame, draws: Any, j: int, prepare: Callable[[Any], Any] = standardise
) -> dict[str, np.ndarray]:
    return component(fit_each(table, draws, prepare), j)


def flipped_by(rows: np.ndarray, votes: np.ndarray) -> np.ndarray:
    return rows * np.where(votes < 0, -1, 1)[:, None]


def interval(values: Any, level: float = 0.95, method: Any = "linear") -> np.ndarray:
    return np.quantile(values, [(1 - level) / 2, (1 + level) / 2], axis=0, method=method)


def by_counting(values: np.ndarray, level: float) -> OneOf:
    """Each end read from the sorted values, on either side of the cut."""
    tail = round(len(values) * (1 - level) / 2)
    ends = [np.sort(values)[[i, -1 - j]] for i in (tail - 1, tail) for j in (tail - 1, tail)]
    return OneOf(*ends)


def normal_interval(values: np.ndarray, level: float, ddof: int) -> OneOf:
    multiples = [1.96, 2, {0.8: 1.2816, 0.9: 1.6449, 0.95: 1.96}[level]]
    spread = values.std(ddof=ddof) * np.array([-1, 1])
    return OneOf(*(values.mean() + multiple * spread for multiple in multiples))


def crossing_zero(rows: np.ndarray) -> set[str]:
    lower, upper = interval(rows)
    return set(protein.columns[(lower < 0) & (upper > 0)])


def by_portugal(agreement: np.ndarray) -> dict[str, Any]:
    present = (draws == protein.index.get_loc("Portugal")).any(axis=1)
    return {
        "with_portugal": np.median(agreement[present]),
        "without_portugal": np.median(agreement[~present]),
    }


X = standardise(protein)
V = decompose(X)[1]
draws = draw(len(protein), 1000, np.random.default_rng(1970))
fits = fit_each(protein, draws, standardise)
pc1, pc2 = component(fits, 0), component(fits, 1)
aligned_pc1 = flipped_by(pc1["loadings"], pc1["loadings"] @ V[:, 0])
slips = common.decomposition_mistakes(with_loadings)

QUESTIONS = [
    Function(
        "spectrum",
        inputs=table,
        right=lambda table: spectrum(centre(table)),
        by_hand=common.FOUR_ROWS,
        mistakes={
            common.NO_CENTRING.saying(
                "The columns were not centred, so this is the closest plane through the origin. "
                "The closest plane of all passes through the mean."
            ): spectrum,
            common.NEEDLESS_SCALING: common.either_divisor(
                lambda table, ddof: spectrum(standardise(table, ddof))
            ),
            common.WHOLE_TABLE_MEAN: lambda table: spectrum(common.less_one_mean(table)),
            SINGULAR_VALUES: lambda table: spectrum(centre(table), unsquared),
            NOT_CUMULATIVE: lambda table: spectrum(centre(table), np.asarray),
            common.PERCENT: lambda table: spectrum(centre(table), lambda s: 100 * s.cumsum()),
        },
        hints=[
            "Centre first. `np.linalg.svd` then gives the singular values, largest first.",
            "Each component's sum of squares is its singular value squared. `np.cumsum` makes "
            "running totals, and the last of them is the whole.",
        ],
    ),
    Value(
        "plane",
        right=on_the_plane(centre(protein)),
        mistakes={
            common.NO_CENTRING: on_the_plane(protein),
            common.NEEDLESS_SCALING: on_the_plane(X),
            NOT_CUMULATIVE: on_the_plane(centre(protein), np.asarray),
            common.PERCENT: on_the_plane(centre(protein), lambda s: 100 * s.cumsum()),
        },
        remark="A flat map of nine dimensions that loses so little sounds too good to be true.",
        hints=[
            "Call `spectrum(protein)`, and unpack its two results.",
            "The slice `[:3]` takes the first three of each.",
        ],
    ),
    Function(
        "biplot_parts",
        inputs=lambda rng: common.made_up_table(rng, NAMES, columns=(3, 3)),
        examples=[common.made_up_table(np.random.default_rng(0), NAMES, columns=(4, 4))],
        right=lambda table: biplot(centre(table)),
        signs={"points": "columns", "arrows": "columns"},
        by_hand=common.FOUR_ROWS.assign(c=[6.0, 4.0, 4.0, 1.0]),
        mistakes={
            common.NO_CENTRING: lambda table: OneOf(
                biplot(table), biplot(table, decompose(centre(table))[1])
            ),
            common.NEEDLESS_SCALING: lambda table: biplot(standardise(table)),
            common.U_FOR_SCORES: lambda table: biplot(
                centre(table), shrink=top_two(centre(table), 1)
            ),
            OTHER_SCALING: lambda table: OneOf(
                *(
                    biplot(centre(table), shrink=shrink, stretch=spread)
                    for spread in (top_two(centre(table), n) for n in (1, len(table) - 1))
                    for shrink in (spread, 1)
                )
            ),
            common.VT_FOR_V: lambda table: OneOf(
                biplot(centre(table))
                | {"arrows": biplot(table, decompose(centre(table))[1].T)["arrows"]},
                # Flipping every component at once gives the same biplot, so half the ways will do.
                *(
                    biplot(centre(table), V.T)
                    for V in every_sign(decompose(centre(table))[1])
                    if V[0, 0] > 0
                ),
            ),
        },
        hints=[
            "The points are the scores on PC1 and PC2, and the arrows are their loadings.",
            "From the SVD of the centred table, the arrows are `Vt[:2].T`, and the points are the "
            "centred table times the arrows.",
        ],
    ),
    Value(
        "poles",
        right=poles(centre(protein)),
        mistakes={
            READ_FROM_THE_STORY: OneOf({"cereals", "red_meat"}, {"cereals", "white_meat"}),
            common.NEEDLESS_SCALING: poles(X),
            common.SIGNED_RANKING.saying(
                "Those two are at the same end of PC1. The question asks for one from each: the "
                "most positive loading and the most negative."
            ): OneOf(
                set(loadings(centre(protein))["PC1"].nlargest(2).index),
                set(loadings(centre(protein))["PC1"].nsmallest(2).index),
            ),
        },
        hints=[
            "PC1's loadings are your arrows' first column. Label them with `protein.columns`.",
            "`idxmax` and `idxmin` give the two ends, whichever way round your signs are.",
        ],
    ),
    Function(
        "shown",
        inputs=table,
        right=lambda table: shown(centre(table)),
        by_hand=common.FOUR_ROWS.assign(c=[6.0, 4.0, 4.0, 1.0]),
        mistakes={
            SQUARED_LOADINGS: lambda table: (loadings(centre(table)).iloc[:, :2] ** 2).sum(axis=1),
            common.SD_FOR_VARIANCE: lambda table: shown(centre(table)) ** 0.5,
            common.MIXED_DIVISORS: lambda table: OneOf(
                shown(centre(table)) * (1 - 1 / len(table)),
                shown(centre(table)) / (1 - 1 / len(table)),
            ),
            common.NEEDLESS_SCALING: lambda table: shown(standardise(table)),
            common.PERCENT: lambda table: 100 * shown(centre(table)),
            common.WRONG_AXIS: common.either_divisor(
                lambda table, ddof: pooled_variance(centre(table), ddof) / table.var()
            ),
            common.OFF_BY_ONE.saying(
                "That is for one component, or for three. The plane has exactly two."
            ): lambda table: OneOf(shown(centre(table), 1), shown(centre(table), 3)),
        },
        hints=[
            "`points @ arrows.T` is the centred table as the plane remembers it.",
            "Divide the variance of each of its columns by the variance of the same column of "
            "`table`. Use one divisor for both: NumPy and pandas differ unless you set `ddof`.",
        ],
    ),
    Choice(
        "two_meats",
        right="b",
        wrong={
            "a": "Nothing is wrong with the correlation: it is computed from the two columns "
            "directly. It is the picture that leaves something out.",
            "c": "The scaling does matter to angles, but in the biplot for correlations these two "
            "arrows are closer still. Look at `shown(protein)`.",
            "d": common.SIGN_AS_ERROR.saying(
                "Flipping a component mirrors all the arrows together, so it changes no angle "
                "between them. Look at `shown(protein)`."
            ),
        },
        lesson="05_loadings",
        remark="Before you read an angle, ask how much of each variable the plane shows.",
        hints=[
            "Run `shown(protein)`, and compare the two meats with cereals and milk.",
            "Two pencils can cast shadows that lie side by side while one leans towards you and "
            "the other away. Where do the meats differ? Look at their loadings on PC3 and PC4.",
        ],
    ),
    Function(
        "scaled_pca",
        inputs=table,
        right=common.once_standardised(decomposed),
        signs={"V": "columns"},
        by_hand=common.FOUR_ROWS,
        reused=["scaled_pca", "shares"],
        mistakes={
            common.NO_SCALING: lambda table: decomposed(centre(table)),
            common.NO_CENTRING: lambda table: decomposed(table / table.std()),
            common.DIVIDED_BY_VARIANCE: lambda table: decomposed(centre(table) / table.var()),
            common.VARIANCES_FOR_SHARES: lambda table: (
                decomposed(standardise(table)) | {"shares": decompose(standardise(table))[0]}
            ),
            SINGULAR_VALUES: common.once_standardised(slips[common.SINGULAR_VALUES]),
            **{
                mistake: common.once_standardised(slips[mistake])
                for mistake in (
                    common.VT_FOR_V,
                    common.EIGH_ASCENDING,
                    common.EIG_UNSORTED,
                    common.ROWS_SORTED,
                )
            },
        },
        hints=[
            "Standardise and take the SVD, or take the eigenvectors of the correlation matrix.",
            "The shares are the squared singular values, or the eigenvalues, over their sum.",
        ],
    ),
    Value(
        "headline",
        right=headline(shares(X)),
        mistakes={
            common.PERCENT: headline(100 * shares(X)),
            common.NO_SCALING: headline(shares(centre(protein))),
            NOT_CUMULATIVE.saying(
                "`five_share` is PC5's own share. The question asks for the first five together."
            ): headline(shares(X)) | {"five_share": shares(X)[4]},
            common.OFF_BY_ONE.saying(
                "`five_share` adds up four components, or six. The slice `[:5]` holds five, and so "
                "does the running total at position 4."
            ): OneOf(*(headline(shares(X)) | {"five_share": shares(X)[:k].sum()} for k in (4, 6))),
        },
        hints=[
            "Both come from the `shares` that `scaled_pca(protein)` returns.",
            "One is its first entry, and the other the sum of its first five.",
        ],
    ),
    Choice(
        "one_resample",
        right="d",
        wrong={
            "a": NO_REPLACEMENT,
            "b": Mistake(
                "resampled_by_column",
                "Each column is drawn separately, so a row mixes the figures of nine different "
                "countries. That destroys the correlations. A resample keeps whole rows together.",
                "06_bootstrap",
            ),
            "c": "That draws foods and keeps every country. It is the rows that might have been "
            "different, so it is the rows that are resampled.",
        },
        lesson="06_bootstrap",
        hints=[
            "A resample has three rules: what is drawn, how many, and whether each goes back.",
            "Run each line and look at the result. Is every row a real country? Do some repeat?",
        ],
    ),
    Function(
        "draw",
        # So many resamples of so few rows that a fair draw is sure to use every position.
        inputs=lambda rng: (int(rng.integers(5, 9)), int(rng.integers(200, 220)), rng),
        right=draw,
        must=lambda n, count, rng: [
            Must("rows", count, "The array should have a row for each of the `count` resamples."),
            Must("columns", n, "A resample has as many rows as the table, so draw n positions."),
            Must("value", Between(0, n - 1), COUNTED_FROM_ONE),
            Must("repeats_in_rows", Between(0.1, n), NO_REPLACEMENT),
            Must("distinct_rows", Between(10, count), SEEDED_AFRESH),
            Must("distinct_values", n, ROW_NEVER_DRAWN),
        ],
        mistakes={
            NO_REPLACEMENT: lambda n, count, rng: [rng.permutation(n) for _ in range(count)],
            COUNTED_FROM_ONE: lambda n, count, rng: draw(n, count, rng) + 1,
            SEEDED_AFRESH: lambda n, count, rng: [np.arange(n) // 2] * count,
            ROW_NEVER_DRAWN: lambda n, count, rng: rng.integers(n - 1, size=(count, n)),
        },
        hints=[
            "Each entry is a whole number from 0 to n − 1, whatever the others were.",
            "Look up `rng.integers`. Its argument `size` may be a pair: rows, then columns.",
        ],
    ),
    Function(
        "refits",
        inputs=table_draws_and_component,
        examples=[(*table_draws_and_component(np.random.default_rng(0))[:2], 2)],
        right=refits,
        signs={"loadings": "rows"},
        by_hand=(common.FOUR_ROWS, np.array([[0, 0, 1, 2], [0, 1, 3, 3]]), 1),
        mistakes={
            common.NOT_RESTANDARDISED: lambda table, draws, j: OneOf(
                refits(standardise(table), draws, j, np.asarray),
                refits(standardise(table), draws, j, centre),
            ),
            common.NO_SCALING: lambda table, draws, j: refits(table, draws, j, centre),
            REPEATS_DROPPED: lambda table, draws, j: refits(table, map(np.unique, draws), j),
            NO_REPLACEMENT.saying(
                "Every refit is the same, because the whole table was analysed each time. Pass on "
                "only the rows that were drawn."
            ): lambda table, draws, j: refits(table, [slice(None)] * len(draws), j),
            common.OFF_BY_ONE.saying(
                "This is another component than the one asked for. `j` is a position, ready to "
                "use: 0 is PC1, and 1 is PC2."
            ): lambda table, draws, j: OneOf(refits(table, draws, j - 1), refits(table, draws, 0)),
            common.VT_FOR_V.saying(
                "A row of `V` was taken for a component. A row belongs to a variable, and the "
                "component is a column."
            ): lambda table, draws, j: (
                refits(table, draws, j)
                | {"loadings": [decompose(standardise(table.iloc[rows]))[1][j] for rows in draws]}
            ),
        },
        hints=[
            "Loop over `draws`. For each row of positions, `table.iloc[rows]` is the resample.",
            "Give each resample to `scaled_pca`. Append `shares[j]` to one list and `V[:, j]` to "
            "another, and turn both into arrays at the end.",
        ],
    ),
    Function(
        "percentile_interval",
        inputs=lambda rng: (rng.gamma(3, size=200).round(3), float(rng.choice([0.8, 0.9, 0.95]))),
        examples=[(np.linspace(0, 2, 200) ** 2, 0.8)],
        right=lambda values, level: OneOf(
            *(interval(values, level, method) for method in QUANTILE_METHODS),
            by_counting(values, level),
        ),
        by_hand=(np.arange(11.0), 0.8),
        mistakes={
            TAILS_NOT_HALVED: lambda values, level: interval(values, 2 * level - 1),
            Mistake(
                common.PERCENT.id,
                "Proportions and percentages have been mixed. `level` is a proportion. "
                "`np.percentile` counts from 0 to 100, and `np.quantile` from 0 to 1.",
                "06_bootstrap",
            ): lambda values, level: OneOf(
                np.percentile(values, [(1 - level) / 2, (1 + level) / 2]),
                interval(values, level / 100),
            ),
            Mistake(
                "level_ignored",
                "This is a 95% interval whatever `level` is. Work the two ends out from `level`.",
                "06_bootstrap",
            ): lambda values, level: interval(values),
            NORMAL_INTERVAL: common.either_divisor(normal_interval),
        },
        hints=[
            "A 95% interval leaves out 5% of the values. How many of those are at each end?",
            "With `tail = (1 - level) / 2`, ask `np.quantile` for `tail` and `1 - tail`.",
        ],
    ),
    Value(
        "share_interval",
        right=interval(pc1["shares"]),
        must=[
            Must("rows", 2, "Give two numbers: the lower end, then the upper."),
            Must("max", Between(0, 9), common.PERCENT),
            Must("max", Between(0, 1), common.VARIANCES_FOR_SHARES),
            Must("sd", Between(0.001, 1), SAME_EVERY_TIME),
            Must("min", Between(0, 0.46), TOO_HIGH),
            Must("max", Between(0.4, 1), TOO_LOW),
            # From seed to seed the width is 0.174, give or take 0.005. At 90% it is 0.146.
            Must("sd", Between(0.153 / np.sqrt(2), 1), TOO_NARROW),
            Must(
                "value",
                Between(interval(pc1["shares"]) - 0.025, interval(pc1["shares"]) + 0.025),
                "That is further from the 95% interval than the luck of 1,000 draws can explain. "
                "Check the level, the order of the ends and the number of resamples.",
            ),
        ],
        mistakes={
            common.PERCENT: 100 * interval(pc1["shares"]),
            common.VARIANCES_FOR_SHARES: 9 * interval(pc1["shares"]),
            SAME_EVERY_TIME: np.full(2, shares(X)[0]),
            TOO_HIGH: interval(refits(protein, draws[:50], 0, centre)["shares"]),
            TOO_LOW: interval(pc2["shares"]),
            TOO_NARROW: interval(pc1["shares"], 0.9),
        },
        remark="So quoting PC1's share to two decimals claims far more than we know.",
        hints=[
            "Start with `rng = np.random.default_rng(0)` and `draws = draw(25, 1000, rng)`.",
            "`refits(protein, draws, 0)` gives PC1's shares, and `percentile_interval` the rest.",
        ],
    ),
    Function(
        "align",
        inputs=wobbling_loadings,
        right=lambda rows, v: flipped_by(rows, rows @ v),
        by_hand=(np.array([[0.8, -0.6], [-0.8, 0.6], [-0.6, -0.8]]), np.array([1.0, 0.0])),
        mistakes={
            NOT_ALIGNED: lambda rows, v: rows,
            SIGNS_ERASED: lambda rows, v: OneOf(abs(rows), abs(rows) * np.sign(v)),
            ONE_LOADING_DECIDES: lambda rows, v: OneOf(
                common.oriented(rows.T).T,
                *(flipped_by(rows, rows[:, i] * v[i]) for i in (0, abs(v).argmax())),
            ),
            Mistake(
                "aligned_backwards",
                "The rows now agree with each other, and all point away from `v`. It is a "
                "negative dot product that calls for a flip.",
                "06_bootstrap",
            ): lambda rows, v: -flipped_by(rows, rows @ v),
        },
        hints=[
            "Two arrows are more than a right angle apart when their dot product is negative.",
            "`loadings @ v` has one dot product for each row. `np.sign` turns them into 1 and −1, "
            "and `[:, None]` stands those in a column, to multiply the rows.",
        ],
    ),
    Value(
        "unsure_foods",
        # Starch's interval ends at zero, so the draws decide which side it falls.
        right=OneOf(
            crossing_zero(aligned_pc1) - {"starch"}, crossing_zero(aligned_pc1) | {"starch"}
        ),
        random=True,
        mistakes={
            NOT_ALIGNED: crossing_zero(pc1["loadings"]),
            SIGNS_ERASED: set(),
            Mistake(
                "sure_for_unsure",
                "These are the foods whose intervals stay on one side of zero. The question asks "
                "for the others.",
                "06_bootstrap",
            ): OneOf(
                set(protein) - crossing_zero(aligned_pc1) - {"starch"},
                set(protein) - crossing_zero(aligned_pc1) | {"starch"},
            ),
        },
        remark="One food is on the very edge, so it is right with or without that one.",
        hints=[
            "Align PC1's resampled loadings with `V[:, 0]`. Each column of the result then holds "
            "one food's 1,000 loadings.",
            "Give each column to `percentile_interval`. Keep the foods with `lower < 0 < upper`.",
        ],
    ),
    Value(
        "portugal",
        right=by_portugal(abs(pc2["loadings"] @ V[:, 1])),
        # From seed to seed the two are 0.929, give or take 0.003, and 0.37, give or take 0.035.
        must=[
            Must("rows", 2, "Each of the two is one number, a median over resamples."),
            Must("size", Between(0, 1), "A median agreement lies between 0 and 1."),
            Must("value", Between(0.15, 1), NOT_ALIGNED, part="without_portugal"),
            Must("value", Between(0.6, 1), GROUPS_SWAPPED, part="with_portugal"),
            Must("value", Between(0, 0.9), ON_PC1, part="without_portugal"),
            Must(
                "value",
                Between([0.9, 0.2], [0.96, 0.55]),
                "That is further off than the luck of 1,000 draws can explain. Check that you "
                "aligned the signs, found Portugal's position, and took medians and not means.",
            ),
        ],
        mistakes={
            NOT_ALIGNED: by_portugal(np.resize([1, -1], 1000) * (pc2["loadings"] @ V[:, 1])),
            ON_PC1: by_portugal(aligned_pc1 @ V[:, 0]),
            GROUPS_SWAPPED: dict(
                zip(
                    ["without_portugal", "with_portugal"],
                    by_portugal(abs(pc2["loadings"] @ V[:, 1])).values(),
                    strict=True,
                )
            ),
        },
        remark="PC2 is largely a portrait of one country.",
        hints=[
            "Run `refits` with `j=1`, align the loadings with `V[:, 1]`, and multiply them by it.",
            '`protein.index.get_loc("Portugal")` is its position, and `(draws == position)'
            ".any(axis=1)` marks the resamples that hold it. `~` gives the others.",
        ],
    ),
]
