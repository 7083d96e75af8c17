"""Foundations, eurojob, turtles and protein: published figures, real slips, and quoted numbers."""

from functools import cache
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest

from pcacourse.checking.collecting import collect
from pcacourse.checking.judging import judge
from pcacourse.checking.keys import read_visible
from pcalib import fit, load

SOLUTIONS = Path(__file__).parents[2] / "solutions"


@cache
def keys_of(exercise):
    return read_visible(SOLUTIONS / exercise).keys


def verdict(exercise, question, answer):
    key = keys_of(exercise)[question]
    namespace = answer if isinstance(answer, dict) else {question: answer}
    return judge(key, collect(key.request(), namespace))


def centred(table):
    return table - table.mean(axis=0)


def svd(table):
    return np.linalg.svd(centred(table), full_matrices=False)


def eigen_of(matrix, sort):
    return sort(*np.linalg.eigh(matrix))


def largest_first(values, vectors):
    return values[::-1], vectors[:, ::-1]


def with_columns_of_vt(table, k):
    Vt = svd(table).Vh
    return centred(table) @ Vt[:, :k] @ Vt[:, :k].T + table.mean(axis=0)


def refitted(table, draws, j):
    fits = [svd(table.iloc[rows]) for rows in draws]
    return [d[j] ** 2 / (d @ d) for _, d, _ in fits], [Vt[j] for _, _, Vt in fits]


def by_largest_loading(loadings, _):
    return [row * np.sign(row[abs(row).argmax()]) for row in loadings]


@pytest.mark.parametrize(
    ("exercise", "question", "answer"),
    [
        ("eurojob", "first_two", [0.3875, 0.2367]),
        ("eurojob", "three_rules", {"by_share": 5, "by_kaiser": 3, "by_stick": 2}),
        ("eurojob", "without_turkey", {"share_without": 0.3091, "kaiser_without": 4, "tippers": 8}),
        ("eurojob", "new_scores", [[0.97, -0.75], [1.44, -1.35]]),
        ("turtles", "pc1_share", 0.9616),
        ("turtles", "refit", {"share_without": 0.9813, "pc2_left": 0.36}),
        ("protein", "plane", {"top_d": [61.04, 27.14, 19.38], "top_held": [0.7105, 0.851, 0.9226]}),
        ("protein", "headline", {"pc1_share": 0.4452, "five_share": 0.9098}),
        ("protein", "share_interval", (0.386, 0.56)),
        ("protein", "unsure_foods", ["fish", "fruit_veg", "starch"]),
        (
            "protein",
            "percentile_interval",
            lambda x, level: pd.Series(x).quantile([0.5 - level / 2, 0.5 + level / 2]),
        ),
        (
            "eurojob",
            "strongest_pair",
            lambda t: t.corr().abs().unstack().sort_values().index[-len(t.T) - 1],
        ),
    ],
)
def test_a_published_figure_or_another_good_answer_is_right(exercise, question, answer):
    assert verdict(exercise, question, answer).right


@pytest.mark.parametrize(
    ("exercise", "question", "answer", "mistake"),
    [
        ("foundations", "centre", lambda t: t - t.mean(), "wrong_axis"),
        ("foundations", "project", lambda X, w: X @ w, "weights_not_unit_length"),
        (
            "foundations",
            "score_covariance",
            lambda t, V: np.cov(centred(t) @ V),
            "rows_for_variables",
        ),
        ("foundations", "pca_by_eigen", lambda t: np.linalg.eigh(np.cov(t.T)), "eigh_ascending"),
        (
            "foundations",
            "pca_by_eigen",
            lambda t: eigen_of(np.cov(t.T), lambda a, V: (a[::-1], V[::-1])),
            "rows_sorted",
        ),
        (
            "foundations",
            "pca_by_svd",
            lambda t: (svd(t).S ** 2 / (len(t) - 1), svd(t).U),
            "u_for_scores",
        ),
        (
            "foundations",
            "pca_by_svd",
            lambda t: (svd(t).S ** 2 / (len(t) - 1), centred(t) @ svd(t).Vh),
            "vt_for_v",
        ),
        (
            "foundations",
            "real_variances",
            lambda t: svd(t).S ** 2 / (len(t) - 1),
            "n_components_expected",
        ),
        (
            "foundations",
            "real_variances",
            lambda t: np.linalg.eigvalsh(np.cov(t.T))[::-1],
            "p_components_expected",
        ),
        ("foundations", "rebuild", with_columns_of_vt, "vt_for_v"),
        ("eurojob", "strongest_pair", lambda t: t.corr().abs().stack().idxmax(), "diagonal_kept"),
        ("eurojob", "correlation_pca", lambda t: eigen_of(t.cov(), largest_first), "no_scaling"),
        (
            "eurojob",
            "correlation_pca",
            lambda t: eigen_of((t / t.std(ddof=0)).cov(), largest_first),
            "mixed_divisors",
        ),
        ("eurojob", "formula", lambda t, v: (v / t.std(), -t.mean() @ v), "no_centring"),
        (
            "turtles",
            "log_shells",
            lambda t, sex: np.log1p(t[t["sex"] == sex].iloc[:, 1:]),
            "other_logarithm",
        ),
        (
            "turtles",
            "from_covariance",
            lambda S: eigen_of(np.cov(S.T), largest_first),
            "covariance_taken_twice",
        ),
        (
            "turtles",
            "oddest",
            lambda Z: (Z / Z.std()).abs().max(axis=1).argmax(),
            "position_for_label",
        ),
        ("turtles", "suspect", {"suspect": 10, "odd_measurement": "height"}, "position_for_label"),
        (
            "turtles",
            "angle",
            lambda u, v: np.degrees(np.arccos(abs(u @ v))),
            "weights_not_unit_length",
        ),
        ("turtles", "growth", lambda v, factor: factor * v / v[0], "logs_not_undone"),
        ("protein", "poles", ["cereals", "red_meat"], "loadings_not_read"),
        (
            "protein",
            "refits",
            lambda t, draws, j: refitted(t / t.std(), draws, j),
            "standardised_only_once",
        ),
        ("protein", "align", by_largest_loading, "aligned_by_one_loading"),
        ("protein", "share_interval", [38.4, 55.7], "percent_for_proportion"),
        ("protein", "unsure_foods", list(load("protein")), "signs_not_aligned"),
    ],
)
def test_a_slip_as_a_learner_writes_it_is_named(exercise, question, answer, mistake):
    found = verdict(exercise, question, answer)
    assert found.mistake == mistake, found.text()


def foundations_quotes():
    B = np.array([[2, 0, 1], [0, 1, 3], [4, 2, 0], [1, 5, 2], [3, 3, 7]])
    images = fit(load("digits").head(10), scale=False)
    return [
        "variances are {:.2f}, {:.2f} and {:.2f}".format(*fit(B, scale=False).variances),
        "variances {:.2f} and {:.2f}".format(*fit(B.T, scale=False).variances),
        f"both totals are {B.var(axis=0, ddof=1).sum():.1f}",
        f"first three hold {images.proportions.iloc[:3].sum():.1%}",
        f"Here {64 - len(images.variances)} eigenvalues",
    ]


def eurojob_quotes():
    eurojob = load("eurojob")
    pca, unscaled = fit(eurojob, scale=True), fit(eurojob, scale=False)
    without = pd.Series(
        {name: fit(eurojob.drop(name), scale=True).proportions["PC1"] for name in eurojob.index}
    )
    others, squares = without.drop("Turkey"), pca.scores["PC1"] ** 2
    weights = pca.loadings["PC9"] / pca.scale
    return [
        f"Agriculture has {eurojob['agriculture'].var() / eurojob.var().sum():.0%}",
        f"its PC1 holds {unscaled.proportions['PC1']:.0%}",
        "PC1 holds {:.2%} and PC2 {:.2%}".format(*pca.proportions),
        f"fourth variance is {pca.variances['PC4']:.4f}",
        f"supplies {squares['Turkey'] / squares.sum():.0%}",
        f"from {pca.proportions['PC1']:.2%} to {without['Turkey']:.2%}",
        f"between {others.min():.1%} and {others.max():.1%}",
        f"that of PC9 is {pca.variances['PC9']:.5f}",
        f"between {weights.min():.3f} and {weights.max():.3f}",
    ]


def turtles_quotes():
    logs = np.log(load("turtles").drop(columns="sex"))
    groups = logs.loc[25:], logs.loc[25:].drop(34), logs.loc[:24]
    females, kept, males = (fit(group, scale=False) for group in groups)
    she, he, before = (pca.loadings["PC1"].to_numpy() for pca in (kept, males, females))
    return [
        "PC1 holds {:.2%}, PC2 {:.2%} and PC3 {:.2%}".format(*females.proportions),
        "PC1 is ({:.2f}, {:.2f}, {:.2f})".format(*before),
        f"one is {-females.scores['PC2'][34] / females.variances['PC2'] ** 0.5:.1f} out on PC2",
        f"to {kept.proportions['PC1']:.2%}",
        f"keeps only {kept.variances['PC2'] / females.variances['PC2']:.0%}",
        f"by only {np.degrees(np.arccos(she @ before)):.1f}°",
        "{1:.2f} times as wide and {2:.2f} times as high".format(*2 ** (she / she[0])),
        "{1:.2f} times as wide, but only {2:.2f} times".format(*2 ** (he / he[0])),
        f"an angle of {np.degrees(np.arccos(she @ he)):.1f}°",
    ]


def protein_quotes():
    protein = load("protein")
    unscaled, pca = fit(protein, scale=False), fit(protein, scale=True)
    shown = unscaled.reconstruct(2).var() / protein.var()
    in_plane = unscaled.reconstruct(2).corr()
    without = fit(protein.drop("Portugal"), scale=True).variances
    return [
        "line holds {:.2%} of the variance, a plane {:.2%}".format(*unscaled.proportions.cumsum()),
        f"cereals ({unscaled.loadings['PC1']['cereals']:.2f})",
        f"correlation is only {protein['red_meat'].corr(protein['white_meat']):.2f}",
        f"{shown['red_meat']:.0%} of red meat and {shown['white_meat']:.0%} of white",
        f"two arrows is {in_plane['red_meat']['white_meat']:.2f}",
        f"PC1 holds {pca.proportions['PC1']:.2%}",
        f"to reach {pca.proportions.iloc[:5].sum():.2%}",
        f"become {without['PC2']:.2f} and {without['PC3']:.2f}",
    ]


@pytest.mark.parametrize(
    "quotes", [foundations_quotes, eurojob_quotes, turtles_quotes, protein_quotes]
)
def test_the_prose_agrees_with_pcalib(quotes):
    exercise = quotes.__name__.removesuffix("_quotes")
    cells = nbformat.read(SOLUTIONS / exercise / f"{exercise}.ipynb", as_version=4).cells
    prose = " ".join(" ".join(c.source for c in cells if c.cell_type == "markdown").split())
    assert [words for words in quotes() if words not in prose] == []
