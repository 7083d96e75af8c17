"""Reference code, makers of inputs and mistakes that several exercises share.

Students never get this file. Every component here has its largest loading positive, so that the
stored answers do not depend on a machine's linear algebra library.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pcacourse.checking.comparing import MIXED_SIGNS, ROUNDED_TOO_FAR, Differs, compare
from pcacourse.checking.vocabulary import Mistake, OneOf, Value, alternatives

NO_CENTRING = Mistake(
    "no_centring",
    "The columns were not centred. Until each has its mean taken off, the first component points "
    "at the middle of the cloud, not along its spread.",
    "03_scaling",
)
NO_SCALING = Mistake(
    "no_scaling",
    "The columns were not divided by their standard deviations, so the one with the largest "
    "numbers drowns out the others.",
    "03_scaling",
)
NEEDLESS_SCALING = Mistake(
    "needless_scaling",
    "The columns were divided by their standard deviations. This question wants them centred "
    "only, each still in its own units.",
    "03_scaling",
)
DIVIDED_BY_VARIANCE = Mistake(
    "divided_by_variance",
    "Each column was divided by its variance. A variance is in squared units, so it cannot cancel "
    "the column's unit. Which measure of spread can?",
    "03_scaling",
)
WRONG_AXIS = Mistake(
    "wrong_axis",
    "The means or spreads were taken along each row, or over the whole table, which mixes "
    "different variables. Each column needs its own: in NumPy, that takes `axis=0`.",
    "03_scaling",
)
MISSING_BRACKETS = Mistake(
    "missing_brackets",
    "Only the means were divided by the standard deviations. Python divides before it subtracts, "
    "so the subtraction needs brackets round it.",
)
MIXED_DIVISORS = Mistake(
    "mixed_divisors",
    "This is off by the ratio of n to n − 1. The course divides by n − 1 throughout, as pandas "
    "and `np.cov` do. `np.var` and `np.std` divide by n unless you pass `ddof=1`.",
    "02_svd",
)
SINGULAR_VALUES = Mistake(
    "singular_values_for_variances",
    "Singular values were used as variances. A singular value is the length of a column of "
    "scores, and a variance comes from that length squared.",
    "02_svd",
)
UNSCALED_SQUARES = Mistake(
    "squares_for_variances",
    "These are sums of squares, which grow with the number of rows. A variance is an average: "
    "one division is missing.",
    "02_svd",
)
SHARES_FOR_VARIANCES = Mistake(
    "shares_for_variances",
    "These are shares of the total, which add up to 1. The question asks for the variances "
    "themselves.",
    "02_svd",
)
VT_FOR_V = Mistake(
    "vt_for_v",
    "A column of `Vt` was taken for a component. `np.linalg.svd` returns V transposed, so the "
    "components are the rows of `Vt` and the columns of `V`.",
    "02_svd",
)
EIGH_ASCENDING = Mistake(
    "eigh_ascending",
    "The components run from least variance to most, which is how `np.linalg.eigh` returns them. "
    "PC1 is the one with the most, so reverse the values and the vectors alike.",
    "02_svd",
)
EIG_UNSORTED = Mistake(
    "eig_unsorted",
    "The components are in the order in which `np.linalg.eig` found them, and that is not by "
    "size. Sort the values, and put the vectors in the same order.",
    "02_svd",
)
ROWS_SORTED = Mistake(
    "rows_sorted",
    "The rows of the eigenvector matrix were reordered, which shuffles the variables. Each "
    "eigenvector is a column, so it is the columns that must follow their eigenvalues.",
    "02_svd",
)
LOADINGS_FOR_CORRELATIONS = Mistake(
    "loadings_for_correlations",
    "These are the loadings. A loading is a variable's coefficient in a component; its correlation "
    "with the scores also depends on how far that component spreads.",
    "05_loadings",
)
SIGNED_RANKING = Mistake(
    "ranked_with_signs",
    "The loadings were ranked with their signs. A large negative loading matters as much as a "
    "large positive one, and which is which is arbitrary, so rank them by size.",
    "05_loadings",
)
LABEL_ANALYSED = Mistake(
    "label_analysed",
    "A column of labels went in with the measurements. Its numbers are only names, and the "
    "components should not be told the groups that you hope they will find.",
    "00_welcome",
)
POSITION_FOR_LABEL = Mistake(
    "position_for_label",
    "A row's label was confused with its position. These rows are labelled from 1, as in R, and "
    "Python counts positions from 0: `loc`, `drop` and `idxmax` use labels, `iloc` and `argmax` "
    "use positions.",
)
OUTLIER_KEPT = Mistake(
    "outlier_kept",
    "The outlier is still in the table. This question is about the rows that remain without it.",
    "03_scaling",
)
ROWS_STRETCHED = Mistake(
    "rows_stretched",
    "Each row of `V` was stretched by a component's spread. The rows are variables: it is "
    "column j that belongs to component j.",
    "05_loadings",
)
DIAGONAL_KEPT = Mistake(
    "diagonal_kept",
    "The same name came back twice. Every column has a correlation of 1 with itself, so the "
    "diagonal must be left out of the contest.",
    "03_scaling",
)
NO_ROOT = Mistake(
    "mse_for_rmse",
    "This is the mean squared error, which is in squared units. One step is missing.",
    "12_prediction",
)
MEAN_ABSOLUTE = Mistake(
    "mean_absolute_for_rmse",
    "This is the mean size of the errors. Take the mean of the squares first, and the root last.",
    "12_prediction",
)
LINED_UP = Mistake(
    "lined_up_by_label",
    "pandas lined the two lists of means up by name, so each mean met itself or nothing. Turn "
    "them into arrays, with `.to_numpy()`, before you add them.",
)
MEDIANS = Mistake(
    "medians_for_means",
    "These cuts lie between the species' medians. That is a fair rule, but this card uses means.",
)
NOT_SQUARED = Mistake(
    "deviations_not_squared",
    "The sizes of the deviations were added up, not their squares. Squaring is what gives an "
    "extreme row so large a part of a variance.",
    "00_welcome",
)
ALWAYS_CENTRED = Mistake(
    "centred_unasked",
    "The uncentred tables were centred after all. `np.cov` and `np.corrcoef` always centre, and so "
    "does `fit` unless it is given `center=False`.",
    "03_scaling",
)
SHARE_OF_KEPT = Mistake(
    "share_of_kept_components",
    "These two add up to 1. A share is of the total variance, of all nine components.",
    "04_scree",
)
OFF_BY_ONE = Mistake(
    "off_by_one",
    "The count is off by one. Positions start at 0 and counts at 1, and the component that "
    "takes the total past the mark is one of those you keep.",
    "04_scree",
)
PERCENT = Mistake(
    "percent_for_proportion",
    "That is a percentage. The question asks for a proportion, between 0 and 1.",
    "04_scree",
)
OWN_CENTRE = Mistake(
    "new_rows_own_centre",
    "The new rows were standardised by their own mean or spread. A score is a place on the old "
    "map, so it needs the mean and standard deviation of the table that was fitted.",
    "03_scaling",
)
REFITTED = Mistake(
    "new_rows_refitted",
    "The new rows were added to the table before it was standardised or fitted, so they moved "
    "the map they were to be placed on. Only the original rows set the centre, scale and loadings.",
    "03_scaling",
)
NEW_ROWS_UNPREPARED = Mistake(
    "new_rows_not_centred",
    "The new rows met the loadings without being centred and scaled. They need the same steps as "
    "the fitted rows, with the fitted rows' means and standard deviations.",
    "03_scaling",
)
COLUMN_ORDER = Mistake(
    "column_order",
    "Some values met another variable's loading. `@` pairs by position, so the new columns must "
    "be in the fitted table's order. Beware: pandas sorts the labels when two orders differ.",
    "03_scaling",
)
MEAN_NOT_RESTORED = Mistake(
    "mean_not_restored",
    "This is the centred table rebuilt. The components describe how rows differ from the average "
    "row, so that row has to be put back.",
    "02_svd",
)
SCALE_NOT_RESTORED = Mistake(
    "scale_not_restored",
    "The rebuilt values are still in standard deviations. The recipe divided each column by its "
    "own, so the way back multiplies by it, before the means go on.",
    "07_new_data",
)
SIGN_AS_ERROR = Mistake(
    "sign_taken_for_error",
    "A component is a line, and a line has two ends. Flip all its loadings and its scores flip "
    "too: the variance, the distances between rows and the interpretation all stay the same.",
    "02_svd",
)
NOT_LOGGED = Mistake(
    "not_logged",
    "The logarithms were not taken. This question is about the logged table.",
    "03_scaling",
)
LEAKAGE = Mistake(
    "leakage",
    "The held-out rows helped to make the fit that they are meant to test. The means, the scales "
    "and the loadings must all come from the other rows.",
    "07_new_data",
)
TRAINING_ROWS = Mistake(
    "judged_on_training_rows",
    "Each row was predicted by a regression that it had helped to fit. That error can only fall "
    "as the model grows, so it says nothing about new rows.",
    "07_new_data",
)
WRONG_CONSTANT = Mistake(
    "centre_left_out_of_constant",
    "`weights` is right, but the constant is not. It has to make up for the centring: put a row "
    "that is average in every column into your formula, and see what comes out.",
    "03_scaling",
)
GAPS_KEPT = Mistake(
    "gaps_carried_through",
    "Rows with gaps are still here, and a single NaN would spread to every loading. Drop them.",
    "08_outliers_and_gaps",
)
DROPPED_NEEDLESSLY = Mistake(
    "dropped_for_unused_column",
    "Some rows were dropped for a gap in a column that the analysis never uses. `dropna()` looks "
    "at every column, so choose the columns first, or name them with `subset=`.",
    "08_outliers_and_gaps",
)
VARIANCE_FOR_USEFULNESS = Mistake(
    "variance_taken_for_usefulness",
    "Components are ranked by their variance, and PCA never saw what you want to predict. A small "
    "component may be the useful one.",
    "00_welcome",
)
CORRELATION_FOR_R2 = Mistake(
    "correlation_for_r2",
    "That is a correlation, or its size. The share of variance explained is its square.",
    "10_few_variables",
)
VARIANCES_FOR_SHARES = Mistake(
    "variances_for_shares",
    "Variances were used where shares of the variance are needed. Divide by their total first.",
    "04_scree",
)
NOT_UNIT_LENGTH = Mistake(
    "weights_not_unit_length",
    "The vector was used as it came. A longer one stretches every score without changing the "
    "line, so it must first be brought to length 1.",
    "01_projection",
)
U_FOR_SCORES = Mistake(
    "u_for_scores",
    "These are the columns of `U`, which all have length 1. They have the pattern of the scores "
    "but not their spread, which is kept in another part of the decomposition.",
    "02_svd",
)
NOT_RESTANDARDISED = Mistake(
    "standardised_only_once",
    "The table was standardised once, before the rows were chosen. The means and standard "
    "deviations are part of the fit, so each refit must work out its own from its own rows.",
    "03_scaling",
)
WHOLE_TABLE_MEAN = Mistake(
    WRONG_AXIS.id,
    "One mean, of the whole table, was taken off every column. Each column needs its own. "
    "`np.mean(table)`, and `.mean()` on an array, give that only with `axis=0`.",
)
ROWS_FOR_VARIABLES = Mistake(
    "rows_for_variables",
    "The rows were treated as the variables. `np.cov` does that unless you pass `rowvar=False`, "
    "and so does a product with the transpose on the wrong side. The matrix should be p × p.",
    "02_svd",
)
EIGENVALUES_SQUARED = Mistake(
    "eigenvalues_squared",
    "The eigenvalues were squared. That is what a table's singular values need. The eigenvalues "
    "of a covariance matrix are variances as they stand.",
    "02_svd",
)
COVARIANCE_FOR_CORRELATION = Mistake(
    "covariance_for_correlation",
    "The columns were ranked by covariance, which favours those that spread most. Divide each "
    "by its column's standard deviation.",
    "00_welcome",
)
SD_FOR_VARIANCE = Mistake(
    "sd_for_variance",
    "These are ratios of standard deviations. The question asks for shares of variance, which "
    "are their squares.",
    "01_projection",
)
VARIANCE_FOR_SD = Mistake(
    "variance_for_sd",
    "The loadings were multiplied by each component's variance, which can give a correlation "
    "beyond 1. A correlation is built from standard deviations.",
    "05_loadings",
)
WRONG_GROUP = Mistake("wrong_group", "These rows are not from the group that was asked for.")
LOADINGS_FOR_WEIGHTS = Mistake(
    "loadings_for_weights",
    "These are still the loadings, which apply to standardised values. Coefficients for raw "
    "values must do the dividing by the standard deviations themselves.",
    "05_loadings",
)
SCALE_UPSIDE_DOWN = Mistake(
    "scale_upside_down",
    "The loadings were multiplied by the standard deviations. Write out one term of the score, "
    "loading × (value − mean) / SD, and see what multiplies the value.",
    "03_scaling",
)
RUNNING_TOTAL = Mistake(
    "cumulative_for_shares",
    "These are running totals. The question asks what each component explains on its own.",
    "12_prediction",
)
NOT_CUMULATIVE = Mistake(
    "shares_not_cumulative",
    "Each share was compared with the threshold on its own. The rule is about the running total: "
    "PC1, then PC1 and PC2 together, and so on.",
    "04_scree",
)
EMPTY_COMPONENTS = Mistake(
    "p_components_expected",
    "There is one variance for each column, and on a wide table most of those are zero. A few "
    "points cannot spread out in that many directions: two lie on a line, and three in a plane.",
    "02_svd",
)
ONE_FOR_EACH_ROW = Mistake(
    "n_components_expected",
    "A wide table was given as many components as rows, but the last is zero up to rounding. "
    "Centred rows add up to nothing, so the last row holds no direction that the others lack.",
    "02_svd",
)
UNEXPLAINED = Mistake(
    "complement_of_share",
    "That is the share that the regression leaves in its residuals. R² is the rest.",
    "10_few_variables",
)
SUM_FOR_MEAN = Mistake(
    "sum_for_mean",
    "The squared errors were added up, so more samples would mean a larger error. Take their mean.",
    "12_prediction",
)
ALL_COMPONENTS = Mistake(
    "all_components_kept",
    "Every component went into the regression, whatever `k` is. Keep only the first `k`.",
    "12_prediction",
)

NAMES = ("width", "mass", "length", "depth", "speed", "height", "age", "price")

# For `by_hand`: a table whose means are 3 and 5, and two unit vectors at right angles.
FOUR_ROWS = pd.DataFrame({"a": [1.0, 2.0, 3.0, 6.0], "b": [2.0, 6.0, 4.0, 8.0]})
TURN = np.array([[0.6, -0.8], [0.8, 0.6]])


def centre(X: Any) -> Any:
    return X - X.mean(axis=0)


def standardise(X: Any, ddof: int = 1) -> Any:
    return centre(X) / X.std(axis=0, ddof=ddof)


def either_divisor(compute: Callable[..., Any]) -> Callable[..., OneOf]:
    """From a function whose last argument is `ddof`, one that allows both n − 1 and n."""
    return lambda *arguments: OneOf(compute(*arguments, 1), compute(*arguments, 0))


def told_apart(question: Value) -> Value:
    """Without the mistakes that, on this table, give the right answer or an earlier mistake's."""

    def is_same(answer: Any, other: Any) -> bool:
        try:
            compare(answer, other, question.signs, question.tolerance)
        except Differs as differs:
            return differs.reason == MIXED_SIGNS or str(differs.reason).endswith(ROUNDED_TOO_FAR)
        return True

    taken, kept = list(alternatives(question.right)), {}
    for mistake, wrong in question.mistakes.items():
        if not any(is_same(alternatives(wrong)[0], other) for other in taken):
            kept[mistake] = wrong
            taken += alternatives(wrong)
    return replace(question, mistakes=kept)


def near_the_top(values: pd.Series, margin: float = 0.002) -> list[Any]:
    """The label of the largest value, then those of any that all but tie with it."""
    return list(values[values >= values.max() - margin].sort_values(ascending=False).index)


def once_standardised(compute: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """From a function of the standardised table, one of the table in its own units."""
    return lambda table: compute(standardise(table))


def oriented(V: np.ndarray) -> np.ndarray:
    """Each column turned so that its largest entry, the first on a tie, is positive."""
    largest = abs(V).round(9).argmax(axis=0)
    return V * np.sign(V[largest, np.arange(V.shape[1])])


def decompose(X: Any) -> tuple[np.ndarray, np.ndarray]:
    """The variances and V of a table just as it is given: centre or standardise it first."""
    _, d, Vt = np.linalg.svd(np.asarray(X, dtype=float), full_matrices=False)
    return d**2 / (len(X) - 1), oriented(Vt.T)


def variances(X: Any) -> np.ndarray:
    return decompose(X)[0]


def shares(X: Any) -> np.ndarray:
    return variances(X) / variances(X).sum()


def loadings(X: pd.DataFrame) -> pd.DataFrame:
    V = decompose(X)[1]
    return pd.DataFrame(V, X.columns, [f"PC{j + 1}" for j in range(V.shape[1])])


def enough_for(variances: Any, threshold: float) -> int:
    """The fewest components whose share of the variance reaches the threshold."""
    return int((np.cumsum(variances) / np.sum(variances) < threshold).sum()) + 1


def above_mean(variances: Any, fraction: float = 1.0) -> int:
    """Kaiser's rule, or Jolliffe's with a fraction of 0.7."""
    return int((np.asarray(variances) > fraction * np.mean(variances)).sum())


def every_sign(V: np.ndarray) -> Iterator[np.ndarray]:
    """V with its columns flipped in every way, for a mistake whose result depends on the signs."""
    for signs in itertools.product([1, -1], repeat=V.shape[-1]):
        yield V * signs


def eig(X: Any) -> tuple[np.ndarray, np.ndarray]:
    """The covariance matrix's eigenvalues and eigenvectors, in the order `eig` leaves them."""
    values, vectors = np.linalg.eig(np.cov(X, rowvar=False))
    return values.real, oriented(vectors.real)


def decomposition_mistakes(
    answer: Callable[[Any, np.ndarray, np.ndarray], Any],
) -> dict[Mistake, Callable[[Any], Any]]:
    """The ways of going wrong between a table X and both its variances and its V.

    `answer(X, variances, V)` puts those in the form that the question asks for.
    """

    def spoil(change: Callable[..., tuple[np.ndarray, np.ndarray]]) -> Callable[[Any], Any]:
        return lambda X: answer(X, *change(*decompose(centre(X)), len(X)))

    def rows_sorted(X: Any) -> OneOf:
        values, vectors = eig(X)
        right, V = decompose(centre(X))
        shuffled = [vectors[np.argsort(-values)], V[::-1, ::-1], V[::-1]]
        return OneOf(*(answer(X, right, wrong) for wrong in shuffled))

    def singular_values(X: Any) -> OneOf:
        values, V = decompose(centre(X))
        d = np.sqrt(values * (len(X) - 1))
        return OneOf(answer(X, d, V), answer(X, d / (len(X) - 1), V))

    def unsorted(X: Any) -> OneOf:
        values, vectors = eig(X)
        return OneOf(answer(X, values, vectors), answer(X, np.sort(values)[::-1], vectors))

    return {
        NO_CENTRING: lambda X: answer(X, *decompose(X)),
        SINGULAR_VALUES: singular_values,
        UNSCALED_SQUARES: spoil(lambda values, V, n: (values * (n - 1), V)),
        MIXED_DIVISORS: spoil(lambda values, V, n: (values * (n - 1) / n, V)),
        SHARES_FOR_VARIANCES: spoil(lambda values, V, n: (values / values.sum(), V)),
        VT_FOR_V: spoil(lambda values, V, n: (values, V.T)),
        EIGH_ASCENDING: lambda X: OneOf(
            spoil(lambda values, V, n: (values[::-1], V[:, ::-1]))(X),
            spoil(lambda values, V, n: (values, V[:, ::-1]))(X),
        ),
        EIG_UNSORTED: unsorted,
        ROWS_SORTED: rows_sorted,
    }


def covariance_mistakes(
    answer: Callable[[Any, np.ndarray, np.ndarray], Any],
) -> dict[Mistake, Callable[[Any], Any]]:
    """Like `decomposition_mistakes`, for slips in making a covariance matrix or reading one."""

    def squared(X: Any) -> OneOf:
        values, V = decompose(centre(X))
        return OneOf(answer(X, values**2, V), answer(X, values**2 / (len(X) - 1), V))

    def by_rows(X: Any) -> OneOf:
        # Most of the n eigenvectors are arbitrary, so the variances alone tell this mistake.
        V = decompose(centre(X))[1]
        matrices = np.cov(X), np.cov(centre(X)), centre(X) @ centre(X).T / (len(X) - 1)
        return OneOf(*(answer(X, abs(np.linalg.eigvalsh(S)[::-1].round(7)), V) for S in matrices))

    return {EIGENVALUES_SQUARED: squared, ROWS_FOR_VARIABLES: by_rows}


def less_one_mean(table: Any) -> Any:
    return table - np.asarray(table).mean()


def made_up_table(
    rng: np.random.Generator,
    names: Sequence[str] = NAMES,
    rows: tuple[int, int] = (8, 12),
    columns: tuple[int, int] = (4, 5),
) -> pd.DataFrame:
    """A small table of positive, correlated columns, with rows labelled from 1.

    Its size lies within the bounds, both included. It hides no mistake: its columns differ in mean
    and spread, no two components nearly tie, and with over three `eig` leaves them unsorted.
    """
    while True:
        n, p = rng.integers(*rows, endpoint=True), rng.integers(*columns, endpoint=True)
        values = rng.normal(size=(n, p)) @ rng.normal(size=(p, p)) * rng.uniform(0.5, 3, p)
        values += rng.uniform(2, 30, p) - values.min(axis=0)
        X = pd.DataFrame(values.round(2), range(1, n + 1), list(names[:p]))
        spectra = [variances(table)[: n - 1] for table in (centre(X), standardise(X))]
        apart = all((spectrum[1:] < 0.9 * spectrum[:-1]).all() for spectrum in spectra)
        if apart and (p <= 3 or p >= n or _is_unsorted(eig(X)[0])):
            return X


def _is_unsorted(values: np.ndarray) -> bool:
    return len(set(np.sign(np.diff(values)))) == 2


def made_up_variances(rng: np.random.Generator) -> np.ndarray:
    """Falling variances whose mean is well away from 1, as a covariance matrix's are."""
    p = rng.integers(6, 25)
    return (np.sort(rng.gamma(1.2, size=p))[::-1] * rng.uniform(3, 20) + 0.01).round(3)
