"""The questions of the prediction exercise, in the order in which the notebook asks them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pcacourse.checking.vocabulary import Choice, Function, Mistake, OneOf, Value
from pcalib import load, pcr

from .. import common
from ..common import centre, decompose, shares, standardise

gasoline = load("gasoline")
octane = gasoline["octane"].to_numpy()
spectra = gasoline.drop(columns="octane").to_numpy()
wavelengths = np.arange(900, 1701, 2)
dark = np.random.default_rng(1).normal(size=spectra.shape)
alone = np.arange(len(octane))

SHARES_OF_TABLE = common.VARIANCE_FOR_USEFULNESS.saying(
    "These are the components' shares of the predictors' variance, which take no notice of the "
    "response. The question is how much of `y` each one explains."
)
SLOPES_FOR_COEFFICIENTS = Mistake(
    "slopes_left_on_scores",
    "These are the slopes on the k scores. Each score is itself a weighted sum of the columns, so "
    "one more product, with the loadings, gives a coefficient for every column.",
)
PCA_BEFORE_LOOP = common.LEAKAGE.saying(
    "The slopes were refitted for each fold, but the components came from all the rows. The means "
    "and the loadings are part of the model, so they belong inside the loop too."
)
COLUMNS_BEFORE_LOOP = common.LEAKAGE.saying(
    "The columns were chosen once, from all the rows, so each fold's own responses helped to "
    "choose them. Call `strongest` inside the loop, on the other folds."
)
FOLD_ORDER = Mistake(
    "predictions_in_fold_order",
    "The predictions are right, but they are listed fold by fold, so they no longer line up with "
    "`y`. Write each fold's back into its own rows.",
)
LOWEST = Mistake(
    "lowest_error_taken",
    "That is the k with the very lowest error. The question asks for the smallest k that comes "
    "within the slack of it.",
    "12_prediction",
)
FIRST_DIP = Mistake(
    "stopped_at_first_rise",
    "The search stopped where the error first rose. A useless component can come before a useful "
    "one, so look at the whole curve.",
    "12_prediction",
)
SIGNED_CORRELATIONS = common.SIGNED_RANKING.saying(
    "The correlations were ranked with their signs. A strong negative one predicts just as well, "
    "so rank them by size."
)
DEAD_CHANNEL = Mistake(
    "constant_column_carried_through",
    "A constant column was chosen. Its correlation is NaN, which NumPy sorts after every number, "
    "so it came out on top. Set such columns aside first.",
    "03_scaling",
)
K_FROM_ZERO = Mistake(
    common.OFF_BY_ONE.id,
    "That is a position, counted from 0. Position 0 belongs to the first component, or to k = 1.",
)


def table_and_response(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, int]:
    """A table that is wider than it is long, a response that follows it, and a k."""
    n, p = rng.integers(8, 10), rng.integers(11, 14)
    strengths = 0.6 ** np.arange(p)
    table = rng.normal(size=(n, p)) * strengths @ rng.normal(size=(p, p)) + rng.uniform(3, 9, p)
    y = 80 + centre(table) @ rng.normal(size=p) + rng.normal(size=n)
    return table.round(2), y.round(1), int(rng.integers(2, 4))


def with_folds(rng: np.random.Generator, first: int = 0) -> tuple[Any, ...]:
    table, y, k = table_and_response(rng)
    return table, y, k, first + rng.permutation(np.arange(len(y)) % rng.integers(3, 6))


def correlations(table: np.ndarray, y: np.ndarray) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        return standardise(y) @ standardise(table) / (len(y) - 1)


def with_components(X: np.ndarray, y: np.ndarray, k: int) -> np.ndarray:
    """The response's correlations with the first k components of a table just as it is given."""
    return correlations(X @ decompose(X)[1][:, :k], y)


def explained(table: np.ndarray, y: np.ndarray, k: int) -> np.ndarray:
    return with_components(centre(table), y, k) ** 2


def best_of(r2: np.ndarray, first: int = 1) -> OneOf:
    number = r2.argmax() + first
    return OneOf(*({"most_useful": name, "its_r2": r2.max()} for name in (number, f"PC{number}")))


def along(table: np.ndarray, y: np.ndarray, V: np.ndarray) -> dict[str, Any]:
    """The regression of y on the table's scores along the columns of V."""
    coefficients = V @ np.linalg.lstsq(centre(table) @ V, centre(y), rcond=1e-9)[0]
    return {"coefficients": coefficients, "intercept": y.mean() - table.mean(axis=0) @ coefficients}


def axes(table: np.ndarray, k: int) -> np.ndarray:
    return decompose(centre(table))[1][:, :k]


def pcr_formula(table: np.ndarray, y: np.ndarray, k: int) -> dict[str, Any]:
    return along(table, y, axes(table, k))


def wrong_intercept(table: np.ndarray, y: np.ndarray, k: int) -> OneOf:
    right = pcr_formula(table, y, k)
    intercepts = [y.mean(), 2 * y.mean() - right["intercept"], right["intercept"] - y.mean(), 0.0]
    return OneOf(*(right | {"intercept": intercept} for intercept in intercepts))


def on_scores(table: np.ndarray, y: np.ndarray, k: int) -> OneOf:
    slopes = pcr_formula(table, y, k)["coefficients"] @ axes(table, k)
    return OneOf(*({"coefficients": b, "intercept": y.mean()} for b in common.every_sign(slopes)))


def on_u(table: np.ndarray, y: np.ndarray, k: int) -> dict[str, Any]:
    Z = centre(table) @ axes(table, k)
    coefficients = axes(table, k) @ (y @ Z / np.linalg.norm(Z, axis=0))
    return {"coefficients": coefficients, "intercept": y.mean() - table.mean(axis=0) @ coefficients}


def predict(model: dict[str, Any], rows: np.ndarray) -> np.ndarray:
    return rows @ model["coefficients"] + model["intercept"]


def by_fold(folds: np.ndarray, guess: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """`guess(out)` predicts the rows that the mask `out` picks."""
    predictions = np.empty(len(folds))
    for fold in np.unique(folds):
        predictions[folds == fold] = guess(folds == fold)
    return predictions


def cv_predictions(table: np.ndarray, y: np.ndarray, k: int, folds: np.ndarray) -> np.ndarray:
    return by_fold(folds, lambda out: predict(pcr_formula(table[~out], y[~out], k), table[out]))


def on_shared_axes(table: np.ndarray, y: np.ndarray, k: int, folds: np.ndarray) -> np.ndarray:
    Z = centre(table) @ axes(table, k)
    return by_fold(folds, lambda out: predict(along(Z[~out], y[~out], np.eye(k)), Z[out]))


def own_centre(table: np.ndarray, y: np.ndarray, k: int, folds: np.ndarray) -> np.ndarray:
    def guess(out: np.ndarray) -> np.ndarray:
        moved = centre(table[out]) + table[~out].mean(axis=0)
        return predict(pcr_formula(table[~out], y[~out], k), moved)

    return by_fold(folds, guess)


def with_a_fold_missed(table: np.ndarray, y: np.ndarray, k: int, folds: np.ndarray) -> OneOf:
    right = cv_predictions(table, y, k, folds)
    return OneOf(*(right * (folds < stop) for stop in (folds.max(), len(set(folds)))))


def centred_twice(table: np.ndarray, y: np.ndarray, k: int, folds: np.ndarray) -> np.ndarray:
    def guess(out: np.ndarray) -> np.ndarray:
        return predict(pcr_formula(table[~out], y[~out], k), table[out] - table[~out].mean(axis=0))

    return by_fold(folds, guess)


def rmse(predicted: np.ndarray, true: np.ndarray) -> float:
    return np.sqrt(np.mean((predicted - true) ** 2))


def biased_predictions(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    true = rng.uniform(83, 90, rng.integers(5, 10))
    return (true + rng.normal(1.5, 2, len(true))).round(2), true.round(2)


def curve_and_slack(rng: np.random.Generator) -> tuple[np.ndarray, float]:
    """Errors that rise at first, drop to a plateau, and are lowest somewhere along it."""
    slack, lowest = rng.choice([0.05, 0.1, 0.2]), rng.uniform(0.1, 0.4)
    before = np.append([5, 6], rng.uniform(3, 4, rng.integers(0, 6)))
    plateau = 1 + slack * np.append([1.4], rng.uniform(0.3, 0.8, rng.integers(2, 5)))
    return (lowest * np.concatenate([before, plateau, [1, 1.5]])).round(4), slack


def simplest(errors: np.ndarray, slack: float) -> int:
    return int(np.argmax(errors <= (1 + slack) * errors.min())) + 1


def final_model(k: int, pick: Any = np.abs, names: np.ndarray = wavelengths) -> OneOf:
    at = names[pick(pcr_formula(spectra, octane, k)["coefficients"]).argmax()]
    return OneOf(*({"chosen_k": k, "key_wavelength": name} for name in (at, f"nm_{at}")))


def top(merits: np.ndarray, m: int) -> list[int]:
    """The positions of the m largest. NaN comes last."""
    return np.argsort(-merits, kind="stable")[:m].tolist()


def strongest(table: np.ndarray, y: np.ndarray, m: int) -> list[int]:
    return top(abs(correlations(table, y)), m)


WRONGLY_STRONGEST: dict[Mistake, Callable[..., set[int]]] = {
    DEAD_CHANNEL: lambda table, y, m: set(
        top(np.nan_to_num(abs(correlations(table, y)), nan=2), m)
    ),
    SIGNED_CORRELATIONS: lambda table, y, m: set(top(correlations(table, y), m)),
    common.COVARIANCE_FOR_CORRELATION: lambda table, y, m: set(top(abs(centre(y) @ table), m)),
    Mistake(
        "positions_after_dropping",
        "These are positions in the table without its constant column, where the later columns "
        "have each moved up one. Give their positions in the table that was passed in.",
    ): lambda table, y, m: set(strongest(table[:, table.any(axis=0)], y, m)),
}


def with_dead_channel(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, int]:
    while True:
        table, y, m = table_and_response(rng)
        table[:, rng.integers(table.shape[1])] = 0
        choices = [strongest(table, y, m), *(f(table, y, m) for f in WRONGLY_STRONGEST.values())]
        if len(set(map(frozenset, choices))) == len(choices):
            return table, y, m


def screened(table: np.ndarray, y: np.ndarray, k: int, m: int, folds: np.ndarray) -> np.ndarray:
    def guess(out: np.ndarray) -> np.ndarray:
        chosen = table[:, strongest(table[~out], y[~out], m)]
        return predict(pcr_formula(chosen[~out], y[~out], k), chosen[out])

    return by_fold(folds, guess)


def screened_once(table: np.ndarray, y: np.ndarray, k: int, m: int, folds: Any) -> np.ndarray:
    return cv_predictions(table[:, strongest(table, y, m)], y, k, folds)


def with_screening(rng: np.random.Generator) -> tuple[Any, ...]:
    table, y, k, folds = with_folds(rng)
    return table, y, k, k + int(rng.integers(1, 3)), folds


def both_errors(method: Callable[..., np.ndarray]) -> dict[str, float]:
    tables = {"dark_error": dark, "cheap_error": spectra}
    return {name: rmse(method(t, octane, 4, 20, alone), octane) for name, t in tables.items()}


r2 = explained(spectra, octane, 10)
model = pcr(spectra, octane, scale=False, folds=len(octane))
errors = model.errors.loc[1:10].to_numpy()
chosen_k = simplest(errors, 0.05)
scores = centre(spectra) @ axes(spectra, 10)

QUESTIONS = [
    Value(
        "n_components",
        right=np.linalg.matrix_rank(centre(spectra)),
        mistakes={
            common.EMPTY_COMPONENTS.saying(
                "There is one component for each column only when there are more rows than "
                "columns. Two points lie on a line, and three on a plane. And sixty?",
                "12_prediction",
            ): OneOf(spectra.shape[1], spectra.shape[1] - 1),
            common.ONE_FOR_EACH_ROW.saying(
                "NumPy does return that many singular values, but look at the last. Centring "
                "makes the rows add up to zero, which uses up one dimension.",
                "12_prediction",
            ): len(spectra),
        },
        remark="Enough to fit any response perfectly.",
        hints=[
            "How many dimensions do two points fill? And three?",
            "Print the singular values of `spectra - spectra.mean(axis=0)`. A number such as 1e-15 "
            "is zero but for rounding.",
        ],
    ),
    Function(
        "explained",
        inputs=table_and_response,
        right=explained,
        by_hand=(common.FOUR_ROWS.to_numpy(), np.array([1.0, 2.0, 2.0, 7.0]), 2),
        mistakes={
            SHARES_OF_TABLE: lambda table, y, k: shares(centre(table))[:k],
            common.CORRELATION_FOR_R2: lambda table, y, k: OneOf(
                *common.every_sign(np.sqrt(explained(table, y, k)))
            ),
            Mistake(
                "response_not_centred",
                "These are shares of the sum of the squares of `y`, which is mostly its mean. A "
                "variance is made of deviations, so centre `y` too.",
                "12_prediction",
            ): lambda table, y, k: explained(table, y, k) * (centre(y) @ y) / (y @ y),
            common.RUNNING_TOTAL: lambda table, y, k: explained(table, y, k).cumsum(),
            common.NO_CENTRING: lambda table, y, k: with_components(table, y, k) ** 2,
            common.NEEDLESS_SCALING: lambda table, y, k: explained(standardise(table), y, k),
            common.WRONG_AXIS: lambda table, y, k: with_components(table - table.mean(), y, k) ** 2,
        },
        hints=[
            "Centre the columns, with `axis=0`, and find the scores by the SVD.",
            "With one predictor, the share explained is its squared correlation with the response.",
            "`np.corrcoef(z, y)[0, 1]` is the correlation of one column of scores with `y`.",
        ],
    ),
    Value(
        "useful_component",
        right=best_of(r2),
        mistakes={
            K_FROM_ZERO: best_of(r2, first=0),
            common.PERCENT: best_of(100 * r2),
            common.CORRELATION_FOR_R2: best_of(np.sqrt(r2)),
            SHARES_OF_TABLE: best_of(shares(centre(spectra))),
        },
        remark="How much of the spectra's variance does that component hold?",
        hints=[
            "Call `explained(spectra, octane, 10)`.",
            "`argmax` gives a position, and positions count from 0.",
        ],
    ),
    Function(
        "pcr_formula",
        inputs=table_and_response,
        right=pcr_formula,
        by_hand=(common.FOUR_ROWS.to_numpy(), np.array([1.0, 2.0, 2.0, 7.0]), 1),
        mistakes={
            common.WRONG_CONSTANT.saying(
                "The coefficients are right, but the intercept is not. It must make up for the "
                "centring, so that the average row is predicted to have the average response."
            ): wrong_intercept,
            SLOPES_FOR_COEFFICIENTS: on_scores,
            common.U_FOR_SCORES.saying(
                "The slopes were fitted to the columns of `U`, which all have length 1, but `V` "
                "turns a row into its scores. Regress on the scores themselves."
            ): on_u,
            common.ALL_COMPONENTS: lambda table, y, k: pcr_formula(table, y, len(y) - 1),
            common.NO_CENTRING: lambda table, y, k: along(table, y, decompose(table)[1][:, :k]),
            common.NEEDLESS_SCALING: lambda table, y, k: along(
                table, y, axes(standardise(table), k) / table.std(axis=0)[:, None]
            ),
        },
        hints=[
            "Centre the table, take the first `k` components as the columns of `V`, and find the "
            "scores `Z`.",
            "Scores are uncorrelated, so each slope is `z @ y / (z @ z)`, with `y` centred. Then "
            "`Z @ b` is the centred table times `V @ b`.",
            "The intercept is whatever makes the row of column means predict `y.mean()`.",
        ],
    ),
    Function(
        "cv_predictions",
        inputs=with_folds,
        examples=[with_folds(np.random.default_rng(0), first=1)],
        right=cv_predictions,
        by_hand=(
            common.FOUR_ROWS.to_numpy(),
            np.array([1.0, 2.0, 2.0, 7.0]),
            1,
            np.array([0, 1, 0, 1]),
        ),
        mistakes={
            common.TRAINING_ROWS: lambda table, y, k, folds: predict(
                pcr_formula(table, y, k), table
            ),
            PCA_BEFORE_LOOP: on_shared_axes,
            common.OWN_CENTRE.saying(
                "Each fold was centred on its own means, which hides how it differs from the "
                "others. The formula's intercept already does the centring: give it raw rows."
            ): own_centre,
            Mistake(
                "centred_twice",
                "The fold was centred before it went into the formula, whose intercept already "
                "does that. Give it raw rows.",
            ): centred_twice,
            Mistake(
                "fold_missed",
                "One fold was never predicted. The folds may have any numbers, so loop over those "
                "that `np.unique` finds, and not over a `range`.",
            ): with_a_fold_missed,
            Mistake(
                "folds_ignored",
                "Each row was left out alone, whatever `folds` says. Rows that share a number must "
                "be left out together.",
                "12_prediction",
            ): lambda table, y, k, folds: cv_predictions(table, y, k, np.arange(len(y))),
            FOLD_ORDER: lambda table, y, k, folds: cv_predictions(table, y, k, folds)[
                np.argsort(folds, kind="stable")
            ],
        },
        hints=[
            "Loop over `np.unique(folds)`. `out = folds == fold` picks a fold's rows, and `~out` "
            "picks all the others.",
            "Call `pcr_formula` on the others, and apply what it returns to the fold.",
            "Start with `np.empty(len(y))`, and fill in `predictions[out]` for each fold.",
        ],
    ),
    Function(
        "rmse",
        inputs=biased_predictions,
        right=rmse,
        by_hand=(np.array([4.0, 1.0]), np.array([3.0, 8.0])),
        mistakes={
            common.NO_ROOT: lambda predicted, true: rmse(predicted, true) ** 2,
            Mistake(
                "mean_before_square",
                "The errors were averaged before they were squared, so those above and below "
                "cancelled. Look at your brackets.",
                "12_prediction",
            ): lambda predicted, true: abs((predicted - true).mean()),
            common.MEAN_ABSOLUTE: lambda predicted, true: abs(predicted - true).mean(),
            Mistake(
                "sd_for_rmse",
                "This is the standard deviation of the errors, which first takes off their mean. "
                "Predictions that are all too high would get away with it.",
                "12_prediction",
            ): common.either_divisor(
                lambda predicted, true, ddof: (predicted - true).std(ddof=ddof)
            ),
            common.SUM_FOR_MEAN: lambda predicted, true: np.linalg.norm(predicted - true),
        },
        hints=[
            "Read the name backwards: error, squared, mean, root.",
            "The errors are `predicted - true`. You need `np.mean` and `np.sqrt`.",
        ],
    ),
    Value(
        "errors",
        right=errors,
        mistakes={
            common.TRAINING_ROWS: model.training_errors.loc[1:10].to_numpy(),
            PCA_BEFORE_LOOP: [
                rmse(on_shared_axes(scores, octane, k, alone), octane) for k in range(1, 11)
            ],
            common.NO_ROOT: errors**2,
            K_FROM_ZERO.saying(
                "These are the errors for k = 0 to 9. `range(1, 11)` runs from 1 to 10."
            ): model.errors.loc[0:9].to_numpy(),
        },
        remark="A cliff, and then a plain.",
        hints=[
            "`np.arange(60)` puts each sample in a fold of its own.",
            "For each k, pass what `cv_predictions` returns to `rmse`, with `octane`.",
        ],
    ),
    Function(
        "simplest",
        inputs=curve_and_slack,
        examples=[(np.array([40.0, 50, 30, 24, 21, 22, 20]), slack) for slack in (0.1, 0)],
        right=simplest,
        by_hand=(np.array([9.0, 5.0, 4.2, 4.0, 4.1]), 0.1),
        reused=["simplest"],
        mistakes={
            K_FROM_ZERO: lambda errors, slack: simplest(errors, slack) - 1,
            LOWEST: lambda errors, slack: errors.argmin() + 1,
            Mistake(
                "slack_added",
                "The slack was added to the lowest error. It is a proportion of that error, so "
                "that the rule does not depend on the response's unit.",
            ): lambda errors, slack: simplest(errors, slack / errors.min()),
            FIRST_DIP: lambda errors, slack: np.argmax(np.diff(errors) > 0) + 1,
        },
        hints=[
            "Work out the highest error that will do, and compare every error with it.",
            "On an array of `True` and `False`, `argmax` gives the position of the first `True`.",
        ],
    ),
    Value(
        "final_model",
        right=final_model(chosen_k),
        mistakes={
            LOWEST: final_model(errors.argmin() + 1),
            K_FROM_ZERO: final_model(chosen_k - 1),
            common.SIGNED_RANKING.saying(
                "That wavelength has the largest positive coefficient. A negative one can be "
                "larger in size."
            ): final_model(chosen_k, pick=np.positive),
            Mistake(
                common.POSITION_FOR_LABEL.id,
                "That is the column's position. Look it up in `wavelengths`.",
            ): final_model(chosen_k, names=np.arange(len(wavelengths))),
        },
        remark="Find that wavelength in the picture of the centred spectra.",
        hints=[
            "`simplest` wants an array: `np.array(errors)`, if yours is a list.",
            "`np.abs(coefficients).argmax()` is a position. Look it up in `wavelengths`.",
        ],
    ),
    Choice(
        "what_leaked",
        right="b",
        wrong={
            "a": "Try it: copy the cell, give the noise another name and change the seed. The "
            "gain comes back, so it is the method that makes it.",
            "c": "That would be a leak, but it is not this one: `pcr` fits its PCA afresh in each "
            "fold. Which step ran before `pcr` was called, and what did it look at?",
            "d": common.LEAKAGE.saying(
                "Try `folds=5`: the gain stays. No way of dealing the folds can help, if the rows "
                "in them were already used before the loop began."
            ),
        },
        lesson="12_prediction",
        remark="Choosing the columns is part of the fit.",
        hints=[
            "Go through the cell line by line. Which lines use `octane`?",
            "For each of them, ask whether the sample that is left out was really left out.",
        ],
    ),
    Function(
        "strongest",
        inputs=with_dead_channel,
        right=lambda table, y, m: set(strongest(table, y, m)),
        by_hand=(common.FOUR_ROWS.to_numpy(), np.array([1.0, 2.0, 2.0, 7.0]), 1),
        mistakes=WRONGLY_STRONGEST,
        hints=[
            "Start from your colleague's two lines. What is a constant column's correlation?",
            "`np.nan_to_num` turns NaN into 0. Do that before you sort.",
        ],
    ),
    Function(
        "screened_predictions",
        inputs=with_screening,
        right=screened,
        mistakes={
            COLUMNS_BEFORE_LOOP: screened_once,
            Mistake(
                "columns_not_screened",
                "Every column went into the regression, whatever `m` is. Keep only those that "
                "`strongest` chooses, both to fit and to predict.",
            ): lambda table, y, k, m, folds: cv_predictions(table, y, k, folds),
            FOLD_ORDER: lambda table, y, k, m, folds: screened(table, y, k, m, folds)[
                np.argsort(folds, kind="stable")
            ],
        },
        hints=[
            "Copy the loop from `cv_predictions`. One more step goes inside it.",
            "Give `strongest` only the other folds' rows. Use the columns that it chooses for both "
            "the fit and the fold's predictions.",
            "NumPy pairs up two lists of positions, so `table[out, columns]` is not a block. "
            "Pick the columns and the rows in turn: `table[:, columns][out]`.",
        ],
    ),
    Value(
        "honest",
        right=both_errors(screened),
        mistakes={
            COLUMNS_BEFORE_LOOP: both_errors(screened_once),
            common.NO_ROOT: {name: error**2 for name, error in both_errors(screened).items()},
        },
        remark="Now noise predicts nothing, and the real spectra still do.",
        hints=[
            "Both are an `rmse` of what `screened_predictions` returns.",
            "Only the table differs: `dark` for one, `spectra` for the other.",
        ],
    ),
]
