"""The wine exercise: the verdicts on what learners type, and the numbers that it quotes."""

import pytest

from learners_answers import assert_verdict, each_answer, namespace_of, unquoted, verdict
from pcalib import fit, load

EARLIER_CELLS = """
import numpy as np
import pandas as pd
from numpy.linalg import eigh
from pcalib import fit, load

wine = load("wine")
kept = wine.drop(index=122, columns="cultivar")
wine_pc1 = fit(kept, scale=True).loadings["PC1"].to_numpy()
"""
SVD = "n = len(t); U, d, Vt = svd(t - t.mean(axis=0)); "

ANSWERS = {
    "wine components(t)": [
        ("mixed_divisors", SVD + "return d**2 / n, Vt"),
        ("rows_for_variables", "return eigen(np.cov(t))"),
        ("eigenvalues_squared", "_, d, Vt = svd(t.cov()); return d**2 / (len(t) - 1), Vt.T"),
        ("wrong_axis", "_, d, Vt = svd(t - t.values.mean()); return d**2 / (len(t) - 1), Vt.T"),
    ],
    "wine unscaled": [("not numbers", "unscaled_share, unscaled_leader = 0.998, 12")],
    "wine standardise(t)": [("lining up", "return (t - t.mean(axis=1)) / t.std(axis=1)")],
    "wine pc1_share": [("more digits", "pc1_share = 0.4")],
    "wine enough_for(v, share)": [
        ("right", "return np.searchsorted(np.cumsum(v / v.sum()), share) + 1"),
        ("tie_on_the_wrong_side", "return np.argmax(v.cumsum() / v.sum() > share) + 1"),
    ],
    "wine above_mean(v, fraction)": [
        ("tie_on_the_wrong_side", "return (v >= fraction * v.mean()).sum()"),
        ("comparisons_counted", "return len(v > fraction * v.mean())"),
    ],
    "wine pc1_leaders": [
        ("right", "pc1_leaders = ['Total phenols', 'Flavanoids', 'OD280/OD315']"),
        ("spelt", "pc1_leaders = ['total_phenols', 'flavonoids', 'od280_od315']"),
        ("not numbers", "pc1_leaders = np.argsort(-abs(wine_pc1))[:3]"),
        ("smallest_for_largest", "pc1_leaders = kept.columns[np.argsort(abs(wine_pc1))[:3]]"),
        ("by one place", "pc1_leaders = wine.columns[np.argsort(-abs(wine_pc1))[:3]]"),
    ],
    "wine score_new(new, old, V)": [
        ("new_rows_own_centre", "new = new[old.columns]; return (new - old.mean()) / new.std() @ V")
    ],
}


@pytest.mark.parametrize(("question", "expected", "code"), each_answer(ANSWERS))
def test_the_verdict(question, expected, code):
    assert_verdict(namespace_of(EARLIER_CELLS), question, expected, code)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("outlier", {"outlier": 122}),
        ("unscaled", {"unscaled_share": 0.998, "unscaled_leader": "proline"}),
        ("pc1_share", {"pc1_share": 0.3676}),
        ("three_rules", {"by_share": [5, 8, 10], "by_kaiser": 3, "by_jolliffe": 5}),
        ("bottle_pc1", {"bottle_pc1": 1.8469}),
        ("bottle_pc1", {"bottle_pc1": -1.8522}),
    ],
)
def test_a_published_figure_or_another_good_answer_is_right(question, answer):
    assert verdict("wine", question, answer).right


def test_the_prose_agrees_with_pcalib():
    wine = load("wine")
    kept = wine.drop(122)
    pca, unscaled = fit(kept, scale=True), fit(kept, scale=False)
    other_unit = fit(kept.assign(proline=kept["proline"] / 1000), scale=False)
    variances, shares, loadings = pca.variances, pca.proportions, pca.loadings
    quotations = [
        f"PC1 holds {unscaled.proportions['PC1']:.1%} of the variance",
        f"loading on proline is {unscaled.loadings['PC1']['proline']:.4f}",
        f"{other_unit.loadings['PC1'].idxmax()}, with {other_unit.proportions['PC1']:.0%}",
        f"PC1 now holds {shares['PC1']:.2%}",
        f"variance of {variances['PC1']:.2f}",
        f"variances of {variances['PC4']:.2f} and {variances['PC5']:.2f}",
        f"three, which hold {shares.iloc[:3].sum():.1%}",
        f"which hold {shares.iloc[:2].sum():.0%} of",
        f"flavanoids ({loadings['PC1']['flavanoids']:.2f})",
        f"total phenols ({loadings['PC1']['total_phenols']:.2f})",
        f"a correlation of {pca.correlations['PC1']['flavanoids']:.2f}",
        f"Ash ({loadings['PC3']['ash']:.2f})",
        f"alkalinity ({loadings['PC3']['alcalinity_of_ash']:.2f})",
        f"{fit(wine, scale=True).proportions['PC1']:.1%} with it",
    ]
    assert unquoted("wine", quotations) == []
