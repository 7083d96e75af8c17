"""The questions of the hitters exercise, in the order in which the notebook asks them."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from pcacourse.checking.vocabulary import Choice, Function, Mistake, OneOf, Value
from pcalib import load

from .. import common
from ..common import centre, decompose, shares, standardise

ONES = {"league": "N", "division": "W", "new_league": "N"}
NAMES = ["hits", "walks", "runs", "errors", "assists", "years"]

SALARY_ANALYSED = Mistake(
    "response_analysed",
    "The salary went in with the statistics. A component that is partly made of salary is bound "
    "to track it, so it could tell us nothing.",
    "00_welcome",
)
UNSALARIED_KEPT = common.GAPS_KEPT.saying(
    "The players without a salary are still here. Drop those rows before you drop the column."
)
LETTERS_DROPPED = Mistake(
    "categories_left_out",
    "The three columns of letters were left out, and `fit` treats any that stay as labels. Here "
    "they are to be variables, so code each as 0 or 1.",
    "03_scaling",
)
NO_INTERCEPT = Mistake(
    "no_intercept",
    "The regression has no intercept, so it is forced through the origin. Add a column of ones, "
    "or centre both the variables and `z`.",
    "10_few_variables",
)
SUMMED = Mistake(
    "single_r2s_added",
    "Each variable's own R² was added up. Correlated variables explain some of the same variance, "
    "so they have to go into one regression together.",
    "10_few_variables",
)
ONE_AT_A_TIME = Mistake(
    "ranked_alone",
    "The variables were ranked by how well each does alone, so near copies follow each other in. "
    "Judge a candidate by the R² that it gives together with the others.",
    "10_few_variables",
)
BY_RESIDUALS = Mistake(
    "ranked_by_residuals",
    "Each variable was chosen for its correlation with the residuals. That is close, but it "
    "undervalues one that overlaps those already in. Refit the regression for each candidate.",
    "10_few_variables",
)
GAINS = Mistake(
    "gains_for_r2",
    "These are the gains at each step. The question asks for the R² of all the variables so far.",
    "10_few_variables",
)
UNRANKED = Mistake(
    "loadings_not_ranked",
    "The loadings were taken in the table's order, or from the smallest up. The largest in size "
    "must come first.",
    "10_few_variables",
)
NOT_CUMULATIVE = common.NOT_CUMULATIVE.saying(
    "Each R² was compared with one squared loading. After m steps it is up against the m largest "
    "together: take their running total.",
    "10_few_variables",
)
SUM_FOR_MEAN = common.SUM_FOR_MEAN.saying(
    "The gaps were added up, so the efficacy grows with the number of variables. Take their mean.",
    "10_few_variables",
)
SQUARES_FOR_R2 = Mistake(
    "squared_loadings_for_r2",
    "The rival was given its cumulative squared loadings, which are not an R². It needs a "
    "regression on its variables, just as forward selection has.",
    "10_few_variables",
)
GREEDY = Mistake(
    "greedy_taken_for_best",
    "That is forward selection's pair, which must include the best single variable. The best pair "
    "need not. Try every pair.",
    "10_few_variables",
)
ONE_SHORT = common.OFF_BY_ONE.saying(
    "The count of variables is off by one. Positions start at 0 and counts at 1, and the variable "
    "that takes R² past the mark is one of those you keep."
)


def coded(players: pd.DataFrame) -> pd.DataFrame:
    return players.assign(**{name: (players[name] == one) * 1 for name, one in ONES.items()})


def statistics(players: pd.DataFrame) -> pd.DataFrame:
    return coded(players).dropna().drop(columns="salary")


PREPARATION_MISTAKES: dict[Mistake, Callable[[pd.DataFrame], pd.DataFrame]] = {
    SALARY_ANALYSED: lambda players: coded(players).dropna(),
    UNSALARIED_KEPT: lambda players: coded(players).drop(columns="salary"),
    LETTERS_DROPPED: lambda players: statistics(players).drop(columns=list(ONES)),
}

hitters = load("hitters")


def some_players(rng: np.random.Generator) -> pd.DataFrame:
    unpaid = hitters["salary"].isna()
    paid = hitters[~unpaid].groupby(["league", "division"], observed=True).sample(random_state=rng)
    return pd.concat([paid, hitters[unpaid].sample(random_state=rng)]).sort_index()


def first_look(X: pd.DataFrame, factor: float = 1) -> dict[str, Any]:
    return {"n_players": len(X), "pc1_share": factor * shares(X)[0]}


def residuals(columns: np.ndarray, z: np.ndarray) -> np.ndarray:
    return z - columns @ np.linalg.lstsq(columns, z, rcond=None)[0]


def explained(X: np.ndarray, y: np.ndarray, positions: Sequence[int]) -> float:
    """The R² of y on some columns of X, with no intercept: centre both first."""
    return 1 - (residuals(X[:, list(positions)], y) ** 2).sum() / (y**2).sum()


def arrays(table: pd.DataFrame, z: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    return standardise(table.to_numpy(dtype=float)), centre(z.to_numpy())


def r_squared(columns: pd.DataFrame, z: pd.Series) -> float:
    return explained(*arrays(columns, z), range(columns.shape[1]))


def through_origin(columns: pd.DataFrame, z: pd.Series) -> OneOf:
    left = residuals(columns.to_numpy(), z.to_numpy())
    lost, total = left @ left, centre(z) @ centre(z)
    return OneOf(1 - lost / (z @ z), 1 - lost / total, 1 - left @ centre(left) / total)


def with_mixed_divisors(columns: pd.DataFrame, z: pd.Series) -> OneOf:
    r2, ratios = r_squared(columns, z), (1 - 1 / len(z)) ** np.array([1, -1])
    return OneOf(*r2 * ratios, *1 - (1 - r2) * ratios)


def path(table: pd.DataFrame, z: pd.Series, positions: Any) -> dict[str, Any]:
    X, y = arrays(table, z)
    r2 = [explained(X, y, positions[: k + 1]) for k in range(len(positions))]
    return {"order": list(table.columns[positions]), "r2": np.array(r2)}


def together(X: np.ndarray, y: np.ndarray, chosen: list[int], j: int) -> float:
    return explained(X, y, [*chosen, j])


def alone(X: np.ndarray, y: np.ndarray, chosen: list[int], j: int) -> float:
    return abs(X[:, j] @ y)


def on_residuals(X: np.ndarray, y: np.ndarray, chosen: list[int], j: int) -> float:
    return abs(X[:, j] @ residuals(X[:, chosen], y))


def forward(table: pd.DataFrame, z: pd.Series, merit: Any = together) -> dict[str, Any]:
    X, y = arrays(table, z)
    chosen: list[int] = []
    left = list(range(X.shape[1]))
    while left:
        chosen.append(left.pop(np.argmax([merit(X, y, chosen, j) for j in left])))
    return path(table, z, chosen)


def as_gains(steps: dict[str, Any]) -> dict[str, Any]:
    return steps | {"r2": np.diff(steps["r2"], prepend=0)}


def best_pair(table: pd.DataFrame, z: pd.Series) -> set[str]:
    X, y = arrays(table, z)
    pair = max(combinations(range(X.shape[1]), 2), key=lambda pair: explained(X, y, pair))
    return set(table.columns[list(pair)])


def counts(rng: np.random.Generator) -> pd.DataFrame:
    """A small table of positive columns, correlated with both signs."""
    n, p = rng.integers(14, 18), rng.integers(5, 7)
    values = rng.normal(size=(n, p)) @ rng.normal(size=(p, p)) * rng.uniform(2, 9, p)
    return pd.DataFrame(values - values.min(axis=0) + 5, range(1, n + 1), NAMES[:p]).round()


def with_component(table: pd.DataFrame, j: int = 0) -> tuple[pd.DataFrame, pd.Series, pd.Series]:
    X = standardise(table)
    v = pd.Series(decompose(X)[1][:, j], table.columns)
    return table, X @ v, v


def made_up(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.Series, pd.Series]:
    """A table, scores and loadings, of which one of the two largest is negative."""
    while True:
        table, z, v = with_component(counts(rng), int(rng.integers(2)))
        if v[v.abs().nlargest(2).index].min() < 0:
            return table, z, v


def columns_and_scores(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.Series]:
    table, z, _ = made_up(rng)
    return table.iloc[:, : rng.integers(2, 4)], z


def old_scores_and_new(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.Series, pd.DataFrame]:
    columns, z = columns_and_scores(rng)
    return columns.iloc[4:], z.iloc[4:], columns.iloc[:4]


def stand_in(old: pd.DataFrame, z: pd.Series, new: pd.DataFrame) -> pd.Series:
    return z.mean() + (new - old.mean()) @ np.linalg.lstsq(centre(old), centre(z), rcond=None)[0]


def short_formula(players: pd.DataFrame, scores: pd.Series, power: int = 2) -> dict[str, float]:
    old = table[steps["order"][:2]]
    return {
        "unpaid_r2": abs(stand_in(old, z, players[old.columns]).corr(scores)) ** power,
        "pay_correlation": stand_in(old, z, old).corr(hitters["salary"]),
    }


def where_shortcuts_fail(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.Series]:
    while True:
        table, z, _ = with_component(counts(rng))
        orders = [forward(table, z, merit)["order"] for merit in (together, alone, on_residuals)]
        if len(set(map(tuple, orders))) == 3:
            return table, z


def where_greed_fails(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.Series]:
    while True:
        table, z, _ = with_component(counts(rng))
        X, y = arrays(table, z)
        if table.columns[abs(y @ X).argmax()] not in best_pair(table, z):
            return table, z


def r2_and_loadings(rng: np.random.Generator) -> tuple[np.ndarray, pd.Series]:
    table, z, v = made_up(rng)
    return forward(table, z)["r2"], v


def needed(r2: np.ndarray, threshold: float) -> int:
    return int((r2 < threshold).sum()) + 1


def ranked_squares(v: pd.Series) -> np.ndarray:
    return np.sort(v**2)[::-1]


def criteria(r2: np.ndarray, against: Any, summarise: Any = np.mean) -> dict[str, Any]:
    return {"efficiency": r2[0], "efficacy": summarise(r2 - against), "sparsity": needed(r2, 0.8)}


def right_criteria(r2: np.ndarray, v: pd.Series) -> dict[str, Any]:
    return criteria(r2, ranked_squares(v).cumsum())


def rival(table: pd.DataFrame, z: pd.Series, merits: Any) -> np.ndarray:
    return path(table, z, np.argsort(-np.asarray(merits), kind="stable"))["r2"]


def contest(rival_r2: np.ndarray, slip: int = 0, summarise: Any = np.mean) -> dict[str, Any]:
    return {
        "efficacy": summarise(steps["r2"] - ranked_squares(v).cumsum()),
        "fair_efficacy": summarise(steps["r2"] - rival_r2),
        "rival_needs": needed(rival_r2, 0.95) + slip,
    }


def table_and_scores(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame]:
    table = counts(rng)
    X = standardise(table)
    # The second is flipped, so that its strongest correlation is negative.
    return table, (X @ common.loadings(X).iloc[:, :3] * [1, -1, 1]).round(3)


def cross_correlations(table: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    return standardise(table).T @ standardise(scores) / (len(table) - 1)


def first_two(steps: dict[str, Any]) -> dict[str, Any]:
    return {"first_two": steps["order"][:2], "first_two_r2": steps["r2"][:2]}


table, z, v = with_component(statistics(hitters))
X = standardise(table)
steps = forward(table, z)
unpaid = statistics(hitters[hitters["salary"].isna()].assign(salary=0))
unpaid_z = (unpaid - table.mean()) / table.std() @ v
rival_r2 = rival(table, z, v.abs())
singles = cross_correlations(table, X @ common.loadings(X)) ** 2
loner = singles.max().idxmax()
lone = {"loner": loner, "loner_variable": singles[loner].idxmax(), "loner_r2": singles[loner].max()}
loner_position = list(singles).index(loner)

QUESTIONS = [
    Function(
        "statistics",
        inputs=some_players,
        right=statistics,
        reused=["statistics"],
        mistakes={
            **PREPARATION_MISTAKES,
            Mistake(
                "both_dummies",
                "Each class has a column of its own, which counts the same fact twice. Keep the "
                "three columns and their names, with one 0 or 1 in each.",
                "03_scaling",
            ): lambda players: pd.get_dummies(players.dropna().drop(columns="salary"), dtype=int),
        },
        hints=[
            "The order matters: the salary has to decide which rows stay before it goes itself.",
            '`table["league"] == "N"` is `True` or `False`, and `.astype(int)` makes that 1 or 0.',
        ],
    ),
    Value(
        "first_look",
        right=first_look(X),
        mistakes={
            common.PERCENT: first_look(X, factor=100),
            common.NO_SCALING: first_look(centre(table)),
            common.VARIANCES_FOR_SHARES: first_look(X, factor=X.shape[1]),
            **{
                mistake: first_look(standardise(prepared(hitters)))
                for mistake, prepared in PREPARATION_MISTAKES.items()
            },
        },
        remark="Now look at its loadings, largest first. Which would you keep?",
        hints=[
            "`pca = fit(table, scale=True)` has `scores`, `loadings` and `proportions`.",
            'Each of those is labelled by component, so `["PC1"]` picks out the first.',
        ],
    ),
    Function(
        "r_squared",
        inputs=columns_and_scores,
        examples=[(pd.DataFrame({"hits": [1.0, 2, 4, 7]}), pd.Series([2.0, 6, 3, 9]))],
        right=r_squared,
        by_hand=(common.FOUR_ROWS[["a"]], pd.Series([1.0, 2.0, 2.0, 7.0])),
        mistakes={
            NO_INTERCEPT: through_origin,
            common.MIXED_DIVISORS.saying(
                "One variance was divided by n and the other by n − 1: an array's `.var()` does "
                "the first, and a Series' the second. Sums of squares need no divisor."
            ): with_mixed_divisors,
            common.UNEXPLAINED: lambda columns, z: 1 - r_squared(columns, z),
            common.CORRELATION_FOR_R2: lambda columns, z: np.sqrt(r_squared(columns, z)),
            SUMMED: lambda columns, z: (columns.corrwith(z) ** 2).sum(),
            common.PERCENT: lambda columns, z: 100 * r_squared(columns, z),
        },
        hints=[
            "`np.linalg.lstsq(A, y, rcond=None)[0]` gives the coefficients of `y` on the columns "
            "of `A`. It adds no intercept of its own.",
            "Centre the columns and `z`, fit, and take the fitted values off to get residuals.",
            "R² is 1 minus the residuals' sum of squares over that of the centred `z`.",
        ],
    ),
    Function(
        "forward",
        inputs=where_shortcuts_fail,
        right=forward,
        by_hand=(common.FOUR_ROWS, pd.Series([1.0, 2.0, 2.0, 7.0])),
        reused=["forward", "order"],
        mistakes={
            ONE_AT_A_TIME: lambda table, z: forward(table, z, alone),
            BY_RESIDUALS: lambda table, z: forward(table, z, on_residuals),
            GAINS: lambda table, z: as_gains(forward(table, z)),
        },
        hints=[
            "You need one loop over the steps and, inside it, one over the columns not yet chosen.",
            "A candidate's mark is `r_squared(table[order + [name]], z)`.",
            "Keep the marks in a dict. `max(marks, key=marks.get)` is the name with the highest.",
        ],
    ),
    Value(
        "first_two_steps",
        right=first_two(steps),
        reused=["first_two"],
        mistakes={
            ONE_AT_A_TIME: first_two(forward(table, z, alone)),
            GAINS: first_two(as_gains(steps)),
            common.PERCENT: first_two(steps | {"r2": 100 * steps["r2"]}),
        },
        remark="The second to enter is nowhere near second among the loadings.",
        hints=[
            "`forward` returns both lists in the order of entry.",
            "`[:2]` takes the first two of each.",
        ],
    ),
    Function(
        "stand_in",
        inputs=old_scores_and_new,
        right=stand_in,
        by_hand=(
            common.FOUR_ROWS,
            pd.Series([1.0, 2.0, 2.0, 7.0]),
            pd.DataFrame({"a": [5.0], "b": [1.0]}),
        ),
        mistakes={
            NO_INTERCEPT: lambda old, z, new: new @ np.linalg.lstsq(old, z, rcond=None)[0],
            common.OWN_CENTRE.saying(
                "The new rows were centred on their own means, so any group of players would come "
                "out average. Use the means of `old`."
            ): lambda old, z, new: OneOf(
                stand_in(old, z, centre(new) + old.mean()),
                stand_in(old, z, standardise(new) * old.std() + old.mean()),
            ),
            common.WRONG_CONSTANT.saying(
                "The slopes are right, but every guess is off by the same amount. A row at the "
                "means of `old` should get the mean of `z`, which need not be 0."
            ): lambda old, z, new: OneOf(
                stand_in(old, z, new) - z.mean(),
                stand_in(old, z, new + old.mean()),
                stand_in(old, z, new + old.mean()) - z.mean(),
            ),
        },
        hints=[
            "Find the slopes just as you did in `r_squared`.",
            "Treat `new` exactly as you treated `old`, with the means of `old`. If you centred "
            "`z`, add its mean back.",
        ],
    ),
    Value(
        "short_formula",
        right=short_formula(unpaid, unpaid_z),
        signs={"pay_correlation": "columns"},
        mistakes={
            common.CORRELATION_FOR_R2: short_formula(unpaid, unpaid_z, power=1),
            common.TRAINING_ROWS.saying(
                "That R² is from the players who were fitted. The test is the 59 who were not."
            ): short_formula(table, z),
            common.REFITTED.saying(
                "The 59 were given a PCA of their own. Score them with the fit to the 263."
            ): short_formula(*with_component(unpaid)[:2]),
        },
        remark="Seventeen terms fewer, and nothing lost that the manager would notice.",
        hints=[
            '`hitters[hitters["salary"].isna()].assign(salary=0)` is ready for `statistics`.',
            "Both guesses come from `stand_in(table[first_two], z, ...)`. Only the rows differ.",
            "A Series has `.corr(other)`, which matches the players by name.",
        ],
    ),
    Function(
        "criteria",
        inputs=r2_and_loadings,
        examples=[(np.array([0.5, 0.75, 0.9, 1.0]), pd.Series([0.1, -0.7, 0.5, 0.5], NAMES[:4]))],
        right=right_criteria,
        by_hand=(np.array([0.7, 0.9, 1.0]), pd.Series([0.48, -0.64, 0.6])),
        mistakes={
            UNRANKED: lambda r2, v: OneOf(
                criteria(r2, (v**2).cumsum()), criteria(r2, np.sort(v**2).cumsum())
            ),
            common.SIGNED_RANKING: lambda r2, v: criteria(r2, (np.sort(v)[::-1] ** 2).cumsum()),
            NOT_CUMULATIVE: lambda r2, v: criteria(r2, ranked_squares(v)),
            SUM_FOR_MEAN: lambda r2, v: criteria(r2, ranked_squares(v).cumsum(), np.sum),
            ONE_SHORT: lambda r2, v: right_criteria(r2, v) | {"sparsity": needed(r2, 0.8) - 1},
            Mistake(
                common.POSITION_FOR_LABEL.id,
                "The efficiency is that of the second step. The lesson's Series was labelled from "
                "1, but an array counts its positions from 0.",
            ): lambda r2, v: right_criteria(r2, v) | {"efficiency": r2[1]},
        },
        hints=[
            "For efficacy, square the loadings, sort them largest first, and take running totals.",
            "`np.sort` puts the smallest first, and `[::-1]` reverses it.",
            "For sparsity, count the steps that fall short of 0.8. How many more do you need?",
        ],
    ),
    Function(
        "rival",
        inputs=made_up,
        right=lambda table, z, v: rival(table, z, v.abs()),
        by_hand=(
            common.FOUR_ROWS,
            pd.Series([1.0, 2.0, 2.0, 7.0]),
            pd.Series({"a": 0.6, "b": -0.8}),
        ),
        mistakes={
            SQUARES_FOR_R2: lambda table, z, v: ranked_squares(v).cumsum(),
            common.SIGNED_RANKING: rival,
            Mistake(
                common.OFF_BY_ONE.id,
                "The list starts with no variables and stops one short of them all. `names[:m]` "
                "holds m names, so m must run from 1 to p.",
            ): lambda table, z, v: np.append(0, rival(table, z, v.abs())[:-1]),
            ONE_AT_A_TIME.saying(
                "Each R² is that of one variable alone. The second regression needs the first two "
                "together, the third the first three, and so on."
            ): lambda table, z, v: (
                table.corrwith(z)[v.abs().nlargest(len(v)).index].to_numpy() ** 2
            ),
            UNRANKED: lambda table, z, v: OneOf(
                rival(table, z, -v.abs()), path(table, z, np.arange(len(v)))["r2"]
            ),
        },
        hints=[
            "The order is fixed before any regression is run. Only the sizes of `v` decide it.",
            "`v.abs().sort_values(ascending=False).index` lists the names. Call `r_squared` on the "
            "first one, the first two, and so on.",
        ],
    ),
    Value(
        "contest",
        right=contest(rival_r2),
        mistakes={
            SQUARES_FOR_R2: contest(ranked_squares(v).cumsum()),
            SUM_FOR_MEAN: contest(rival_r2, summarise=np.sum),
            ONE_SHORT: contest(rival_r2, slip=-1),
        },
        remark="Most of the advantage was in the yardstick, but not all of it.",
        hints=[
            "`criteria(r2, v)` gives the first. The other two come from `rival(table, z, v)`.",
            "Lists cannot be subtracted, or compared with a number. Use `np.array` on both.",
            "Count the rival's steps that fall short of 0.95, and add the one that gets there.",
        ],
    ),
    Function(
        "best_pair",
        inputs=where_greed_fails,
        examples=[where_greed_fails(np.random.default_rng(0))],
        right=best_pair,
        mistakes={
            GREEDY: lambda table, z: set(forward(table, z)["order"][:2]),
            ONE_AT_A_TIME.saying(
                "These are the two variables that do best alone, and they may well be near copies. "
                "Mark each pair by one regression on both."
            ): lambda table, z: set(forward(table, z, alone)["order"][:2]),
        },
        hints=[
            "Mark each pair with `r_squared(table[list(pair)], z)`.",
            "Keep the best so far in a loop, or give `max` that mark as its `key`.",
        ],
    ),
    Value(
        "winners",
        right=best_pair(table, z),
        mistakes={GREEDY: set(steps["order"][:2])},
        remark="Neither is one of forward selection's two. By how much do they win?",
        hints=[
            "Call `best_pair` on the hitters' table and their PC1 scores.",
            "Check your guess with `r_squared`, to four decimal places.",
        ],
    ),
    Function(
        "efficiencies",
        inputs=table_and_scores,
        right=lambda table, scores: (cross_correlations(table, scores) ** 2).max(),
        by_hand=(common.FOUR_ROWS, pd.DataFrame({"PC1": [2.0, 1.0, 1.0, -4.0]})),
        mistakes={
            common.CORRELATION_FOR_R2: lambda table, scores: OneOf(
                cross_correlations(table, scores).abs().max(),
                cross_correlations(table, scores).max(),
            ),
            common.SIGNED_RANKING.saying(
                "The largest correlation was chosen with its sign. A strong negative one explains "
                "just as much, so square first and choose afterwards."
            ): lambda table, scores: cross_correlations(table, scores).max() ** 2,
            common.WRONG_AXIS.saying(
                "This is the best component for each variable. The question asks for the best "
                "variable for each component."
            ): lambda table, scores: (cross_correlations(table, scores) ** 2).max(axis=1),
        },
        hints=[
            "For one variable, R² is the square of its correlation with the scores.",
            '`table.corrwith(scores["PC1"])` has every variable\'s correlation with one component.',
        ],
    ),
    Value(
        "lone_component",
        right=OneOf(lone, lone | {"loner": loner_position + 1}),
        mistakes={
            common.OFF_BY_ONE.saying(
                "The variable is right, but the component's name is off by one. Python counts "
                "positions from 0, and components are numbered from 1."
            ): OneOf(lone | {"loner": f"PC{loner_position}"}, lone | {"loner": loner_position}),
            common.CORRELATION_FOR_R2: lone | {"loner_r2": np.sqrt(lone["loner_r2"])},
        },
        remark="One variable does for this component what took two for PC1.",
        hints=[
            "Call `efficiencies(table, pca.scores)`, and find the label of its largest value.",
            "The variable is the first that `forward` chooses for that component's scores.",
        ],
    ),
    Choice(
        "why_alone",
        right="d",
        wrong={
            "a": common.VARIANCE_FOR_USEFULNESS.saying(
                "A component's place says how much variance it has, not how much it matters. Does "
                "a tossed coin do any worse?"
            ),
            "b": "`league` and `new_league` are coded in the same way, and they share their "
            "components with each other and with the fielding counts.",
            "c": "A column of 0s and 1s has a variance of at most about 0.25, and after "
            "standardising every column has the same variance anyway.",
        },
        lesson="05_loadings",
        remark="A component need not summarise anything.",
        hints=[
            "Look at `pca.variances[loner]` and `table.corr()[loner_variable]`.",
            "If one column were correlated with no other, which direction would hold its variance?",
        ],
    ),
]
