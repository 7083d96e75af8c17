"""The questions of the wine exercise, in the order in which the notebook asks them."""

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

wine = load("wine")
outlier = wine["flavanoids"].idxmax()
everyone = wine.drop(columns="cultivar")
kept = everyone.drop(outlier)
X = standardise(kept)
with_label = wine.astype(float)
wrong_row_dropped = everyone.drop(everyone.index[outlier])
bottle = pd.Series([12, 4, 3, 25, 100, 2, 1, 0.4, 2, 4, 1, 2, 600], X.columns)

NAMES = ["proline", "alcohol", "hue", "magnesium", "ash"]

OTHER_EXTREME = Mistake(
    "extreme_for_outlier",
    "That wine is at the end of the cloud, but it is in line with its neighbours. Look for the "
    "one with empty space all around it.",
    "03_scaling",
)
FIXED_CUT_OFF = Mistake(
    "cut_off_ignores_mean",
    "The variances were compared with the fraction itself. That works only when their mean is 1, "
    "as it is for standardised columns. The cut-off is that fraction of their mean.",
    "04_scree",
)
FRACTION_IGNORED = Mistake(
    "fraction_ignored",
    "This is Kaiser's count whatever `fraction` is. Jolliffe's rule lowers the bar.",
    "04_scree",
)
TIE = Mistake(
    "tie_on_the_wrong_side",
    "This goes wrong only when a share lands exactly on the threshold. “At least” includes that.",
    "04_scree",
)
COMPARISONS_COUNTED = Mistake(
    "comparisons_counted",
    "That is the number of all the variances. `len` counts each `False` as well as each `True`.",
    "04_scree",
)
ROW_FOR_COLUMN = common.VT_FOR_V.saying(
    "A row of `V` was read, and a row belongs to one variable. PC1's loadings are a column, "
    "provided that `V` is the transpose of NumPy's `Vt`."
)


def table(rng: np.random.Generator) -> pd.DataFrame:
    return common.made_up_table(rng, NAMES)


def table_and_row(rng: np.random.Generator) -> tuple[pd.DataFrame, int]:
    made_up = table(rng)
    cultivar = pd.Categorical(rng.integers(1, 4, len(made_up)))
    made_up.insert(int(rng.integers(3)), "cultivar", cultivar)
    return made_up, int(rng.integers(2, len(made_up)))


def v_and_variances(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    return decompose(standardise(table(rng)))[::-1]


def new_old_and_v(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame, np.ndarray]:
    rows = table(rng)
    new, old = rows.iloc[:3, ::-1], rows.iloc[3:]
    return new, old, decompose(standardise(old))[1]


def by_rules(values: np.ndarray, slip: int = 0) -> dict[str, Any]:
    return {
        "by_share": [enough_for(values, threshold) + slip for threshold in (0.8, 0.9, 0.95)],
        "by_kaiser": above_mean(values),
        "by_jolliffe": above_mean(values, 0.7),
    }


def unscaled(table: pd.DataFrame, factor: float = 1) -> dict[str, Any]:
    return {
        "unscaled_share": factor * shares(table)[0],
        "unscaled_leader": loadings(table)["PC1"].abs().idxmax(),
    }


def top_three(weights: Any) -> set[str]:
    return set(pd.Series(np.asarray(weights), X.columns).nlargest(3).index)


def placed(new: Any, old: pd.DataFrame, ddof: int = 1) -> Any:
    """New rows on the old table's scale, with the old table's order of columns."""
    return (new[old.columns] - old.mean()) / old.std(ddof=ddof)


def in_another_order(new: pd.DataFrame, old: pd.DataFrame, V: np.ndarray, ddof: int) -> OneOf:
    by_name = placed(new, old, ddof)
    by_position = placed(new.set_axis(old.columns, axis=1), old, ddof)
    orders = [by_name[sorted(old.columns)], by_name[new.columns], by_position]
    return OneOf(*(rows.to_numpy() @ V for rows in orders))


def own_centre(new: pd.DataFrame, old: pd.DataFrame, V: np.ndarray, ddof: int) -> OneOf:
    rows = new[old.columns]
    scalings = [standardise(rows, ddof), centre(rows) / old.std(ddof=ddof), standardise(new, ddof)]
    scalings.append((rows - old.mean()) / rows.std(ddof=ddof))
    return OneOf(*(scaled.to_numpy() @ V for scaled in scalings))


def bottle_on_pc1(table: pd.DataFrame, ddof: int) -> float:
    return placed(bottle, table, ddof) @ loadings(standardise(table))["PC1"]


V = decompose(X)[1]

QUESTIONS = [
    Value(
        "outlier",
        right=outlier,
        reused=["outlier"],
        mistakes={
            common.POSITION_FOR_LABEL: wine["flavanoids"].argmax(),
            OTHER_EXTREME: OneOf(wine["proline"].idxmax(), wine["proline"].argmax()),
        },
        hints=[
            "Which of the two measurements makes that point stand out?",
            "A Series can tell you the label of its largest value: look up `idxmax`.",
        ],
    ),
    Function(
        "measurements",
        inputs=table_and_row,
        right=lambda table, row: table.drop(index=row, columns="cultivar"),
        by_hand=(common.FOUR_ROWS.assign(cultivar=[1, 1, 2, 2]).set_axis([1, 2, 3, 4]), 2),
        reused=["measurements"],
        mistakes={
            common.LABEL_ANALYSED: lambda table, row: table.drop(index=row),
            common.OUTLIER_KEPT: lambda table, row: table.drop(columns="cultivar"),
            common.POSITION_FOR_LABEL: lambda table, row: table.drop(
                index=table.index[row], columns="cultivar"
            ),
        },
        hints=[
            "Two things have to go, a row and a column, and you know the label of each.",
            "`DataFrame.drop` takes `index=` and `columns=`, and returns a new table.",
        ],
    ),
    Function(
        "components",
        inputs=table,
        right=lambda X: dict(zip(["variances", "V"], decompose(centre(X)), strict=True)),
        signs={"V": "columns"},
        from_scratch=True,
        by_hand=common.FOUR_ROWS,
        reused=["components", "variances", "V"],
        mistakes={
            **common.decomposition_mistakes(lambda X, values, V: {"variances": values, "V": V}),
            **common.covariance_mistakes(lambda X, values, V: {"variances": values, "V": V}),
            common.WHOLE_TABLE_MEAN: lambda X: dict(
                zip(["variances", "V"], decompose(common.less_one_mean(X)), strict=True)
            ),
            common.NEEDLESS_SCALING: lambda X: dict(
                zip(["variances", "V"], decompose(standardise(X)), strict=True)
            ),
        },
        hints=[
            "There are three steps: centre, decompose, and turn what comes out into variances.",
            "`U, d, Vt = np.linalg.svd(X, full_matrices=False)` gives the singular values "
            "`d`, largest first, and the components as the rows of `Vt`.",
            "A component's variance is its singular value squared, over n − 1. `V` is `Vt` turned.",
        ],
    ),
    Value(
        "unscaled",
        right=OneOf(unscaled(centre(kept)), unscaled(centre(everyone))),
        mistakes={
            common.PERCENT: unscaled(centre(kept), factor=100),
            common.NEEDLESS_SCALING: unscaled(X),
            common.VARIANCES_FOR_SHARES: unscaled(centre(kept), factor=kept.var().sum()),
        },
        remark="One component holds nearly everything. Is that good news?",
        hints=[
            "Start with `variances, V = components(kept)`. A share is a part over the whole.",
            "PC1's loadings are `V[:, 0]`, in the order of `kept.columns`. Which is the largest?",
        ],
    ),
    Choice(
        "matrix",
        right="c",
        wrong={
            "a": common.NO_SCALING.saying(
                "A large share is good news only if it summarises many variables. Look again at "
                "what that component is made of, and ask what a change of unit would do to it."
            ),
            "b": "Standardising loses only the units. Every correlation between the variables, "
            "and the order of the wines on each, stays as it was.",
            "d": "Standardising shifts and stretches a column, so a skewed one stays just as "
            "skewed. Nor does PCA assume any distribution.",
        },
        lesson="03_scaling",
        remark="When variances depend on arbitrary units, so do the components.",
        hints=[
            "Compare the standard deviations in the table at the top of the notebook.",
            "Suppose that proline were recorded in a unit 1,000 times larger. Would PC1 change?",
        ],
    ),
    Function(
        "standardise",
        inputs=table,
        right=either_divisor(standardise),
        by_hand=common.FOUR_ROWS,
        reused=["standardise"],
        mistakes={
            common.NO_CENTRING.saying(
                "The columns have the right spread, but their means are not 0. Centre them too."
            ): either_divisor(lambda X, ddof: X / X.std(ddof=ddof)),
            common.NO_SCALING: centre,
            common.MISSING_BRACKETS: lambda X: X - X.mean() / X.std(),
            Mistake(
                "scaled_by_range",
                "Each column was divided by its range, from least to greatest. That depends on two "
                "rows alone, and leaves the variances unequal. Standardising divides by the "
                "standard deviation.",
                "03_scaling",
            ): lambda X: OneOf(
                (X - X.min()) / (X.max() - X.min()), centre(X) / (X.max() - X.min())
            ),
            common.DIVIDED_BY_VARIANCE: either_divisor(
                lambda X, ddof: centre(X) / X.var(ddof=ddof)
            ),
            common.WRONG_AXIS: either_divisor(
                lambda X, ddof: OneOf(
                    standardise(X.T, ddof).T,
                    (X - X.to_numpy().mean()) / X.to_numpy().std(ddof=ddof),
                    centre(X) / X.to_numpy().std(ddof=ddof),
                )
            ),
        },
        hints=[
            "Each value becomes a number of standard deviations above its own column's mean.",
            "On a DataFrame, `.mean()` and `.std()` give one number for each column, and "
            "arithmetic lines those up with the columns for you.",
        ],
    ),
    Value(
        "pc1_share",
        right=shares(X)[0],
        mistakes={
            common.PERCENT: 100 * shares(X)[0],
            common.NO_SCALING: shares(centre(kept))[0],
            common.OUTLIER_KEPT: shares(standardise(everyone))[0],
            common.POSITION_FOR_LABEL: shares(standardise(wrong_row_dropped))[0],
            common.LABEL_ANALYSED: OneOf(
                shares(standardise(with_label.drop(outlier)))[0], shares(standardise(with_label))[0]
            ),
            common.SINGULAR_VALUES: shares(X)[0] ** 0.5 / np.sqrt(shares(X)).sum(),
            common.EIGH_ASCENDING: shares(X)[-1],
            common.VARIANCES_FOR_SHARES: either_divisor(
                lambda ddof: variances(standardise(kept, ddof))[0]
            )(),
        },
        remark="Far less than before, and far more informative.",
        hints=[
            "Your two functions fit together: one prepares the table, the other decomposes it.",
            "PC1's variance is `variances[0]`. Divide it by the total of them all.",
        ],
    ),
    Function(
        "enough_for",
        inputs=lambda rng: (common.made_up_variances(rng), rng.choice([0.7, 0.8, 0.9, 0.95])),
        examples=[(np.array([8.0, 4.0, 2.0, 1.0, 1.0]), 0.75)],
        right=enough_for,
        by_hand=(np.array([10.0, 6.0, 3.0, 1.0]), 0.9),
        mistakes={
            TIE: lambda values, threshold: enough_for(values, threshold + 1e-12),
            common.OFF_BY_ONE: lambda values, threshold: OneOf(
                enough_for(values, threshold) - 1, enough_for(values, threshold) + 1
            ),
            common.VARIANCES_FOR_SHARES: lambda values, threshold: (
                (values.cumsum() < threshold).sum() + 1
            ),
            common.NOT_CUMULATIVE: lambda values, threshold: OneOf(
                (values / values.sum() >= threshold).sum(),
                (values / values.sum() < threshold).sum() + 1,
            ),
        },
        hints=[
            "Turn the variances into shares, then into running totals with `np.cumsum`.",
            "Count the running totals that fall short. How many more components do you need?",
        ],
    ),
    Function(
        "above_mean",
        inputs=lambda rng: (common.made_up_variances(rng), rng.choice([1.0, 0.7, 0.5])),
        examples=[
            (np.array([9.0, 5.0, 3.0, 2.0, 1.5, 0.9, 0.3]), 0.7),
            (np.array([8.0, 4.0, 3.0, 1.0]), 1.0),
        ],
        right=above_mean,
        by_hand=(np.array([10.0, 6.0, 3.0, 1.0]), 0.5),
        mistakes={
            TIE.saying(
                "This goes wrong only when a variance is exactly at the cut-off. “Greater than” "
                "leaves that one out."
            ): lambda values, fraction: above_mean(values, fraction - 1e-12),
            COMPARISONS_COUNTED: lambda values, fraction: len(values),
            FIXED_CUT_OFF: lambda values, fraction: (values > fraction).sum(),
            FRACTION_IGNORED: lambda values, fraction: above_mean(values),
            common.OFF_BY_ONE.saying(
                "The count is off by one. This rule simply counts the variances above the "
                "cut-off: there is nothing to add or take away."
            ): lambda values, fraction: OneOf(
                above_mean(values, fraction) + 1, above_mean(values, fraction) - 1
            ),
        },
        hints=[
            "Work out the cut-off first. It depends on both arguments.",
            "Comparing an array with a number gives `True` and `False`, and `.sum()` counts them.",
        ],
    ),
    Value(
        "three_rules",
        right=by_rules(variances(X)),
        mistakes={
            common.OFF_BY_ONE: by_rules(variances(X), slip=-1),
            common.NO_SCALING: by_rules(variances(centre(kept))),
            common.SINGULAR_VALUES: by_rules(np.sqrt(variances(X))),
        },
        remark="The rules disagree, as they usually do: they answer different questions.",
        hints=[
            "Use the variances of the standardised table, and the two functions you just wrote.",
            "Kaiser's fraction is 1 and Jolliffe's is 0.7.",
        ],
    ),
    Value(
        "pc1_leaders",
        right=top_three(abs(V[:, 0])),
        mistakes={
            common.SIGNED_RANKING: top_three(-V[:, 0]),
            ROW_FOR_COLUMN: top_three(abs(V[0])),
            Mistake(
                "smallest_for_largest",
                "These three have the least say. `argsort` and `sort_values` put the smallest "
                "first.",
            ): top_three(-abs(V[:, 0])),
            common.LABEL_ANALYSED.saying(
                "The names have slipped by one place. `wine.columns` still includes `cultivar`, "
                "and the rows of `V` follow `kept.columns`."
            ): set(wine.columns[np.argsort(-abs(V[:, 0]))[:3]]),
            common.NO_SCALING: top_three(abs(decompose(centre(kept))[1][:, 0])),
            common.EIGH_ASCENDING: top_three(abs(V[:, -1])),
        },
        hints=[
            "Give the loadings their names: `pd.Series(V[:, 0], index=kept.columns)`.",
            "Take sizes with `.abs()`, then look at `.nlargest(3)`.",
        ],
    ),
    Function(
        "correlations",
        inputs=v_and_variances,
        right=lambda V, values: V * np.sqrt(values),
        signs="columns",
        by_hand=(common.TURN, np.array([1.44, 0.56])),
        mistakes={
            common.LOADINGS_FOR_CORRELATIONS: lambda V, values: V,
            common.VARIANCE_FOR_SD: lambda V, values: V * values,
            common.ROWS_STRETCHED: lambda V, values: V * np.sqrt(values)[:, None],
        },
        hints=[
            "For a standardised variable, the correlation is its loading times one number that "
            "belongs to the component.",
            "That number is the standard deviation of the component's scores. Multiplying a table "
            "by a vector multiplies each column by one entry.",
        ],
    ),
    Choice(
        "pc3_reading",
        right="b",
        wrong={
            "a": "A contrast needs large loadings of opposite signs. Compare those two signs.",
            "c": "A size component has loadings of one sign and of similar size on all the "
            "variables. Most of PC3's are small.",
            "d": "Those do have large loadings, but on another component. Python counts columns "
            "from 0, so check which one you are reading.",
        },
        lesson="05_loadings",
        remark="Two loadings of one sign stand far above the rest.",
        hints=[
            "Look at `pd.Series(V[:, 2], index=kept.columns).round(2)`.",
            "Find the loadings that are much larger than the others. Do their signs agree?",
        ],
    ),
    Choice(
        "opposite_signs",
        right="d",
        wrong={
            "a": common.SIGN_AS_ERROR,
            "b": "A score is the sum of loadings times values, so flipping the loadings must flip "
            "the scores. It would be an error if they stayed the same.",
            "c": "The two agree on every distance and every variance, so both place the same "
            "wines at opposite ends. Only the names of the ends, high and low, are swapped.",
        },
        lesson="02_svd",
        remark="So say which variables are high at which end, never just “high PC1”.",
        hints=[
            "What happens to the variance of a column of scores when you multiply it by −1?",
            "PCA looks for a line. Does anything in that search say which way the line points?",
        ],
    ),
    Function(
        "score_new",
        inputs=new_old_and_v,
        right=either_divisor(lambda new, old, V, ddof: placed(new, old, ddof) @ V),
        by_hand=(pd.DataFrame({"a": [5.0], "b": [1.0]}), common.FOUR_ROWS, common.TURN),
        mistakes={
            common.COLUMN_ORDER: either_divisor(in_another_order),
            common.OWN_CENTRE: either_divisor(own_centre),
            common.REFITTED: either_divisor(
                lambda new, old, V, ddof: placed(new, pd.concat([old, new]), ddof) @ V
            ),
            common.NO_SCALING: lambda new, old, V: (new[old.columns] - old.mean()) @ V,
            common.NO_CENTRING.saying(
                "The new rows were not centred. The loadings apply to values that have been "
                "through the same steps as the fitted table, with that table's means."
            ): lambda new, old, V: OneOf(new[old.columns] @ V, new[old.columns] / old.std() @ V),
            common.VT_FOR_V.saying(
                "The rows of `V` were used as components. Here they are its columns already, so "
                "it needs no transposing."
            ): either_divisor(lambda new, old, V, ddof: placed(new, old, ddof) @ V.T),
        },
        hints=[
            "Treat the new rows exactly as the old ones were, with the old table's numbers.",
            "`new[old.columns]` puts the columns in the order that the rows of `V` follow.",
            "Take off `old.mean()`, divide by `old.std()`, and multiply by `V` with `@`.",
        ],
    ),
    Value(
        "bottle_pc1",
        right=either_divisor(bottle_on_pc1)(kept),
        signs="columns",
        mistakes={
            common.OUTLIER_KEPT: either_divisor(bottle_on_pc1)(everyone),
            common.REFITTED: either_divisor(bottle_on_pc1)(pd.concat([kept, bottle.to_frame().T])),
            common.NO_SCALING: OneOf(
                (bottle - kept.mean()) @ V[:, 0],
                (bottle - kept.mean()) @ loadings(centre(kept))["PC1"],
            ),
            common.NO_CENTRING.saying(
                "The bottle's values were not centred on the means of the 177 wines. Pass "
                "`score_new` the table `kept`, not the standardised `X`."
            ): OneOf(bottle @ V[:, 0], bottle / kept.std() @ V[:, 0]),
            common.OWN_CENTRE.saying(
                "That is what comes of standardising the bottle by itself: a single row equals its "
                "own mean and has no spread to divide by. Use the means and spreads of `kept`."
            ): OneOf(np.nan, 0.0),
            common.COLUMN_ORDER: placed(bottle, kept).sort_index().to_numpy() @ V[:, 0],
        },
        remark="Either sign is right: yours follows your loadings.",
        hints=[
            "`score_new` needs the new row, the fitted table in its own units, and the `V` of the "
            "standardised table.",
            "The result has one row and thirteen columns. You want its very first entry.",
        ],
    ),
]
