"""The questions of the turtles exercise, in the order in which the notebook asks them."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pcacourse.checking.vocabulary import Choice, Function, Mistake, OneOf, Value
from pcalib import load

from .. import common
from ..common import centre, decompose, every_sign, shares, standardise, variances

turtles = load("turtles")

NAMES = ["length_mm", "width_mm", "height_mm", "tail_mm", "head_mm"]

NO_LOGS = common.NOT_LOGGED.saying(
    "This comes from the measurements in millimetres. The analysis is of their logarithms, on "
    "which growth by a percentage is a step of one size for every turtle."
)
OTHER_LOG = Mistake(
    "other_logarithm",
    "That is another logarithm than the one asked for. Use `np.log`, the natural one, and add "
    "nothing first: log(x + 1) is for columns that can be 0, and it would spoil the ratios.",
    "03_scaling",
)
UPSIDE_DOWN = Mistake(
    "ratio_upside_down", "`pc2_left` is upside down. The variance without her goes on top."
)
WRONG_ROWS = common.WRONG_GROUP.saying(
    "These are not the rows of the sex that was asked for. Compare the column `sex` with the "
    "function's own argument, and keep only the rows that match."
)
MATRIX_AS_TABLE = Mistake(
    "covariance_taken_twice",
    "`S` was treated as a table of data, and its own covariance matrix was decomposed. It is "
    "the covariance matrix already.",
    "02_svd",
)
SD_FOR_SINGULAR_VALUE = Mistake(
    "sd_for_singular_value",
    "These are the components' standard deviations. A singular value is the length of a whole "
    "column of scores, so it also grows with the number of rows.",
    "02_svd",
)
RAW_SCORES_COMPARED = Mistake(
    "scores_not_standardised",
    "The scores were compared as they stand, so the widest component won. That finds a very large "
    "or very small animal. Measure each score in its own component's standard deviations.",
)
COUNTED_IN_GROUP = common.POSITION_FOR_LABEL.saying(
    "That is her place among the females, or a position counted from 0. The question asks for the "
    "label of her row, and the females' labels run from 25 to 48."
)
WRONG_MEASUREMENT = Mistake(
    "wrong_measurement",
    "That is the turtle, but not the measurement. Print the rows on either side of hers, which "
    "are about as long, and see which of her numbers is furthest from theirs.",
    "05_loadings",
)
RADIANS = Mistake("radians_for_degrees", "That is the angle in radians. `np.degrees` converts it.")
COSINE = Mistake(
    "cosine_for_angle",
    "That is the cosine of the angle, which is 1 for lines that coincide. `np.arccos` turns it "
    "into an angle.",
    "05_loadings",
)
STEPS_FOR_FACTORS = Mistake(
    "logs_not_undone",
    "The loadings were treated as if they acted on millimetres. They give steps in the "
    "logarithms, and a step in a logarithm is undone by a power, not by a multiplication.",
    "03_scaling",
)
NOT_RELATIVE = Mistake(
    "loadings_not_relative",
    "The first factor should come out as `factor` itself. Compare each loading with the first: "
    "that ratio is the same whichever sign the component has.",
)


def table(rng: np.random.Generator, columns: tuple[int, int] = (3, 3)) -> pd.DataFrame:
    made_up = common.made_up_table(rng, NAMES, columns=columns)
    return made_up.set_axis(made_up.index + 24)


def table_and_sex(rng: np.random.Generator) -> tuple[pd.DataFrame, str]:
    made_up = table(rng)
    sexes = rng.permutation(np.resize(["female", "male"], len(made_up)))
    made_up.insert(0, "sex", pd.Categorical(sexes))
    return made_up, str(rng.choice(["female", "male"]))


def with_an_oddity(rng: np.random.Generator) -> pd.DataFrame:
    """Scores whose oddest row is low or high on a small component, and never the longest."""
    Z = rng.uniform(-1, 1, (20, 3))
    odd, far, large = rng.choice(20, 3, replace=False)
    Z[large] = 1.5, 0, 0
    Z[far] = rng.choice([1, -1], 3) * [1.3, 1.7, 1.7]  # Furthest overall, but on no one component.
    Z[odd] = 0
    Z[odd, rng.integers(1, 3)] = rng.choice([3, -3])
    return pd.DataFrame(centre(Z * [5, 1, 0.4]).round(3), range(25, 45), ["PC1", "PC2", "PC3"])


def two_directions(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    u, v = rng.normal(size=(2, rng.integers(3, 6))).round(2)
    return u, v


def size_component(rng: np.random.Generator) -> tuple[np.ndarray, float]:
    v = rng.uniform(0.4, 1, rng.integers(3, 6)) * rng.choice([-1, 1])
    return v / np.linalg.norm(v), float(rng.choice([1.5, 2, 3]))


def shells(table: pd.DataFrame, sex: str) -> pd.DataFrame:
    return table[table["sex"] == sex].drop(columns="sex")


def with_loadings(values: np.ndarray, V: np.ndarray) -> dict[str, np.ndarray]:
    return {"variances": values, "V": V}


def table_behind(S: np.ndarray) -> np.ndarray:
    """A centred table whose covariance matrix is S."""
    root = np.linalg.cholesky(S).T
    return np.vstack([root, -root]) * np.sqrt(len(S) - 0.5)


def from_matrix(compute: Callable[[np.ndarray], Any]) -> Callable[[np.ndarray], Any]:
    return lambda S: compute(table_behind(S))


def singular_values(X: Any) -> np.ndarray:
    return np.linalg.svd(X, compute_uv=False)


def scored(X: pd.DataFrame, V: Any = None) -> pd.DataFrame:
    Z = X @ (decompose(X)[1] if V is None else V)
    return Z.set_axis([f"PC{j + 1}" for j in range(Z.shape[1])], axis=1)


def farthest(Z: pd.DataFrame) -> Any:
    return Z.max(axis=1).idxmax()


def oddest(Z: pd.DataFrame) -> Any:
    return farthest(abs(Z / Z.std()))


def suspicion(row: int, measurement: str = "height_mm") -> OneOf:
    names = measurement, measurement.removesuffix("_mm")
    return OneOf(*({"suspect": row, "odd_measurement": name} for name in names))


def refit(before: pd.DataFrame, after: pd.DataFrame, factor: int = 1) -> dict[str, float]:
    return {
        "share_without": factor * shares(centre(after))[0],
        "pc2_left": factor * variances(centre(after))[1] / variances(centre(before))[1],
    }


def cosine(u: np.ndarray, v: np.ndarray) -> Any:
    return u @ v / np.linalg.norm(u) / np.linalg.norm(v)


def degrees(cosine: Any) -> Any:
    return np.degrees(np.arccos(cosine))


def growth(v: np.ndarray, factor: float) -> np.ndarray:
    return factor ** (v / v[0])


def compared(she: pd.DataFrame, he: pd.DataFrame) -> dict[str, Any]:
    u, v = (decompose(centre(group))[1][:, 0] for group in (she, he))
    return {"female_growth": growth(u, 2), "male_growth": growth(v, 2), "apart": degrees(u @ v)}


raw_females, raw_males = shells(turtles, "female"), shells(turtles, "male")
females, males = raw_females.apply(np.log), raw_males.apply(np.log)
X = centre(females)
suspect = oddest(scored(X))
place = list(females.index).index(suspect)
kept = females.drop(suspect)
slips = common.decomposition_mistakes(lambda X, values, V: with_loadings(values, V))

QUESTIONS = [
    Choice(
        "why_logs",
        right="b",
        wrong={
            "a": "PCA assumes no distribution, and logs could not promise a normal one. Think "
            "about what they do to a multiplication.",
            "c": "That is standardising. After logs the columns still differ in spread, and here "
            "those differences will turn out to be the finding.",
            "d": "Logs keep the turtles in the same order on every column, and the correlations "
            "stay about as strong. PCA needs them: they are what it summarises.",
        },
        lesson="03_scaling",
        remark="On the log scale, a turtle and her scale model differ by the same step in every "
        "column.",
        hints=[
            "One turtle is a scale model of another, 10% larger in every direction. By how many "
            "millimetres do their lengths differ, and their heights?",
            "What is log(1.1 × length) − log(length)? And the same for height?",
        ],
    ),
    Function(
        "log_shells",
        inputs=table_and_sex,
        right=lambda table, sex: np.log(shells(table, sex)),
        labelled=True,
        reused=["log_shells"],
        mistakes={
            NO_LOGS: shells,
            OTHER_LOG: lambda table, sex: OneOf(
                *(log(shells(table, sex)) for log in (np.log10, np.log2, np.log1p))
            ),
            WRONG_ROWS: lambda table, sex: OneOf(
                np.log(table.drop(columns="sex")),
                np.log(shells(table, "female")),
                np.log(table[table["sex"] != sex].drop(columns="sex")),
            ),
        },
        examples=[(turtles.iloc[20:28], "male")],
        hints=[
            'Three steps: choose the rows with `table["sex"] == sex`, drop that column, take logs.',
            "`np.log` works on a whole DataFrame of numbers, and keeps its labels.",
        ],
    ),
    Function(
        "from_covariance",
        inputs=lambda rng: table(rng, (4, 5)).cov().to_numpy(),
        right=from_matrix(lambda X: with_loadings(*decompose(X))),
        signs={"V": "columns"},
        by_hand=np.array([[5.0, 2.0], [2.0, 2.0]]),
        reused=["from_covariance", "variances", "V"],
        mistakes={
            **{
                mistake: from_matrix(slips[mistake])
                for mistake in (
                    common.EIGH_ASCENDING,
                    common.EIG_UNSORTED,
                    common.ROWS_SORTED,
                    common.SHARES_FOR_VARIANCES,
                    common.VT_FOR_V,
                )
            },
            MATRIX_AS_TABLE: lambda S: OneOf(
                *(
                    with_loadings(values.round(9), V)
                    for values, V in (decompose(centre(S)), decompose(S))
                )
            ),
            common.EIGENVALUES_SQUARED: from_matrix(
                lambda X: with_loadings(variances(X) ** 2, decompose(X)[1])
            ),
        },
        hints=[
            "The loadings are the eigenvectors of `S`, and the variances are its eigenvalues.",
            "`np.linalg.eigh(S)` gives the smallest first. Reverse the values, and the columns of "
            "the vectors.",
        ],
    ),
    Value(
        "pc1_share",
        right=shares(X)[0],
        mistakes={
            common.PERCENT: 100 * shares(X)[0],
            NO_LOGS: shares(centre(raw_females))[0],
            common.NEEDLESS_SCALING: shares(standardise(females))[0],
            common.VARIANCES_FOR_SHARES: variances(X)[0],
            common.EIGH_ASCENDING: shares(X)[-1],
            common.ROWS_FOR_VARIABLES: shares(centre(females.T))[0],
            WRONG_ROWS.saying(
                "That is for the males, or for all 48 turtles. For now we study only the females."
            ): OneOf(shares(centre(males))[0], shares(centre(pd.concat([males, females])))[0]),
        },
        remark="By any rule, one component would do. We shall look at the second all the same.",
        hints=[
            "`females.cov().to_numpy()` is the matrix that your function needs.",
            "Divide the first variance by the sum of all three.",
        ],
    ),
    Choice(
        "reading",
        right="c",
        wrong={
            "a": common.SIGN_AS_ERROR.saying(
                "Whether PC1's loadings are all positive or all negative is arbitrary. What "
                "matters is that they agree with each other, and a contrast needs both signs."
            ),
            "b": "PC1's three loadings are of similar size, so it is no single measurement. And "
            "PC2 has more than one large loading too.",
            "d": "On PC2, length and width have the same sign, so they are on the same side. "
            "That description fits another component.",
        },
        lesson="05_loadings",
        remark="Size first and shape second is the usual order for measurements of animals.",
        hints=[
            "Print `pd.DataFrame(V, index=females.columns).round(2)`, and read down each column.",
            "Loadings of one sign make an average. With mixed signs, ask who is against whom.",
        ],
    ),
    Value(
        "predicted_d",
        right=singular_values(X),
        mistakes={
            SD_FOR_SINGULAR_VALUE: np.sqrt(variances(X)),
            common.MIXED_DIVISORS: np.sqrt(variances(X) * len(X)),
            common.UNSCALED_SQUARES.saying(
                "These are the sums of squares of the scores. A singular value is a length, so "
                "one step is missing."
            ): singular_values(X) ** 2,
            common.NO_CENTRING: singular_values(females),
        },
        hints=[
            "A variance is a singular value squared, over n − 1. Turn that round.",
            "There are 24 females. Multiply, then take the square root.",
        ],
    ),
    Function(
        "scores_of",
        inputs=table,
        right=lambda logs: scored(centre(logs)),
        labelled=True,
        signs="columns",
        by_hand=common.FOUR_ROWS,
        mistakes={
            common.NO_CENTRING: lambda logs: OneOf(
                scored(logs), scored(logs, decompose(centre(logs))[1])
            ),
            common.NEEDLESS_SCALING: common.either_divisor(
                lambda logs, ddof: scored(standardise(logs, ddof))
            ),
            OTHER_LOG.saying(
                "Logarithms were taken again. The table that this function gets holds logs already."
            ): lambda logs: scored(centre(np.log(logs))),
            common.WHOLE_TABLE_MEAN: lambda logs: scored(common.less_one_mean(logs)),
            common.U_FOR_SCORES: lambda logs: scored(centre(logs)) / singular_values(centre(logs)),
            common.VT_FOR_V: lambda logs: OneOf(
                *(scored(centre(logs), V.T) for V in every_sign(decompose(centre(logs))[1]))
            ),
        },
        hints=[
            "Centre the table, and take `U, d, Vt = np.linalg.svd(X, full_matrices=False)`.",
            "The scores are `U * d`. Wrap them in `pd.DataFrame(..., index=logs.index)`.",
        ],
    ),
    Function(
        "oddest",
        inputs=with_an_oddity,
        examples=[with_an_oddity(np.random.default_rng(seed)) for seed in (0, 1)],
        right=oddest,
        by_hand=pd.DataFrame(
            {"PC1": [8.0, -8.0, 6.0, -6.0], "PC2": [1.0, 1.0, 1.0, -3.0]}, [5, 6, 7, 8]
        ),
        reused=["oddest"],
        mistakes={
            RAW_SCORES_COMPARED: lambda Z: farthest(abs(Z)),
            common.SIGNED_RANKING.saying(
                "Only high scores were counted. A score far below 0 is just as odd, and which side "
                "is which is arbitrary, so compare sizes."
            ): lambda Z: farthest(Z / Z.std()),
            Mistake(
                "scores_combined",
                "Each row's scores were combined into one distance. That is a fair measure too, "
                "but the question asks for the row that holds the single most extreme score.",
            ): lambda Z: OneOf(
                *((abs(Z / Z.std()) ** power).sum(axis=1).idxmax() for power in (1, 2))
            ),
            common.POSITION_FOR_LABEL.saying(
                "That is the row's position, counted from 0. `argmax` gives a position, and "
                "`idxmax` a label."
            ): lambda Z: Z.index.get_loc(oddest(Z)),
        },
        hints=[
            "`scores / scores.std()` puts every component on the same footing.",
            "Take sizes with `.abs()`, each row's largest with `.max(axis=1)`, then `.idxmax()`.",
        ],
    ),
    Value(
        "suspect",
        right=suspicion(suspect),
        reused=["suspect"],
        mistakes={
            COUNTED_IN_GROUP: OneOf(*(suspicion(row) for row in (place, place + 1, suspect - 1))),
            WRONG_MEASUREMENT: OneOf(*(suspicion(suspect, name) for name in NAMES[:2])),
            RAW_SCORES_COMPARED: OneOf(
                *(suspicion(row, name) for row in females.index[[0, -1]] for name in NAMES[:3])
            ),
        },
        remark="None of her three numbers is extreme. It is the combination that is odd.",
        hints=[
            "Your last two functions fit together: `oddest(scores_of(females))`.",
            "The rows are in order of length, so `turtles.loc[suspect - 2 : suspect + 2]` shows "
            "her among turtles of her own size.",
        ],
    ),
    Value(
        "refit",
        right=refit(females, kept),
        mistakes={
            common.PERCENT: refit(females, kept, factor=100),
            common.OUTLIER_KEPT: refit(females, females),
            common.POSITION_FOR_LABEL: refit(females, females.drop(suspect + 1)),
            NO_LOGS: refit(raw_females, raw_females.drop(suspect)),
            Mistake(
                "lost_for_kept",
                "`pc2_left` is the part of PC2's variance that went. The question asks for the "
                "part that remains: the new variance over the old.",
            ): refit(females, kept) | {"pc2_left": 1 - refit(females, kept)["pc2_left"]},
            UPSIDE_DOWN: refit(females, kept) | {"pc2_left": 1 / refit(females, kept)["pc2_left"]},
            common.SHARES_FOR_VARIANCES.saying(
                "`pc2_left` compares PC2's two shares, and those are of different totals. Compare "
                "the variances themselves."
            ): refit(females, kept) | {"pc2_left": shares(centre(kept))[1] / shares(X)[1]},
        },
        remark="Most of “shape” was one turtle.",
        hints=[
            "`kept = females.drop(suspect)`, then `from_covariance` once more. Give the results "
            "new names, because you still need the old variances.",
            "PC2's variance is at position 1. Divide the new one by the old.",
        ],
    ),
    Function(
        "angle",
        inputs=two_directions,
        examples=[(np.array([0.6, 0.5, 0.6]), np.array([-1.0, -1.0, -1.0]))],
        right=lambda u, v: degrees(abs(cosine(u, v))),
        by_hand=(np.array([2.0, 0.0]), np.array([-3.0, 4.0])),
        mistakes={
            common.SIGN_AS_ERROR.saying(
                "That is the angle between the arrows, which can be up to 180°. A component is a "
                "line, so flipping either vector must not change the answer."
            ): lambda u, v: degrees(cosine(u, v)),
            RADIANS: lambda u, v: OneOf(np.arccos(abs(cosine(u, v))), np.arccos(cosine(u, v))),
            COSINE: lambda u, v: OneOf(abs(cosine(u, v)), cosine(u, v)),
            common.NOT_UNIT_LENGTH.saying(
                "A dot product is a cosine only for unit vectors. Divide it by both lengths, and "
                "mind the brackets: `a / b * c` multiplies by `c`."
            ): lambda u, v: OneOf(
                degrees(min(abs(u @ v), 1)), *([np.nan] if abs(u @ v) > 1 else [])
            ),
        },
        hints=[
            "The dot product of two unit vectors is the cosine of the angle between them.",
            "Divide `u @ v` by both lengths, take its absolute value, and then apply `np.arccos` "
            "and `np.degrees`.",
        ],
    ),
    Function(
        "growth",
        inputs=size_component,
        examples=[(-np.array([2, 2, 1]) / 3, 4.0)],
        right=growth,
        by_hand=(np.array([0.8, 0.4, 0.2]), 16),
        mistakes={
            STEPS_FOR_FACTORS: lambda v, factor: OneOf(
                factor * v / v[0], 1 + (factor - 1) * v / v[0], np.log(factor) * v / v[0]
            ),
            common.SIGN_AS_ERROR.saying(
                "This works for positive loadings only. The same line may come with all of them "
                "negative, and a ratio of two loadings needs no `abs`."
            ): lambda v, factor: factor ** (abs(v) / v[0]),
            NOT_RELATIVE: lambda v, factor: OneOf(factor**v, factor ** abs(v)),
            UPSIDE_DOWN.saying(
                "The ratios are upside down. A measurement with a smaller loading than the first "
                "takes smaller steps, so it should grow by less.",
            ): lambda v, factor: growth(1 / v, factor),
        },
        hints=[
            "When log length rises by `np.log(factor)`, another log rises by that times its "
            "loading over length's loading.",
            "Undo the logs with `np.exp`. It simplifies to `factor` raised to a power.",
        ],
    ),
    Value(
        "sexes",
        right=compared(kept, males),
        mistakes={
            common.OUTLIER_KEPT: compared(females, males),
            NO_LOGS: compared(raw_females.drop(suspect), raw_males),
            common.NEEDLESS_SCALING: compared(standardise(kept), standardise(males)),
        },
        remark="The lines are close, and the turtles that they describe are not.",
        hints=[
            'Take the same steps as before, starting from `log_shells(turtles, "male")`.',
            "Each sex's PC1 is the first column of its `V`. Pass those to `growth`, with a factor "
            "of 2, and to `angle`.",
        ],
    ),
    Choice(
        "standardised",
        right="a",
        wrong={
            "b": "The difference is in the measurements themselves: look at the picture of height "
            "against length, which involves no PCA.",
            "c": "A change of unit only adds a constant to a logarithm, and centring takes it off. "
            "The covariances of logs have no unit to be distorted by.",
            "d": "Standardising treats each turtle alike, and one turtle cannot move the males' "
            "loadings at all. Ask what it does to each column's spread.",
        },
        lesson="03_scaling",
        remark="Here the spreads were the finding, so dividing them out would erase it.",
        hints=[
            "Print `kept.std()` and the same for the males' logs. Compare them with the loadings.",
            "If height grows more slowly than length, log height varies less than log length. "
            "What is left of that after standardising?",
        ],
    ),
]
