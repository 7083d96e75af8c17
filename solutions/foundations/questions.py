"""The questions of the foundations exercise, in the order in which the notebook asks them."""

from dataclasses import replace
from typing import Any

import numpy as np

from pcacourse.checking.vocabulary import Choice, Function, Mistake, OneOf, Value
from pcalib import load

from .. import common
from ..common import centre, decompose, every_sign, shares, variances

A = np.array([[1, 2], [2, 1], [3, 4], [4, 3]], dtype=float)
B = np.array([[2, 0, 1], [0, 1, 3], [4, 2, 0], [1, 5, 2], [3, 3, 7]], dtype=float)
images = load("digits").drop(columns="digit").head(10).to_numpy(dtype=float)

printed_n = 11
printed_d = np.array([40.0, 20.0, 10.0])
printed_Vt = np.array([[2, 3, 6], [6, 2, -3], [3, -6, 2]]) / 7
printed_means = np.array([10, 20, 30])
printed_row = np.array([17, 27, 30])

# The shared mistakes point to lessons that come after this exercise.
NO_CENTRING = replace(common.NO_CENTRING, lesson="01_projection")
WRONG_AXIS = replace(
    common.WRONG_AXIS,
    message="The mean was taken along each row, or over the whole table, which mixes different "
    "variables. Each column needs its own: on a NumPy array, that takes `axis=0`.",
    lesson=None,
)
NEEDLESS_SCALING = replace(common.NEEDLESS_SCALING, lesson="01_projection")
PERCENT = replace(common.PERCENT, lesson="01_projection")
OFF_BY_ONE = replace(
    common.OFF_BY_ONE,
    message="This uses one component too many or too few. The slice `:k` already holds k of them, "
    "at positions 0 to k − 1.",
    lesson="02_svd",
)

WRONG_LENGTH = Mistake(
    "weights_wrongly_shortened",
    "`w` was divided by its sum, or by its sum of squares. Neither is its length, "
    "which comes from Pythagoras and has a square root in it.",
    "01_projection",
)
SHADOWS_FOR_SCORES = Mistake(
    "shadows_for_scores",
    "These are the shadows as points, with a coordinate for each variable. A score is one number "
    "for each row: how far along the line its shadow lies.",
    "01_projection",
)
PRODUCTS_NOT_ADDED = Mistake(
    "products_not_added",
    "Each value was multiplied by its coefficient, but the products were not added up. `*` works "
    "entry by entry, and `@` gives each row's dot product.",
    "00_welcome",
)
DISTANCES_NOT_SQUARED = Mistake(
    "distances_not_squared",
    "The distances to the line were added up as they are. It is their squares that Pythagoras "
    "speaks of, and only the squares add up to a variance.",
    "01_projection",
)
COUNT_FOR_LENGTH = Mistake(
    "count_for_length",
    "`w` was divided by `len(w)`, which only counts its entries. The length that matters is "
    "that of the arrow, from the origin to its tip.",
    "01_projection",
)
WRONG_DIVISOR = Mistake(
    "wrong_divisor",
    "The squares were divided by the wrong number. n counts the rows, not the singular values, "
    "and n − 1 needs brackets round it.",
    "02_svd",
)
CORRELATION_FOR_COVARIANCE = Mistake(
    "correlation_for_covariance",
    "This is the correlation matrix, whose diagonal is all ones. The variances are needed on the "
    "diagonal, to see whether they come in order.",
    "00_welcome",
)
LOOK_ALIKES = Mistake(
    "faults_confused",
    "You have found the program that does not centre, but the other two have changed places. "
    "Sorting moves whole columns, while transposing turns each column into a row.",
    "02_svd",
)


def table(rng: np.random.Generator, columns: tuple[int, int] = (4, 5)) -> np.ndarray:
    return common.made_up_table(rng, columns=columns).to_numpy()


def table_and_weights(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    X = centre(table(rng, (3, 4)))
    return X, rng.choice([1.0, 2.0, 3.0, -0.7], X.shape[1], replace=False)


def table_and_directions(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    return table(rng, (3, 3)), decompose(rng.normal(size=(5, 3)))[1]


def wide_table(rng: np.random.Generator) -> np.ndarray:
    return common.made_up_table(rng, rows=(3, 5), columns=(6, 8)).to_numpy()


def unit(w: Any) -> Any:
    return w / np.linalg.norm(w)


def budget(X: np.ndarray, v: np.ndarray, divisor: int, power: int = 2) -> dict[str, float]:
    z = X @ v
    distances = np.linalg.norm(X - np.outer(z, v), axis=1)
    return {"kept": (z**2).sum() / divisor, "lost": (distances**power).sum() / divisor}


def by_subtraction(X: np.ndarray, w: np.ndarray, total: float) -> dict[str, float]:
    kept = (X @ unit(w)).var(ddof=1)
    return {"kept": kept, "lost": total - kept}


def on_three_lines(X: np.ndarray, divisor: int, shorten: Any = unit) -> list[float]:
    lines = np.array([[1, 0], [1, 1], [1, -1]])
    return [budget(X, shorten(w), divisor)["kept"] for w in lines]


def with_loadings(values: np.ndarray, V: np.ndarray) -> dict[str, np.ndarray]:
    return {"variances": values, "V": V}


def with_scores(X: np.ndarray, factor: Any = 1, Z: Any = None) -> dict[str, np.ndarray]:
    values, V = decompose(X)
    return {"variances": values * factor, "Z": X @ V if Z is None else Z}


def singular_values(X: np.ndarray) -> Any:
    return np.sqrt(variances(X) * (len(X) - 1))


def from_printout(values: np.ndarray, factor: int = 1) -> dict[str, Any]:
    return {"printed_variances": values, "printed_share": factor * values[0] / values.sum()}


def real_variances(table: np.ndarray) -> np.ndarray:
    return variances(centre(table))[: len(table) - 1]


def rebuilt(table: np.ndarray, k: int, V: Any = None) -> Any:
    kept = (decompose(centre(table))[1] if V is None else V)[:, :k]
    return centre(table) @ kept @ kept.T + table.mean(axis=0)


def for_images(count: int, factor: int = 1, *, centred: bool = True) -> dict[str, Any]:
    X = centre(images) if centred else images
    return {"image_components": count, "image_share": factor * shares(X)[:3].sum()}


def with_wrong_divisor(table: np.ndarray) -> OneOf:
    n, p = table.shape
    right = with_scores(centre(table))
    squares = right["variances"] * (n - 1)
    return OneOf(*(right | {"variances": wrong} for wrong in (squares / (p - 1), squares / n - 1)))


eigen_mistakes = {
    mistake: wrong
    for family in (common.decomposition_mistakes, common.covariance_mistakes)
    for mistake, wrong in family(lambda X, values, V: with_loadings(values, V)).items()
}
eigen_mistakes[NO_CENTRING] = eigen_mistakes.pop(common.NO_CENTRING)
eigen_mistakes[
    common.VT_FOR_V.saying(
        "The components are in the rows of your `V`. `eigh` gives them as columns, which is what "
        "the question wants, so there is nothing to transpose."
    )
] = eigen_mistakes.pop(common.VT_FOR_V)

QUESTIONS = [
    Function(
        "centre",
        inputs=table,
        right=centre,
        by_hand=common.FOUR_ROWS.to_numpy(),
        mistakes={
            WRONG_AXIS: lambda table: OneOf(table - table.mean(), centre(table.T).T),
            NO_CENTRING.saying("The table came back as it went in. Its means are still in it."): (
                lambda table: table
            ),
            NEEDLESS_SCALING: common.either_divisor(common.standardise),
        },
        hints=[
            "Look at `B.mean()`. How many numbers does it give, and how many do you need?",
            "`table.mean(axis=0)` works down the rows, and gives one mean for each column.",
        ],
    ),
    Function(
        "project",
        inputs=table_and_weights,
        right=lambda X, w: X @ unit(w),
        signs="columns",
        by_hand=(common.FOUR_ROWS.to_numpy() - [3, 5], np.array([3.0, 4.0])),
        mistakes={
            common.NOT_UNIT_LENGTH: lambda X, w: X @ w,
            WRONG_LENGTH: lambda X, w: OneOf(
                X @ w / w.sum(), X @ w / (w @ w), X @ w / abs(w).sum()
            ),
            COUNT_FOR_LENGTH: lambda X, w: X @ w / len(w),
            SHADOWS_FOR_SCORES: lambda X, w: np.outer(X @ unit(w), unit(w)),
            PRODUCTS_NOT_ADDED: lambda X, w: X * unit(w),
        },
        hints=[
            "A dot product is a shadow only when the vector has length 1.",
            "`np.linalg.norm(w)` is the length of `w`, and `X @ v` takes every row's dot product.",
        ],
    ),
    Function(
        "kept_and_lost",
        inputs=table_and_weights,
        right=lambda X, w: budget(X, unit(w), len(X) - 1),
        by_hand=(common.FOUR_ROWS.to_numpy() - [3, 5], np.array([3.0, 4.0])),
        mistakes={
            common.MIXED_DIVISORS: lambda X, w: OneOf(
                budget(X, unit(w), len(X)),
                budget(X, unit(w), len(X) - 1) | {"kept": (X @ unit(w)).var()},
                budget(X, unit(w), len(X)) | {"kept": (X @ unit(w)).var(ddof=1)},
                by_subtraction(X, w, X.var(axis=0).sum()),
            ),
            WRONG_AXIS.saying(
                "The total was taken as the variance of all the numbers in `X` together. The total "
                "variance is the sum of the columns' variances, and those need `axis=0`."
            ): lambda X, w: OneOf(*(by_subtraction(X, w, X.var(ddof=ddof)) for ddof in (0, 1))),
            common.UNSCALED_SQUARES: lambda X, w: OneOf(
                budget(X, unit(w), 1), budget(X, unit(w), 1) | {"kept": (X @ unit(w)).var(ddof=1)}
            ),
            DISTANCES_NOT_SQUARED: lambda X, w: budget(X, unit(w), len(X) - 1, power=1),
            common.NOT_UNIT_LENGTH: lambda X, w: OneOf(
                budget(X, w, len(X) - 1),
                {
                    "kept": (X @ unit(w)).var(ddof=1),
                    "lost": ((X - np.outer(X @ unit(w), w)) ** 2).sum() / (len(X) - 1),
                },
            ),
        },
        hints=[
            "Start from the scores, `z = project(X, w)`. What is kept is their variance.",
            "With `v` the unit vector, the shadows are `np.outer(z, v)` and the residuals are `X` "
            "minus those. Or let Pythagoras do the work: what do the two parts add up to?",
        ],
    ),
    Value(
        "three_lines",
        right=on_three_lines(centre(A), 3),
        mistakes={
            common.NOT_UNIT_LENGTH: on_three_lines(centre(A), 3, lambda w: w),
            common.MIXED_DIVISORS: on_three_lines(centre(A), 4),
            common.UNSCALED_SQUARES: on_three_lines(centre(A), 1),
            NO_CENTRING.saying(
                "These are mean squares about zero, not about the mean. `kept_and_lost` expects a "
                "table that has been centred."
            ): on_three_lines(A, 3),
        },
        remark="On A, then, all four programs are right.",
        hints=[
            "Centre `A` first. Its rows become (−1.5, −0.5), (−0.5, −1.5) and their opposites.",
            "`kept_and_lost(centre(A), np.array([1, 1]))[0]` is one of the three numbers.",
        ],
    ),
    Function(
        "score_covariance",
        inputs=table_and_directions,
        right=lambda table, V: np.cov(table @ V, rowvar=False),
        by_hand=(common.FOUR_ROWS.to_numpy(), common.TURN),
        mistakes={
            common.ROWS_FOR_VARIABLES: lambda table, V: OneOf(
                np.cov(centre(table) @ V),
                np.cov(table @ V),
                centre(table) @ centre(table).T / (len(table) - 1),
            ),
            NO_CENTRING.saying(
                "Raw scores were multiplied together. A covariance is made of deviations from the "
                "mean, so centre the table first."
            ): lambda table, V: (table @ V).T @ (table @ V) / (len(table) - 1),
            common.MIXED_DIVISORS: lambda table, V: np.cov(table @ V, rowvar=False, ddof=0),
            common.UNSCALED_SQUARES: lambda table, V: (
                np.cov(table @ V, rowvar=False) * (len(table) - 1)
            ),
            CORRELATION_FOR_COVARIANCE: lambda table, V: np.corrcoef(table @ V, rowvar=False),
            common.VT_FOR_V.saying(
                "The rows of `V` were used as the directions. Here they are its columns already, "
                "so it needs no transposing."
            ): lambda table, V: np.cov(table @ V.T, rowvar=False),
        },
        hints=[
            "The scores on all the directions at once are `Z = X @ V`, where `X` is centred.",
            "For centred columns the covariance matrix is `Z.T @ Z`, over n − 1. `np.cov` gives "
            "the same, once you tell it that the variables are not in the rows.",
        ],
    ),
    Choice(
        "sound",
        right="oak",
        wrong={
            "ash": "Ash's variances fall in order, but look off the diagonal. Its scores are "
            "correlated, so a turn of the axes would still gain variance.",
            "elm": "Look off the diagonal of elm's matrix. Scores on different components must "
            "be uncorrelated, and these are not.",
            "yew": "Yew's scores are uncorrelated, which is half of the test. Now read down the "
            "diagonal: does each component have more variance than the next?",
        },
        lesson="01_projection",
        remark="Its mostly negative PC1 looks odd, and is perfectly correct.",
        hints=[
            "Loop over `reports.items()`, and print `score_covariance(B, V).round(1)` for each.",
            "Two programs have zeros off the diagonal. Only one has a diagonal that keeps falling.",
        ],
    ),
    Function(
        "pca_by_eigen",
        inputs=table,
        examples=[B],
        right=lambda table: with_loadings(*decompose(centre(table))),
        signs={"V": "columns"},
        by_hand=common.FOUR_ROWS.to_numpy(),
        mistakes={
            **eigen_mistakes,
            common.WHOLE_TABLE_MEAN: lambda table: with_loadings(
                *decompose(common.less_one_mean(table))
            ),
        },
        hints=[
            "There are three steps: the covariance matrix, its eigenvectors, and their order. The "
            "matrix must be p × p, so `np.cov` needs `rowvar=False`.",
            "`values, vectors = np.linalg.eigh(S)` gives the smallest eigenvalue first, with "
            "each eigenvector in a column.",
            "`values[::-1]` reverses the values. The vectors need `[:, ::-1]`, to reverse their "
            "columns and leave their rows alone.",
        ],
    ),
    Value(
        "printout",
        right=from_printout(printed_d**2 / (printed_n - 1)),
        mistakes={
            common.SINGULAR_VALUES: OneOf(
                from_printout(printed_d), from_printout(printed_d / (printed_n - 1))
            ),
            common.UNSCALED_SQUARES: from_printout(printed_d**2),
            common.MIXED_DIVISORS: from_printout(printed_d**2 / printed_n),
            WRONG_DIVISOR: OneOf(
                from_printout(printed_d**2 / 2), from_printout(printed_d**2 / printed_n - 1)
            ),
            PERCENT: from_printout(printed_d**2 / (printed_n - 1), factor=100),
        },
        hints=[
            "A singular value is the length of a column of scores. How is a variance made from "
            "the length of a centred column?",
            "Square, and divide by n − 1. The share is PC1's variance over the sum of all three.",
        ],
    ),
    Value(
        "printed_scores",
        right=printed_Vt @ (printed_row - printed_means),
        signs="rows",
        mistakes={
            common.VT_FOR_V: (printed_row - printed_means) @ printed_Vt,
            NO_CENTRING.saying(
                "The loadings were applied to the raw row. They belong to the centred table, so "
                "the row must lose the same means."
            ): OneOf(printed_Vt @ printed_row, printed_row @ printed_Vt),
        },
        hints=[
            "Centre the row first. Then each score is a dot product with one component.",
            "PC1's loadings are the first row of the printed matrix, (2, 3, 6) / 7.",
        ],
    ),
    Function(
        "pca_by_svd",
        inputs=lambda rng: table(rng, (3, 3)),
        examples=[B],
        right=lambda table: with_scores(centre(table)),
        signs={"Z": "columns"},
        by_hand=common.FOUR_ROWS.to_numpy(),
        mistakes={
            NO_CENTRING: lambda table: OneOf(
                with_scores(table),
                with_scores(centre(table), Z=table @ decompose(centre(table))[1]),
            ),
            common.SINGULAR_VALUES: lambda table: OneOf(
                with_scores(centre(table), 1 / singular_values(centre(table))),
                with_scores(centre(table), (len(table) - 1) / singular_values(centre(table))),
            ),
            common.UNSCALED_SQUARES: lambda table: with_scores(centre(table), len(table) - 1),
            common.MIXED_DIVISORS: lambda table: with_scores(centre(table), 1 - 1 / len(table)),
            WRONG_DIVISOR: with_wrong_divisor,
            common.WHOLE_TABLE_MEAN: lambda table: with_scores(common.less_one_mean(table)),
            common.U_FOR_SCORES: lambda table: with_scores(
                centre(table), Z=with_scores(centre(table))["Z"] / singular_values(centre(table))
            ),
            common.VT_FOR_V: lambda table: OneOf(
                *(
                    with_scores(centre(table), Z=centre(table) @ V.T)
                    for V in every_sign(decompose(centre(table))[1])
                )
            ),
        },
        hints=[
            "Centre, then `U, d, Vt = np.linalg.svd(X, full_matrices=False)`.",
            "The variances come from `d` as in the printout. The scores are XV, or equally UD.",
            "`U * d` multiplies each column of `U` by its singular value.",
        ],
    ),
    Value(
        "faults",
        right={"never_centres": "ash", "never_transposes": "elm", "never_sorts": "yew"},
        mistakes={
            LOOK_ALIKES: {"never_centres": "ash", "never_transposes": "yew", "never_sorts": "elm"},
            NO_CENTRING.saying(
                "Two have changed places. A missing transpose only moves the right numbers about, "
                "but a table that is not centred gives different numbers altogether."
            ): {"never_centres": "elm", "never_transposes": "ash", "never_sorts": "yew"},
        },
        remark="Three faults, and table A could show none of them.",
        hints=[
            "Print your own `V` for `B`, to three decimals, and look for its numbers in each "
            "report. Ignore the signs.",
            "To imitate the program that never centres, look at `np.linalg.svd(B)[2].T`.",
        ],
    ),
    Function(
        "real_variances",
        inputs=lambda rng: wide_table(rng) if rng.random() < 0.75 else table(rng),
        examples=[B.T, B],
        right=real_variances,
        by_hand=common.FOUR_ROWS.to_numpy().T,
        mistakes={
            common.ONE_FOR_EACH_ROW: lambda table: variances(centre(table)).round(9),
            common.EMPTY_COMPONENTS: lambda table: np.pad(
                real_variances(table), (0, table.shape[1] - len(real_variances(table)))
            ),
            NO_CENTRING: lambda table: OneOf(variances(table), variances(table)[: len(table) - 1]),
            common.MIXED_DIVISORS: lambda table: real_variances(table) * (1 - 1 / len(table)),
        },
        hints=[
            "Print all the variances that your two functions give for `B.T`. How many are real?",
            "Two points lie on a line and three in a plane. How many directions can n points "
            "fill? And could they ever fill more than p?",
            "Keep the first `min(n - 1, p)` variances.",
        ],
    ),
    Choice(
        "imaginary",
        right="b",
        wrong={
            "a": "Every eigenvalue of a covariance matrix is the variance of some scores, so it "
            "is real and not negative. Look at how small these numbers are.",
            "c": "Neither centring nor its absence can make a variance complex. And `np.cov` "
            "centres the columns for you.",
            "d": "PCA works on a wide table, as you have just seen with three rows and five "
            "columns. It merely has fewer components than columns.",
        },
        lesson="02_svd",
        remark="Tell the computer what you know, and it will not invent what cannot be.",
        hints=[
            "`e-15` means times 10⁻¹⁵. What should most of the 64 eigenvalues be, with ten rows?",
            "A covariance matrix equals its own transpose. Does `eig` know that?",
        ],
    ),
    Function(
        "rebuild",
        inputs=lambda rng: (table(rng, (3, 3)), int(rng.integers(1, 3))),
        examples=[(table(np.random.default_rng(0), (4, 4)), 3)],
        right=rebuilt,
        by_hand=(common.FOUR_ROWS.to_numpy(), 1),
        mistakes={
            common.MEAN_NOT_RESTORED: lambda table, k: centre(rebuilt(table, k)),
            NO_CENTRING.saying(
                "The table was used before it was centred: to find the components, or the scores, "
                "or both. Take the means off for both steps, and put them back at the end."
            ): lambda table, k: OneOf(
                *(
                    table @ V[:, :k] @ V[:, :k].T + mean
                    for V in (decompose(table)[1], decompose(centre(table))[1])
                    for mean in (0, table.mean(axis=0))
                )
            ),
            WRONG_AXIS: lambda table, k: centre(rebuilt(table, k)) + table.mean(),
            OFF_BY_ONE: lambda table, k: OneOf(rebuilt(table, k + 1), rebuilt(table, k - 1)),
            common.EIGH_ASCENDING: lambda table, k: rebuilt(
                table, k, decompose(centre(table))[1][:, ::-1]
            ),
            common.VT_FOR_V: lambda table, k: OneOf(
                *(rebuilt(table, k, V.T) for V in every_sign(decompose(centre(table))[1]))
            ),
        },
        hints=[
            "Go out and come back: centre, take the first k scores, turn those back into points, "
            "and undo the centring.",
            "With `Vk` the first k columns of V, the scores are `X @ Vk` and the shadows are those "
            "scores times `Vk.T`.",
        ],
    ),
    Value(
        "ten_images",
        right=for_images(len(real_variances(images))),
        mistakes={
            common.EMPTY_COMPONENTS: for_images(images.shape[1]),
            common.ONE_FOR_EACH_ROW: for_images(len(images)),
            OFF_BY_ONE: OneOf(
                *(
                    for_images(len(images) - 1) | {"image_share": shares(centre(images))[:k].sum()}
                    for k in (2, 4)
                )
            ),
            PERCENT: for_images(len(images) - 1, factor=100),
            NO_CENTRING: OneOf(
                for_images(len(images), centred=False), for_images(len(images) - 1, centred=False)
            ),
        },
        remark="Now try `show(rebuild(images, k))` with k at 1, at 3 and at that count.",
        hints=[
            "`real_variances(images)` has everything that you need.",
            "The count is its length. The share is the sum of its first three entries over the "
            "sum of them all.",
        ],
    ),
    Choice(
        "true_claims",
        right={"a", "d"},
        wrong={
            "b": common.SIGN_AS_ERROR,
            "c": common.SINGULAR_VALUES.saying(
                "The singular values do double. But a variance comes from a singular value "
                "squared: try `pca_by_svd(2 * B)`."
            ),
            "e": "Both make squared distances small, but not the same distances. Regression "
            "measures them along one variable's axis, and PCA at right angles to the line.",
        },
        lesson="01_projection",
        remark="Each true claim is a test that you can put to any program.",
        hints=[
            "You have the tools to try most of these on `B`. One counter-example sinks a claim.",
            "Compare `pca_by_eigen(B)` with `pca_by_eigen(B + 100)` and `pca_by_eigen(2 * B)`.",
        ],
    ),
]
